//! A rectangle of up to 64 cells. A set of cells is a `u64`, row by row from the top left.

use grundy::input::quote;
use grundy::{Error, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Grid {
    pub rows: u32,
    pub columns: u32,
    symmetries: Vec<Shuffle>,
}

impl Grid {
    pub fn new(rows: u32, columns: u32) -> Result<Self> {
        if !(1..=64).contains(&rows.saturating_mul(columns)) {
            return Err(Error::input(format!(
                "a board has 1 to 64 cells; {rows}x{columns} does not"
            )));
        }
        let shuffle = |turn| {
            let image =
                |cell| mirror(turn, (cell / columns, cell % columns), (rows - 1, columns - 1));
            Shuffle::new((0..rows * columns).map(image).map(|(row, column)| row * columns + column))
        };
        Ok(Grid { rows, columns, symmetries: mirrors(rows, columns).map(shuffle).collect() })
    }

    pub fn cells(&self) -> u32 {
        self.rows * self.columns
    }

    pub fn all(&self) -> u64 {
        u64::MAX >> (64 - self.cells())
    }

    /// The least of the mirror images of two sets of cells.
    #[inline(always)]
    pub fn least_image(&self, [a, b]: [u64; 2]) -> [u64; 2] {
        let least = |best: [u64; 2], it: &Shuffle| match it.apply(a) {
            first if first > best[0] => best,
            first => best.min([first, it.apply(b)]),
        };
        self.symmetries.iter().fold([a, b], least)
    }

    /// A cell's name: its column's letter and its row's number, as in `b2`.
    pub fn name(&self, cell: u32) -> String {
        format!("{}{}", letters(cell % self.columns), cell / self.columns + 1)
    }

    /// The board on one line, its rows separated by `|`.
    pub fn line(&self, mark: impl Fn(u32) -> char) -> String {
        let row = |row| (0..self.columns).map(|column| mark(row * self.columns + column)).collect();
        (0..self.rows).map(row).collect::<Vec<String>>().join("|")
    }

    /// The board with the names of its rows and columns.
    pub fn diagram(&self, mark: impl Fn(u32) -> char) -> String {
        let width = letters(self.columns - 1).len() + 1;
        let mut text = String::from("  ");
        text.extend((0..self.columns).map(|column| format!("{:>width$}", letters(column))));
        for (number, row) in (1..).zip(self.line(mark).split('|')) {
            text += &format!("\n{number:2}");
            text.extend(row.chars().map(|mark| format!("{mark:>width$}")));
        }
        text
    }
}

/// The rows and columns of a size such as `3x4`.
pub(super) fn size(text: &str) -> Result<(u32, u32)> {
    let numbers = |(rows, columns): (&str, &str)| rows.parse().ok().zip(columns.parse().ok());
    let size = text.split_once(['x', 'X', '×']).and_then(numbers);
    size.ok_or_else(|| Error::input(format!("expected a size such as 3x4, found {}", quote(text))))
}

/// The reflections and rotations of a rectangle, other than leaving it be, for [`mirror`].
pub(super) fn mirrors(rows: u32, columns: u32) -> impl Iterator<Item = u32> {
    1..if rows == columns { 8 } else { 4 }
}

/// Where one of the [`mirrors`] takes a point, in a rectangle that ends at `last`.
pub(super) fn mirror(turn: u32, (row, column): (u32, u32), last: (u32, u32)) -> (u32, u32) {
    let row = if turn & 1 == 0 { row } else { last.0 - row };
    let column = if turn & 2 == 0 { column } else { last.1 - column };
    if turn & 4 == 0 { (row, column) } else { (column, row) }
}

/// A column's name: `a` to `z`, then `aa`.
pub(super) fn letters(column: u32) -> String {
    let letter = |place: u32| char::from(b'a' + place as u8);
    (column / 26).checked_sub(1).into_iter().chain([column % 26]).map(letter).collect()
}

/// The members of a set, lowest first.
#[inline(always)]
pub(super) fn members(mut set: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros());
        set &= set.wrapping_sub(1);
        member
    })
}

/// A permutation of a set's bits, applied a byte at a time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Shuffle(Vec<[u64; 256]>);

impl Shuffle {
    /// Bit `i` goes to the `i`th of `images`.
    pub fn new(images: impl Iterator<Item = u32>) -> Self {
        let images: Vec<_> = images.collect();
        let table = |images: &[u32]| {
            let image = |bit: u32| images.get(bit as usize).map_or(0, |image| 1 << image);
            std::array::from_fn(|byte| members(byte as u64).map(image).sum())
        };
        Shuffle(images.chunks(8).map(table).collect())
    }

    #[inline(always)]
    pub fn apply(&self, set: u64) -> u64 {
        self.0
            .iter()
            .zip(set.to_le_bytes())
            .fold(0, |image, (table, byte)| image | table[byte as usize])
    }
}
