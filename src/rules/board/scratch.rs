//! The memory in which moves are computed. It is used again, so that listing moves allocates nothing.

use std::cell::RefCell;

use super::rule::MOST_CHOICES;

/// One register. Only the first `Word::LANES` lanes are used.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Lanes<W>(pub [W; 8]);

/// The scratch memory that a thread is not using. Lists of moves may be nested, so there are several.
pub(super) type Pool<W> = RefCell<Vec<Box<Scratch<W>>>>;

/// How far one list of moves has come.
#[derive(Default)]
pub(super) struct Scratch<W> {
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
pub(super) struct Level<W> {
    pub choices: Lanes<W>,
    pub cells: Lanes<W>,
    /// A bit for each lane that has cells left, and for each that may yet skip.
    pub open: u32,
    pub skips: u32,
}
