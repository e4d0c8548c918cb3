//! The built-in games. They use only the public API, as any plugin does.

pub mod cards;
mod chomp;
mod clobber;
mod connect4;
mod cram;
mod domineering;
mod dots_and_boxes;
mod graph;
mod grid;
mod hackenbush;
mod heaps;
mod kalah;
pub mod mnk;
pub mod nim;
mod node_kayles;
mod nogo;
mod quixo;
mod toads_and_frogs;
mod token;
mod tree;
mod wythoff;

use grundy::plugin::Registry;
use grundy::{Player, Position, Score};

/// Every built-in game, for [`cli::run`](grundy::cli::run).
pub fn registry() -> Registry {
    Registry::new()
        .with::<cards::Args>()
        .with_judge::<cards::Contest>()
        .with::<tree::Args>()
        .with_judge::<tree::Contest>()
        .with::<graph::Args>()
        .with::<nim::Args>()
        .with::<heaps::Subtraction>()
        .with::<heaps::Octal>()
        .with::<heaps::Kayles>()
        .with::<heaps::GrundysGame>()
        .with::<cram::Args>()
        .with::<domineering::Args>()
        .with::<clobber::Args>()
        .with::<nogo::Args>()
        .with::<toads_and_frogs::Args>()
        .with::<mnk::TicTacToe>()
        .with::<mnk::Args>()
        .with::<connect4::Args>()
        .with::<kalah::Args>()
        .with::<dots_and_boxes::Args>()
        .with::<quixo::Args>()
        .with::<wythoff::Args>()
        .with::<chomp::Args>()
        .with::<node_kayles::Args>()
        .with::<hackenbush::Args>()
        .with_judge::<hackenbush::Contest>()
}

/// What each player ends with, in a game that shares out `all` its points.
fn totals<S>(position: &Position<S>, value: Score, all: Score) -> Vec<(&'static str, Score)> {
    let lead = if position.to_move() == Player::First { value } else { -value };
    vec![("first_total", all.midpoint(lead)), ("second_total", all.midpoint(-lead))]
}
