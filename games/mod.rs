//! The built-in games. They use only the public API, as any plugin does. They need the
//! feature `games`.

#[cfg(feature = "lua")]
mod boards;
pub mod cards;
mod chomp;
mod clobber;
mod connect4;
mod cram;
mod domineering;
mod dots_and_boxes;
mod graph;
mod hackenbush;
mod kalah;
pub mod mnk;
pub mod nim;
mod node_kayles;
mod nogo;
mod octal;
mod quixo;
mod shared;
mod subtraction;
mod toads_and_frogs;
mod tree;
mod wythoff;

use grundy::plugin::Registry;

/// Every built-in game, for [`cli::run`](grundy::cli::run).
pub fn registry() -> Registry {
    let registry = Registry::new()
        .with::<cards::Args>()
        .with_judge::<cards::contest::Contest>()
        .with::<tree::Args>()
        .with_judge::<tree::Contest>()
        .with::<graph::Args>()
        .with::<nim::Args>()
        .with::<subtraction::Args>()
        .with::<octal::Args>()
        .with::<octal::Kayles>()
        .with::<octal::GrundysGame>()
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
        .with_judge::<hackenbush::Contest>();
    #[cfg(feature = "lua")]
    let registry = boards::add_to(registry);
    registry.trusted()
}
