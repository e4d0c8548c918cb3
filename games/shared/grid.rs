//! A rectangle of up to 64 cells. A set of cells is a `u64`, row by row from the top left.

use grundy::partizan::Side;
use grundy::{Error, Picture, Result};

use super::bits::{Shuffle, members};
use super::board::column_name;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    pub rows: u32,
    pub columns: u32,
    symmetries: Vec<Shuffle>,
    first_column: u64,
    last_column: u64,
    /// For each cell, the first of its row.
    row_starts: [u8; 64],
    /// What flips the board across its shorter side: each mask's cells trade places with those so much higher.
    swaps: [(u64, u32); 4],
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
        let symmetries = mirrors(rows, columns).map(shuffle).collect();
        let first_column: u64 = (0..rows).map(|row| 1 << (row * columns)).sum();
        let (line, lines, step) = match rows <= columns {
            true => (u64::MAX >> (64 - columns), rows, columns),
            false => (first_column, columns, 1),
        };
        let swap = |at: u32| {
            (lines - 1).checked_sub(2 * at).map_or((0, 0), |by| (line << (at * step), by * step))
        };
        Ok(Grid {
            swaps: [0, 1, 2, 3].map(swap),
            rows,
            columns,
            symmetries,
            first_column,
            last_column: first_column << (columns - 1),
            row_starts: std::array::from_fn(|cell| (cell - cell % columns as usize) as u8),
        })
    }

    pub fn cells(&self) -> u32 {
        self.rows * self.columns
    }

    pub fn all(&self) -> u64 {
        u64::MAX >> (64 - self.cells())
    }

    /// Each cell of `set` moved one to the left. Those at the edge are lost, as in the next three.
    #[inline(always)]
    pub fn left(&self, set: u64) -> u64 {
        (set & !self.first_column) >> 1
    }

    #[inline(always)]
    pub fn right(&self, set: u64) -> u64 {
        (set & !self.last_column) << 1
    }

    #[inline(always)]
    pub fn up(&self, set: u64) -> u64 {
        set.unbounded_shr(self.columns)
    }

    /// The result may have bits past the last cell.
    #[inline(always)]
    pub fn down(&self, set: u64) -> u64 {
        set.unbounded_shl(self.columns)
    }

    #[inline(always)]
    pub fn neighbours(&self, set: u64) -> u64 {
        (self.left(set) | self.right(set)) | (self.up(set) | self.down(set))
    }

    /// The cells of `within` that are joined to those of `seed`.
    #[inline(always)]
    pub fn spread(&self, mut seed: u64, within: u64) -> u64 {
        loop {
            let wider = (seed | self.neighbours(seed)) & within;
            let wider = (wider | self.neighbours(wider)) & within;
            if wider == seed || wider == within {
                return wider;
            }
            seed = wider;
        }
    }

    /// The connected pieces of `set`.
    #[inline(always)]
    pub fn regions(&self, mut set: u64) -> impl Iterator<Item = u64> {
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let region = (set != 0).then(
                    #[inline(always)]
                    || self.spread(set & set.wrapping_neg(), set),
                )?;
                set ^= region;
                Some(region)
            },
        )
    }

    /// The room above a set that is not empty and below it, in bits, and to its left and right.
    #[inline(always)]
    fn margins(&self, set: u64) -> [u32; 4] {
        let fold = |all: u64, step: u32| all | all.unbounded_shr(self.columns << step);
        let columns = match self.rows {
            ..=8 => (0..3).fold(set, fold),
            _ => (0..6).fold(set, fold),
        } << (64 - self.columns);
        let row_start = |cell: u32| u32::from(self.row_starts[cell as usize % 64]);
        let below = self.cells() - self.columns - row_start(set.leading_zeros() ^ 63);
        [
            row_start(set.trailing_zeros()),
            below,
            columns.trailing_zeros() + self.columns - 64,
            columns.leading_zeros(),
        ]
    }

    #[inline(always)]
    fn half_turn(&self, set: u64) -> u64 {
        set.reverse_bits() >> (64 - self.cells())
    }

    /// Where a set that a half turn leaves as it is has its centre: as twice the row and twice
    /// the column.
    #[inline(always)]
    pub fn centre(&self, set: u64) -> Option<(u32, u32)> {
        let (first, last) = (set.trailing_zeros(), set.checked_ilog2()?);
        if set.reverse_bits() >> (63 - last) != set >> first {
            return None;
        }
        let [above, below, left, right] = self.margins(set);
        let (row, column) = (
            first / self.columns + last / self.columns,
            first % self.columns + last % self.columns,
        );
        (self.half_turn(set) >> (below + right) == set >> (above + left)).then_some((row, column))
    }

    /// The least of the mirror images of a set, each moved into the top left corner.
    #[inline(always)]
    pub fn least_shape(&self, set: u64) -> u64 {
        let upright = self.least_upright(set);
        match self.symmetries.get(3) {
            Some(transposed) => upright.min(self.least_upright(transposed.apply(set))),
            None => upright,
        }
    }

    /// A set with its rows made columns, in the top left corner, if it fits the board that way.
    pub fn transposed(&self, set: u64) -> Option<u64> {
        let [above, below, left, right] =
            Some(set).filter(|&set| set != 0).map(|set| self.margins(set))?;
        let fits = self.cells() - above - below <= self.columns * self.columns
            && self.columns - left - right <= self.rows;
        let image = |cell: u32| 1 << (cell % self.columns * self.columns + cell / self.columns);
        fits.then(|| members(set >> (above + left)).map(image).sum())
    }

    /// The same, among the images whose rows are still rows.
    #[inline(always)]
    pub fn least_upright(&self, set: u64) -> u64 {
        if set == 0 {
            return 0;
        }
        let [above, below, left, right] = self.margins(set);
        let swap = |all, &(mask, by): &(u64, u32)| all | (set & mask) << by | set >> by & mask;
        let flipped = self.swaps.iter().fold(0, swap);
        let (one, other) = (below + left, above + right);
        let (near, far) = if self.rows <= self.columns { (one, other) } else { (other, one) };
        let unturned = (set >> (above + left)).min(flipped >> near);
        unturned.min((self.half_turn(set) >> (below + right)).min(self.half_turn(flipped) >> far))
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

    /// The same, with each image moved into the top left corner.
    #[inline(always)]
    pub fn least_pattern(&self, pair: [u64; 2]) -> [u64; 2] {
        if pair == [0, 0] {
            return pair;
        }
        let upright = self.least_upright_pattern(pair);
        match self.symmetries.get(3) {
            Some(it) => upright.min(self.least_upright_pattern(pair.map(|set| it.apply(set)))),
            None => upright,
        }
    }

    #[inline(always)]
    fn least_upright_pattern(&self, pair: [u64; 2]) -> [u64; 2] {
        let [above, below, left, right] = self.margins(pair[0] | pair[1]);
        let (one, other) = (below + left, above + right);
        let (near, far) = if self.rows <= self.columns { (one, other) } else { (other, one) };
        let [a, b] = pair.map(|set| {
            let swap = |all, &(mask, by): &(u64, u32)| all | (set & mask) << by | set >> by & mask;
            let flipped = self.swaps.iter().fold(0, swap);
            [
                set >> (above + left),
                flipped >> near,
                self.half_turn(set) >> (below + right),
                self.half_turn(flipped) >> far,
            ]
        });
        let image = |at: usize| u128::from(a[at]) << 64 | u128::from(b[at]);
        let least = image(0).min(image(1)).min(image(2).min(image(3)));
        [(least >> 64) as u64, least as u64]
    }

    /// The width of a [`key`](Grid::key), where it fits.
    pub fn key_bits(&self) -> Option<u32> {
        Some(2 * self.cells() + 1).filter(|&bits| bits <= u128::BITS)
    }

    /// Two sets of cells and the side to move, as one number.
    #[inline(always)]
    pub fn key(&self, [a, b]: [u64; 2], to_move: Side) -> u128 {
        (u128::from(a) << self.cells() | u128::from(b)) << 1 | to_move as u128
    }

    pub fn decode(&self, key: u128) -> ([u64; 2], Side) {
        let pair = [self.cells() + 1, 1].map(|by| (key >> by) as u64 & self.all());
        (pair, if key & 1 == Side::Left as u128 { Side::Left } else { Side::Right })
    }

    /// A cell's name: its column's letter and its row's number, as in `b2`.
    pub fn name(&self, cell: u32) -> String {
        format!("{}{}", column_name(cell % self.columns), cell / self.columns + 1)
    }

    /// The names of a set's cells, as in `a1-b1`.
    pub fn names(&self, set: u64) -> String {
        members(set).map(|cell| self.name(cell)).collect::<Vec<_>>().join("-")
    }

    /// The board on one line, its rows separated by `|`.
    pub fn line(&self, mark: impl Fn(u32) -> char) -> String {
        let row = |row| (0..self.columns).map(|column| mark(row * self.columns + column)).collect();
        (0..self.rows).map(row).collect::<Vec<String>>().join("|")
    }

    pub fn picture(&self, mark: impl Fn(u32) -> char) -> Option<Picture> {
        Picture::grid(self.columns as usize, (0..self.cells()).map(mark))
    }
}

/// The reflections and rotations of a rectangle, other than leaving it be, for [`mirror`].
pub fn mirrors(rows: u32, columns: u32) -> impl Iterator<Item = u32> {
    1..if rows == columns { 8 } else { 4 }
}

/// Where one of the [`mirrors`] takes a point, in a rectangle that ends at `last`.
pub fn mirror(turn: u32, (row, column): (u32, u32), last: (u32, u32)) -> (u32, u32) {
    let row = if turn & 1 == 0 { row } else { last.0 - row };
    let column = if turn & 2 == 0 { column } else { last.1 - column };
    if turn & 4 == 0 { (row, column) } else { (column, row) }
}
