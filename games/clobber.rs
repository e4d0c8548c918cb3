//! Clobber: move a stone onto an adjacent one of the other side, which leaves the board.

use grundy::partizan::{Partizan, PartizanNotation, Side};
use grundy::plugin::{About, Plugin, Setup};
use grundy::{Picture, Result, clap};

use super::shared::bits::{Set, members};
use super::shared::board::{self, Start};
use super::shared::grid::Grid;

/// Left's stones, and Right's.
type Stones<S> = [S; 2];

/// A move is the cell that a stone leaves, and the one that it takes.
struct Clobber<S> {
    grid: Grid<S>,
    stones: Stones<S>,
    /// Only for show: no stone ever moves to an empty cell either.
    blocked: S,
}

impl<S: Set> Partizan for Clobber<S> {
    type State = Stones<S>;
    type Move = [u8; 2];
    const TUNED: bool = S::BITS == 64;

    fn start(&self) -> Stones<S> {
        self.stones
    }

    #[inline(always)]
    fn moves(&self, stones: &Stones<S>, side: Side) -> impl Iterator<Item = [u8; 2]> {
        let (own, other) = (stones[side as usize], stones[side.other() as usize]);
        members(own & self.grid.neighbours(other)).flat_map(move |from| {
            members(other & self.grid.neighbours(S::only(from)))
                .map(move |to| [from as u8, to as u8])
        })
    }

    #[inline(always)]
    fn play(&self, &[left, right]: &Stones<S>, side: Side, &[from, to]: &[u8; 2]) -> Stones<S> {
        let from = S::only(from.into());
        let to = S::only(to.into());
        match side {
            Side::Left => [left ^ from ^ to, right ^ to],
            Side::Right => [left ^ to, right ^ from ^ to],
        }
    }

    /// An empty cell stays empty, so groups of stones never meet.
    fn parts(&self, &stones: &Stones<S>) -> impl Iterator<Item = Stones<S>> {
        self.grid.regions(self.alive(stones)).map(move |group| stones.map(|set| set & group))
    }

    #[inline(always)]
    fn canonical(&self, stones: Stones<S>) -> Stones<S> {
        let alive = self.alive(stones);
        self.grid.least_pattern(stones.map(|set| set & alive))
    }

    fn has_independent_parts(&self) -> bool {
        true
    }

    fn negative(&self, &[left, right]: &Stones<S>) -> Option<Stones<S>> {
        Some([right, left])
    }

    #[inline(always)]
    fn candidates(&self, stones: &Stones<S>, side: Side) -> impl Iterator<Item = ([u8; 2], i32)> {
        self.moves(stones, side)
            .map(move |mv| (mv, self.promise(self.play(stones, side, &mv), side)))
    }

    fn key_bits(&self) -> Option<u32> {
        self.grid.key_bits()
    }

    #[inline(always)]
    fn key(&self, &stones: &Stones<S>, to_move: Side) -> u128 {
        self.grid.key(stones, to_move)
    }

    fn decode(&self, key: u128) -> Option<(Stones<S>, Side)> {
        Some(self.grid.decode(key)).filter(|&([left, right], _)| left & right == S::NONE)
    }

    fn acyclic(&self) -> bool {
        true
    }
}

impl<S: Set> Clobber<S> {
    /// The groups that have both colours. In any other, no stone will ever move or be taken.
    #[inline(always)]
    fn alive(&self, [left, right]: Stones<S>) -> S {
        self.grid.spread(left & self.grid.neighbours(right), left | right)
    }

    /// The best moves to try leave a small game, and the other side's stones apart from each other.
    #[inline(always)]
    fn promise(&self, stones: Stones<S>, mover: Side) -> i32 {
        let grid = &self.grid;
        let alive = self.alive(stones);
        let (own, other) = (stones[mover as usize], stones[mover.other() as usize]);
        let targets = [grid.left(own), grid.right(own), grid.up(own), grid.down(own)];
        let moves: u32 = targets.map(|set| (set & other).count_ones()).iter().sum();
        let backed = other & alive & grid.neighbours(other);
        -((2 * moves + alive.count_ones() + backed.count_ones()) as i32)
    }

    fn marks(&self, [left, right]: Stones<S>) -> impl Fn(u32) -> char {
        let empty = !(left | right | self.blocked);
        board::holdings([left | empty, right | empty], ['X', 'O'])
    }
}

impl<S: Set> PartizanNotation for Clobber<S> {
    fn show(&self, &stones: &Stones<S>) -> String {
        self.grid.line(self.marks(stones))
    }

    fn show_move(&self, _: &Stones<S>, _: Side, mv: &[u8; 2]) -> String {
        mv.map(|cell| self.grid.name(cell.into())).join("-")
    }

    fn picture(&self, &stones: &Stones<S>) -> Option<Picture> {
        self.grid.picture(self.marks(stones))
    }

    fn cells(&self, _: &Stones<S>, _: Side, mv: &[u8; 2]) -> Vec<usize> {
        mv.map(usize::from).into()
    }

    fn same_rules(&self, other: &Self) -> bool {
        self.grid == other.grid
    }
}

fn checkerboard<S: Set>(grid: &Grid<S>) -> Stones<S> {
    let is_left = |cell: &u32| (cell / grid.columns + cell % grid.columns).is_multiple_of(2);
    let left: S = members(grid.all()).filter(is_left).map(S::only).sum();
    [left, grid.all() ^ left]
}

const RULES: &str = "Move one of your stones onto an enemy stone beside, above or below it, which leaves the \
    board. Left has X, and Right has O.";

#[derive(clap::Args)]
pub(super) struct Args {
    /// ROWSxCOLUMNS for a checkerboard, or rows of X (Left), O (Right), . (empty) and # (blocked)
    /// such as 'XO.X|OXXO'; up to 128 cells
    board: String,
}

impl Plugin for Args {
    const NAME: &str = "clobber";
    const ABOUT: &str = "Move a stone onto an adjacent enemy stone; who cannot move loses";
    const EXAMPLE: &str = "3x4";

    fn open(&self) -> Result<Setup> {
        let start = Start::read(&self.board, ".#XO")?;
        if start.is_small() { open::<u64>(&start) } else { open::<u128>(&start) }
    }
}

fn open<S: Set>(start: &Start) -> Result<Setup> {
    let (grid, [blocked, left, right]) = start.sets::<S, _>(["#", "X", "O"])?;
    let stones = if start.typed.is_some() { [left, right] } else { checkerboard(&grid) };
    Ok(Setup::partizan(Clobber { grid, stones, blocked }).about(About::new("Clobber", RULES)))
}
