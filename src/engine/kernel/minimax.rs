//! Memoized minimax: the exact value of every reachable state, depth first.

use std::sync::Arc;

use super::cycle::CycleGuard;
use super::rules::Native;
use crate::base::bounds::{Bounds, worth};
use crate::base::halt::Halt;
use crate::base::limits::{Budget, Ledger, Store, heap_bytes};
use crate::engine::model::{Batch, Keep, Rules, Search, State};
use crate::engine::table::{Flat, Memo, Slots, UNKNOWN};
use crate::{Game, Score, Step};

pub(super) struct Minimax<G: Game> {
    memo: Memo<G>,
    stack: Store<Task<G::State>>,
    /// Whether the stack holds a search that can go on.
    paused: bool,
}

/// A state whose value its parent waits for. Its own unsolved children lie above it.
struct Task<S> {
    state: S,
    /// The reward of the move from the parent.
    reward: Score,
    /// The best of the moves whose worth is known.
    best: Score,
    slot: u32,
    parent: u32,
    /// Whether the parent's mover moves here too.
    again: bool,
    opened: bool,
}

impl<S> Task<S> {
    #[inline(always)]
    fn new(step: Step<S>, slot: usize, parent: usize) -> Self {
        let Step { next: state, reward, again } = step;
        let (slot, parent) = (slot as u32, parent as u32);
        Task { state, reward, best: UNKNOWN, slot, parent, again, opened: false }
    }
}

impl<G: Game> Minimax<G> {
    pub fn new(rules: Rules, ledger: &Arc<Ledger>) -> Self {
        let stack = Store::weighed(ledger, |task: &Task<G::State>| heap_bytes(&task.state));
        Minimax { memo: Memo::new(rules.key_bits(), ledger), stack, paused: false }
    }

    /// The value of `root`. After a pause, the same call goes on from there.
    #[inline]
    fn value(
        &mut self,
        rules: Native<G>,
        budget: &mut Budget,
        root: &G::State,
    ) -> Result<Score, Halt> {
        if !std::mem::take(&mut self.paused) || self.stack[0].state != *root {
            self.stack.clear();
            self.stack.push(Task::new(
                Step::to(root.clone()),
                self.memo.slot(rules.game, root)?,
                0,
            ))?;
        }
        let result = match &mut self.memo {
            Memo::Flat(flat) if rules.is_ordinary() => {
                search::<G, Flat, true>(rules, budget, flat, &mut self.stack)
            }
            memo => search::<G, Memo<G>, false>(rules, budget, memo, &mut self.stack),
        };
        self.paused = result == Err(Halt::Paused);
        result
    }
}

impl<G: Game> Search for Minimax<G> {
    fn known(&mut self, rules: Rules, _: &mut Budget, state: &State) -> Bounds {
        self.memo.find(Native::new(&rules).game, state.get()).map_or(Bounds::ANY, Bounds::exactly)
    }

    fn search(
        &mut self,
        rules: Rules,
        budget: &mut Budget,
        state: &State,
        _: Bounds,
    ) -> Result<Bounds, Halt> {
        self.value(Native::new(&rules), budget, state.get()).map(Bounds::exactly)
    }

    fn keep(&mut self) -> Option<&mut dyn Keep> {
        Some(&mut self.memo)
    }

    fn path(&self) -> Vec<State> {
        State::list(&mut path(&self.stack))
    }

    fn search_batch(
        &mut self,
        rules: Rules,
        budget: &mut Budget,
        batch: &Batch,
        (window, prune): (Bounds, bool),
        found: &mut Vec<Bounds>,
    ) -> Result<(), Halt> {
        const AHEAD: usize = 8;
        let rules = Native::<G>::new(&rules);
        let states = batch.get::<G::State>().unwrap_or_default();
        while let Some(state) = states.get(found.len()) {
            if let Some(later) = states.get(found.len() + AHEAD) {
                self.memo.prefetch(rules.game, later);
            }
            let state = rules.canonical(state.clone());
            let hinted = if prune { rules.bounds(&state) } else { Bounds::ANY };
            found.push(match hinted.settles(window) {
                true => hinted,
                false => Bounds::exactly(self.value(rules, budget, &state)?),
            });
        }
        Ok(())
    }
}

fn path<S>(stack: &[Task<S>]) -> impl Iterator<Item = &S> {
    stack.iter().filter(|task| task.opened).map(|task| &task.state)
}

/// On an array a node takes nanoseconds, so it has a copy without the tests that `ORDINARY` rules pass.
#[inline(never)]
fn search<G: Game, T: Slots<G>, const ORDINARY: bool>(
    rules: Native<G>,
    budget: &mut Budget,
    memo: &mut T,
    stack: &mut Store<Task<G::State>>,
) -> Result<Score, Halt> {
    let rules = if ORDINARY { rules.ordinary() } else { rules };
    let mut cycle_guard = CycleGuard::new(rules.acyclic());
    loop {
        let top = stack.len() - 1;
        let task = &mut stack[top];
        let slot = task.slot as usize;
        // A sibling's search may have solved this state since it was stacked.
        let mut value = if task.opened { task.best } else { memo.get(slot) };
        if !task.opened && value == UNKNOWN {
            value = rules.stored(&task.state).map_or(UNKNOWN, |it| it.value);
        }
        if !task.opened && value == UNKNOWN {
            budget.visit()?;
            task.opened = true;
            let state = task.state.clone();
            for mv in rules.game.moves(&state) {
                let step = rules.step(&state, &mv);
                let child = memo.slot(rules.game, &step.next)?;
                match memo.get(child) {
                    UNKNOWN => {
                        budget.tick()?;
                        stack.push(Task::new(step, child, top))?;
                    }
                    known => value = value.max(worth(step.reward, step.again, known)?),
                }
            }
            if stack.len() > top + 1 {
                stack[top].best = value;
                cycle_guard.check(stack.len(), || path(stack))?;
                continue;
            }
            if value == UNKNOWN {
                value = rules.score(&state)?;
            }
        }
        memo.set(slot, value);
        if top == 0 {
            return Ok(value);
        }
        let task = &stack[top];
        let gain = worth(task.reward, task.again, value)?;
        let parent = task.parent as usize;
        stack.pop();
        let best = &mut stack[parent].best;
        *best = gain.max(*best);
    }
}
