//! Short walks that look for cycles of play.

use std::sync::Arc;

use crate::base::halt::Halt;
use crate::base::limits::{Budget, Ledger, Store};
use crate::engine::model::{Rules, State};
use crate::engine::table::Interner;

/// What a walk has found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ahead {
    NoCycle,
    Cycle,
    /// It ran out of moves first.
    Unknown,
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Waiting,
    OnPath,
    /// Play from here must end.
    Done,
}

/// Walks depth first, and remembers the states from which play must end.
pub(crate) struct CycleFinder {
    states: Interner<State>,
    marks: Store<Mark>,
    done: usize,
    /// Each state's number, and whether this entry has opened it.
    stack: Store<(usize, bool)>,
}

impl CycleFinder {
    pub fn new(ledger: &Arc<Ledger>) -> Self {
        let (marks, stack) = (Store::new(ledger), Store::new(ledger));
        CycleFinder { states: Interner::new(ledger), marks, done: 0, stack }
    }

    pub fn must_end(&self, state: &State) -> bool {
        self.states.find(state).and_then(|number| self.marks.get(number)) == Some(&Mark::Done)
    }

    /// Walks from `root`, and plays at most `moves` moves.
    pub fn walk(
        &mut self,
        rules: Rules,
        budget: &mut Budget,
        root: &State,
        mut moves: usize,
    ) -> Result<Ahead, Halt> {
        if self.states.len() > 2 * self.done + moves {
            *self = CycleFinder::new(&budget.ledger);
        }
        while let Some((number, opened)) = self.stack.pop() {
            self.marks[number] = if opened { Mark::Waiting } else { self.marks[number] };
        }
        self.reach(root)?;
        while let Some((number, opened)) = self.stack.pop() {
            if opened || self.marks[number] == Mark::Done {
                self.done += usize::from(opened);
                self.marks[number] = Mark::Done;
                continue;
            }
            self.marks[number] = Mark::OnPath;
            self.stack.push((number, true))?;
            let state = self.states[number].clone();
            for mv in rules.game.moves(&state) {
                budget.tick()?;
                let Some(left) = moves.checked_sub(1) else { return Ok(Ahead::Unknown) };
                moves = left;
                if self.reach(&rules.step(&state, &mv).next)? == Mark::OnPath {
                    self.stack.last_mut().expect("it has just been stacked").1 = true;
                    return Ok(Ahead::Cycle);
                }
            }
        }
        Ok(Ahead::NoCycle)
    }

    fn reach(&mut self, state: &State) -> Result<Mark, Halt> {
        let number = self.states.intern(state)?;
        self.marks.resize(self.states.len(), Mark::Waiting)?;
        self.stack.push((number, false)).map(|()| self.marks[number])
    }

    /// The line of play on which the last walk stopped. A cycle's last state repeats an earlier one.
    pub fn path(&self) -> Vec<State> {
        let opened = self.stack.iter().filter(|(_, opened)| *opened);
        opened.map(|&(number, _)| self.states[number].clone()).collect()
    }
}

/// Whether play from `state` can come to `home`. It looks breadth first, at `moves` moves at most.
pub(super) fn returns(
    rules: Rules,
    budget: &mut Budget,
    [state, home]: [&State; 2],
    mut moves: usize,
) -> Result<Ahead, Halt> {
    let (mut states, mut next) = (Interner::new(&budget.ledger), 0);
    states.intern(state)?;
    while let Some(state) = states.get(next).cloned() {
        if states.find(home).is_some() {
            return Ok(Ahead::Cycle);
        }
        for mv in rules.game.moves(&state) {
            budget.tick()?;
            let Some(left) = moves.checked_sub(1) else { return Ok(Ahead::Unknown) };
            moves = left;
            states.intern(&rules.step(&state, &mv).next)?;
        }
        next += 1;
    }
    Ok(Ahead::NoCycle)
}
