//! Makes a winner's move one that gets there, and a loser's one that resists longest.
//!
//! A search that prunes can prove a win without meeting the game's cycles. Its value stands, but a
//! move that keeps the value might only go round in a circle. A move makes progress if play cannot
//! come back after it, or if no other wins sooner.

use super::Solution;
use super::cycle::{self, Ahead, CycleFinder};
use super::horizon::Horizon;
use super::methods::Method;
use super::question::Question;
use crate::base::bounds::Bounds;
use crate::base::error::catch;
use crate::base::halt::Halt;
use crate::base::limits::heap_bytes;
use crate::base::threshold;
use crate::engine::model::{Move, State};
use crate::{Algorithm, ErrorKind, Limit, Score};

/// The moves that are played to look for a cycle.
const WALK: usize = threshold(1 << 14, 6);
/// The most moves of a game that is solved whole in passing.
const GLANCE: usize = threshold(1 << 12, 6);
/// The moves that each cheap proof of progress may play.
const TRY: usize = threshold(1 << 9, 4);
/// The states that retrograde analysis gets at first, once a cycle has been seen.
const FIRST_TURN: u64 = threshold(1 << 21, 4);
/// The moves of a long look, unless the search itself has taken more.
const FAR: usize = threshold(1 << 20, 8);

impl Question<'_> {
    /// Takes a long look for a reward on a cycle, which a search that prunes need not meet. Beyond
    /// that, what both players can force by finite play stands, whatever endless play is worth.
    pub fn refuse_rewarded_cycle(&mut self, state: &State) -> crate::Result<()> {
        let looked = self.attempt(state, |it| {
            if it.analysed(state).is_some() || it.must_end(state) {
                return Ok(());
            }
            let (root, moves) = (it.rules.canonical(state), it.far(state));
            let table = it.tables.retrograde(it.rules, true, it.budget);
            let solve = |budget: &mut _| catch(|| table.solve(it.rules, budget, &root, moves));
            let found = it.budget.uncounted(solve);
            if let Ok(Err(halt @ Halt::CycleWithReward)) = found {
                it.trouble.searching = Some(Method::Retrograde);
                return Err(halt);
            }
            let is_small = it.conclude_retrograde(found.map(|it| it.map(drop)))?;
            it.note_look(is_small);
            Ok(())
        });
        looked.or_else(|error| error.into_limit().map(drop))
    }

    /// How many moves a long look may play. In a long search, it costs less than that did.
    fn far(&self, state: &State) -> usize {
        let searched = usize::try_from(self.budget.all_nodes().saturating_mul(4));
        self.allowance(FAR.max(searched.unwrap_or(usize::MAX)), state)
    }

    /// Betters the best move of `state`, which keeps what is `proved`, and finds its remoteness.
    pub(super) fn settle_progress(
        &mut self,
        state: &State,
        lead: Score,
        proved: Bounds,
        solution: &mut Solution<Move>,
    ) -> Result<(), Halt> {
        if self.course.plan == Some(Method::Loopy) {
            solution.progress = true;
            return Ok(());
        }
        let ahead = self.survey(state, proved)?;
        if let Some(mv) = &mut solution.best_move
            && proved.low > 0
            && self.solved(state).is_none()
        {
            solution.progress = self.prove_progress(state, proved.low, ahead, mv)?;
        }
        let Some(solved) = self.solved(state) else { return Ok(()) };
        let is_shown = self.counts_plies(state, solved);
        if is_shown || (solved.value < 0 && !solved.reaches_reward) {
            solution.best_move = self.timely_move(state, solved)?;
        }
        if is_shown {
            solution.bounds = Bounds::exactly(solved.value).plus(lead)?;
            solution.remoteness = solved.remoteness().filter(|_| lead == 0);
            self.course.has_met_cycle |= solved.reaches_cycle && solved.value != 0;
        }
        if self.course.has_met_cycle && solution.algorithm != Algorithm::Database {
            solution.algorithm = Algorithm::Retrograde;
        }
        solution.progress = true;
        Ok(())
    }

    /// Whether play from `state` is known to end.
    pub(super) fn must_end(&mut self, state: &State) -> bool {
        let rules = self.rules;
        rules.acyclic() || {
            let state = &rules.canonical(state);
            let minimax = self.tables.get(Method::Minimax);
            minimax.is_some_and(|it| it.known(rules, self.budget, state) != Bounds::ANY)
                || self.tables.cycle_finder.as_ref().is_some_and(|it| it.must_end(state))
        }
    }

    /// Looks for a cycle near `state`, and has retrograde analysis solve it where that is of use.
    fn survey(&mut self, state: &State, proved: Bounds) -> Result<Ahead, Halt> {
        if self.solved(state).is_some() {
            return Ok(Ahead::Unknown);
        }
        let state = &self.rules.canonical(state);
        let is_drawn = proved == Bounds::exactly(0);
        let ahead = match self.must_end(state) {
            true => Ahead::NoCycle,
            false if is_drawn => Ahead::Unknown,
            false => self.walk(state, self.allowance(WALK, state))?,
        };
        // Bounds that tell margins mostly count the length of play, and then the value has chosen.
        let is_timed = || {
            let Bounds { low, high } = self.rules.hinted(state);
            self.rules.acyclic()
                && (low, high) != (-Score::MAX, Score::MAX)
                && (low < -1 || high > 1)
        };
        let is_of_use = match ahead {
            Ahead::Cycle => return self.retrograde(state, FIRST_TURN).map(|_| ahead),
            Ahead::NoCycle => (proved.high < 0 || (self.options.line && !is_drawn)) && !is_timed(),
            // A draw may hide a reward on a cycle.
            Ahead::Unknown => is_drawn && self.is_auto(),
        };
        if is_of_use {
            let moves = self.allowance(GLANCE, state);
            let is_small = self.glance(state, moves)?;
            self.note_look(is_small);
        }
        Ok(ahead)
    }

    /// Errors in the rules count here, since a search that prunes might meet them by chance.
    fn walk(&mut self, state: &State, moves: usize) -> Result<Ahead, Halt> {
        let rules = self.rules;
        let finder =
            self.tables.cycle_finder.get_or_insert_with(|| CycleFinder::new(&self.budget.ledger));
        let found = catch(|| finder.walk(rules, self.budget, state, moves));
        if let Err(error) = &found
            && !matches!(error.kind(), ErrorKind::Limit(_))
        {
            self.trouble.path = finder.path();
            error.clone().raise();
        }
        let ahead = self.forgive(found)?.unwrap_or(Ahead::Unknown);
        self.note_look(ahead != Ahead::Unknown);
        Ok(ahead)
    }

    /// How many of `moves` a look may play: fewer for large states, and in a batch of positions
    /// that are all too large.
    fn allowance(&self, moves: usize, state: &State) -> usize {
        let halvings = self.tables.experience.failed_looks.saturating_sub(16).min(8);
        (moves >> halvings) / (1 + heap_bytes(state) / 1024)
    }

    fn note_look(&mut self, has_seen_all: bool) {
        let failed = &mut self.tables.experience.failed_looks;
        *failed = if has_seen_all { 0 } else { failed.saturating_add(1) };
    }

    /// Has retrograde analysis solve `state` if that takes at most `moves`, and tells whether it has.
    pub(super) fn glance(&mut self, state: &State, moves: usize) -> Result<bool, Halt> {
        let table = self.tables.retrograde(self.rules, true, self.budget);
        let solve = |budget: &mut _| catch(|| table.solve(self.rules, budget, state, moves));
        let found = self.budget.uncounted(solve);
        self.conclude_retrograde(found.map(|it| it.map(drop)))
    }

    /// The same within so many `nodes`.
    fn retrograde(&mut self, state: &State, nodes: u64) -> Result<bool, Halt> {
        self.tables.experience.has_cycles = true;
        self.make_room(Method::Retrograde);
        self.tables.retrograde(self.rules, false, self.budget);
        // The value has been proved, so nothing here is for a checkpoint, or is the search that gave it.
        let (saving, answered_by) = (self.saving.take(), self.course.answered_by);
        let outer = self.budget.pause_in(nodes);
        let found = catch(|| self.unravel(state, Bounds::ANY));
        self.budget.pause_at(outer);
        self.saving = saving;
        self.course.answered_by = answered_by;
        self.trouble.searching = None;
        Ok(self.conclude_retrograde(found.map(|it| it.map(drop)))? && self.solved(state).is_some())
    }

    fn conclude_retrograde(
        &mut self,
        found: crate::Result<Result<(), Halt>>,
    ) -> Result<bool, Halt> {
        if let Ok(Err(halt @ Halt::CycleWithReward)) = found
            && self.is_auto()
        {
            self.trouble.searching = Some(Method::Retrograde);
            return Err(halt);
        }
        let table = self.tables.retrograde(self.rules, true, self.budget);
        table.abandon(self.rules, &self.budget.ledger);
        Ok(self.forgive(found)?.is_some())
    }

    /// The answer stands without such work on the side, so only Ctrl-C is passed on.
    fn forgive<T>(&self, found: crate::Result<Result<T, Halt>>) -> Result<Option<T>, Halt> {
        match found {
            Ok(Ok(found)) => Ok(Some(found)),
            _ if self.options.limits.cancel.is_cancelled() => Err(Halt::Limit(Limit::Cancelled)),
            _ => Ok(None),
        }
    }

    /// Tells whether `mv`, which is worth `target` or more, makes progress. It may put a better one
    /// in its place, or have retrograde analysis solve `state`.
    fn prove_progress(
        &mut self,
        state: &State,
        target: Score,
        mut ahead: Ahead,
        mv: &mut Move,
    ) -> Result<bool, Halt> {
        let game = self.rules.game;
        if ahead == Ahead::NoCycle
            || catch(|| game.is_over(&game.play(state, mv).next)).unwrap_or(false)
            || (ahead == Ahead::Unknown && (game.acyclic() || game.impartial()))
        {
            return Ok(true);
        }
        if ahead == Ahead::Unknown {
            let found = catch(|| self.leads_back(state, mv));
            ahead = self.forgive(found)?.unwrap_or(Ahead::Unknown);
            if ahead == Ahead::NoCycle
                || (ahead == Ahead::Cycle
                    && self.retrograde(&self.rules.canonical(state), FIRST_TURN)?)
            {
                return Ok(true);
            }
        }
        let found = catch(|| self.is_the_only_way(state, target));
        if self.forgive(found)? == Some(true) {
            return Ok(true);
        } else if ahead == Ahead::Cycle {
            return self.hurry(state, target, mv);
        }
        let rules = self.rules;
        let mut horizon = Horizon::new(rules, self.budget);
        let mut nodes = self.allowance(TRY, state);
        let most = if self.course.insists { self.far(state) / 4 } else { 0 };
        loop {
            let found = self.budget.uncounted(|budget| {
                budget.pause_after(nodes as u64, |budget| {
                    catch(|| horizon.quickest(rules, budget, state, target))
                })
            });
            if let Some(quickest) = self.forgive(found)?.filter(|_| !horizon.has_met_more()) {
                *mv = quickest;
                return Ok(true);
            } else if nodes >= most || self.budget.reached().is_some() {
                return Ok(false);
            }
            nodes = if nodes < most / 8 { most / 8 } else { most };
            match self.walk(&self.rules.canonical(state), nodes)? {
                Ahead::NoCycle => return Ok(true),
                Ahead::Cycle => return self.hurry(state, target, mv),
                Ahead::Unknown => {}
            }
        }
    }

    fn leads_back(&mut self, state: &State, mv: &Move) -> Result<Ahead, Halt> {
        let (step, home) = (self.rules.step(state, mv), self.rules.canonical(state));
        let game = self.rules.game;
        let rises = self.rules.settings.hints && game.layer(&step.next) > game.layer(&home);
        if rises || self.rules.stored(&step.next).is_some() || self.must_end(&step.next) {
            return Ok(Ahead::NoCycle);
        }
        let moves = self.allowance(TRY, state);
        let ahead = cycle::returns(self.rules, self.budget, [&step.next, &home], moves)?;
        // A game with a value has no reward on a cycle.
        Ok(if ahead == Ahead::Unknown && step.reward != 0 { Ahead::NoCycle } else { ahead })
    }

    /// Whether the moves that may be worth `target` all come to the same.
    fn is_the_only_way(&mut self, state: &State, target: Score) -> Result<bool, Halt> {
        let mut way = None;
        for (tried, mv) in self.rules.game.moves(state).enumerate() {
            let step = self.rules.step(state, &mv);
            let may_do = step.worth(self.known(&step.next))?.high >= target;
            if tried > WALK || (may_do && *way.get_or_insert_with(|| step.clone()) != step) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Seeks the quickest win as far as the limits allow, by looking ahead and by retrograde
    /// analysis in turns.
    pub(super) fn hurry(
        &mut self,
        state: &State,
        target: Score,
        mv: &mut Move,
    ) -> Result<bool, Halt> {
        let rules = self.rules;
        let mut horizon = Some(Horizon::new(rules, self.budget));
        let root = self.rules.canonical(state);
        let mut nodes = FIRST_TURN;
        let mut has_room = true;
        while (horizon.is_some() || has_room) && self.budget.reached().is_none() {
            if let Some(looking) = &mut horizon {
                let look =
                    |budget: &mut _| catch(|| looking.quickest(rules, budget, state, target));
                let found = self.budget.pause_after(nodes, look);
                let is_paused = matches!(found, Ok(Err(Halt::Paused)));
                match self.forgive(found)?.filter(|_| !looking.has_met_more()) {
                    Some(quickest) => {
                        *mv = quickest;
                        return Ok(true);
                    }
                    None if !is_paused || looking.has_met_more() => horizon = None,
                    None => {}
                }
            }
            nodes = nodes.saturating_mul(4);
            let before = self.budget.nodes;
            if has_room && self.retrograde(&root, nodes)? {
                return Ok(true);
            }
            has_room &= self.budget.nodes - before >= nodes;
        }
        Ok(false)
    }
}
