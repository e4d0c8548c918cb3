//! Why work stops before it has an answer.

use std::fmt;

/// What ended a search before it had an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// The time ran out.
    Time,
    /// The tables outgrew the memory allowed.
    Memory,
    /// [`Cancel::cancel`](crate::Cancel::cancel) was called.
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

/// Why an algorithm stopped without an answer. It is one byte, since hot loops return it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    Limit(Limit),
    /// It has expanded the nodes that `Budget::pause_after` allowed.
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
    /// The game lacks something that this algorithm alone needs.
    Unsuited,
}

impl Halt {
    pub const MEMORY: Halt = Halt::Limit(Limit::Memory);

    /// The limit behind a halt of work that nothing else can stop.
    pub fn limit(self) -> Limit {
        if let Halt::Limit(limit) = self { limit } else { Limit::Memory }
    }
}
