//! A rectangle of as many cells as a [`Set`] has bits, row by row from the top left.

use grundy::partizan::Side;
use grundy::{Error, Picture, Result};

use super::Set;
use super::bits::{Shuffle, members, widen};
use super::board::column_name;

const BITS: u32 = Set::BITS;
/// Half of the longest that the shorter side can be.
const SWAPS: usize = BITS.isqrt() as usize / 2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    pub rows: u32,
    pub columns: u32,
    symmetries: Vec<Shuffle>,
    first_column: Set,
    last_column: Set,
    /// For each cell, the first of its row.
    row_starts: [u8; BITS as usize],
    /// What flips the board across its shorter side: each mask's cells trade places with those so much higher.
    swaps: [(Set, u32); SWAPS],
}

impl Grid {
    pub fn new(rows: u32, columns: u32) -> Result<Self> {
        if !(1..=BITS).contains(&rows.saturating_mul(columns)) {
            return Err(Error::input(format!(
                "a board has 1 to {BITS} cells; {rows}x{columns} does not"
            )));
        }
        let shuffle = |turn| {
            let image =
                |cell| mirror(turn, (cell / columns, cell % columns), (rows - 1, columns - 1));
            Shuffle::new((0..rows * columns).map(image).map(|(row, column)| row * columns + column))
        };
        let symmetries = mirrors(rows, columns).map(shuffle).collect();
        let first_column: Set = (0..rows).map(|row| 1 << (row * columns)).sum();
        let (line, lines, step) = match rows <= columns {
            true => (Set::MAX >> (BITS - columns), rows, columns),
            false => (first_column, columns, 1),
        };
        let swap = |at: u32| {
            (lines - 1).checked_sub(2 * at).map_or((0, 0), |by| (line << (at * step), by * step))
        };
        Ok(Grid {
            swaps: std::array::from_fn(|at| swap(at as u32)),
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

    pub fn all(&self) -> Set {
        Set::MAX >> (BITS - self.cells())
    }

    /// Each cell of `set` moved one to the left. Those at the edge are lost, as in the next three.
    #[inline(always)]
    pub fn left(&self, set: Set) -> Set {
        (set & !self.first_column) >> 1
    }

    #[inline(always)]
    pub fn right(&self, set: Set) -> Set {
        (set & !self.last_column) << 1
    }

    #[inline(always)]
    pub fn up(&self, set: Set) -> Set {
        set.unbounded_shr(self.columns)
    }

    /// The result may have bits past the last cell.
    #[inline(always)]
    pub fn down(&self, set: Set) -> Set {
        set.unbounded_shl(self.columns)
    }

    #[inline(always)]
    pub fn neighbours(&self, set: Set) -> Set {
        (self.left(set) | self.right(set)) | (self.up(set) | self.down(set))
    }

    /// The cells of `within` that are joined to those of `seed`.
    #[inline(always)]
    pub fn spread(&self, mut seed: Set, within: Set) -> Set {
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
    pub fn regions(&self, mut set: Set) -> impl Iterator<Item = Set> {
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
    fn margins(&self, set: Set) -> [u32; 4] {
        let fold = |all: Set, step: u32| all | all.unbounded_shr(self.columns << step);
        let columns = match self.rows {
            ..=8 => (0..3).fold(set, fold),
            _ => (0..BITS.ilog2()).fold(set, fold),
        } << (BITS - self.columns);
        let row_start = |cell: u32| u32::from(self.row_starts[cell as usize % BITS as usize]);
        let below = self.cells() - self.columns - row_start(set.leading_zeros() ^ (BITS - 1));
        [
            row_start(set.trailing_zeros()),
            below,
            columns.trailing_zeros() + self.columns - BITS,
            columns.leading_zeros(),
        ]
    }

    #[inline(always)]
    fn half_turn(&self, set: Set) -> Set {
        set.reverse_bits() >> (BITS - self.cells())
    }

    /// Where a set that a half turn leaves as it is has its centre: as twice the row and twice
    /// the column.
    #[inline(always)]
    pub fn centre(&self, set: Set) -> Option<(u32, u32)> {
        let (first, last) = (set.trailing_zeros(), set.checked_ilog2()?);
        if set.reverse_bits() >> (BITS - 1 - last) != set >> first {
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
    pub fn least_shape(&self, set: Set) -> Set {
        let upright = self.least_upright(set);
        match self.symmetries.get(3) {
            Some(transposed) => upright.min(self.least_upright(transposed.apply(set))),
            None => upright,
        }
    }

    /// A set with its rows made columns, in the top left corner, if it fits the board that way.
    pub fn transposed(&self, set: Set) -> Option<Set> {
        let [above, below, left, right] =
            Some(set).filter(|&set| set != 0).map(|set| self.margins(set))?;
        let fits = self.cells() - above - below <= self.columns * self.columns
            && self.columns - left - right <= self.rows;
        let image = |cell: u32| 1 << (cell % self.columns * self.columns + cell / self.columns);
        fits.then(|| members(set >> (above + left)).map(image).sum())
    }

    /// The same, among the images whose rows are still rows.
    #[inline(always)]
    pub fn least_upright(&self, set: Set) -> Set {
        if set == 0 {
            return 0;
        }
        let [above, below, left, right] = self.margins(set);
        let swap = |all, &(mask, by): &(Set, u32)| all | (set & mask) << by | set >> by & mask;
        let flipped = self.swaps.iter().fold(0, swap);
        let (one, other) = (below + left, above + right);
        let (near, far) = if self.rows <= self.columns { (one, other) } else { (other, one) };
        let unturned = (set >> (above + left)).min(flipped >> near);
        unturned.min((self.half_turn(set) >> (below + right)).min(self.half_turn(flipped) >> far))
    }

    /// The least of the mirror images of two sets of cells.
    #[inline(always)]
    pub fn least_image(&self, [a, b]: [Set; 2]) -> [Set; 2] {
        let least = |best: [Set; 2], it: &Shuffle| match it.apply(a) {
            first if first > best[0] => best,
            first => best.min([first, it.apply(b)]),
        };
        self.symmetries.iter().fold([a, b], least)
    }

    /// The same, with each image moved into the top left corner.
    #[inline(always)]
    pub fn least_pattern(&self, pair: [Set; 2]) -> [Set; 2] {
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
    fn least_upright_pattern(&self, pair: [Set; 2]) -> [Set; 2] {
        let [above, below, left, right] = self.margins(pair[0] | pair[1]);
        let (one, other) = (below + left, above + right);
        let (near, far) = if self.rows <= self.columns { (one, other) } else { (other, one) };
        let [a, b] = pair.map(|set| {
            let swap = |all, &(mask, by): &(Set, u32)| all | (set & mask) << by | set >> by & mask;
            let flipped = self.swaps.iter().fold(0, swap);
            [
                set >> (above + left),
                flipped >> near,
                self.half_turn(set) >> (below + right),
                self.half_turn(flipped) >> far,
            ]
        });
        if BITS > 64 {
            return (0..4).map(|at| [a[at], b[at]]).fold([Set::MAX; 2], Ord::min);
        }
        let image = |at: usize| widen(a[at]) << 64 | widen(b[at]);
        let least = image(0).min(image(1)).min(image(2).min(image(3)));
        [(least >> 64) as Set, least as Set]
    }

    /// The width of a [`key`](Grid::key), where it fits.
    pub fn key_bits(&self) -> Option<u32> {
        Some(2 * self.cells() + 1).filter(|&bits| bits <= u128::BITS)
    }

    /// Two sets of cells and the side to move, as one number.
    #[inline(always)]
    pub fn key(&self, [a, b]: [Set; 2], to_move: Side) -> u128 {
        (widen(a) << self.cells() | widen(b)) << 1 | to_move as u128
    }

    pub fn decode(&self, key: u128) -> ([Set; 2], Side) {
        let pair = [self.cells() + 1, 1].map(|by| (key >> by) as Set & self.all());
        (pair, if key & 1 == Side::Left as u128 { Side::Left } else { Side::Right })
    }

    /// A cell's name: its column's letter and its row's number, as in `b2`.
    pub fn name(&self, cell: u32) -> String {
        format!("{}{}", column_name(cell % self.columns), cell / self.columns + 1)
    }

    /// The names of a set's cells, as in `a1-b1`.
    pub fn names(&self, set: Set) -> String {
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
