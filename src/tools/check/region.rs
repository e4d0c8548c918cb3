//! The states that the checker has reached from one root, and the moves between them.

use std::ops::Range;
use std::sync::Arc;

use crate::Step;
use crate::base::halt::Halt;
use crate::base::limits::{Ledger, Store};
use crate::engine::model::State;
use crate::engine::table::Interner;

pub(super) struct Region {
    /// The moves from the start to the root, which is state 0.
    to_root: Vec<usize>,
    states: Interner<State>,
    /// The state and the move by which each was first reached.
    found_by: Store<Option<(usize, usize)>>,
    /// Where the steps of each expanded state are.
    spans: Store<Option<Range<usize>>>,
    steps: Store<Step<usize>>,
}

impl Region {
    pub fn new(ledger: &Arc<Ledger>, to_root: Vec<usize>) -> Self {
        let found_by = Store::new(ledger);
        let spans = Store::new(ledger);
        let steps = Store::new(ledger);
        Region { to_root, states: Interner::new(ledger), found_by, spans, steps }
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    pub fn edges(&self) -> usize {
        self.steps.len()
    }

    pub fn state(&self, number: usize) -> &State {
        &self.states[number]
    }

    pub fn find(&self, state: &State) -> Option<usize> {
        self.states.find(state)
    }

    /// The number of `state`, and whether it is new.
    pub fn reach(
        &mut self,
        state: &State,
        by: Option<(usize, usize)>,
    ) -> Result<(usize, bool), Halt> {
        let number = self.states.intern(state)?;
        let new = number == self.len();
        if new {
            self.found_by.push(by)?;
            self.spans.push(None)?;
        }
        Ok((number, new))
    }

    pub fn is_expanded(&self, number: usize) -> bool {
        self.spans[number].is_some()
    }

    /// Where the moves of a state lead, in order, if it has been expanded.
    pub fn steps(&self, number: usize) -> &[Step<usize>] {
        &self.steps[self.spans[number].clone().unwrap_or_default()]
    }

    /// What `play` gave for the move at `place` of an expanded state.
    pub fn played(&self, number: usize, place: usize) -> Step<State> {
        self.steps(number)[place].map(|next| self.states[next].clone())
    }

    pub fn set_steps(&mut self, number: usize, steps: Vec<Step<usize>>) -> Result<(), Halt> {
        self.spans[number] = Some(self.edges()..self.edges() + steps.len());
        steps.into_iter().try_for_each(|step| self.steps.push(step))
    }

    /// The moves from the start to a state.
    pub fn moves_to(&self, number: usize) -> Vec<usize> {
        let first = self.found_by.get(number).copied().flatten();
        let back: Vec<_> = std::iter::successors(first, |&(from, _)| self.found_by[from]).collect();
        self.to_root.iter().copied().chain(back.iter().rev().map(|&(_, place)| place)).collect()
    }
}
