//! Where solvers keep what they have learned. Every table compares whole keys or whole states.

mod bounded;
mod buckets;
mod facts;
mod interner;
mod memo;
mod packed;
mod wide;

pub(crate) use bounded::Bounded;
pub(crate) use buckets::Transpositions;
pub(crate) use facts::{Fact, Facts};
pub(crate) use interner::Interner;
pub(crate) use memo::{Flat, Memo, Slots, UNKNOWN, flat_bits};
