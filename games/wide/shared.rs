//! What those games share.

#[path = "../shared/bits.rs"]
pub mod bits;
#[path = "../shared/board.rs"]
pub mod board;
#[path = "../shared/grid.rs"]
pub mod grid;

/// A set of cells.
pub type Set = u128;
