//! Perfect play, to the end or to the first repetition.

use super::methods::Method;
use super::question::Question;
use super::{Outcome, Solution};
use crate::base::bounds::Bounds;
use crate::base::halt::Halt;
use crate::base::limits::{Lease, Store};
use crate::engine::model::{Move, State};
use crate::engine::table::Interner;
use crate::{Limit, Score, Step};

/// A position of the line.
#[derive(Clone)]
struct Ply {
    state: State,
    lead: Score,
    proved: Bounds,
}

impl Question<'_> {
    pub(super) fn follow_line(
        &mut self,
        state: &State,
        lead: Score,
        proved: Bounds,
        solution: &mut Solution<Move>,
    ) -> Result<(), Halt> {
        // Where the whole value is kept, points make no difference; their total might overflow.
        let lead = if self.window(lead) == Bounds::ANY { 0 } else { lead };
        let start = Ply { state: state.clone(), lead, proved };
        if self.follow(start.clone(), false, solution)? {
            return Ok(());
        } else if !self.is_auto() {
            return Err(Halt::Cycle);
        }
        // A winner has gone round in a circle, so now each of that player's moves must hurry.
        let has_ended = self.follow(start, true, solution)?;
        solution.best_move = solution.line.iter().flatten().next().cloned();
        solution.progress = has_ended;
        if has_ended {
            Ok(())
        } else {
            Err(Halt::Limit(self.budget.reached().unwrap_or(Limit::Memory)))
        }
    }

    /// Tells whether the line has come to its result, and not to a circle that misses it.
    fn follow(
        &mut self,
        mut ply: Ply,
        hurry: bool,
        solution: &mut Solution<Move>,
    ) -> Result<bool, Halt> {
        let ledger = self.budget.ledger.clone();
        let mut seen = Interner::new(&ledger);
        let mut rewarded = Store::new(&ledger);
        let mut lease = Lease::new(&ledger);
        let line = solution.line.insert(Vec::new());
        let mut first = Some(solution.best_move.clone());
        // Once moves go by their plies they all do, or the line would miss its remoteness.
        let mut is_timed = false;
        loop {
            self.budget.pace(line.len())?;
            if !self.rules.acyclic() && seen.intern(&ply.state)? < line.len() {
                if rewarded.last().copied() >= seen.find(&ply.state) {
                    self.trouble.path = seen
                        .iter()
                        .chain([&ply.state])
                        .map(|it| self.rules.canonical(it))
                        .collect();
                    return Err(Halt::CycleWithReward);
                }
                solution.repeats = ply.proved.plus(ply.lead)?.outcome() == Outcome::from(ply.lead);
                return Ok(solution.repeats);
            }
            let chosen = first.take().filter(|_| !hurry);
            let Some(mv) = self.next_move(&mut ply, chosen, hurry, &mut is_timed)? else {
                return Ok(true);
            };
            let step = self.rules.play(&ply.state, &mv);
            if step.reward != 0 {
                rewarded.push(line.len())?;
            }
            lease.take(4 * size_of::<Move>())?;
            line.push(mv);
            ply = self.advance(&ply, step)?;
        }
    }

    fn next_move(
        &mut self,
        ply: &mut Ply,
        chosen: Option<Option<Move>>,
        hurry: bool,
        is_timed: &mut bool,
    ) -> Result<Option<Move>, Halt> {
        let Ply { state, lead, proved } = ply;
        let solved = self.solved(state);
        *is_timed |= solved.is_some_and(|it| self.counts_plies(state, it));
        let timed = solved.filter(|it| *is_timed || (it.value < 0 && !it.reaches_reward));
        if let Some(solved) = timed {
            *proved = Bounds::exactly(solved.value);
            return self.timely_move(state, solved);
        }
        let mut best = match chosen.or_else(|| self.only_candidate(state).map(Some)) {
            Some(chosen) => chosen,
            None => self.best_move(state, *lead, *proved)?.0,
        };
        if let Some(mv) = best.as_mut().filter(|_| hurry && proved.low > 0)
            && self.hurry(state, proved.low, mv)?
            && self.solved(state).is_some()
        {
            *is_timed = true;
            return self.next_move(ply, None, false, is_timed);
        }
        Ok(best)
    }

    /// A move that needs no search, nor a call of a formula that may take as long as the line.
    fn only_candidate(&self, state: &State) -> Option<Move> {
        let splits = matches!(self.course.answered_by, Some(Method::Nimbers | Method::Sums));
        let mut candidates = (!splits).then(|| self.choosing().candidates(state))?;
        candidates.next().filter(|_| candidates.next().is_none()).map(|(mv, _)| mv)
    }

    fn advance(&mut self, ply: &Ply, step: Step<State>) -> Result<Ply, Halt> {
        let is_exact = self.window(0) == Bounds::ANY;
        let lead = step.reward.checked_add(ply.lead).filter(|&lead| lead != Score::MIN);
        let lead = lead.map(|lead| if step.again { lead } else { -lead });
        let lead = if is_exact { 0 } else { lead.ok_or(Halt::Overflow)? };
        self.vet(&step.next, lead)?;
        let proved = match step.onward(ply.proved).filter(|_| is_exact) {
            Some(proved) => proved,
            None => self.search(&step.next, self.window(lead))?,
        };
        Ok(Ply { state: step.next, lead, proved })
    }
}
