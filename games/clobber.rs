//! Clobber: move a stone onto an adjacent one of the other side, which leaves the board.

use grundy::partizan::{Partizan, PartizanNotation, Side};
use grundy::plugin::{About, Plugin, Setup};
use grundy::{Picture, Result, clap};

use super::shared::Set;
use super::shared::bits::members;
use super::shared::board;
use super::shared::grid::Grid;

/// Left's stones, and Right's.
type Stones = [Set; 2];

/// A move is the cell that a stone leaves, and the one that it takes.
struct Clobber {
    grid: Grid,
    stones: Stones,
    /// Only for show: no stone ever moves to an empty cell either.
    blocked: Set,
}

impl Partizan for Clobber {
    type State = Stones;
    type Move = [u8; 2];
    const TUNED: bool = Set::BITS == 64;

    fn start(&self) -> Stones {
        self.stones
    }

    #[inline(always)]
    fn moves(&self, stones: &Stones, side: Side) -> impl Iterator<Item = [u8; 2]> {
        let (own, other) = (stones[side as usize], stones[side.other() as usize]);
        members(own & self.grid.neighbours(other)).flat_map(move |from| {
            members(other & self.grid.neighbours(1 << from)).map(move |to| [from as u8, to as u8])
        })
    }

    #[inline(always)]
    fn play(&self, &[left, right]: &Stones, side: Side, &[from, to]: &[u8; 2]) -> Stones {
        let (from, to) = (1 << from, 1 << to);
        match side {
            Side::Left => [left ^ from ^ to, right ^ to],
            Side::Right => [left ^ to, right ^ from ^ to],
        }
    }

    /// An empty cell stays empty, so groups of stones never meet.
    fn parts(&self, &stones: &Stones) -> impl Iterator<Item = Stones> {
        self.grid.regions(self.alive(stones)).map(move |group| stones.map(|set| set & group))
    }

    #[inline(always)]
    fn canonical(&self, stones: Stones) -> Stones {
        let alive = self.alive(stones);
        self.grid.least_pattern(stones.map(|set| set & alive))
    }

    fn has_independent_parts(&self) -> bool {
        true
    }

    fn negative(&self, &[left, right]: &Stones) -> Option<Stones> {
        Some([right, left])
    }

    #[inline(always)]
    fn candidates(&self, stones: &Stones, side: Side) -> impl Iterator<Item = ([u8; 2], i32)> {
        self.moves(stones, side)
            .map(move |mv| (mv, self.promise(self.play(stones, side, &mv), side)))
    }

    fn key_bits(&self) -> Option<u32> {
        self.grid.key_bits()
    }

    #[inline(always)]
    fn key(&self, &stones: &Stones, to_move: Side) -> u128 {
        self.grid.key(stones, to_move)
    }

    fn decode(&self, key: u128) -> Option<(Stones, Side)> {
        Some(self.grid.decode(key)).filter(|([left, right], _)| left & right == 0)
    }

    fn acyclic(&self) -> bool {
        true
    }
}

impl Clobber {
    /// The groups that have both colours. In any other, no stone will ever move or be taken.
    #[inline(always)]
    fn alive(&self, [left, right]: Stones) -> Set {
        self.grid.spread(left & self.grid.neighbours(right), left | right)
    }

    /// The best moves to try leave a small game, and the other side's stones apart from each other.
    #[inline(always)]
    fn promise(&self, stones: Stones, mover: Side) -> i32 {
        let (grid, alive) = (&self.grid, self.alive(stones));
        let (own, other) = (stones[mover as usize], stones[mover.other() as usize]);
        let targets = [grid.left(own), grid.right(own), grid.up(own), grid.down(own)];
        let moves: u32 = targets.map(|set| (set & other).count_ones()).iter().sum();
        let backed = other & alive & grid.neighbours(other);
        -((2 * moves + alive.count_ones() + backed.count_ones()) as i32)
    }

    fn marks(&self, [left, right]: Stones) -> impl Fn(u32) -> char {
        let empty = !(left | right | self.blocked);
        board::holdings([left | empty, right | empty], ['X', 'O'])
    }
}

impl PartizanNotation for Clobber {
    fn show(&self, &stones: &Stones) -> String {
        self.grid.line(self.marks(stones))
    }

    fn show_move(&self, _: &Stones, _: Side, mv: &[u8; 2]) -> String {
        mv.map(|cell| self.grid.name(cell.into())).join("-")
    }

    fn picture(&self, &stones: &Stones) -> Option<Picture> {
        self.grid.picture(self.marks(stones))
    }

    fn cells(&self, _: &Stones, _: Side, mv: &[u8; 2]) -> Vec<usize> {
        mv.map(usize::from).into()
    }

    fn same_rules(&self, other: &Self) -> bool {
        self.grid == other.grid
    }
}

fn checkerboard(grid: &Grid) -> Stones {
    let is_left = |cell: &u32| (cell / grid.columns + cell % grid.columns).is_multiple_of(2);
    let left: Set = members(grid.all()).filter(is_left).map(|cell| 1 << cell).sum();
    [left, grid.all() ^ left]
}

const RULES: &str = "Move one of your stones onto an enemy stone beside, above or below it, which leaves the \
    board. Left has X, and Right has O.";

#[derive(clap::Args)]
pub struct Args {
    /// ROWSxCOLUMNS for a checkerboard, or rows of X (Left), O (Right), . (empty) and # (blocked)
    /// such as 'XO.X|OXXO'; up to 128 cells
    pub board: String,
}

impl Plugin for Args {
    const NAME: &str = "clobber";
    const ABOUT: &str = "Move a stone onto an adjacent enemy stone; who cannot move loses";
    const EXAMPLE: &str = "3x4";

    fn open(&self) -> Result<Setup> {
        if board::needs_more_bits(&self.board) {
            return super::wide::clobber::Args { board: self.board.clone() }.open();
        }
        let (grid, drawn) = board::read(&self.board, ['.', '#', 'X', 'O'])?;
        let (stones, blocked) = match drawn {
            Some([_, blocked, left, right]) => ([left, right], blocked),
            None => (checkerboard(&grid), 0),
        };
        Ok(Setup::partizan(Clobber { grid, stones, blocked }).about(About::new("Clobber", RULES)))
    }
}
