//! Numbers the sets of k cells, in the order that they have as binary numbers.

use std::sync::Arc;

use super::super::expr::each;
use super::super::state::Word;

/// The most sets in a table.
pub(super) const TABLED: u64 = 1 << 21;

pub(super) struct Subsets<W> {
    cells: usize,
    /// For each k, n choose k for each n. It saturates.
    binomials: Vec<[u64; 129]>,
    /// For each k, the sets in order, if they have been needed and are few enough.
    tables: Vec<Option<Arc<[W]>>>,
}

/// Ranks the sets of k among at most 32 cells, by a table for each half of the cells.
pub(super) struct Halves {
    bits: u32,
    low: Box<[u32]>,
    high: Box<[u32]>,
}

impl Halves {
    #[inline(always)]
    pub fn ranker(&self) -> impl Fn(u32) -> u64 + Copy {
        let low = &self.low[..];
        let high = &self.high[..];
        let bits = self.bits;
        move |set| (low[set as usize & (low.len() - 1)] + high[(set >> bits) as usize]).into()
    }
}

impl<W: Word> Subsets<W> {
    pub fn new(cells: usize) -> Self {
        let mut binomials = vec![[1_u64; 129]];
        for k in 0..cells {
            let mut row = [0_u64; 129];
            (1..=cells).for_each(|n| row[n] = row[n - 1].saturating_add(binomials[k][n - 1]));
            binomials.push(row);
        }
        Subsets { cells, binomials, tables: vec![None; cells + 1] }
    }

    pub fn choose(&self, n: usize, k: usize) -> u64 {
        self.binomials[k][n]
    }

    pub fn table(&mut self, k: usize) -> Option<Arc<[W]>> {
        let count = Some(self.choose(self.cells, k)).filter(|&it| it <= TABLED)?;
        // Gosper's rule for the next number with as many ones.
        let next = |&set: &u128| {
            let carried = set.wrapping_add(set & set.wrapping_neg());
            Some(carried | ((set ^ carried) >> 2).unbounded_shr(set.trailing_zeros()))
        };
        let sets = std::iter::successors(Some(!u128::MAX.unbounded_shl(k as u32)), next);
        Some(
            self.tables[k]
                .get_or_insert_with(|| sets.take(count as usize).map(W::new).collect())
                .clone(),
        )
    }

    pub fn halves(&self, k: usize) -> Option<Halves> {
        let bits = Some(self.cells.div_ceil(2) as u32).filter(|&it| it <= 16)?;
        // The high half has the last cells of the k, however many the low half has.
        let part = |half: u32, shift: u32, is_high: bool| {
            let first =
                if is_high { (k + 1).saturating_sub(half.count_ones() as usize) } else { 1 };
            let cells = each(half.into()).map(|cell| cell + shift as usize);
            let terms = (first..=k).zip(cells).map(|(place, cell)| self.choose(cell, place));
            terms.sum::<u64>() as u32
        };
        let table =
            |shift, is_high| (0..1 << bits).map(|half| part(half, shift, is_high)).collect();
        Some(Halves { bits, low: table(0, false), high: table(bits, true) })
    }

    /// The number of a `set` of k cells among the sets of the `free` ones.
    #[inline(always)]
    pub fn rank(&self, mut set: W, k: usize, free: W) -> u64 {
        let mut rank = 0;
        for row in &self.binomials[1..=k] {
            rank += row[(set.below_first() & free).count() as usize];
            set = set.without_first();
        }
        rank
    }

    /// The way back, where the cells that are not free are `taken`.
    #[inline(always)]
    pub fn unrank(&self, mut rank: u64, k: usize, mut taken: W) -> W {
        let mut set = W::default();
        match &self.tables[k] {
            Some(table) => set = table[rank as usize],
            None => {
                for row in self.binomials[1..=k].iter().rev() {
                    let cell = row[..self.cells].partition_point(|&it| it <= rank) - 1;
                    rank -= row[cell];
                    set = set | W::bit(cell as u8);
                }
            }
        }
        while !taken.is_empty() {
            let below = taken.below_first();
            set = set & below | (set & !below).rotate(1);
            taken = taken.without_first();
        }
        set
    }
}
