//! Toads and Frogs: Left's toads go right and Right's frogs go left, by a step to an empty cell or
//! by a jump to one over one animal of the other kind.

use grundy::input::quote;
use grundy::partizan::{Partizan, PartizanNotation, Side};
use grundy::plugin::{About, Plugin, Setup};
use grundy::{Cell, Error, Picture, Player, Result, clap};

use super::shared::Set;
use super::shared::bits::members;
use super::shared::board;
use super::shared::grid::Grid;

/// For each side, the cells that are its own or empty. A blocked cell is in neither set.
type Strip = [Set; 2];

/// A move is the cell that an animal leaves, and the one that it reaches.
struct ToadsAndFrogs {
    grid: Grid,
    strip: Strip,
}

impl Partizan for ToadsAndFrogs {
    type State = Strip;
    type Move = [u32; 2];
    const TUNED: bool = Set::BITS == 64;

    fn start(&self) -> Strip {
        self.strip
    }

    #[inline(always)]
    fn moves(&self, &[left, right]: &Strip, side: Side) -> impl Iterator<Item = [u32; 2]> {
        let (toads, frogs, empty) = (left & !right, right & !left, left & right);
        let (steps, jumps) = match side {
            Side::Left => (toads & empty >> 1, toads & frogs >> 1 & empty >> 2),
            Side::Right => (frogs & empty << 1, frogs & toads << 1 & empty << 2),
        };
        members(steps | jumps).map(move |from| {
            let length = 1 + (jumps >> from & 1) as u32;
            [from, if side == Side::Left { from + length } else { from - length }]
        })
    }

    #[inline(always)]
    fn play(&self, &[left, right]: &Strip, side: Side, &[from, to]: &[u32; 2]) -> Strip {
        let both = 1 << from | 1 << to;
        if side == Side::Left { [left, right ^ both] } else { [left ^ both, right] }
    }

    /// No animal passes a blocked cell.
    fn parts(&self, &strip: &Strip) -> impl Iterator<Item = Strip> {
        let strip = without_dead(strip);
        self.grid.regions(strip[0] | strip[1]).map(move |run| strip.map(|set| set & run))
    }

    #[inline(always)]
    fn canonical(&self, strip: Strip) -> Strip {
        let [left, right] = without_dead(strip);
        [left, right].map(|set| set.unbounded_shr((left | right).trailing_zeros()))
    }

    fn has_independent_parts(&self) -> bool {
        true
    }

    fn negative(&self, &[left, right]: &Strip) -> Option<Strip> {
        Some([right, left].map(|set| set.reverse_bits() >> (Set::BITS - self.grid.cells())))
    }

    fn key_bits(&self) -> Option<u32> {
        self.grid.key_bits()
    }

    #[inline(always)]
    fn key(&self, &strip: &Strip, to_move: Side) -> u128 {
        self.grid.key(strip, to_move)
    }

    fn decode(&self, key: u128) -> Option<(Strip, Side)> {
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
fn without_dead([left, right]: Strip) -> Strip {
    let (toads, frogs) = (left & !right, right & !left);
    let mut live = left & right;
    loop {
        let freed = toads & (live >> 1 | frogs >> 1 & live >> 2)
            | frogs & (live << 1 | toads << 1 & live << 2);
        if freed & !live == 0 {
            return [left & live, right & live];
        }
        live |= freed;
    }
}

impl PartizanNotation for ToadsAndFrogs {
    fn show(&self, &strip: &Strip) -> String {
        self.grid.line(board::holdings(strip, ['T', 'F']))
    }

    fn show_move(&self, _: &Strip, _: Side, mv: &[u32; 2]) -> String {
        mv.map(|cell| self.grid.name(cell)).join("-")
    }

    fn picture(&self, strip: &Strip) -> Option<Picture> {
        let cell = |mark| match mark {
            'T' => Cell::piece(Player::First, mark),
            'F' => Cell::piece(Player::Second, mark),
            _ => mark.into(),
        };
        Picture::grid(self.grid.columns as usize, self.show(strip).chars().map(cell))
    }

    fn cells(&self, _: &Strip, _: Side, mv: &[u32; 2]) -> Vec<usize> {
        mv.map(|cell| cell as usize).into()
    }

    fn same_rules(&self, other: &Self) -> bool {
        self.grid == other.grid
    }
}

const RULES: &str = "Left's toads (T) go right, and Right's frogs (F) go left: by a step to an empty cell, or \
    by a jump to one over an animal of the other kind.";

#[derive(clap::Args)]
pub struct Args {
    /// A row of T (Left's toads), F (Right's frogs), . (empty) and # (blocked); up to 128 cells
    pub strip: String,
}

impl Plugin for Args {
    const NAME: &str = "toads-and-frogs";
    const ABOUT: &str = "Toads step or jump right, and frogs left; who cannot move loses";
    const EXAMPLE: &str = "TT..FF";

    fn open(&self) -> Result<Setup> {
        if board::needs_more_bits(&self.strip) {
            return super::wide::toads_and_frogs::Args { strip: self.strip.clone() }.open();
        }
        match board::read(&self.strip, ['T', 'F', '.', '#'])? {
            (grid, Some([toads, frogs, empty, _])) if grid.rows == 1 => {
                Ok(Setup::partizan(ToadsAndFrogs { grid, strip: [toads | empty, frogs | empty] })
                    .about(About::new("Toads and Frogs", RULES)))
            }
            _ => Err(Error::input(format!(
                "expected one row such as TT..FF, found {}",
                quote(&self.strip)
            ))),
        }
    }
}
