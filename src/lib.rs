#![cfg_attr(feature = "games", doc = include_str!("../README.md"))]
#![cfg_attr(not(feature = "games"), doc = "An exact solver for two-player games: see [`Game`].")]

// Built-in games say `use grundy::…`, as any plugin does.
extern crate self as grundy;

mod bounds;
mod check;
#[cfg(feature = "cli")]
pub mod cli;
mod closures;
mod cpu;
#[cfg(feature = "db")]
pub mod db;
mod error;
mod forms;
mod game;
#[cfg(feature = "games")]
#[path = "../games/mod.rs"]
pub mod games;
pub mod graph;
pub mod heaps;
pub mod input;
mod limits;
mod notation;
pub mod partizan;
mod period;
mod picture;
#[cfg(feature = "cli")]
pub mod plugin;
mod position;
#[cfg(feature = "cli")]
mod render;
mod rules;
#[cfg(feature = "lua")]
pub mod script;
mod solve;
mod table;

#[cfg(all(doctest, feature = "cli"))]
#[doc = include_str!("../docs/tutorial.md")]
struct Tutorial;

pub use check::{Coverage, check};
#[cfg(feature = "cli")]
pub use clap;
pub use closures::from_fn;
pub use error::{Error, ErrorKind, Result};
pub use game::{Game, Nimber, Score, Step};
pub use limits::{Cancel, Limit, Progress};
pub use notation::Notation;
pub use petgraph;
pub use picture::{Cell, Picture};
pub use position::{Player, Position};
pub use solve::{Algorithm, Choice, Options, Outcome, Solution, Solver, nimber, solve};
