//! Programs written against released versions of grundy, which must go on compiling and passing.
//!
//! They guard what the manual of a release showed: a change that needs an edit here
//! breaks someone's program. So they share no code with the other tests. `plugin.rs` is a target
//! of its own, `released-plugin`, since it needs a `main`.
//!
//! They pin no text for people, no node count, and no choice among equally good moves.
#![cfg(all(feature = "cluster", feature = "games", feature = "lua"))]

mod borrowing;
mod command_line;
mod databases;
mod features;
mod partizan;
mod pictures;
mod scripts;
mod solving;
mod stones;
mod uneven;
mod web;
