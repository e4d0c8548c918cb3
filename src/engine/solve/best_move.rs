//! Finds a move that keeps what is proved about a position.

use std::cmp::Reverse;

use super::Outcome;
use super::methods::Method;
use super::question::Question;
use crate::base::bounds::{Bounds, worth};
use crate::base::halt::Halt;
use crate::base::limits::Store;
use crate::engine::model::{Move, Rules, Settings, Solved, State};
use crate::{Algorithm, Score};

impl<'e> Question<'e> {
    /// A move that gets what is `proved` of `state`, and the bounds, with `lead`, that it backs.
    pub(super) fn best_move(
        &mut self,
        state: &State,
        lead: Score,
        proved: Bounds,
    ) -> Result<(Option<Move>, Bounds), Halt> {
        if let Some(solved) = self.solved(state).filter(|&it| self.counts_plies(state, it)) {
            return Ok((
                self.timely_move(state, solved)?,
                Bounds::exactly(solved.value).plus(lead)?,
            ));
        }
        let (rules, total) = (self.rules, proved.plus(lead)?);
        if let Some(method) = self
            .course
            .answered_by
            .filter(|it| self.finds_wins(*it) && proved != Bounds::exactly(0))
        {
            let found = match proved.low > 0 {
                true => {
                    self.with(method, |it, rules, budget| it.winning_move(rules, budget, state))
                }
                false => Ok(rules.game.moves(state).next()),
            };
            match found {
                // The moves' own searches will meet the same, and turn to another method.
                Err(halt) if self.fallback(method, halt).is_some() => self.trouble.searching = None,
                _ => return Ok((found?, total)),
            }
        }
        let moves = self.worth_trying(state)?;
        if moves.is_empty() {
            return Ok((None, Bounds::exactly(rules.score(state)?).plus(lead)?));
        }
        if let Some(value) = proved.exact() {
            if let Some(mv) = self.reach(state, &moves, value)? {
                return Ok((Some(mv), total));
            } else if self.options.algorithm != Algorithm::WinLose {
                return Err(Halt::WrongHints);
            }
        }
        // Only the outcome is known, or a win-lose search cannot tell which move gets the rest.
        let (mv, sign) = match total.outcome() {
            Outcome::Win => (self.reach(state, &moves, 1 - lead)?, 1),
            Outcome::Draw => (self.reach(state, &moves, -lead)?, 0),
            _ => (Some(moves[0].0.clone()), -1),
        };
        let backed = if total.exact().is_some() { Bounds::sign(sign) } else { total };
        Ok((Some(mv.ok_or(Halt::WrongHints)?), backed))
    }

    /// A move that is worth at least `need`, if there is one. Where cycles have been met, it makes progress.
    pub fn move_worth(&mut self, state: &State, need: Score) -> crate::Result<Option<Move>> {
        self.attempt(state, |question| {
            let proved = question.search(state, Bounds::from(need - 1..=need))?;
            match (question.solved(state), question.course.answered_by) {
                _ if proved.low < need => Ok(None),
                (Some(solved), _) => question.timely_move(state, solved),
                (_, Some(method)) if question.finds_wins(method) && proved.low > 0 => {
                    question.with(method, |it, rules, budget| it.winning_move(rules, budget, state))
                }
                _ => question
                    .worth_trying(state)
                    .and_then(|moves| question.reach(state, &moves, need)),
            }
        })
    }

    /// Whether a solved state's moves go by their plies, and its remoteness is shown. Elsewhere that
    /// would depend on what retrograde analysis happens to have solved for earlier questions.
    pub(super) fn counts_plies(&self, state: &State, solved: Solved) -> bool {
        solved.reaches_cycle
            || self.course.plan == Some(Method::Retrograde)
            || self.rules.stored(state).is_some()
    }

    /// The move that keeps the value of a solved state, and hurries to win or resists longest.
    pub(super) fn timely_move(
        &mut self,
        state: &State,
        solved: Solved,
    ) -> Result<Option<Move>, Halt> {
        let mut is_over = true;
        for (tried, mv) in self.rules.game.moves(state).enumerate() {
            self.budget.pace(tried)?;
            let step = self.rules.play(state, &mv);
            let keeps = |next: Solved| {
                worth(step.reward, step.again, next.value) == Ok(solved.value)
                    && (solved.plies == 0 || solved.plies == next.plies + 1)
            };
            if self.solved(&step.next).is_some_and(keeps) {
                return Ok(Some(mv));
            }
            is_over = false;
        }
        if is_over { Ok(None) } else { Err(Halt::WrongHints) }
    }

    /// The rules that offer the moves among which a best one is.
    pub(super) fn choosing(&self) -> Rules<'e> {
        if self.prunes() { self.rules } else { Rules::new(self.rules.game, Settings::PLAIN) }
    }

    /// Those moves, the most promising first.
    fn worth_trying(&mut self, state: &State) -> Result<Store<(Move, i32)>, Halt> {
        let mut moves = Store::weighed(&self.budget.ledger, |_| 32);
        for candidate in self.choosing().candidates(state) {
            self.budget.pace(moves.len())?;
            moves.push(candidate)?;
        }
        moves.sort_by_key(|&(_, priority)| Reverse(priority));
        Ok(moves)
    }

    /// One of `moves` that is worth at least `target`.
    fn reach(
        &mut self,
        state: &State,
        moves: &[(Move, i32)],
        target: Score,
    ) -> Result<Option<Move>, Halt> {
        let window = Bounds::from(target.saturating_sub(1)..=target);
        // The proof is most likely still in the table, so look there before any search.
        for search in [false, true] {
            for (tried, (mv, _)) in moves.iter().enumerate() {
                self.budget.pace(tried)?;
                let step = self.rules.play(state, mv);
                let worth = match search {
                    true => self.search_step(&step, window)?,
                    false => step.worth(self.known(&step.next))?,
                };
                if worth.low >= target {
                    return Ok(Some(mv.clone()));
                }
            }
        }
        Ok(None)
    }
}
