//! The setup of a game in which X and O take turns to add a stone: a size or a typed board, and moves.

use grundy::input::TypedBoard;
use grundy::{Error, Player, Result};

use super::board::{self, is_size};

/// The words of a setup.
pub struct Words<'w> {
    pub rows: u32,
    pub columns: u32,
    pub board: Option<TypedBoard>,
    pub moves: &'w [String],
}

/// Whether `word` begins a setup with a size or a board.
pub fn describes_board(word: &str) -> bool {
    is_size(word) || is_board(word)
}

/// Whether a word is a board, or one of its rows. No move looks like one.
fn is_board(word: &str) -> bool {
    let is_mark = |c: char| "XOxo_-\"'".contains(c);
    let is_filler = |c: char| ",[]".contains(c) || c.is_whitespace();
    word.contains(['|', '/', '.'])
        || word.contains(is_mark)
            && (word.trim().contains(['\n', '\r'])
                || word.chars().all(|c| is_mark(c) || is_filler(c)))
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
        let board = TypedBoard::read(typed, ".XO", Some([rows, columns]))?;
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

/// The stones of the player to move and of the other, and who is to move, unless no game can have
/// led there. `bit` places a cell by its row from the top and its column. `has_line` tells whether
/// some stones have won, and `may_be_last` which of all the stones can have come last.
pub fn stones(
    board: &TypedBoard,
    bit: impl Fn(u32, u32) -> u32,
    has_line: impl Fn(u128) -> bool,
    may_be_last: impl Fn(u128) -> u128,
) -> Result<([u128; 2], Player)> {
    let [x, o] = ['X', 'O'].map(|mark| {
        let own = (0..).zip(board.cells.chars()).filter(|it| it.1 == mark);
        own.map(|(cell, _)| 1 << bit(cell / board.columns, cell % board.columns)).sum::<u128>()
    });
    let [xs, os] = [x, o].map(u128::count_ones);
    if xs != os && xs != os + 1 {
        return Err(impossible(format!(
            "X has {xs} and O has {os}; X begins, so X must have as many as O, or one more"
        )));
    }
    let ([mine, theirs], [mover, other]) =
        if xs == os { ([x, o], ['X', 'O']) } else { ([o, x], ['O', 'X']) };
    let is_last =
        |cell: u32| (theirs & may_be_last(x | o)) >> cell & 1 == 1 && !has_line(theirs ^ 1 << cell);
    match (has_line(mine), has_line(theirs)) {
        (true, true) => Err(impossible("both X and O have a line, but the game ends at the first")),
        (true, false) => {
            Err(impossible(format!("{mover} has a line, but {other} has moved since")))
        }
        (false, true) if !(0..u128::BITS).any(is_last) => Err(impossible(format!(
            "{other} had a line before the last move, whichever that was, and the game ended there"
        ))),
        _ => Ok(([mine, theirs], if xs == os { Player::First } else { Player::Second })),
    }
}

pub fn impossible(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("the board cannot occur: {cause}"))
}
