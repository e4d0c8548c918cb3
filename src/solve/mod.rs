//! The solvers: one algorithm a file, the choice between them, and the front door.

mod alpha_beta;
mod analysis;
mod auto;
mod cycle;
mod engine;
mod horizon;
mod impartial;
mod minimax;
mod nimbers;
mod opponent;
mod partizan;
mod retrograde;
mod solution;
mod sums;
mod win_lose;

use std::fmt;

pub(crate) use cycle::find as find_cycle;
pub(crate) use engine::Engine;
pub(crate) use nimbers::{Nimbers, Oracle, Sequence};
pub(crate) use opponent::{Opponent, Pick};
pub use solution::{Choice, Outcome, Solution};

use crate::base::error::catch;
use crate::game::Bounds;
use crate::{Error, Game, Nimber, Options, Position, Result, Score};

/// Solves a game from its start: who wins, the value and a best move.
///
/// # Errors
/// When a value overflows, or play meets both a cycle and a reward. A limit is not an error:
/// see [`Solution::limit`].
pub fn solve<G: Game>(game: &G) -> Result<Solution<G::Move>> {
    Solver::new(game, Options::new()).solve()
}

/// The nimber of an [impartial](Game::impartial) game's start. [`heaps`](crate::heaps) has an example.
///
/// # Errors
/// As for [`Solver::nimber`].
pub fn nimber<G: Game>(game: &G) -> Result<Nimber> {
    Solver::new(game, Options::new()).nimber(&catch(|| game.start())?)
}

/// Solves positions of one game, and keeps what it learns for the next.
///
/// ```
/// use grundy::graph::TokenGame;
/// use grundy::petgraph::graph::DiGraph;
/// use grundy::{Options, Outcome, Position, Solver};
///
/// let graph = DiGraph::<(), ()>::from_edges([(0, 1), (1, 0), (1, 2)]);
/// let game = TokenGame::new(&graph, 0.into());
/// let mut solver = Solver::new(&game, Options::new().line(true));
///
/// assert_eq!(solver.solve()?.outcome(), Outcome::Loss);
/// assert_eq!(solver.solve_from(&Position::new(1))?.remoteness(), Some(1));
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct Solver<'g, G: Game> {
    pub(crate) game: &'g G,
    pub(crate) engine: Engine<G>,
}

impl<'g, G: Game> Solver<'g, G> {
    /// A solver with empty tables.
    pub fn new(game: &'g G, options: Options) -> Self {
        Solver { game, engine: Engine::new(options) }
    }

    /// Solves the game from its start.
    ///
    /// # Errors
    /// As for [`solve`], and when a forced algorithm cannot solve the game.
    pub fn solve(&mut self) -> Result<Solution<G::Move>> {
        self.solve_from(&Position::new(catch(|| self.game.start())?))
    }

    /// Solves any position of the game.
    ///
    /// # Errors
    /// As for [`Solver::solve`].
    pub fn solve_from(&mut self, position: &Position<G::State>) -> Result<Solution<G::Move>> {
        self.engine.restart();
        self.engine.solve(self.game, position)
    }

    /// The nimber of a state. In misère play it is the misère nimber, for which an ending has 1:
    /// that is 0 where the mover loses, but tells nothing about sums.
    ///
    /// # Errors
    /// When the game is not declared [impartial](Game::impartial), play shows that it is not, or a
    /// limit is reached.
    pub fn nimber(&mut self, state: &G::State) -> Result<Nimber> {
        self.engine.restart();
        self.engine.nimber(self.game, state)
    }

    /// The values of many states, without their best moves, under one time limit.
    ///
    /// # Errors
    /// As for [`Solver::solve`], and when a limit is reached.
    pub fn values(&mut self, states: impl IntoIterator<Item = G::State>) -> Result<Vec<Score>> {
        let (mut values, mut exact) = (Vec::new(), true);
        self.engine.restart();
        self.engine.solve_each(self.game, states, Bounds::ANY, |bounds| {
            exact &= bounds.exact().is_some();
            values.push(bounds.low);
        })?;
        let inexact =
            || Error::unsupported("win-lose finds who wins, not by how much; minimax can");
        exact.then_some(values).ok_or_else(inexact)
    }

    /// The outcomes of many states, without their best moves, under one time limit.
    ///
    /// # Errors
    /// As for [`Solver::values`].
    pub fn outcomes(&mut self, states: impl IntoIterator<Item = G::State>) -> Result<Vec<Outcome>> {
        let mut outcomes = Vec::new();
        self.engine.restart();
        let window = Bounds::from(-1..=1);
        self.engine
            .solve_each(self.game, states, window, |bounds| outcomes.push(bounds.outcome()))?;
        Ok(outcomes)
    }
}

impl<G: Game> fmt::Debug for Solver<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("options", &self.engine.options).finish_non_exhaustive()
    }
}
