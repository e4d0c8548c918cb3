//! Boards as text.

use grundy::input::{TypedBoard, quote};
use grundy::{Error, Result};

use super::bits::Set;
use super::grid::Grid;

/// The marks of a board on which all cells are blocked but the `empty` ones.
pub fn vacancies(empty: impl Set) -> impl Fn(u32) -> char {
    move |cell| if empty.has(cell) { '.' } else { '#' }
}

/// The marks of a board, given for each side the cells that are its own or empty.
pub fn holdings(pair: [impl Set; 2], [left, right]: [char; 2]) -> impl Fn(u32) -> char {
    move |cell| match pair.map(|set| set.has(cell)) {
        [true, true] => '.',
        [true, false] => left,
        [false, true] => right,
        [false, false] => '#',
    }
}

/// The marks of a board that has these stones of X's and of O's.
pub fn crosses_and_noughts([x, o]: [u64; 2]) -> impl Fn(u32) -> char {
    holdings([!o, !x], ['X', 'O'])
}

/// Whether a word is meant as a size such as `3x4`, and not as a board or a move.
pub fn is_size(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
        && word.contains(['x', 'X', '×'])
        && !word.trim().contains(['\n', '\r', '|'])
}

/// The rows and columns of a size such as `3x4`.
pub fn size(text: &str) -> Result<(u32, u32)> {
    let numbers = |(rows, columns): (&str, &str)| rows.parse().ok().zip(columns.parse().ok());
    let size = text.split_once(['x', 'X', '×']).and_then(numbers);
    size.ok_or_else(|| Error::input(format!("expected a size such as 3x4, found {}", quote(text))))
}

/// The board that a game starts on: an empty one of some size, or a typed one.
pub struct Start {
    pub rows: u32,
    pub columns: u32,
    pub typed: Option<TypedBoard>,
}

impl Start {
    /// Reads a size such as `3x4`, or rows of `marks` such as `.#.|...`.
    pub fn read(text: &str, marks: &str) -> Result<Self> {
        let is_number =
            text.trim().trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
        if is_number && !text.trim().contains('\n') {
            let (rows, columns) = size(text.trim())?;
            return Ok(Start { rows, columns, typed: None });
        }
        let typed = TypedBoard::read(&[text], marks, None)?;
        Ok(Start { rows: typed.rows, columns: typed.columns, typed: Some(typed) })
    }

    /// Whether a `u64` holds its cells. With no cell it does not, so that the error gives the larger limit.
    pub fn is_small(&self) -> bool {
        (1..=64).contains(&self.rows.saturating_mul(self.columns))
    }

    /// Its grid, and for each of `groups` the cells that have one of those marks.
    pub fn sets<S: Set, const N: usize>(&self, groups: [&str; N]) -> Result<(Grid<S>, [S; N])> {
        let grid = Grid::new(self.rows, self.columns)?;
        let empty = ".".repeat(grid.cells() as usize);
        let marks = self.typed.as_ref().map_or(&empty, |typed| &typed.cells);
        let cells = |group: &str| {
            let own = (0..).zip(marks.chars()).filter(|&(_, mark)| group.contains(mark));
            own.map(|(cell, _)| S::only(cell)).sum()
        };
        Ok((grid, groups.map(cells)))
    }
}
