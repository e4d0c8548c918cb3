//! What a solver found.

use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use crate::base::bounds::Bounds;
use crate::{Algorithm, Limit, Player, Score};

/// How a game ends for the player to move, with perfect play: the sign of its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The value is above 0.
    Win,
    /// The value is below 0.
    Loss,
    /// The value is 0: a tie, or endless play.
    Draw,
    /// A limit was reached first, or only a short win was sought and there is none.
    Unknown,
}

impl From<Score> for Outcome {
    fn from(value: Score) -> Self {
        Bounds::exactly(value).outcome()
    }
}

impl Bounds {
    pub(crate) fn outcome(self) -> Outcome {
        match (self.low, self.high) {
            (1.., _) => Outcome::Win,
            (_, ..0) => Outcome::Loss,
            (0, 0) => Outcome::Draw,
            _ => Outcome::Unknown,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Outcome::Win => "win",
            Outcome::Loss => "loss",
            Outcome::Draw => "draw",
            Outcome::Unknown => "unknown",
        })
    }
}

/// A legal move, and what it is worth to the player who chooses it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice<M> {
    pub(crate) mv: M,
    pub(crate) bounds: Bounds,
    pub(crate) remoteness: Option<u64>,
}

impl<M> Choice<M> {
    pub(crate) fn unknown(mv: M) -> Self {
        Choice { mv, bounds: Bounds::ANY, remoteness: None }
    }

    /// The plies of perfect play until the game is won or lost, this move included, where that is known.
    pub fn remoteness(&self) -> Option<u64> {
        self.remoteness
    }

    /// The move.
    pub fn mv(&self) -> &M {
        &self.mv
    }

    /// How the game ends for the chooser.
    pub fn outcome(&self) -> Outcome {
        self.bounds.outcome()
    }

    /// The chooser's value, with the move's reward and the points already won.
    pub fn value(&self) -> Option<Score> {
        self.bounds.exact()
    }
}

/// What is known about a position. Values are the mover's, and include the points already won.
///
/// ```
/// use grundy::{Options, Outcome, Solver, Step};
///
/// let game = grundy::from_fn(5_u32, |&n| 1..=n.min(3), |n, take| Step::to(n - take), |_| -1);
/// let solution = Solver::new(&game, Options::new().moves(true)).solve()?;
/// let outcomes: Vec<_> = solution.moves().unwrap().iter().map(|it| it.outcome()).collect();
/// assert_eq!(outcomes, [Outcome::Win, Outcome::Loss, Outcome::Loss]);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Solution<M> {
    pub(crate) bounds: Bounds,
    pub(crate) to_move: Player,
    pub(crate) best_move: Option<M>,
    pub(crate) moves: Option<Vec<Choice<M>>>,
    pub(crate) line: Option<Vec<M>>,
    pub(crate) repeats: bool,
    pub(crate) progress: bool,
    pub(crate) remoteness: Option<u64>,
    pub(crate) no_win_within: Option<u32>,
    pub(crate) limit: Option<Limit>,
    pub(crate) algorithm: Algorithm,
    pub(crate) nodes: u64,
    pub(crate) elapsed: Duration,
}

impl<M> Solution<M> {
    /// A solution that says nothing yet.
    pub(crate) fn unknown(to_move: Player) -> Self {
        Solution {
            bounds: Bounds::ANY,
            to_move,
            best_move: None,
            moves: None,
            line: None,
            repeats: false,
            progress: true,
            remoteness: None,
            no_win_within: None,
            limit: None,
            algorithm: Algorithm::Auto,
            nodes: 0,
            elapsed: Duration::ZERO,
        }
    }

    /// The same with its moves converted. `later` is given those of the line, in order.
    pub(crate) fn map<N>(&self, now: impl Fn(&M) -> N, later: impl FnMut(&M) -> N) -> Solution<N> {
        let choice = |choice: &Choice<M>| Choice {
            mv: now(&choice.mv),
            bounds: choice.bounds,
            remoteness: choice.remoteness,
        };
        Solution {
            best_move: self.best_move().map(&now),
            moves: self.moves().map(|moves| moves.iter().map(choice).collect()),
            line: self.line().map(|line| line.iter().map(later).collect()),
            bounds: self.bounds,
            to_move: self.to_move,
            repeats: self.repeats,
            progress: self.progress,
            remoteness: self.remoteness,
            no_win_within: self.no_win_within,
            limit: self.limit,
            algorithm: self.algorithm,
            nodes: self.nodes,
            elapsed: self.elapsed,
        }
    }

    /// Who wins.
    pub fn outcome(&self) -> Outcome {
        self.bounds.outcome()
    }

    /// The exact value, unless a limit was reached or only the outcome was sought.
    pub fn value(&self) -> Option<Score> {
        self.bounds.exact()
    }

    /// What was proved about a value that is not known exactly. An end of `±Score::MAX` is open.
    pub fn bounds(&self) -> Option<RangeInclusive<Score>> {
        (self.bounds != Bounds::ANY && self.value().is_none()).then(|| self.bounds.range())
    }

    /// Whose turn it is.
    pub fn to_move(&self) -> Player {
        self.to_move
    }

    /// An optimal move, unless the game is over or a limit was reached. Where only the outcome
    /// was asked for, or found, it is a move that keeps the outcome. In a lost position whose
    /// rest is small, it resists longest.
    pub fn best_move(&self) -> Option<&M> {
        self.best_move.as_ref()
    }

    /// Whether following best moves is proved to collect the value. If not, the best move keeps the
    /// value, but might go round in a circle. A game that is [`acyclic`](crate::Game::acyclic) needs
    /// no such proof.
    pub fn makes_progress(&self) -> bool {
        self.progress
    }

    /// Every legal move, if [`Options::moves`](crate::Options::moves) asked for them. After a limit,
    /// each has what was proved about it.
    pub fn moves(&self) -> Option<&[Choice<M>]> {
        self.moves.as_deref()
    }

    /// Perfect play to the end or to the first repetition, if
    /// [`Options::line`](crate::Options::line) asked for it. Each move is a
    /// [`best_move`](Self::best_move). A limit may cut it short.
    pub fn line(&self) -> Option<&[M]> {
        self.line.as_deref()
    }

    /// Whether the line ends in a state that it has passed before.
    pub fn repeats(&self) -> bool {
        self.repeats
    }

    /// The plies to the end when the winner hurries and the loser resists. It is given where
    /// play can reach a cycle, by a database, and by a forced retrograde analysis.
    pub fn remoteness(&self) -> Option<u64> {
        self.remoteness
    }

    /// The plies of [`Options::within`](crate::Options::within), if neither side can force a win in them.
    /// The outcome is then unknown.
    pub fn no_win_within(&self) -> Option<u32> {
        self.no_win_within
    }

    /// The limit that ended the work early. All that the solution does say is still exact.
    pub fn limit(&self) -> Option<Limit> {
        self.limit
    }

    /// The algorithm that was used.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// How many states were expanded.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// How long it took.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }
}
