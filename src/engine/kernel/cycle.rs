//! Tells a depth-first search that it is going round a cycle.

use std::hash::Hash;

use hashbrown::HashSet;

use crate::base::halt::Halt;
use crate::base::threshold;

/// A search that is caught in a cycle stacks states without end, so it is enough to look for a
/// repetition each time the stack has doubled. That costs the search nothing per node.
#[derive(Default)]
pub(super) struct CycleGuard {
    next_look: usize,
}

impl CycleGuard {
    pub fn new(acyclic: bool) -> Self {
        // Stacks are indexed by 32 bits.
        CycleGuard { next_look: if acyclic { i32::MAX as usize } else { threshold(256, 8) } }
    }

    #[inline(always)]
    pub fn check<'s, S: Eq + Hash + 's, P: Iterator<Item = &'s S>>(
        &mut self,
        stacked: usize,
        path: impl FnOnce() -> P,
    ) -> Result<(), Halt> {
        if stacked < self.next_look {
            return Ok(());
        }
        self.next_look = stacked.saturating_mul(2).min(i32::MAX as usize);
        match first_repetition(&mut path()) {
            Some(_) => Err(Halt::Cycle),
            None if stacked >= i32::MAX as usize => Err(Halt::MEMORY),
            None => Ok(()),
        }
    }
}

/// Where `path` first comes back to a state.
#[cold]
#[inline(never)]
pub(crate) fn first_repetition<S: Eq + Hash>(path: &mut dyn Iterator<Item = &S>) -> Option<usize> {
    let mut seen = HashSet::new();
    path.enumerate().find(|&(_, state)| !seen.insert(state)).map(|(place, _)| place)
}
