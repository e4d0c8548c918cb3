//! How heap games and partizan games make themselves known to the solvers, since generic code
//! cannot ask what else a type is. No other crate can name these types, so none can make one.

use std::any::Any;

use super::{Game, HeapMove, HeapRules, Side};

/// A state of a `HeapGame`, whose move is `M`.
#[derive(Debug)]
pub struct Heaps<'g, M> {
    pub(crate) rules: &'g HeapRules,
    pub(crate) sizes: &'g [u64],
    pub(crate) own_move: fn(HeapMove) -> M,
}

/// The way from a `Turns` back to its partizan game.
#[derive(Debug)]
pub struct Sides<G: Game> {
    /// The game itself, which only `partizan` can unwrap.
    pub(crate) game: fn(&G) -> Box<dyn Any>,
    /// The partizan game's own state, and the side to move.
    pub(crate) position: fn(&G::State) -> (&dyn Any, Side),
    pub(crate) with_side: fn(G::State, Side) -> G::State,
}
