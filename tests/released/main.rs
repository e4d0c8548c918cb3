//! Programs written against released versions of grundy, which must go on compiling and passing.
//!
//! The files of this folder are never edited, only added to: a change that needs an edit here
//! breaks someone's program. So they share no code with the other tests. `plugin.rs` is a target
//! of its own, `released-plugin`, since it needs a `main`.
//!
//! They pin no text for people, no node count, and no choice among equally good moves.
#![cfg(all(feature = "cluster", feature = "games", feature = "lua"))]

mod borrowing;
mod built_in;
mod command_line;
mod databases;
mod errors;
mod features;
mod forms;
mod graphs;
mod input;
mod partizan;
mod pictures;
mod scripts;
mod solving;
mod stones;
mod traits;
mod uneven;
mod web;
