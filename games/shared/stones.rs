//! The setup of a game in which X and O take turns to add a stone: a size or a typed board, and moves.

use grundy::input::quote;
use grundy::{Error, Player, Result};

use super::board::{self, is_size};
use super::drawn::{self, is_board};

/// A board as it has been typed: row by row from the top, each cell `.`, `X` or `O`.
pub struct Typed {
    pub rows: u32,
    pub columns: u32,
    marks: Vec<char>,
}

/// The words of a setup.
pub struct Words<'w> {
    pub rows: u32,
    pub columns: u32,
    pub board: Option<Typed>,
    pub moves: &'w [String],
}

/// Whether `word` begins a setup with a size or a board.
pub fn describes_board(word: &str) -> bool {
    is_size(word) || is_board(word)
}

impl<'w> Words<'w> {
    /// `asked` is `--rows` and `--columns`. The `usual` size holds where nothing says otherwise; if it
    /// `is_fixed`, a typed board does not.
    pub fn read(
        words: &'w [String],
        mut asked: [Option<u32>; 2],
        usual: [u32; 2],
        is_fixed: bool,
    ) -> Result<Self> {
        let mut words = words;
        if let Some((size, rest)) = words.split_first().filter(|it| is_size(it.0)) {
            let size: [u32; 2] = board::size(size.trim())?.into();
            asked = agreed("the size", size, asked)?.map(Some);
            words = rest;
        }
        let [rows, columns] = [0, 1].map(|side| asked[side].unwrap_or(usual[side]));
        let (typed, moves) = words.split_at(words.iter().take_while(|word| is_board(word)).count());
        if typed.is_empty() {
            return Ok(Words { rows, columns, board: None, moves });
        }
        let board = Typed::read(typed, [rows, columns])?;
        let asked = if is_fixed { [Some(rows), Some(columns)] } else { asked };
        if board.rows == 1 && asked[0] != Some(1) {
            return Err(Error::input(format!(
                "the typed board is one row of {} cells, but the game is {rows}x{columns}; put `|` between the rows{}",
                board.columns,
                if is_fixed { "" } else { ", or give the size first" }
            )));
        }
        let [rows, columns] = agreed("the typed board", [board.rows, board.columns], asked)?;
        Ok(Words { rows, columns, board: Some(board), moves })
    }
}

fn agreed(what: &str, size: [u32; 2], asked: [Option<u32>; 2]) -> Result<[u32; 2]> {
    for ((found, asked), lines) in size.into_iter().zip(asked).zip(["rows", "columns"]) {
        if let Some(asked) = asked.filter(|&asked| asked != found) {
            let [rows, columns] = size;
            return Err(Error::input(format!(
                "{what} is {rows}x{columns}, with {found} {lines}, but the game has {asked}"
            )));
        }
    }
    Ok(size)
}

impl Typed {
    /// The game's `size` settles what the words leave open.
    fn read(words: &[String], size: [u32; 2]) -> Result<Self> {
        let [height, width] = size.map(|side| side as usize);
        let is_run =
            |rows: &[String]| rows.len() == 1 && Some(rows[0].len()) == height.checked_mul(width);
        let fits = |rows: &[String]| {
            is_run(rows) || rows.len() == height && rows.iter().all(|row| row.len() == width)
        };
        let wrong =
            |cause: &str| Error::input(format!("the board {} {cause}", quote(&words.join(" "))));
        let rows = drawn::rows(words, fits).ok_or_else(|| {
            wrong(&format!("has blanks, and is not {height}x{width}; write `.` for each empty cell, or give the size"))
        })?;
        let (found_rows, found_columns, marks) = board::marks(&rows.join("|"), ['.', 'X', 'O'])?;
        if marks.is_empty() {
            return Err(wrong("has no cell"));
        }
        // All the cells may come in one run, as programs print them.
        let [rows, columns] = if is_run(&rows) { size } else { [found_rows, found_columns] };
        let marks = marks.into_iter().map(|it| ['.', 'X', 'O'][it]).collect();
        Ok(Typed { rows, columns, marks })
    }

    /// The stones of the player to move and of the other, given each cell's bit by its row from the top
    /// and its column; and who is to move. `has_line` tells whether some stones have won, and
    /// `may_be_last` which of all the stones can have come last.
    ///
    /// # Errors
    /// When no game can have led there.
    pub fn stones(
        &self,
        bit: impl Fn(u32, u32) -> u32,
        has_line: impl Fn(u128) -> bool,
        may_be_last: impl Fn(u128) -> u128,
    ) -> Result<([u128; 2], Player)> {
        let [x, o] = ['X', 'O'].map(|mark| {
            let own = (0..).zip(&self.marks).filter(|it| *it.1 == mark);
            own.map(|(cell, _)| 1 << bit(cell / self.columns, cell % self.columns)).sum::<u128>()
        });
        let [xs, os] = [x, o].map(u128::count_ones);
        if xs != os && xs != os + 1 {
            return Err(impossible(format!(
                "X has {xs} and O has {os}; X begins, so X must have as many as O, or one more"
            )));
        }
        let ([mine, theirs], [mover, other]) =
            if xs == os { ([x, o], ['X', 'O']) } else { ([o, x], ['O', 'X']) };
        let is_last = |cell: u32| {
            (theirs & may_be_last(x | o)) >> cell & 1 == 1 && !has_line(theirs ^ 1 << cell)
        };
        match (has_line(mine), has_line(theirs)) {
            (true, true) => {
                Err(impossible("both X and O have a line, but the game ends at the first"))
            }
            (true, false) => {
                Err(impossible(format!("{mover} has a line, but {other} has moved since")))
            }
            (false, true) if !(0..u128::BITS).any(is_last) => Err(impossible(format!(
                "{other} had a line before the last move, whichever that was, and the game ended there"
            ))),
            _ => Ok(([mine, theirs], if xs == os { Player::First } else { Player::Second })),
        }
    }
}

pub fn impossible(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("the board cannot occur: {cause}"))
}
