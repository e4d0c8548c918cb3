//! Cram: put a domino on two empty cells, either way round.

use grundy::plugin::{About, Plugin, Setup};
use grundy::{Game, Nimber, Notation, Picture, Position, Result, Score, Step, clap};

use super::shared::bits::{Set, members, places};
use super::shared::board::{self, Start};
use super::shared::grid::Grid;

/// The state is the empty cells, and a move is the two that it covers.
struct Cram<S> {
    grid: Grid<S>,
    empty: S,
}

impl<S: Set> Game for Cram<S> {
    type State = S;
    type Move = S;
    const TUNED: bool = S::BITS == 64;

    fn start(&self) -> S {
        self.empty
    }

    #[inline(always)]
    fn moves(&self, &empty: &S) -> impl Iterator<Item = S> {
        let upright = S::only(0) | self.grid.down(S::only(0));
        let across = members(empty & self.grid.left(empty)).map(|cell| S::from(3) << cell);
        across.chain(members(empty & self.grid.up(empty)).map(move |cell| upright << cell))
    }

    #[inline(always)]
    fn play(&self, &empty: &S, &domino: &S) -> Step<S> {
        Step::to(empty ^ domino)
    }

    fn score(&self, _: &S) -> Score {
        -1
    }

    fn key_bits(&self) -> Option<u32> {
        Some(self.grid.cells())
    }

    #[inline(always)]
    fn key(&self, &empty: &S) -> u128 {
        empty.into()
    }

    fn decode(&self, key: u128) -> Option<S> {
        key.try_into().ok()
    }

    #[inline(always)]
    fn canonical(&self, empty: S) -> S {
        self.grid.least_shape(empty & self.grid.neighbours(empty))
    }

    fn acyclic(&self) -> bool {
        true
    }

    fn impartial(&self) -> bool {
        true
    }

    #[inline(always)]
    fn parts(&self, &empty: &S) -> impl Iterator<Item = S> {
        self.grid.regions(self.essential(empty))
    }

    /// Where a half turn maps a region to itself and no domino to one that it overlaps, the
    /// second player answers each move with its image.
    #[inline(always)]
    fn nimber(&self, &empty: &S) -> Option<Nimber> {
        let (row, column) = self.grid.centre(empty)?;
        // Only a domino on the centre would; there is none if that is a corner, or is blocked.
        let blocked = !empty.has(row / 2 * self.grid.columns + column / 2);
        (row & column & 1 == 1 || blocked).then_some(0)
    }
}

impl<S: Set> Cram<S> {
    /// The cells without those that make no difference. Call a cell with a dead end a hub. A domino
    /// on a hub may as well cover its dead end as a cell that has only hubs for neighbours, so each
    /// hub keeps one dead end, and all other such cells go.
    #[inline(always)]
    fn essential(&self, empty: S) -> S {
        let grid = &self.grid;
        let (east, west) = (grid.left(empty), grid.right(empty));
        let (south, north) = (grid.up(empty), grid.down(empty));
        let ends = empty & (east ^ west ^ south ^ north) & !(east & west) & !(south & north);
        // The cells that have a dead end to their west, to their east, and so on.
        let (to_west, to_east) = (grid.right(ends & east), grid.left(ends & west));
        let (to_north, to_south) = (grid.down(ends & south), grid.up(ends & north));
        let kept = (grid.left(to_west) | grid.right(to_east & !to_west))
            | (grid.up(to_north & !(to_west | to_east))
                | grid.down(to_south & !(to_west | to_east | to_north)));
        let hubs = (to_west | to_east) | (to_north | to_south);
        kept | empty & grid.neighbours(empty & !hubs)
    }
}

impl<S: Set> Notation for Cram<S> {
    fn show(&self, &empty: &S) -> String {
        self.grid.line(board::vacancies(empty))
    }

    fn show_move(&self, _: &S, &domino: &S) -> String {
        self.grid.names(domino)
    }

    fn picture(&self, position: &Position<S>) -> Option<Picture> {
        self.grid.picture(board::vacancies(*position.state()))
    }

    fn cells(&self, _: &Position<S>, &domino: &S) -> Vec<usize> {
        places(domino).collect()
    }

    fn same_rules(&self, other: &Self) -> bool {
        self.grid == other.grid
    }
}

const RULES: &str = "Put a domino on two empty cells, either way round.";

#[derive(clap::Args)]
pub(super) struct Args {
    /// ROWSxCOLUMNS, or rows of . (empty) and # (blocked) such as '.#..|....'; up to 128 cells
    board: String,
}

impl Plugin for Args {
    const NAME: &str = "cram";
    const ABOUT: &str = "Put a domino on two empty cells, either way round; who cannot move loses";
    const EXAMPLE: &str = "3x4";

    fn open(&self) -> Result<Setup> {
        let start = Start::read(&self.board, ".#")?;
        if start.is_small() { open::<u64>(&start) } else { open::<u128>(&start) }
    }
}

fn open<S: Set>(start: &Start) -> Result<Setup> {
    let (grid, [empty]) = start.sets::<S, _>(["."])?;
    Ok(Setup::new(Cram { grid, empty }).about(About::new("Cram", RULES)))
}
