//! What the erased game has besides, if it is partizan.

use std::sync::Arc;

use super::{Each, Move, Settings, State};
use crate::base::limits::{Ledger, Store};
use crate::game::{Sealed, Side};
use crate::values::forms::{Form, Forms};

/// Left and Right. Each state here holds the side to move.
pub(crate) trait Sides: Send + Sync {
    fn to_move(&self, state: &State) -> Side;
    fn with_side(&self, state: &State, side: Side) -> State;
    /// The moves of `side`, whoever is to move.
    fn moves<'g>(&'g self, state: &'g State, side: Side) -> Each<'g, Move>;
    /// States that have just the moves of this one between them, with the same side to move.
    fn independent_parts(&self, state: &State) -> Vec<State> {
        vec![state.clone()]
    }
    fn parts(&self, settings: Settings, ledger: &Arc<Ledger>) -> Box<dyn Parts>;
}

impl Sealed {
    pub(crate) fn new(sides: impl Sides + 'static) -> Self {
        Sealed(Box::new(Box::new(sides) as Box<dyn Sides>))
    }
}

pub(super) fn unseal(sealed: Sealed) -> Box<dyn Sides> {
    *sealed.0.downcast().expect("nothing else is sealed")
}

/// Ends an option in a list of parts.
pub(crate) const END: u32 = u32::MAX;

/// A game's parts, numbered as they are met. The settings say whether a state is split and
/// replaced by its representative before that. The methods raise what goes wrong.
pub(crate) trait Parts: Send {
    /// Adds the parts of a state of the game to `list`.
    fn split(&mut self, state: &State, list: &mut Store<u32>);
    /// Adds each option's parts, and an [`END`] after them.
    fn options(&mut self, part: u32, side: Side, list: &mut Store<u32>, forms: &mut Forms);
    /// How many moves both sides have, counted up to `most` each.
    fn size(&self, part: u32, most: usize) -> usize;

    // The game's hints, whatever the settings.
    fn hinted_parts(&mut self, part: u32, list: &mut Store<u32>);
    fn canonical(&mut self, part: u32) -> u32;
    fn negative(&mut self, part: u32) -> Option<u32>;
    fn formula(&mut self, part: u32, forms: &mut Forms) -> Option<Form>;
    fn advantage(&self, part: u32, side: Side) -> Option<i64>;
    fn acyclic(&self, part: u32) -> bool;

    /// The first `most` of some moves that include a winning one, if the state has any. `None`
    /// leaves the choice to the game's candidates.
    fn moves_to_try(&mut self, _: &State, _most: usize, _: &mut Forms) -> Option<Vec<Move>> {
        None
    }
}
