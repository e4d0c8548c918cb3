//! Who wins, not by how much: a depth-first search that stops at the first winning move.

use std::cmp::Reverse;
use std::sync::Arc;

use super::cycle::CycleGuard;
use super::rules::Native;
use super::sort::sort;
use crate::base::bounds::Bounds;
use crate::base::halt::Halt;
use crate::base::limits::{Budget, Ledger, Store, heap_bytes};
use crate::engine::model::{Batch, Keep, Rules, Search, State};
use crate::engine::table::{Memo, Slots, UNKNOWN};
use crate::{Game, Score};

pub(super) struct WinLose<G: Game> {
    /// The sign of each solved state's value.
    memo: Memo<G>,
    stack: Store<Task<G::State>>,
}

/// A state whose outcome its parent may need. Its own unsolved children lie above it, the most
/// promising on top.
struct Task<S> {
    state: S,
    slot: u32,
    parent: u32,
    priority: i32,
    /// The best outcome among the moves solved so far.
    best: i8,
    /// The best outcome that the hints allow.
    most: i8,
    /// Whether the parent's mover moves here too.
    again: bool,
    opened: bool,
}

const LOSS: i8 = -1;

fn sign(score: Score) -> i8 {
    score.signum() as i8
}

impl<G: Game> WinLose<G> {
    pub fn new(rules: Rules, ledger: &Arc<Ledger>) -> Self {
        let stack = Store::weighed(ledger, |task: &Task<G::State>| heap_bytes(&task.state));
        WinLose { memo: Memo::new(rules.key_bits(), ledger), stack }
    }

    /// The values that have the sign of `root`'s.
    fn outcome(
        &mut self,
        rules: Native<G>,
        budget: &mut Budget,
        root: &G::State,
    ) -> Result<Bounds, Halt> {
        let mut cycle_guard = CycleGuard::new(rules.acyclic());
        self.stack.clear();
        let root = self.task(rules, root.clone(), 0)?;
        self.stack.push(root)?;
        loop {
            let top = self.stack.len() - 1;
            let task = &self.stack[top];
            let slot = task.slot as usize;
            if !task.opened {
                match self.memo.get(slot) {
                    UNKNOWN => self.open(rules, budget, top)?,
                    known => self.stack[top].best = sign(known),
                }
                if self.stack.len() > top + 1 {
                    cycle_guard.check(self.stack.len(), || self.line())?;
                    continue;
                }
            }
            let Task { best, parent, again, .. } = self.stack[top];
            self.memo.set(slot, best.into());
            if top == 0 {
                return Ok(Bounds::sign(best.into()));
            }
            self.stack.pop();
            self.learn(parent as usize, if again { best } else { -best });
        }
    }

    /// Stacks the unsolved children of the task at `top`, unless a solved one settles it.
    fn open(&mut self, rules: Native<G>, budget: &mut Budget, top: usize) -> Result<(), Halt> {
        budget.visit()?;
        self.stack[top].opened = true;
        let state = self.stack[top].state.clone();
        let mut best = None;
        rules.candidates(&state).try_for_each(|(mv, priority)| {
            budget.tick()?;
            let step = rules.step(&state, &mv);
            if step.reward != 0 {
                return Err(Halt::Reward);
            }
            let child = self.task(rules, step.next, top)?;
            let known = self.memo.get(child.slot as usize);
            let outcome = match known {
                UNKNOWN => LOSS,
                _ if step.again => sign(known),
                _ => -sign(known),
            };
            best = best.max(Some(outcome));
            match known {
                UNKNOWN => self.stack.push(Task { priority, again: step.again, ..child }),
                _ => Ok(()),
            }
        })?;
        let children = &mut self.stack[top + 1..];
        if !children.is_sorted_by_key(|child| Reverse(child.priority)) {
            sort(children, |child| -i64::from(child.priority));
        }
        children.reverse();
        self.learn(top, best.map_or_else(|| rules.score(&state).map(sign), Ok)?);
        Ok(())
    }

    /// A task for `state`. If the hints tell its outcome, that goes into the memo.
    #[inline]
    fn task(
        &mut self,
        rules: Native<G>,
        state: G::State,
        parent: usize,
    ) -> Result<Task<G::State>, Halt> {
        let slot = self.memo.slot(rules.game, &state)?;
        let Bounds { low, high } = rules.bounds(&state);
        if sign(low) == sign(high) {
            self.memo.set(slot, low.signum());
        }
        let slot = slot as u32;
        let parent = parent as u32;
        let most = sign(high);
        Ok(Task { state, slot, parent, priority: 0, best: LOSS, most, again: false, opened: false })
    }

    /// A move of the task at `place` has this outcome. If none can do better, the rest are dropped.
    fn learn(&mut self, place: usize, outcome: i8) {
        let task = &mut self.stack[place];
        task.best = task.best.max(outcome);
        if task.best >= task.most {
            self.stack.truncate(place + 1);
        }
    }

    fn line(&self) -> impl Iterator<Item = &G::State> {
        self.stack.iter().filter(|task| task.opened).map(|task| &task.state)
    }
}

impl<G: Game> Search for WinLose<G> {
    fn known(&mut self, rules: Rules, _: &mut Budget, state: &State) -> Bounds {
        self.memo.find(Native::new(&rules).game, state.get()).map_or(Bounds::ANY, Bounds::sign)
    }

    fn search(
        &mut self,
        rules: Rules,
        budget: &mut Budget,
        state: &State,
        _: Bounds,
    ) -> Result<Bounds, Halt> {
        self.outcome(Native::new(&rules), budget, state.get())
    }

    fn keep(&mut self) -> Option<&mut dyn Keep> {
        Some(&mut self.memo)
    }

    fn path(&self) -> Vec<State> {
        State::list(&mut self.line())
    }

    fn search_batch(
        &mut self,
        rules: Rules,
        budget: &mut Budget,
        batch: &Batch,
        (window, _): (Bounds, bool),
        found: &mut Vec<Bounds>,
    ) -> Result<(), Halt> {
        let rules = Native::<G>::new(&rules);
        let states = batch.get::<G::State>().unwrap_or_default();
        while let Some(state) = states.get(found.len()) {
            let state = rules.canonical(state.clone());
            let hinted = rules.bounds(&state);
            // A formula would hide the rewards, which the caller refuses.
            if hinted.settles(window) || sign(hinted.low) == sign(hinted.high) {
                break;
            }
            found.push(self.outcome(rules, budget, &state)?.and(hinted));
        }
        Ok(())
    }
}
