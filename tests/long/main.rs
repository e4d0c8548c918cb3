//! What takes minutes: `cargo test --release --test long -- --ignored`.
#![cfg(all(feature = "games", feature = "lua"))]

mod install;
mod known_results;
#[allow(dead_code, reason = "the quick tests use the rest")]
#[path = "../cli/run.rs"]
mod run;
