//! Where games come from: Lua, compiled board rules, graphs, and the readers of users' files.

#[cfg(feature = "lua")]
pub(crate) mod board;
pub mod graph;
pub mod input;
#[cfg(feature = "lua")]
pub mod script;
