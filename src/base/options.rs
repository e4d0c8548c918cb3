//! What to compute, how, and within which limits.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use crate::base::limits::Limits;
use crate::{Cancel, Progress};

/// A way to solve a game. It prints as its name on the command line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// Whichever suits the game; retrograde analysis once play meets a cycle.
    #[default]
    Auto,
    /// The value of every reachable state. It ignores bounds and move hints, and fails on a cycle.
    Minimax,
    /// Who wins, stopping at the first winning move. It fails on a reward or a cycle.
    WinLose,
    /// Null-window searches with a table of bounded size, on several threads. It fails on a cycle.
    AlphaBeta,
    /// Every reachable state's value and remoteness, cycles included. It ignores bounds and
    /// move hints.
    Retrograde,
    /// For an impartial game in normal play: the nimbers of its parts. It fails on any other.
    Nimbers,
    /// For a partizan game in normal play: alpha-beta on its parts, with the small ones replaced by
    /// their canonical forms. It fails on any other.
    Sums,
    /// No search: the game's bounds give the value. To ask for it is to ask for `Auto`.
    ClosedForm,
    /// No search: a database has the value. To ask for it is to ask for `Auto`.
    Database,
}

impl Algorithm {
    /// The name on the command line and in JSON.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Algorithm::Auto => "auto",
            Algorithm::Minimax => "minimax",
            Algorithm::WinLose => "win-lose",
            Algorithm::AlphaBeta => "alpha-beta",
            Algorithm::Retrograde => "retrograde",
            Algorithm::Nimbers => "nimbers",
            Algorithm::Sums => "sums",
            Algorithm::ClosedForm => "closed-form",
            Algorithm::Database => "database",
        }
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The settings of a [`Solver`](crate::Solver).
///
/// ```
/// use std::time::Duration;
///
/// let options = grundy::Options::new().time(Duration::from_secs(5)).memory(512 << 20).line(true);
/// ```
#[derive(Clone)]
#[must_use]
pub struct Options {
    pub(crate) algorithm: Algorithm,
    pub(crate) hints: bool,
    pub(crate) symmetry: bool,
    pub(crate) misere: bool,
    pub(crate) threads: Option<usize>,
    pub(crate) outcome_only: bool,
    pub(crate) moves: bool,
    pub(crate) line: bool,
    pub(crate) within: Option<u32>,
    pub(crate) limits: Limits,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            algorithm: Algorithm::Auto,
            hints: true,
            symmetry: true,
            misere: false,
            threads: None,
            outcome_only: false,
            moves: false,
            line: false,
            within: None,
            limits: Limits::default(),
        }
    }
}

impl Options {
    /// The value and a best move, with every hint, no time limit, and three quarters of the
    /// memory that is available.
    pub fn new() -> Self {
        Self::default()
    }

    /// Forces an algorithm. One that cannot solve the game gives an error.
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        let auto = matches!(algorithm, Algorithm::ClosedForm | Algorithm::Database);
        Options { algorithm: if auto { Algorithm::Auto } else { algorithm }, ..self }
    }

    /// Whether to use the game's hints at all.
    pub fn hints(self, hints: bool) -> Self {
        Options { hints, ..self }
    }

    /// Whether to use [`Game::canonical`](crate::Game::canonical).
    pub fn symmetry(self, symmetry: bool) -> Self {
        Options { symmetry, ..self }
    }

    /// Whether whoever cannot move wins. The game must be [impartial](crate::Game::impartial) or
    /// [partizan](crate::partizan).
    pub fn misere(self, misere: bool) -> Self {
        Options { misere, ..self }
    }

    /// The most threads of alpha-beta, the dense solver and a database build. By default there is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Options { threads: Some(threads.max(1)), ..self }
    }

    /// Whether to find only who wins, which can be much quicker than the value. The best move
    /// is then any that keeps the outcome.
    pub fn outcome_only(self, outcome_only: bool) -> Self {
        Options { outcome_only, ..self }
    }

    /// Whether to solve every legal move too.
    pub fn moves(self, moves: bool) -> Self {
        Options { moves, ..self }
    }

    /// Whether to follow perfect play to the end.
    pub fn line(self, line: bool) -> Self {
        Options { line, ..self }
    }

    /// Asks only whether either side can force a win within so many plies, at most 10,000. If one can,
    /// the remoteness is that of the quickest; if not, see [`Solution::no_win_within`](crate::Solution::no_win_within).
    pub fn within(self, plies: u32) -> Self {
        Options { within: Some(plies), ..self }
    }

    /// The longest that one call may take.
    pub fn time(mut self, time: Duration) -> Self {
        self.limits.time = Some(time);
        self
    }

    /// The most bytes that tables and stacks may take. What states own, as in a `Vec`, is
    /// estimated from what they hash. They get less if the system has less to give.
    pub fn memory(mut self, bytes: usize) -> Self {
        self.limits.memory = Some(bytes);
        self
    }

    /// A switch that stops the search.
    pub fn cancel(mut self, cancel: Cancel) -> Self {
        self.limits.cancel = cancel;
        self
    }

    /// A function to call about ten times a second during a search.
    pub fn progress(mut self, listener: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.limits.progress = Some(Arc::new(listener));
        self
    }

    /// The same settings for work on the side, which must not restart a search's clock.
    pub(crate) fn aside(&self) -> Self {
        Options { limits: self.limits.aside(), ..self.clone() }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("algorithm", &self.algorithm)
            .field("time", &self.limits.time)
            .field("memory", &self.limits.memory)
            .finish_non_exhaustive()
    }
}
