//! From values to answers: the best move, every move's value and the line of perfect play.

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::engine::Engine;
use super::{Choice, Outcome, Solution};
use crate::base::halt::Halt;
use crate::game::Bounds;
use crate::limits::Store;
use crate::rules::Rules;
use crate::table::Interner;
use crate::{Algorithm, Error, Game, Limit, Position, Result, Score, Step};

impl<G: Game> Engine<G> {
    /// Begins a new search, with the whole time limit and, if it ran out, the memory.
    pub fn restart(&mut self) {
        if self.watch.reached() == Some(Limit::Memory) {
            (self.nimbers, self.splitter) = (None, None);
            self.switch_to(self.options.algorithm);
        }
        self.watch.restart();
    }

    /// The same, with another time limit.
    pub fn restart_within(&mut self, time: std::time::Duration) {
        self.watch.allow(time);
        self.restart();
    }

    /// The value or the outcome of `position`, without a best move.
    pub fn bounds(&mut self, game: &G, position: &Position<G::State>) -> Result<Bounds> {
        let (window, mut bounds) = (self.window(position.lead()), Bounds::ANY);
        self.solve_each(game, [position.state().clone()], window, |found| bounds = found)?;
        bounds.plus(position.lead()).map_err(|_| Error::overflow())
    }

    /// All that the options ask about `position`, or as much as the limits allow.
    pub fn solve(&mut self, game: &G, position: &Position<G::State>) -> Result<Solution<G::Move>> {
        let stored = self.stored.clone();
        let rules = self.options.rules(game).with(stored.as_deref());
        let mut solution = Solution::unknown(position.to_move());
        let work = |engine: &mut Self| engine.analyse(rules, position, &mut solution);
        let result = self
            .attempt(work)
            .map_err(|stop| self.account_for(rules, Some(position.state()), stop));
        if !self.is_auto() {
            self.current = self.options.algorithm;
        }
        solution.limit = result.err().map(Error::into_limit).transpose()?;
        solution.algorithm = match self.current {
            _ if solution.algorithm == Algorithm::Database => Algorithm::Database,
            Algorithm::Auto if solution.outcome() != Outcome::Unknown => Algorithm::ClosedForm,
            algorithm => algorithm,
        };
        (solution.nodes, solution.elapsed) = (self.watch.all_nodes(), self.watch.elapsed());
        Ok(solution)
    }

    /// Hands `take` bounds on each state that settle `window`.
    pub fn solve_each(
        &mut self,
        game: &G,
        states: impl IntoIterator<Item = G::State>,
        window: Bounds,
        mut take: impl FnMut(Bounds),
    ) -> Result<()> {
        let stored = self.stored.clone();
        let rules = self.options.rules(game).with(stored.as_deref());
        let mut latest = None;
        self.wants_many = true;
        let result = self.attempt(|engine| {
            engine.vet_algorithm(rules);
            // Look a few states ahead, so that their table entries are on their way.
            let mut states = states.into_iter().fuse();
            let mut coming: VecDeque<_> = states.by_ref().take(8).collect();
            while let Some(state) = coming.pop_front() {
                if let Some(later) = states.next() {
                    engine.prefetch(rules, &later);
                    coming.push_back(later);
                }
                let state = latest.insert(state);
                engine.vet_misere(rules, state)?;
                engine.refuse_rewards(rules, state, 0)?;
                take(engine.search(rules, state, window)?);
            }
            Ok(())
        });
        result.map_err(|stop| self.account_for(rules, latest.as_ref(), stop))
    }

    fn analyse(
        &mut self,
        rules: Rules<G>,
        position: &Position<G::State>,
        solution: &mut Solution<G::Move>,
    ) -> Result<(), Halt> {
        let (state, lead) = (position.state(), position.lead());
        self.vet_algorithm(rules);
        self.vet_misere(rules, state)?;
        self.refuse_rewards(rules, state, lead)?;
        if rules.stored(state).is_some() {
            solution.algorithm = Algorithm::Database;
        }
        self.watch.lead = Some(lead);
        let found = self.search(rules, state, self.window(lead));
        self.watch.lead = None;
        let proved = found.unwrap_or_else(|_| self.known(rules, state));
        solution.bounds = proved.plus(lead)?;
        self.watch.proved = solution.bounds;
        found?;
        if solution.outcome() != Outcome::Draw {
            self.seek_progress(rules, state)?;
        }
        (solution.best_move, solution.bounds) = self.best_move(rules, state, lead, proved)?;
        solution.remoteness = self.remoteness(rules, state).filter(|_| lead == 0);
        if self.options.moves {
            self.solve_moves(rules, position, solution)?;
        }
        if self.options.line {
            self.follow_line(rules, position, solution)?;
        }
        Ok(())
    }

    /// A forced algorithm for one kind of game is refused on any other, even where a formula would
    /// spare it the search: it would still choose the moves.
    fn vet_algorithm(&self, rules: Rules<G>) {
        let (needs, suits) = match self.options.algorithm {
            Algorithm::Nimbers => ("an impartial", rules.game.impartial()),
            Algorithm::Sums => ("a partizan", rules.game.sides().is_some()),
            _ => return,
        };
        if !suits || rules.misere {
            let forced = self.options.algorithm;
            Error::unsupported(format!(
                "{forced} solves only {needs} game, in normal play; auto picks another"
            ))
            .raise();
        }
    }

    /// A forced win-lose search is refused on rewards even where a formula would spare it them.
    fn refuse_rewards(&self, rules: Rules<G>, state: &G::State, lead: Score) -> Result<(), Halt> {
        if self.options.algorithm != Algorithm::WinLose {
            return Ok(());
        }
        let unrewarded = |points| if points == 0 { Ok(()) } else { Err(Halt::Reward) };
        unrewarded(lead)?;
        rules
            .candidates(state)
            .try_for_each(|(mv, _)| unrewarded(rules.game.play(state, &mv).reward))
    }

    /// The values that must be told apart when the mover is `lead` points ahead.
    pub fn window(&self, lead: Score) -> Bounds {
        if self.options.outcome_only || self.options.algorithm == Algorithm::WinLose {
            let even = -lead;
            Bounds::from(even.saturating_sub(1)..=even.saturating_add(1))
        } else {
            Bounds::ANY
        }
    }

    /// Bounds on what `step` is worth to the mover that settle `window`.
    fn search_step(
        &mut self,
        rules: Rules<G>,
        step: &Step<G::State>,
        window: Bounds,
    ) -> Result<Bounds, Halt> {
        // Where the window cannot be shifted, the exact value serves.
        let shifted = step.reward.checked_neg().and_then(|points| window.plus(points).ok());
        let window = seen_across(step, shifted.unwrap_or(Bounds::ANY));
        seen_across(step, self.search(rules, &step.next, window)?).plus(step.reward)
    }

    /// A move that gets what is `proved` of `state`, and the bounds, with `lead`, that it backs.
    fn best_move(
        &mut self,
        rules: Rules<G>,
        state: &G::State,
        lead: Score,
        proved: Bounds,
    ) -> Result<(Option<G::Move>, Bounds), Halt> {
        let proved = if self.prunes() { proved } else { self.search(rules, state, Bounds::ANY)? };
        let total = proved.plus(lead)?;
        let searched = rules.stored(state).is_none();
        if searched && self.current == Algorithm::Nimbers {
            return Ok((self.move_by_nimbers(rules, state, proved)?, total));
        } else if searched && self.current == Algorithm::Sums {
            return Ok((self.move_by_sums(rules, state, proved)?, total));
        }
        let moves = self.worth_trying(rules, state)?;
        if moves.is_empty() {
            return Ok((None, Bounds::exactly(rules.score(state)?).plus(lead)?));
        }
        if let Some(value) = proved.exact() {
            if let Some(mv) = self.reach(rules, state, &moves, value)? {
                return Ok((Some(mv), total));
            }
            if self.current != Algorithm::WinLose {
                return Err(Halt::WrongHints);
            }
        }
        // Only the outcome is known, or a win-lose search cannot tell which move gets the rest.
        let (mv, sign) = match total.outcome() {
            Outcome::Win => (self.reach(rules, state, &moves, 1 - lead)?, 1),
            Outcome::Draw => (self.reach(rules, state, &moves, -lead)?, 0),
            _ => (Some(moves[0].0.clone()), -1),
        };
        let backed = if total.exact().is_some() { Bounds::sign(sign) } else { total };
        Ok((Some(mv.ok_or(Halt::WrongHints)?), backed))
    }

    /// The moves among which a best one is, the most promising first.
    fn worth_trying(
        &mut self,
        rules: Rules<G>,
        state: &G::State,
    ) -> Result<Store<(G::Move, i32)>, Halt> {
        // The move hints may lack the move that keeps the remoteness.
        let rules = if self.prunes() && rules.stored(state).is_none() {
            rules
        } else {
            Rules::new(rules.game, false, false)
        };
        let mut moves = Store::new(&self.watch.ledger);
        rules.candidates(state).try_for_each(|(mv, priority)| {
            self.watch.pace(moves.len())?;
            moves.push((mv, priority))
        })?;
        moves.sort_by_key(|&(_, priority)| Reverse(priority));
        Ok(moves)
    }

    /// One of `moves` that is worth at least `target`, and that keeps the remoteness if known.
    fn reach(
        &mut self,
        rules: Rules<G>,
        state: &G::State,
        moves: &[(G::Move, i32)],
        target: Score,
    ) -> Result<Option<G::Move>, Halt> {
        let window = Bounds::from(target.saturating_sub(1)..=target);
        let remoteness = self.remoteness(rules, state);
        // The proof is most likely still in the table, so look there before any search.
        for search in [false, true] {
            for (tried, (mv, _)) in moves.iter().enumerate() {
                self.watch.pace(tried)?;
                let step = rules.game.play(state, mv);
                let worth = if search {
                    self.search_step(rules, &step, window)?
                } else {
                    seen_across(&step, self.known(rules, &step.next)).plus(step.reward)?
                };
                let on_time = |plies: u64| self.remoteness(rules, &step.next) == Some(plies - 1);
                if worth.low >= target && remoteness.is_none_or(on_time) {
                    return Ok(Some(mv.clone()));
                }
            }
        }
        Ok(None)
    }

    fn solve_moves(
        &mut self,
        rules: Rules<G>,
        position: &Position<G::State>,
        solution: &mut Solution<G::Move>,
    ) -> Result<(), Halt> {
        let (state, lead) = (position.state(), position.lead());
        let mut choices = Store::new(&self.watch.ledger);
        for mv in rules.game.moves(state) {
            self.watch.pace(choices.len())?;
            choices.push(Choice { mv, bounds: Bounds::ANY })?;
        }
        for (done, choice) in solution.moves.insert(choices.into_vec()).iter_mut().enumerate() {
            self.watch.pace(done)?;
            let step = rules.game.play(state, &choice.mv);
            if step.reward != 0 && self.options.algorithm == Algorithm::WinLose {
                return Err(Halt::Reward);
            }
            choice.bounds = self.search_step(rules, &step, self.window(lead))?.plus(lead)?;
        }
        Ok(())
    }

    fn follow_line(
        &mut self,
        rules: Rules<G>,
        start: &Position<G::State>,
        solution: &mut Solution<G::Move>,
    ) -> Result<(), Halt> {
        let line = solution.line.insert(Vec::new());
        let mut seen = Interner::new(&self.watch.ledger);
        let mut position = start.clone();
        let mut next = solution.best_move.clone();
        while let Some(mv) = next {
            self.watch.tick()?;
            if !rules.acyclic() {
                seen.intern(position.state())?;
            }
            position = position.play(rules.game, &mv).map_err(|_| Halt::Overflow)?;
            line.push(mv);
            let (state, lead) = (position.state(), position.lead());
            if seen.find(state).is_some() {
                return match self.current {
                    _ if self.current == Algorithm::Retrograde || rules.stored(state).is_some() => {
                        solution.repeats = true;
                        Ok(())
                    }
                    _ if self.is_auto() => {
                        self.switch_to(Algorithm::Retrograde);
                        self.analyse(rules, start, solution)
                    }
                    _ => Err(Halt::Cycle),
                };
            }
            self.refuse_rewards(rules, state, lead)?;
            let proved = self.search(rules, state, self.window(lead))?;
            next = self.best_move(rules, state, lead, proved)?.0;
        }
        Ok(())
    }
}

/// Turns the mover's bounds into those of whoever moves after `step`, or back.
fn seen_across<S>(step: &Step<S>, bounds: Bounds) -> Bounds {
    if step.again { bounds } else { bounds.negated() }
}
