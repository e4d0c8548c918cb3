//! Connect Four's notation and setup.

use grundy::plugin::{Plugin, Setup};
use grundy::{Error, Notation, Picture, Position, Result, clap};

use super::bits::Bits;
use super::{Board, Connect4, Drop};

impl<B: Bits> Connect4<B> {
    /// The rows from the top, with X for the first player.
    fn marks(&self, board: &Board<B>) -> impl Iterator<Item = impl Iterator<Item = char>> {
        let first = if board.all.count() & 1 == 0 { board.mine } else { board.all ^ board.mine };
        (0..self.rows).rev().map(move |row| {
            (0..self.columns).map(move |column| match B::from(1) << (column * B::STRIDE + row) {
                cell if (cell & first).any() => 'X',
                cell if (cell & board.all).any() => 'O',
                _ => '.',
            })
        })
    }
}

impl<B: Bits> Notation for Connect4<B> {
    fn show(&self, board: &Board<B>) -> String {
        self.marks(board).map(String::from_iter).collect::<Vec<_>>().join("|")
    }

    fn show_move(&self, _: &Board<B>, drop: &Drop<B>) -> String {
        (drop.cell.first() / B::STRIDE + 1).to_string()
    }

    fn picture(&self, position: &Position<Board<B>>) -> Option<Picture> {
        let board = Picture::grid(self.columns as usize, self.marks(position.state()).flatten())?;
        Some(board.named(1.., [""; 0]))
    }

    /// The cell that the stone lands on, and those that it falls through.
    fn cells(&self, _: &Position<Board<B>>, drop: &Drop<B>) -> Vec<usize> {
        let (column, height) = (drop.cell.first() / B::STRIDE, drop.cell.first() % B::STRIDE);
        (0..self.rows - height).rev().map(|row| (row * self.columns + column) as usize).collect()
    }

    fn same_rules(&self, other: &Self) -> bool {
        self == other
    }
}

#[derive(clap::Args)]
pub struct Args {
    /// The board's width, at most 9
    #[arg(long, value_name = "C", default_value = "7")]
    columns: u32,
    /// The board's height, at most 8
    #[arg(long, value_name = "R", default_value = "6")]
    rows: u32,
    /// The columns played so far, from 1, as in 4453
    moves: Vec<String>,
}

impl Args {
    fn after(&self, more: &str) -> Result<Setup> {
        let Args { columns, rows, .. } = *self;
        let played = (self.moves.concat() + more).replace([' ', ',', '[', ']'], "");
        let moves: Vec<_> = played.chars().map(String::from).collect();
        let setup = match (columns, rows) {
            (1..=8, 1..=7) => Setup::after(Connect4::<u64>::new(columns, rows), &moves),
            (1..=9, 1..=8) => Setup::after(Connect4::<u128>::new(columns, rows), &moves),
            _ => Err(Error::input(format!(
                "a board has 1 to 9 columns and 1 to 8 rows, not {columns}x{rows}"
            ))),
        };
        Ok(setup?.named(played))
    }
}

impl Plugin for Args {
    const NAME: &str = "connect4";
    const ABOUT: &str = "Drop stones into columns; four in a line win, and the sooner the better";
    const EXAMPLE: &str = "44455554221";

    fn open(&self) -> Result<Setup> {
        self.after("")
    }

    /// Lists of positions have each one's score in a second column.
    fn open_line(&self, line: &str) -> Option<Result<Setup>> {
        let words: Vec<_> = line.split_whitespace().collect();
        Some(self.after(&match words[..] {
            [moves, _] if !moves.ends_with(',') => moves.to_owned(),
            _ => words.concat(),
        }))
    }
}
