//! What is built on solving: the rule checker, surveys and puzzles, and drawings.

#[cfg(feature = "cli")]
pub(crate) mod chart;
pub(crate) mod check;
#[cfg(feature = "cli")]
pub(crate) mod render;
pub mod study;
