//! A long list of numbers in as little memory as they allow.

use std::ops::Range;

use crate::base::system::advise_huge_pages;
use crate::{Limit, Result};

/// A list of 64-bit numbers that takes 32 bits for each while all of them fit. Reading a
/// contest's input is mostly touching fresh memory, so this halves it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Integers {
    /// One of the two is empty.
    narrow: Vec<i32>,
    wide: Vec<i64>,
}

impl Integers {
    /// How many numbers there are.
    pub fn len(&self) -> usize {
        self.narrow.len() + self.wide.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number at `index`.
    ///
    /// # Panics
    /// When there is none.
    #[inline]
    pub fn at(&self, index: usize) -> i64 {
        self.narrow.get(index).map_or_else(|| self.wide[index], |&number| number.into())
    }

    /// The numbers at those of `indices` that exist.
    #[inline]
    pub fn range(&self, indices: Range<usize>) -> impl DoubleEndedIterator<Item = i64> {
        let within = |len: usize| indices.start.min(len)..indices.end.min(len);
        let narrow = self.narrow[within(self.narrow.len())].iter().map(|&number| number.into());
        narrow.chain(self.wide[within(self.wide.len())].iter().copied())
    }

    /// Makes room for `more` numbers.
    pub(super) fn reserve(&mut self, more: usize) -> Result<()> {
        fn reserve<T>(list: &mut Vec<T>, more: usize) -> Result<()> {
            list.try_reserve_exact(more).map_err(|_| Limit::Memory)?;
            advise_huge_pages(list);
            Ok(())
        }
        if self.wide.is_empty() {
            reserve(&mut self.narrow, more)
        } else {
            reserve(&mut self.wide, more)
        }
    }

    pub(super) fn append(&mut self, numbers: &[i64]) {
        let fit =
            numbers.iter().fold(0, |all, number| all | number.wrapping_add(1 << 31) >> 32) == 0;
        if fit && self.wide.is_empty() {
            self.narrow.extend(numbers.iter().map(|&number| number as i32));
        } else {
            self.wide.extend(std::mem::take(&mut self.narrow).into_iter().map(i64::from));
            self.wide.extend(numbers);
        }
    }
}

impl From<Vec<i64>> for Integers {
    fn from(numbers: Vec<i64>) -> Self {
        let mut list = Integers::default();
        list.append(&numbers);
        list
    }
}
