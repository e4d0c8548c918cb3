//! What is derived from a game's rules. A fact changes speed, or what is shown, and never a value.
//!
//! A new fact is a file here and an entry in [`Facts`], which the compiler and the compiled game read.

mod goals;
pub(super) mod progress;
mod proofs;
pub(super) mod symmetry;
mod threats;
pub(super) mod winning;
pub(super) mod zones;

use super::description::Description;
use super::expr::Id;

/// The default claims nothing, so it is true of every game.
#[derive(Default)]
pub(super) struct Facts {
    pub progress: progress::Progress,
    pub symmetries: Vec<symmetry::Permutation>,
    /// Each side's goal, in a game that can be searched by [`zones`].
    pub goals: Option<[Id; 2]>,
    /// For each side, a condition on which it can win at once.
    pub threats: [Id; 2],
}

impl Facts {
    /// Facts that are expressions are added to those of the `game`.
    pub fn derive(game: &mut Description) -> Self {
        Facts {
            progress: progress::Progress::new(game),
            symmetries: symmetry::symmetries(game),
            goals: goals::goals(game),
            threats: threats::threats(game),
        }
    }
}
