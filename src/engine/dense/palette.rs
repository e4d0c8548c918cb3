//! The merits that the slices of one component have, each with a short code.

use hashbrown::HashMap;

use crate::base::hash::GOLDEN;
use crate::engine::model::Merit;

/// A position that is to be judged.
pub(super) const SUSPECT: u32 = 0;
/// A position that has a move to a draw, so that it cannot be lost. Each code between these two is
/// that of a position that is not lost before a child with that [`watch`] is won.
pub(super) const NOT_LOST: u32 = 32;

/// A hash of a position. A parent keeps that of one unsettled child, and need not hear of the others'
/// wins. That does the work of counting its children, and needs no exact list of parents.
#[inline(always)]
pub(super) fn watch(slice: u32, rank: u64) -> u32 {
    let hash = (rank ^ u64::from(slice) << 32).wrapping_mul(GOLDEN) >> 32;
    1 + ((hash * u64::from(NOT_LOST - 1)) >> 32) as u32
}

pub(super) struct Palette {
    /// By code. A position that has no other merit in the end is drawn.
    pub merits: Vec<Merit>,
    codes: HashMap<Merit, u32>,
}

impl Palette {
    pub fn new() -> Self {
        Palette { merits: vec![Merit::DRAW; NOT_LOST as usize + 1], codes: HashMap::new() }
    }

    #[inline(always)]
    pub fn code(&self, merit: Merit) -> Option<u32> {
        self.codes.get(&merit).copied()
    }

    pub fn add(&mut self, merit: Merit) {
        self.codes.entry(merit).or_insert_with(|| {
            self.merits.push(merit);
            self.merits.len() as u32 - 1
        });
    }

    /// The log₂ of the bits that a code needs.
    pub fn width(&self) -> u32 {
        ((self.merits.len() - 1).ilog2() + 1).next_power_of_two().ilog2()
    }

    /// The highest level of a win or a loss that lies below `level`.
    pub fn next_level(&self, level: u64) -> Option<u64> {
        self.merits.iter().map(|it| it.level()).filter(|it| (1..level).contains(it)).max()
    }
}
