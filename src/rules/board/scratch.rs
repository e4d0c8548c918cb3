//! The memory in which moves are computed. It is used again, so that listing moves allocates nothing.

use std::cell::RefCell;

use super::rule::MOST_CHOICES;

/// One register. Of the usual eight lanes, only the first `Word::LANES` are used.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Lanes<W, const N: usize = 8>(pub [W; N]);

impl<W: Copy + Default, const N: usize> Default for Lanes<W, N> {
    #[inline(always)]
    fn default() -> Self {
        Lanes([W::default(); N])
    }
}

/// The scratch memory that a thread is not using. Lists of moves may be nested, so there are several.
pub(super) type Pool<W> = RefCell<Vec<Box<Scratch<W>>>>;

/// How far one list of moves has come.
#[derive(Default)]
pub(super) struct Scratch<W: Copy> {
    pub registers: Vec<Lanes<W>>,
    pub levels: [Level<W>; MOST_CHOICES],
    /// The serial of the code whose constants are loaded.
    pub serial: u64,
    /// How many rules have been begun, and how many levels of the last are open.
    pub rules: usize,
    pub depth: usize,
    pub has_found: bool,
}

/// Some partial moves, and the cells that each may still choose.
#[derive(Default)]
pub(super) struct Level<W: Copy> {
    pub choices: Lanes<W>,
    pub cells: Lanes<W>,
    /// A bit for each lane that has cells left, and for each that may yet skip.
    pub open: u32,
    pub skips: u32,
}
