//! Sets of Connect Four cells: column after column from the bottom, each with a spare bit on top
//! so that no line wraps round.

use super::super::shared::bits::Set;

pub(super) trait Bits: Set {
    /// The distance from a cell to its neighbour in the next column.
    const STRIDE: u32;
    /// The most columns.
    const COLUMNS: usize;
    /// The steps along a row and the two diagonals.
    const SIDEWAYS: [u32; 3] = [Self::STRIDE, Self::STRIDE - 1, Self::STRIDE + 1];

    fn mirror(self, columns: u32) -> Self;

    #[inline(always)]
    fn count(self) -> i64 {
        self.count_ones().into()
    }

    /// Each cell on its own, from the lowest.
    #[inline(always)]
    fn each(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let cell = self.any().then(|| self.lowest())?;
                self = self ^ cell;
                Some(cell)
            },
        )
    }

    /// The cells from which four steps of `step` meet one of these.
    #[inline(always)]
    fn reach(self, step: u32) -> Self {
        let pairs = self | self >> step;
        pairs | pairs >> (2 * step)
    }

    /// The cells from which four in a row run by `step`.
    #[inline(always)]
    fn fours(self, step: u32) -> Self {
        let pairs = self & self >> step;
        pairs & pairs >> (2 * step)
    }

    #[inline(always)]
    fn has_four(self) -> bool {
        Self::SIDEWAYS.into_iter().fold(self.fours(1), |all, step| all | self.fours(step)).any()
    }

    /// The cells, on the board or not, that would complete a four.
    #[inline(always)]
    fn threats(self) -> Self {
        let mut threats = self << 1 & self << 2 & self << 3;
        for step in Self::SIDEWAYS {
            let before = self << step & self << (2 * step);
            let after = self >> step & self >> (2 * step);
            threats = threats
                | before & (self << (3 * step) | self >> step)
                | after & (self >> (3 * step) | self << step);
        }
        threats
    }
}

/// Up to 8 columns of 7 rows: a byte for each column.
impl Bits for u64 {
    const STRIDE: u32 = 8;
    const COLUMNS: usize = 8;

    #[inline(always)]
    fn mirror(self, columns: u32) -> u64 {
        self.swap_bytes() >> (64 - 8 * columns)
    }
}

/// Up to 9 columns of 8 rows.
impl Bits for u128 {
    const STRIDE: u32 = 9;
    const COLUMNS: usize = 9;

    #[inline(always)]
    fn mirror(self, columns: u32) -> u128 {
        (0..columns).fold(0, |image, column| image << 9 | (self >> (9 * column)) & 511)
    }
}
