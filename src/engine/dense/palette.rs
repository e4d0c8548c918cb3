//! The merits that the slices of one component have, each with a short code.

use hashbrown::HashMap;

use crate::base::hash::GOLDEN;
use crate::engine::model::Merit;

/// A position that is to be judged.
pub(super) const SUSPECT: u32 = 0;
/// One that has no win on offer, and needs a child to [`watch`]. If it has none left, it is a suspect.
pub(super) const DOUBTED: u32 = 1;
/// One that has a move to a draw, so that it cannot be lost. Merits come after it.
pub(super) const NOT_LOST: u32 = 32;

/// The code of a position that is not lost before this child is won: a hash of the child. So it need
/// not hear of its other children's wins. That does the work of counting them, and needs no exact list
/// of parents. The code is odd, so that clearing bits can make it [`DOUBTED`].
#[inline(always)]
pub(super) fn watch(slice: u32, rank: u64) -> u32 {
    let hash = (rank ^ u64::from(slice) << 32).wrapping_mul(GOLDEN) >> 32;
    3 + 2 * ((hash * u64::from(NOT_LOST / 2 - 1)) >> 32) as u32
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
