//! What a move may do to a heap.

use std::sync::Arc;

use crate::base::text::quote;
use crate::{Error, Result};

/// How many stones a move may take, and how many heaps it may leave of the rest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeapRules {
    /// In rising order of their counts.
    pub(crate) takes: Arc<[Take]>,
    pub(crate) unequal: bool,
}

/// A number of stones that may be taken, and what may be left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Take {
    pub count: u64,
    /// The digit of the octal code.
    digit: u8,
}

impl Take {
    /// Whether the `rest` of a heap may be left as it is.
    #[inline(always)]
    pub fn leaves(self, rest: u64) -> bool {
        self.digit & if rest == 0 { 1 } else { 2 } != 0
    }

    #[inline(always)]
    pub fn splits(self) -> bool {
        self.digit & 4 != 0
    }
}

impl HeapRules {
    /// The most numbers that a move can choose among.
    const MOST_TAKES: usize = 30_000;

    /// An octal game, such as `0.137` or `.137`. The kth digit after the point is about taking k
    /// stones: it has 1 if that may leave nothing, 2 if one heap, and 4 if two. A 4 before the
    /// point allows a split that takes nothing.
    ///
    /// # Errors
    /// When `code` is not such a code, or has over 30,000 digits other than 0.
    pub fn octal(code: &str) -> Result<Self> {
        let wrong = |cause: &str| Error::input(format!("the octal code {} {cause}", quote(code)));
        let (first, rest) = match code.trim().split_once(['.', '·']) {
            Some(("", "")) => return Err(wrong("has no digit")),
            Some(("" | "0", rest)) => ('0', rest),
            Some(("4", rest)) => ('4', rest),
            Some(_) => return Err(wrong("must have 0, 4 or nothing before its point")),
            None => return Err(wrong("has no point; expected a code such as 0.137")),
        };
        let take = |(count, digit): (u64, char)| match digit.to_digit(8) {
            Some(digit) => Ok(Take { count, digit: digit as u8 }),
            None => Err(wrong(&format!("has `{digit}` in place {count}; expected 0 to 7"))),
        };
        Self::new(
            (0..).zip([first].into_iter().chain(rest.chars())).map(take).collect::<Result<_>>()?,
        )
    }

    /// A subtraction game: take any of `counts` stones from a heap.
    ///
    /// # Errors
    /// When there is no count, one is 0, or there are over 30,000.
    pub fn subtraction(counts: impl IntoIterator<Item = u64>) -> Result<Self> {
        let mut takes: Vec<_> = counts.into_iter().map(|count| Take { count, digit: 3 }).collect();
        takes.sort_unstable_by_key(|take| take.count);
        takes.dedup();
        match takes.first() {
            None => Err(Error::input("expected the numbers that a move may take, found none")),
            Some(Take { count: 0, .. }) => Err(Error::input("a move must take at least 1, not 0")),
            Some(_) => Self::new(takes),
        }
    }

    /// The same rules, except that the two heaps of a split must differ in size.
    #[must_use]
    pub fn unequal(self) -> Self {
        HeapRules { unequal: true, ..self }
    }

    fn new(mut takes: Vec<Take>) -> Result<Self> {
        takes.retain(|take| take.digit != 0);
        if takes.len() > Self::MOST_TAKES {
            let (found, most) = (takes.len(), Self::MOST_TAKES);
            return Err(Error::input(format!(
                "the rules allow {found} numbers to take; the limit is {most}"
            )));
        }
        Ok(HeapRules { takes: takes.into(), unequal: false })
    }

    /// The takes that a heap of `size` has room for, each with the stones that it leaves.
    #[inline(always)]
    pub(crate) fn takes_from(&self, size: u64) -> impl Iterator<Item = (Take, u64)> {
        self.takes.iter().map_while(move |&take| Some((take, size.checked_sub(take.count)?)))
    }

    /// The largest that the smaller heap can be when `rest` stones are split.
    #[inline(always)]
    pub(crate) fn half(&self, rest: u64) -> u64 {
        rest.saturating_sub(self.unequal.into()) / 2
    }

    /// The moves on the heap at `place` that split off at most `widest` stones.
    pub(crate) fn moves(
        &self,
        place: usize,
        size: u64,
        widest: u64,
    ) -> impl Iterator<Item = HeapMove> {
        self.takes_from(size).flat_map(move |(take, rest)| {
            let most = if take.splits() { self.half(rest).min(widest) } else { 0 };
            (u64::from(!take.leaves(rest))..=most).map(move |small| HeapMove {
                place,
                take: take.count,
                leaves: [small, rest - small],
            })
        })
    }
}

/// A move of a [`HeapGame`](crate::heaps::HeapGame).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HeapMove {
    pub(crate) place: usize,
    pub(crate) take: u64,
    pub(crate) leaves: [u64; 2],
}

impl HeapMove {
    /// The heap's place in the state, from 0.
    pub fn heap(self) -> usize {
        self.place
    }

    /// The stones taken.
    pub fn take(self) -> u64 {
        self.take
    }

    /// The heaps that are left, the smaller first; 0 stands for none.
    pub fn leaves(self) -> [u64; 2] {
        self.leaves
    }
}
