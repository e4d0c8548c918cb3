//! What a game's designer asks: a [`survey`] of the whole game, and [`puzzles`] from it.
//!
//! ```
//! use grundy::{Options, Outcome, Step, study};
//!
//! let game = grundy::from_fn(10_u32, |&n| 1..=n.min(3), |n, take| Step::to(n - take), |_| -1);
//! let survey = study::survey(&game, 0, &Options::new())?;
//! assert_eq!((survey.outcome, survey.plies, survey.longest_win), (Outcome::Win, vec![1, 3, 3, 3, 1], Some(5)));
//!
//! for puzzle in study::puzzles(&game, 3, 10, 0, &Options::new())? {
//!     assert_eq!(puzzle.position.state() - puzzle.mv, 4);
//! }
//! # Ok::<(), grundy::Error>(())
//! ```

mod census;
mod puzzles;
mod sample;
mod survey;

use std::sync::Arc;

pub use self::puzzles::Puzzle;
pub use self::survey::Survey;
use crate::base::bounds::Bounds;
use crate::base::error::catch;
use crate::base::limits::Budget;
use crate::engine::model::{Model, Move, Rules, State, Stored};
use crate::engine::solve::{Engine, Question};
use crate::{Error, ErrorKind, Game, Limit, Options, Position, Result};

/// Lists and solves a game whole if it is small, and otherwise estimates from random games of this `seed`.
///
/// # Errors
/// When the game has no value, or a limit is reached.
pub fn survey<G: Game>(game: &G, seed: u64, options: &Options) -> Result<Survey<G::Move>> {
    let survey = catch(|| {
        Study::new(game, Position::new(State::new(game.start())), seed, options)?.survey()
    })??;
    Ok(survey.map(|mv| mv.get::<G::Move>().clone()))
}

/// Up to `count` positions that are won in exactly so many `plies`, and by just one move. No two are
/// mirror images. In a game too large to list, they come from random games of this `seed`.
///
/// # Errors
/// As for [`survey`].
pub fn puzzles<G: Game>(
    game: &G,
    plies: u32,
    count: usize,
    seed: u64,
    options: &Options,
) -> Result<Vec<Puzzle<G::State, G::Move>>> {
    let (mut found, own) = (Vec::new(), |mv: &Move| mv.get::<G::Move>().clone());
    let mut take = |Puzzle::<State, Move> { after, position, mv }| {
        let position = position.with_state(position.state().get::<G::State>().clone());
        found.push(Puzzle { after: after.iter().map(own).collect(), position, mv: own(&mv) });
        Ok(())
    };
    catch(|| {
        Study::new(game, Position::new(State::new(game.start())), seed, options)?
            .puzzles(plies, count, &mut take)
    })??;
    Ok(found)
}

/// A game under study. Its methods raise what goes wrong in the rules.
pub(crate) struct Study<'g> {
    rules: Rules<'g>,
    start: Position<State>,
    seed: u64,
    /// The user's limits, for all of the work.
    budget: Budget,
    engine: Engine,
    /// How many times more work is allowed than by default.
    pub effort: u64,
}

impl<'g> Study<'g> {
    pub fn new(
        game: &'g dyn Model,
        start: Position<State>,
        seed: u64,
        options: &Options,
    ) -> Result<Self> {
        let (rules, mut budget) = (options.rules(game), Budget::new(&options.limits));
        rules.allow_misere()?;
        budget.restart();
        // One thread, so that the same work gives the same answers.
        let engine = Engine::new(Options { threads: Some(1), ..options.clone() });
        Ok(Study { rules, start, seed, budget, engine, effort: 1 })
    }

    pub fn read(&mut self, stored: Option<Arc<dyn Stored>>) {
        self.engine.stored = stored;
    }

    /// Some `work`, as moves or nodes; less of it where states own memory, as a script's do.
    fn allowance(&self, work: u64) -> u64 {
        let is_dear = self.rules.game.owns_memory();
        (work >> if is_dear { 4 } else { 0 }).saturating_mul(self.effort)
    }

    fn tick(&mut self) -> Result<()> {
        self.budget.tick().map_err(|halt| Error::from(halt.limit()))
    }

    /// The solver's answer, unless that takes more than so many `nodes`.
    fn ask<T>(
        &mut self,
        nodes: u64,
        ask: impl FnOnce(&mut Question) -> Result<T>,
    ) -> Result<Option<T>> {
        self.engine.budget.renew(&self.budget, nodes);
        match ask(&mut self.engine.question(self.rules.game))
            .map_err(|error| error.with_trail(None))
        {
            Err(error) if error.kind() == ErrorKind::Limit(Limit::Memory) => self.engine.forget(),
            Err(error)
                if error.kind() == ErrorKind::Limit(Limit::Time)
                    && self.engine.budget.nodes >= nodes => {}
            result => return result.map(Some),
        }
        Ok(None)
    }

    /// Whether a move wins, unless that takes more than so many `nodes` to tell.
    fn wins(&mut self, position: &Position<State>, mv: &Move, nodes: u64) -> Result<Option<bool>> {
        let next = position.after(self.rules.play(position.state(), mv))?;
        let sign = if next.to_move() == position.to_move() { 1 } else { -1 };
        let window = Bounds::from(0..=1);
        let found = self
            .ask(nodes, |it| it.within(&next, if sign > 0 { window } else { window.negated() }))?;
        Ok(found.map(|it| if sign > 0 { it.low > 0 } else { it.high < 0 }))
    }
}
