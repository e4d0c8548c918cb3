//! The dense solver: retrograde analysis in about a byte a position, with no keys and no list of moves.
//!
//! It solves a game that numbers its positions, as a [`Space`](crate::engine::model::Space).
//! `forward` marks what play can reach, and `backward` solves that. Both work in `pass`es.

mod backward;
mod estimate;
mod forward;
mod palette;
mod pass;
mod saved;
mod shelf;
mod slice;
mod table;

use std::sync::atomic::Ordering::Relaxed;

pub(crate) use self::estimate::IndexSize;
use self::slice::WORD;
pub(crate) use self::table::Dense;
use crate::base::halt::Halt;
use crate::engine::model::{Merit, SliceName};

/// Reading all of a solved game.
impl Dense {
    pub fn folds_colours(&self) -> bool {
        self.space.folds_colours()
    }

    /// The slices that have positions, by their stored names: each name, its size, and its slices.
    pub fn stored_slices(&self) -> Vec<(SliceName, u64, Vec<u32>)> {
        let mut groups = std::collections::BTreeMap::<_, Vec<u32>>::new();
        for (number, slice) in (0..).zip(&self.slices).filter(|it| it.1.count > 0) {
            groups.entry((slice.kind.stored_as, slice.kind.size)).or_default().push(number);
        }
        groups.into_iter().map(|((name, size), numbers)| (name, size, numbers)).collect()
    }

    /// Hands `each` the positions of a slice within a range of whole words, with their merits.
    pub fn read(
        &mut self,
        number: u32,
        indices: std::ops::Range<u64>,
        mut each: impl FnMut(u64, Merit),
    ) -> Result<(), Halt> {
        self.fetch(&[number])?;
        let slice = &self.slices[number as usize];
        for first in indices.step_by(WORD as usize) {
            let word = slice.view().word(first).load(Relaxed);
            let mut bits = word as u32;
            let mut rank = word >> WORD;
            while bits != 0 {
                let coded =
                    || self.palettes[slice.palette].merits[slice.view().code(rank) as usize];
                each(
                    first + u64::from(bits.trailing_zeros()),
                    slice.kind.merit.unwrap_or_else(coded),
                );
                bits &= bits - 1;
                rank += 1;
            }
        }
        Ok(())
    }
}
