//! Limits on time and memory, cancellation and progress.

mod memory;
mod system;
mod watch;

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub(crate) use memory::{Lease, Ledger, Store, heap_bytes};
#[cfg(feature = "cluster")]
pub(crate) use system::stdout_to_stderr;
pub(crate) use system::{advise_huge_pages, zeroed};
pub(crate) use watch::{Limits, Watch};

use crate::Score;

/// What ended a search before it had an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// The time ran out.
    Time,
    /// The tables outgrew the memory allowed.
    Memory,
    /// [`Cancel::cancel`] was called.
    Cancelled,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Limit::Time => "the time limit was reached",
            Limit::Memory => "the memory limit was reached",
            Limit::Cancelled => "interrupted",
        })
    }
}

/// A switch that stops searches from another thread. Its clones are the same switch.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A switch that has not been thrown.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops every search that was given this switch, now and later.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    #[cfg(feature = "cli")]
    pub(crate) fn reset(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    /// Whether the switch has been thrown.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// How far a search has come.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The states expanded so far.
    pub nodes: u64,
    /// The time since the search began.
    pub elapsed: Duration,
    /// What has been proved about the value, if anything.
    pub bounds: Option<RangeInclusive<Score>>,
}

/// Why an algorithm stopped without an answer. It is one byte, since hot loops return it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    Limit(Limit),
    /// It has expanded the nodes that [`Watch::pause_after`] allowed.
    Paused,
    Overflow,
    Cycle,
    Reward,
    CycleWithReward,
    /// In a game that says it is impartial: a move after which the mover moves again.
    ExtraTurn,
    /// In such a game: an ending that the mover does not lose.
    NoLoss,
    /// In such a game: an ending that is lost by more than 1.
    Margin,
    WrongHints,
}

impl Halt {
    pub const MEMORY: Halt = Halt::Limit(Limit::Memory);
}
