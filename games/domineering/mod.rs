//! Domineering: Left puts dominoes upright on two empty cells, and Right across.

mod areas;

use grundy::partizan::{Partizan, PartizanNotation, Side};
use grundy::plugin::{About, Plugin, Setup};
use grundy::{Picture, Result, clap};

use self::areas::View;
use super::shared::bits::{members, places};
use super::shared::board::{self, Start};
use super::shared::grid::Grid;

/// The state is the empty cells, and a move is the two that it covers.
struct Domineering {
    grid: Grid,
    empty: u64,
    /// The board as Left sees it, and as Right does.
    views: [View; 2],
    /// For each side and each domino's first cell, what breaks ties in the order of moves.
    places: [[i32; 64]; 2],
}

impl Domineering {
    fn new(grid: Grid, empty: u64) -> Self {
        let Grid { rows, columns, .. } = grid;
        let cells: [_; 64] =
            std::array::from_fn(|cell| (cell as u32 / columns, cell as u32 % columns));
        let places = [
            cells.map(|(row, column)| place(column, columns, row, rows)),
            cells.map(|(row, column)| place(row, rows, column, columns)),
        ];
        Domineering { views: View::both(&grid), places, grid, empty }
    }

    /// What a key has no room for: on 64 cells, whether the number of empty ones is odd. No move
    /// changes that.
    fn parity(&self) -> Option<u32> {
        (self.grid.cells() == 64).then_some(self.empty.count_ones() % 2)
    }
}

/// From 0 to 127, how good a domino tends to be that begins `at` cells into one of `lines` lines
/// of `length` cells. Every second line from an edge shelters its neighbour, and every second cell
/// from an end wastes no room. After that, corners come first.
fn place(line: u32, lines: u32, at: u32, length: u32) -> i32 {
    let line = line.min(lines.saturating_sub(line + 1));
    let at = at.min(length.saturating_sub(at + 2));
    (64 * (line % 2) + 32 * (1 - at % 2) + 31_u32.saturating_sub(2 * line + at)) as i32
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

    fn has_independent_parts(&self) -> bool {
        true
    }

    fn negative(&self, &empty: &u64) -> Option<u64> {
        self.grid.transposed(empty)
    }

    #[inline(always)]
    fn advantage(&self, &empty: &u64, side: Side) -> Option<i64> {
        Some(self.views[side as usize].lead(empty, false).into())
    }

    #[inline(always)]
    fn wins_first(&self, &empty: &u64, side: Side) -> bool {
        self.views[side as usize].lead(empty, true) > 0
    }

    /// Safe moves come last by their merit. To leave them out would save under 1% of the nodes.
    #[inline(always)]
    fn candidates(&self, empty: &u64, side: Side) -> impl Iterator<Item = (u64, i32)> {
        let view = &self.views[side as usize];
        let places = &self.places[side as usize];
        self.moves(empty, side).map(
            #[inline(always)]
            move |domino| {
                let place = places[domino.trailing_zeros() as usize % 64];
                (domino, 128 * view.merit(empty ^ domino) + place)
            },
        )
    }

    fn key_bits(&self) -> Option<u32> {
        Some((self.grid.cells() + 1).min(64))
    }

    /// The 64th cell is shifted out, and follows from the [`parity`](Domineering::parity).
    #[inline(always)]
    fn key(&self, &empty: &u64, to_move: Side) -> u128 {
        (empty << 1 | to_move as u64).into()
    }

    fn decode(&self, key: u128) -> Option<(u64, Side)> {
        let rest = key as u64 >> 1;
        let last = self.parity().is_some_and(|parity| rest.count_ones() % 2 != parity);
        Some((rest | u64::from(last) << 63, if key & 1 == 0 { Side::Left } else { Side::Right }))
    }

    fn acyclic(&self) -> bool {
        true
    }
}

impl PartizanNotation for Domineering {
    fn show(&self, &empty: &u64) -> String {
        self.grid.line(board::vacancies(empty))
    }

    fn show_move(&self, _: &u64, _: Side, &domino: &u64) -> String {
        self.grid.names(domino)
    }

    fn picture(&self, &empty: &u64) -> Option<Picture> {
        self.grid.picture(board::vacancies(empty))
    }

    fn cells(&self, _: &u64, _: Side, &domino: &u64) -> Vec<usize> {
        places(domino).collect()
    }

    fn same_rules(&self, other: &Self) -> bool {
        self.grid == other.grid && self.parity() == other.parity()
    }
}

const RULES: &str = "Put a domino on two empty cells: Left upright, and Right across.";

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
        let (grid, [empty]) = Start::read(&self.board, ".#")?.sets(["."])?;
        Ok(Setup::partizan(Domineering::new(grid, empty)).about(About::new("Domineering", RULES)))
    }
}
