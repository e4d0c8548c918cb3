//! What a search hands to a checkpoint, and takes back from one.

use super::{Rules, State};
use crate::Game;
use crate::base::halt::Halt;

/// What a table's entry is about.
pub(crate) enum Subject {
    Key(u128),
    State(State),
}

impl Subject {
    pub fn key<G: Game>(&self, game: &G) -> u128 {
        match self {
            Subject::Key(key) => *key,
            Subject::State(state) => game.key(state.get()),
        }
    }

    /// `None` for a key that does not decode.
    pub fn state<G: Game>(&self, game: &G) -> Option<G::State> {
        match self {
            Subject::Key(key) => game.decode(*key).filter(|state| game.key(state) == *key),
            Subject::State(state) => Some(state.get::<G::State>().clone()),
        }
    }
}

/// What is known of a subject. Each search has its own use for the numbers.
pub(crate) type Finding = [i64; 3];

/// A search whose work can be kept. Checkpoints store its findings and notes, so those are a format.
pub(crate) trait Keep {
    fn findings(&mut self, each: &mut dyn FnMut(Subject, Finding));
    /// Whatever else is worth keeping.
    fn notes(&mut self) -> Vec<u64> {
        Vec::new()
    }

    /// Gets a new search ready for so many findings.
    fn take_notes(&mut self, _: Rules, _notes: &[u64], _findings: usize) -> Result<(), Halt> {
        Ok(())
    }
    fn take_finding(
        &mut self,
        rules: Rules,
        subject: Subject,
        finding: Finding,
    ) -> Result<(), Halt>;
}
