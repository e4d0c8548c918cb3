//! Domineering: Left puts dominoes upright on two empty cells, and Right across.

use grundy::partizan::{Partizan, PartizanNotation, Side};
use grundy::plugin::{Plugin, Setup};
use grundy::{Picture, Result, clap};

use super::grid::{self, Grid, members};

/// The state is the empty cells, and a move is the two that it covers.
struct Domineering {
    grid: Grid,
    empty: u64,
}

impl Partizan for Domineering {
    type State = u64;
    type Move = u64;

    fn start(&self) -> u64 {
        self.empty
    }

    #[inline(always)]
    fn moves(&self, &empty: &u64, side: Side) -> impl Iterator<Item = u64> {
        let (next, domino) = match side {
            Side::Left => (self.grid.up(empty), 1 | self.grid.down(1)),
            Side::Right => (self.grid.left(empty), 3),
        };
        members(empty & next).map(move |cell| domino << cell)
    }

    #[inline(always)]
    fn play(&self, empty: &u64, _: Side, domino: &u64) -> u64 {
        empty ^ domino
    }

    fn parts(&self, &empty: &u64) -> impl Iterator<Item = u64> {
        self.grid.regions(empty & self.grid.neighbours(empty))
    }

    #[inline(always)]
    fn canonical(&self, empty: u64) -> u64 {
        self.grid.least_upright(empty)
    }

    fn negative(&self, &empty: &u64) -> Option<u64> {
        self.grid.transposed(empty)
    }

    fn acyclic(&self) -> bool {
        true
    }
}

impl PartizanNotation for Domineering {
    fn show(&self, &empty: &u64) -> String {
        self.grid.line(grid::vacancies(empty))
    }

    fn show_move(&self, _: &u64, _: Side, &domino: &u64) -> String {
        self.grid.names(domino)
    }

    fn picture(&self, &empty: &u64) -> Option<Picture> {
        self.grid.picture(grid::vacancies(empty))
    }

    fn cells(&self, _: &u64, _: Side, &domino: &u64) -> Vec<usize> {
        members(domino).map(|cell| cell as usize).collect()
    }

    fn same_rules(&self, other: &Self) -> bool {
        self.grid == other.grid
    }
}

#[derive(clap::Args)]
pub(super) struct Args {
    /// ROWSxCOLUMNS, or rows of . (empty) and # (blocked) such as '.#..|....'; up to 64 cells
    board: String,
}

impl Plugin for Args {
    const NAME: &str = "domineering";
    const ABOUT: &str = "Left puts dominoes upright and Right across; who cannot move loses";
    const EXAMPLE: &str = "3x4";

    fn open(&self) -> Result<Setup> {
        let (grid, drawn) = grid::board(&self.board, ['.', '#'])?;
        let empty = drawn.map_or(grid.all(), |[empty, _]| empty);
        Ok(Setup::partizan(Domineering { grid, empty }))
    }
}
