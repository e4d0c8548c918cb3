//! Boards as text.

use grundy::input::quote;
use grundy::{Error, Picture, Result};

use super::Set;
use super::grid::Grid;

/// The marks of a board on which all cells are blocked but the `empty` ones.
pub fn vacancies(empty: Set) -> impl Fn(u32) -> char {
    move |cell| if empty >> cell & 1 == 1 { '.' } else { '#' }
}

/// The marks of a board, given for each side the cells that are its own or empty.
pub fn holdings(pair: [Set; 2], [left, right]: [char; 2]) -> impl Fn(u32) -> char {
    move |cell| match pair.map(|set| set >> cell & 1 == 1) {
        [true, true] => '.',
        [true, false] => left,
        [false, true] => right,
        [false, false] => '#',
    }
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

/// A size such as `3x4`; or rows such as `.#.|...`, with the cells that have each of `marks`.
pub fn read<const N: usize>(text: &str, marks: [char; N]) -> Result<(Grid, Option<[Set; N]>)> {
    let text = text.trim();
    if text.starts_with(|c: char| c.is_ascii_digit() || c == '-') {
        let (rows, columns) = size(text)?;
        return Ok((Grid::new(rows, columns)?, None));
    }
    let (rows, columns, found) = self::marks(text, marks)?;
    let (grid, mut sets) = (Grid::new(rows, columns)?, [0; N]);
    found.into_iter().enumerate().for_each(|(cell, mark)| sets[mark] |= 1 << cell);
    Ok((grid, Some(sets)))
}

/// How many rows and columns a typed board has, and for each cell the place of its mark among `marks`.
pub fn marks<const N: usize>(text: &str, marks: [char; N]) -> Result<(u32, u32, Vec<usize>)> {
    let wrong = |cause: String| Error::input(format!("the board {} {cause}", quote(text)));
    let rows: Vec<_> = text.split(['|', '/', '\n']).map(str::trim).collect();
    let columns = rows[0].chars().count();
    let mut found = Vec::new();
    for (number, row) in (1..).zip(&rows) {
        for (column, mark) in (1..).zip(row.chars()) {
            let expected = || marks.map(|mark| format!("`{mark}`")).join(", ");
            let unknown = || {
                wrong(format!(
                    "has `{mark}` in row {number}, column {column}; expected one of {}",
                    expected()
                ))
            };
            found.push(
                marks.iter().position(|it| it.eq_ignore_ascii_case(&mark)).ok_or_else(unknown)?,
            );
        }
        if found.len() != number * columns {
            let length = row.chars().count();
            return Err(wrong(format!(
                "is ragged: row {number} has a length of {length}, but row 1 of {columns}"
            )));
        }
    }
    let side = |length: usize| u32::try_from(length).unwrap_or(u32::MAX);
    Ok((side(rows.len()), side(columns), found))
}

/// Whether a board needs more than 64 bits, and this is not yet the copy that has them.
pub fn needs_more_bits(text: &str) -> bool {
    let marks = || text.chars().filter(|&c| !c.is_whitespace() && !"|/".contains(c)).count() as u32;
    let cells =
        size(text.trim()).map_or_else(|_| marks(), |(rows, columns)| rows.saturating_mul(columns));
    // An empty one goes there too, so that its error gives the real limit.
    Set::BITS == 64 && !(1..=64).contains(&cells)
}

pub fn column_name(column: u32) -> String {
    Picture::column_name(column as usize)
}
