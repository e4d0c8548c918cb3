//! Tests of the public API.
#![cfg(feature = "games")]

mod adapter;
mod boards;
mod changed_rules;
mod check;
mod depth;
mod errors;
mod forms;
mod games;
mod learning;
mod limits;
mod nimbers;
mod numbers;
mod partizan;
mod random;
#[cfg(feature = "lua")]
mod scripts;
mod short_wins;
mod sum;
mod temperature;
mod threads;
mod tokens;
mod work;

use self::random::{ALGORITHMS, counts_points, oracle, random_game, seeded, solves_cycles};

/// Whether the library was built with the tiny thresholds of its own unit tests.
const SMALL_THRESHOLDS: bool = false;
