//! The built-in games. They use only the public API, as any plugin does.

pub mod cards;
mod graph;
mod grid;
pub mod mnk;
pub mod nim;
mod token;
mod tree;

use grundy::plugin::Registry;

/// Every built-in game, for [`cli::run`](grundy::cli::run).
pub fn registry() -> Registry {
    Registry::new()
        .with::<cards::Args>()
        .with_judge::<cards::Contest>()
        .with::<tree::Args>()
        .with_judge::<tree::Contest>()
        .with::<graph::Args>()
        .with::<nim::Args>()
        .with::<mnk::TicTacToe>()
        .with::<mnk::Args>()
}
