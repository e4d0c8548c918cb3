//! Toads and Frogs: Left's toads go right and Right's frogs go left, by a step to an empty cell or
//! by a jump to one over one animal of the other kind.

use grundy::input::quote;
use grundy::partizan::{Partizan, PartizanNotation, Side};
use grundy::plugin::{About, Plugin, Setup};
use grundy::{Cell, Error, Picture, Player, Result, clap};

use super::shared::bits::{Set, members};
use super::shared::board::{self, Start};
use super::shared::grid::Grid;

/// For each side, the cells that are its own or empty. A blocked cell is in neither set.
type Strip<S> = [S; 2];

/// A move is the cell that an animal leaves, and the one that it reaches.
struct ToadsAndFrogs<S> {
    grid: Grid<S>,
    strip: Strip<S>,
}

impl<S: Set> Partizan for ToadsAndFrogs<S> {
    type State = Strip<S>;
    type Move = [u32; 2];
    const TUNED: bool = S::BITS == 64;

    fn start(&self) -> Strip<S> {
        self.strip
    }

    #[inline(always)]
    fn moves(&self, &[left, right]: &Strip<S>, side: Side) -> impl Iterator<Item = [u32; 2]> {
        let toads = left & !right;
        let frogs = right & !left;
        let empty = left & right;
        let (steps, jumps) = match side {
            Side::Left => (toads & empty >> 1, toads & frogs >> 1 & empty >> 2),
            Side::Right => (frogs & empty << 1, frogs & toads << 1 & empty << 2),
        };
        members(steps | jumps).map(move |from| {
            let length = 1 + u32::from(jumps.has(from));
            [from, if side == Side::Left { from + length } else { from - length }]
        })
    }

    #[inline(always)]
    fn play(&self, &[left, right]: &Strip<S>, side: Side, &[from, to]: &[u32; 2]) -> Strip<S> {
        let both = S::only(from) | S::only(to);
        if side == Side::Left { [left, right ^ both] } else { [left ^ both, right] }
    }

    /// No animal passes a blocked cell.
    fn parts(&self, &strip: &Strip<S>) -> impl Iterator<Item = Strip<S>> {
        let strip = without_dead(strip);
        self.grid.regions(strip[0] | strip[1]).map(move |run| strip.map(|set| set & run))
    }

    #[inline(always)]
    fn canonical(&self, strip: Strip<S>) -> Strip<S> {
        let [left, right] = without_dead(strip);
        [left, right].map(|set| set.unbounded_shr((left | right).trailing_zeros()))
    }

    fn has_independent_parts(&self) -> bool {
        true
    }

    fn negative(&self, &[left, right]: &Strip<S>) -> Option<Strip<S>> {
        Some([right, left].map(|set| set.reverse_bits() >> (S::BITS - self.grid.cells())))
    }

    fn key_bits(&self) -> Option<u32> {
        self.grid.key_bits()
    }

    #[inline(always)]
    fn key(&self, &strip: &Strip<S>, to_move: Side) -> u128 {
        self.grid.key(strip, to_move)
    }

    fn decode(&self, key: u128) -> Option<(Strip<S>, Side)> {
        Some(self.grid.decode(key))
    }

    fn acyclic(&self) -> bool {
        true
    }
}

/// Blocks the cells of the dead: the largest set of animals each of which faces a blocked cell or
/// a dead animal, and has no jump but to such a cell. None of them can be the first to move. Nor
/// is one ever jumped over, since that takes a living animal on the cell that it faces.
#[inline(always)]
fn without_dead<S: Set>([left, right]: Strip<S>) -> Strip<S> {
    let (toads, frogs) = (left & !right, right & !left);
    let mut live = left & right;
    loop {
        let freed = toads & (live >> 1 | frogs >> 1 & live >> 2)
            | frogs & (live << 1 | toads << 1 & live << 2);
        if freed & !live == S::NONE {
            return [left & live, right & live];
        }
        live = live | freed;
    }
}

impl<S: Set> PartizanNotation for ToadsAndFrogs<S> {
    fn show(&self, &strip: &Strip<S>) -> String {
        self.grid.line(board::holdings(strip, ['T', 'F']))
    }

    fn show_move(&self, _: &Strip<S>, _: Side, mv: &[u32; 2]) -> String {
        mv.map(|cell| self.grid.name(cell)).join("-")
    }

    fn picture(&self, strip: &Strip<S>) -> Option<Picture> {
        let cell = |mark| match mark {
            'T' => Cell::piece(Player::First, mark),
            'F' => Cell::piece(Player::Second, mark),
            _ => mark.into(),
        };
        Picture::grid(self.grid.columns as usize, self.show(strip).chars().map(cell))
    }

    fn cells(&self, _: &Strip<S>, _: Side, mv: &[u32; 2]) -> Vec<usize> {
        mv.map(|cell| cell as usize).into()
    }

    fn same_rules(&self, other: &Self) -> bool {
        self.grid == other.grid
    }
}

const RULES: &str = "Left's toads (T) go right, and Right's frogs (F) go left: by a step to an empty cell, or \
    by a jump to one over an animal of the other kind.";

#[derive(clap::Args)]
pub(super) struct Args {
    /// A row of T (Left's toads), F (Right's frogs), . (empty) and # (blocked); up to 128 cells
    strip: String,
}

impl Plugin for Args {
    const NAME: &str = "toads-and-frogs";
    const ABOUT: &str = "Toads step or jump right, and frogs left; who cannot move loses";
    const EXAMPLE: &str = "TT..FF";

    fn open(&self) -> Result<Setup> {
        let start = Start::read(&self.strip, "TF.#")?;
        if start.typed.is_none() || start.rows != 1 {
            let found = quote(&self.strip);
            return Err(Error::input(format!("expected one row such as TT..FF, found {found}")));
        }
        if start.is_small() { open::<u64>(&start) } else { open::<u128>(&start) }
    }
}

fn open<S: Set>(start: &Start) -> Result<Setup> {
    let (grid, strip) = start.sets::<S, _>([".T", ".F"])?;
    Ok(Setup::partizan(ToadsAndFrogs { grid, strip }).about(About::new("Toads and Frogs", RULES)))
}
