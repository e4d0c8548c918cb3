//! Where solvers keep what they have learned. Every table compares whole keys or whole states.

mod interner;
mod memo;

pub(crate) use interner::Interner;
pub(crate) use memo::{Flat, Hashed, Memo, Slots, UNKNOWN};
