//! Every move's value or, after a limit, all that has been proved about it.

use std::time::{Duration, Instant};

use super::question::Question;
use super::{Choice, Solution};
use crate::base::bounds::Bounds;
use crate::base::error::catch;
use crate::base::halt::Halt;
use crate::base::limits::Store;
use crate::engine::model::{Move, State};
use crate::{Algorithm, Limit, Score};

/// After a limit: the most moves that are listed, and the most replies to each that are looked up.
const SALVAGED: usize = 1 << 10;
const REPLIES: usize = 1 << 7;
/// How long that may take, when it was the time that ran out.
const GRACE: Duration = Duration::from_millis(50);

impl Question<'_> {
    pub(super) fn solve_moves(
        &mut self,
        state: &State,
        lead: Score,
        solution: &mut Solution<Move>,
    ) -> Result<(), Halt> {
        let mut choices = Store::weighed(&self.budget.ledger, |_| 32);
        for mv in self.rules.game.moves(state) {
            self.budget.pace(choices.len())?;
            choices.push(Choice::unknown(mv))?;
        }
        for (done, choice) in solution.moves.insert(choices.into_vec()).iter_mut().enumerate() {
            self.budget.pace(done)?;
            let step = self.rules.play(state, &choice.mv);
            if step.reward != 0 && self.options.algorithm == Algorithm::WinLose {
                return Err(Halt::Reward);
            }
            choice.bounds = self.search_step(&step, self.window(lead))?.plus(lead)?;
        }
        Ok(())
    }

    /// A position that shows its remoteness may have been solved without all of its children.
    pub(super) fn analyse_moves(
        &mut self,
        state: &State,
        solution: &Solution<Move>,
    ) -> Result<(), Halt> {
        let choices = solution.moves.iter().flatten().filter(|it| it.bounds.exact() != Some(0));
        for choice in choices.filter(|_| solution.remoteness.is_some()) {
            let next = self.rules.step(state, &choice.mv).next;
            if self.solved(&next).is_none() {
                self.unravel(&next, Bounds::ANY)?;
            }
        }
        Ok(())
    }

    /// Gives the moves their remoteness, if the position shows its own.
    pub(super) fn time_moves(&self, state: &State, solution: &mut Solution<Move>) {
        let is_shown =
            self.solved(state).is_some_and(|it| self.counts_plies(state, it) && !it.reaches_reward);
        for choice in solution.moves.iter_mut().flatten().filter(|_| is_shown) {
            let next = self.solved(&self.rules.play(state, &choice.mv).next);
            choice.remoteness = next.and_then(|it| it.remoteness()).map(|plies| plies + 1);
        }
    }

    /// Adds what the hints and the tables say to a solution that a limit has cut short.
    pub(super) fn salvage(&mut self, state: &State, lead: Score, solution: &mut Solution<Move>) {
        // A script minds the clock itself, and would refuse to be called.
        let began = self.options.limits.restart_clock();
        let deadline = (solution.limit != Some(Limit::Memory)).then_some(began + GRACE);
        let _ = catch(|| {
            if solution.bounds == Bounds::ANY {
                solution.bounds = self.known(state).plus(lead)?.and(self.budget.proved);
            }
            if self.options.moves {
                self.salvage_moves(state, lead, deadline, solution)
            } else {
                Ok(())
            }
        });
    }

    fn salvage_moves(
        &mut self,
        state: &State,
        lead: Score,
        deadline: Option<Instant>,
        Solution { moves, bounds, .. }: &mut Solution<Move>,
    ) -> Result<(), Halt> {
        if moves.is_none() {
            let listed = self.rules.game.moves(state).take(SALVAGED + 1);
            let listed: Vec<_> = listed.map(Choice::unknown).collect();
            *moves = (listed.len() <= SALVAGED).then_some(listed);
        }
        let choices = moves.as_deref_mut().unwrap_or_default();
        let mut steps = Vec::new();
        let in_time = || deadline.is_none_or(|deadline| Instant::now() < deadline);
        for choice in choices.iter_mut().take(SALVAGED).take_while(|_| in_time()) {
            let step = self.rules.step(state, &choice.mv);
            let known = step.worth(self.known(&step.next))?.plus(lead)?;
            choice.bounds =
                choice.bounds.and(known).and(Bounds { high: bounds.high, ..Bounds::ANY });
            steps.push(step);
        }
        for (place, step) in steps.iter().enumerate().take_while(|_| in_time()) {
            let mut known = choices[place].bounds;
            if known.exact().is_none() {
                known = known.and(step.worth(self.known_by_replies(&step.next)?)?.plus(lead)?);
            }
            for (image, _) in choices.iter_mut().zip(&steps).filter(|(_, other)| *other == step) {
                image.bounds = image.bounds.and(known);
            }
            bounds.low = bounds.low.max(known.low);
        }
        Ok(())
    }

    /// What follows for `state` from what is known of its options. A table need not keep what is
    /// found again so soon.
    fn known_by_replies(&mut self, state: &State) -> Result<Bounds, Halt> {
        let mut best = None::<Bounds>;
        for (tried, (mv, _)) in self.choosing().candidates(state).take(REPLIES + 1).enumerate() {
            let step = self.rules.play(state, &mv);
            let worth =
                if tried < REPLIES { step.worth(self.known(&step.next))? } else { Bounds::ANY };
            let Bounds { low, high } = best.unwrap_or(worth);
            best = Some(Bounds { low: low.max(worth.low), high: high.max(worth.high) });
        }
        best.map_or_else(|| self.rules.score(state).map(Bounds::exactly), Ok)
    }
}
