//! NoGo: place stones as in Go, but every group of either side must keep a liberty.

use grundy::partizan::{Partizan, PartizanNotation, Side};
use grundy::plugin::{About, Plugin, Setup};
use grundy::{Error, Picture, Result, clap};

use super::shared::Set;
use super::shared::bits::members;
use super::shared::board;
use super::shared::grid::Grid;

/// For each side, the cells that are its own or empty. A blocked cell is in neither set.
type Board = [Set; 2];

/// A move is a cell.
struct NoGo {
    grid: Grid,
    board: Board,
}

impl NoGo {
    /// The cells where each side may play.
    #[inline(always)]
    fn legal(&self, board: Board) -> [Set; 2] {
        let empty = board[0] & board[1];
        let open = empty & self.grid.neighbours(empty);
        // Where a stone of a side would have a liberty, and the last liberties of its groups.
        let (mut breathing, mut last) = ([open; 2], [0; 2]);
        for side in 0..2 {
            for group in self.grid.regions(board[side] ^ empty) {
                let liberties = self.grid.neighbours(group) & empty;
                match liberties.is_power_of_two() {
                    true => last[side] |= liberties,
                    false => breathing[side] |= liberties,
                }
            }
        }
        [breathing[0] & !last[1], breathing[1] & !last[0]]
    }

    /// The first stone of a group that has no liberty.
    fn smothered(&self, board: Board) -> Option<u32> {
        let [left, right] = board.map(|own| own ^ self.grid.spread(board[0] & board[1], own));
        members(left | right).next()
    }
}

impl Partizan for NoGo {
    type State = Board;
    type Move = u32;
    const TUNED: bool = Set::BITS == 64;

    fn start(&self) -> Board {
        self.board
    }

    #[inline(always)]
    fn moves(&self, &board: &Board, side: Side) -> impl Iterator<Item = u32> {
        members(self.legal(board)[side as usize])
    }

    #[inline(always)]
    fn play(&self, &[left, right]: &Board, side: Side, &cell: &u32) -> Board {
        match side {
            Side::Left => [left, right ^ 1 << cell],
            Side::Right => [left ^ 1 << cell, right],
        }
    }

    /// A group and its liberties always lie in one region of the cells that are its side's or
    /// empty. A part is made of whole regions of both sides, so no group ever spans two parts, and
    /// the stones of another part are to it as blocked cells.
    fn parts(&self, &board: &Board) -> impl Iterator<Item = Board> {
        let mut empty = board[0] & board[1];
        std::iter::from_fn(move || {
            let mut seed = 1 << members(empty).next()?;
            loop {
                let part = board.map(|own| self.grid.spread(seed, own));
                let reached = (part[0] | part[1]) & empty;
                if reached == seed {
                    empty ^= reached;
                    return Some(part);
                }
                seed = reached;
            }
        })
    }

    #[inline(always)]
    fn canonical(&self, board: Board) -> Board {
        self.grid.least_pattern(board)
    }

    fn has_independent_parts(&self) -> bool {
        true
    }

    fn negative(&self, &[left, right]: &Board) -> Option<Board> {
        Some([right, left])
    }

    /// First the moves that take most from the other side, and that stay away from one's own stones.
    #[inline(always)]
    fn candidates(&self, board: &Board, side: Side) -> impl Iterator<Item = (u32, i32)> {
        let (own, other) = (side as usize, side.other() as usize);
        let count = |set: Set| set.count_ones() as i32;
        self.moves(board, side).map(move |cell| {
            let legal = self.legal(self.play(board, side, &cell));
            let around = self.grid.neighbours(1 << cell);
            let room = count(around & board[other]) - count(around & board[own] & !board[other]);
            (cell, count(legal[own]) - 3 * count(legal[other]) + room)
        })
    }

    fn key_bits(&self) -> Option<u32> {
        self.grid.key_bits()
    }

    #[inline(always)]
    fn key(&self, &board: &Board, to_move: Side) -> u128 {
        self.grid.key(board, to_move)
    }

    fn decode(&self, key: u128) -> Option<(Board, Side)> {
        Some(self.grid.decode(key)).filter(|&(board, _)| self.smothered(board).is_none())
    }

    fn acyclic(&self) -> bool {
        true
    }
}

impl PartizanNotation for NoGo {
    fn show(&self, &board: &Board) -> String {
        self.grid.line(board::holdings(board, ['X', 'O']))
    }

    fn show_move(&self, _: &Board, _: Side, &cell: &u32) -> String {
        self.grid.name(cell)
    }

    fn picture(&self, &board: &Board) -> Option<Picture> {
        self.grid.picture(board::holdings(board, ['X', 'O']))
    }

    fn cells(&self, _: &Board, _: Side, &cell: &u32) -> Vec<usize> {
        vec![cell as usize]
    }

    fn same_rules(&self, other: &Self) -> bool {
        self.grid == other.grid
    }
}

const RULES: &str = "Place a stone, so that every group of either side still has an empty cell beside it. \
    Left has X, and Right has O.";

#[derive(clap::Args)]
pub struct Args {
    /// ROWSxCOLUMNS, or rows of . (empty), # (blocked), X (Left) and O (Right) such as 'X..|.O.';
    /// up to 128 cells
    pub board: String,
}

impl Plugin for Args {
    const NAME: &str = "nogo";
    const ABOUT: &str = "Go in which no move may capture or be suicide; who cannot move loses";
    const EXAMPLE: &str = "3x3";

    fn open(&self) -> Result<Setup> {
        if board::needs_more_bits(&self.board) {
            return super::wide::nogo::Args { board: self.board.clone() }.open();
        }
        let (grid, drawn) = board::read(&self.board, ['.', '#', 'X', 'O'])?;
        let board = drawn.map_or([grid.all(); 2], |[empty, _, x, o]| [x | empty, o | empty]);
        let game = NoGo { grid, board };
        match game.smothered(board).map(|cell| game.grid.name(cell)) {
            Some(cell) => Err(Error::input(format!(
                "the board cannot occur: the group at {cell} has no liberty"
            ))),
            None => Ok(Setup::partizan(game).about(About::new("NoGo", RULES))),
        }
    }
}
