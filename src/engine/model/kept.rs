//! What a search hands to a checkpoint, and takes back from one.

use super::State;
use crate::Game;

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
