//! The values of combinatorial game theory: canonical forms, and the nimbers of heap games.

pub(crate) mod forms;
pub mod heaps;
