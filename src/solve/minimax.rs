//! Memoized minimax: the exact value of every reachable state, depth first.

use std::sync::Arc;

use super::cycle::Lookout;
use crate::base::halt::Halt;
use crate::game::worth;
use crate::limits::{Ledger, Store, Watch, heap_bytes};
use crate::rules::Rules;
use crate::table::{Flat, Hashed, Memo, Slots, UNKNOWN};
use crate::{Game, Score, Step};

pub(super) struct Minimax<G: Game> {
    pub memo: Memo<G>,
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
    pub fn new(rules: Rules<G>, ledger: &Arc<Ledger>) -> Self {
        let stack = Store::weighed(ledger, |task: &Task<G::State>| heap_bytes(&task.state));
        Minimax { memo: Memo::new(rules, ledger), stack, paused: false }
    }

    pub fn known(&self, rules: Rules<G>, state: &G::State) -> Option<Score> {
        self.memo.find(rules.game, state)
    }

    /// The value of `root`. After a pause, the same call goes on from there.
    #[inline]
    pub fn value(
        &mut self,
        rules: Rules<G>,
        watch: &mut Watch,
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
            Memo::Flat(flat) => search::<G, Flat>(rules, watch, flat, &mut self.stack),
            Memo::Hashed(map) => search::<G, Hashed<G>>(rules, watch, map, &mut self.stack),
        };
        self.paused = result == Err(Halt::Paused);
        result
    }

    /// The line of play on which the last search stopped.
    pub fn path(&self) -> Vec<&G::State> {
        path(&self.stack).collect()
    }
}

fn path<S>(stack: &[Task<S>]) -> impl Iterator<Item = &S> {
    stack.iter().filter(|task| task.opened).map(|task| &task.state)
}

#[inline(never)]
fn search<G: Game, T: Slots<G>>(
    rules: Rules<G>,
    watch: &mut Watch,
    memo: &mut T,
    stack: &mut Store<Task<G::State>>,
) -> Result<Score, Halt> {
    let mut lookout = Lookout::new(rules);
    loop {
        let top = stack.len() - 1;
        let task = &mut stack[top];
        let slot = task.slot as usize;
        // A sibling's search may have solved this state since it was stacked.
        let mut value = if task.opened { task.best } else { memo.get(slot) };
        if rules.stored.is_some() && !task.opened && value == UNKNOWN {
            value = rules.stored(&task.state).map_or(UNKNOWN, |it| it.0);
        }
        if !task.opened && value == UNKNOWN {
            watch.visit()?;
            task.opened = true;
            let state = task.state.clone();
            for mv in rules.game.moves(&state) {
                let step = rules.step(&state, &mv);
                let child = memo.slot(rules.game, &step.next)?;
                match memo.get(child) {
                    UNKNOWN => {
                        watch.tick()?;
                        stack.push(Task::new(step, child, top))?;
                    }
                    known => value = value.max(worth(step.reward, step.again, known)?),
                }
            }
            if stack.len() > top + 1 {
                stack[top].best = value;
                lookout.check(stack.len(), || path(stack))?;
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
        let (gain, parent) = (worth(task.reward, task.again, value)?, task.parent as usize);
        stack.pop();
        let best = &mut stack[parent].best;
        *best = gain.max(*best);
    }
}
