//! Finding cycles of play.

use std::hash::Hash;

use hashbrown::HashSet;

use crate::Game;
use crate::base::halt::Halt;
use crate::limits::{Store, Watch};
use crate::rules::Rules;
use crate::table::Interner;

/// Tells a depth-first search that it is going round a cycle.
///
/// A search that is caught in a cycle stacks states without end, so it is enough to look for a
/// repetition each time the stack has doubled. That costs the search nothing per node.
#[derive(Default)]
pub(super) struct Lookout {
    next_look: usize,
}

impl Lookout {
    pub fn new<G: Game>(rules: Rules<G>) -> Self {
        // Stacks are indexed by 32 bits.
        Lookout { next_look: if rules.acyclic() { i32::MAX as usize } else { 256 } }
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
        match first_repetition(path()) {
            Some(_) => Err(Halt::Cycle),
            None if stacked >= i32::MAX as usize => Err(Halt::MEMORY),
            None => Ok(()),
        }
    }
}

/// Where `path` first comes back to a state.
#[cold]
pub(super) fn first_repetition<'s, S: Eq + Hash + 's>(
    mut path: impl Iterator<Item = &'s S>,
) -> Option<usize> {
    let mut seen = HashSet::new();
    path.position(|state| !seen.insert(state))
}

/// A line of play from `root` whose last state repeats an earlier one, if a walk that plays at
/// most `moves` moves finds one.
pub(crate) fn find<G: Game>(
    rules: Rules<G>,
    watch: &mut Watch,
    root: &G::State,
    moves: u64,
) -> Result<Option<Vec<G::State>>, Halt> {
    #[derive(Clone, Copy, PartialEq)]
    enum Mark {
        Waiting,
        OnPath,
        Done,
    }

    let mut states = Interner::new(&watch.ledger);
    let mut marks = Store::new(&watch.ledger);
    // Each state's number, and whether this entry has opened it.
    let mut stack = Store::new(&watch.ledger);
    let mut played = 0;
    stack.push((states.intern(root)?, false))?;
    marks.push(Mark::Waiting)?;
    while let Some((number, opened)) = stack.pop() {
        if opened || marks[number] == Mark::Done {
            marks[number] = Mark::Done;
            continue;
        }
        marks[number] = Mark::OnPath;
        stack.push((number, true))?;
        let state = states[number].clone();
        for mv in rules.game.moves(&state) {
            watch.tick()?;
            played += 1;
            if played > moves {
                return Ok(None);
            }
            let child = states.intern(&rules.step(&state, &mv).next)?;
            marks.resize(states.len(), Mark::Waiting)?;
            if marks[child] == Mark::OnPath {
                let path = stack.iter().filter(|(_, opened)| *opened).map(|&(number, _)| number);
                return Ok(Some(path.chain([child]).map(|n| states[n].clone()).collect()));
            }
            stack.push((child, false))?;
        }
    }
    Ok(None)
}
