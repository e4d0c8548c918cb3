//! Sets as the bits of a number.

use super::Set;

/// The members of a set, lowest first. Solvers count moves to order them, so that takes no loop.
#[inline(always)]
pub fn members(set: Set) -> Members<Set> {
    Members(set)
}

#[inline(always)]
pub fn widen(set: impl Into<u128>) -> u128 {
    set.into()
}

pub struct Members<Bits>(pub Bits);

macro_rules! iterate {
    ($set:ty) => {
        impl Iterator for Members<$set> {
            type Item = u32;

            #[inline(always)]
            fn next(&mut self) -> Option<u32> {
                let member = (self.0 != 0).then(|| self.0.trailing_zeros());
                self.0 &= self.0.wrapping_sub(1);
                member
            }

            #[inline(always)]
            fn size_hint(&self) -> (usize, Option<usize>) {
                (self.0.count_ones() as usize, Some(self.0.count_ones() as usize))
            }
        }
    };
}

iterate!(u64);
iterate!(u128);

/// A permutation of a set's bits, applied a byte at a time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shuffle(Vec<[Set; 256]>);

impl Shuffle {
    /// Bit `i` goes to the `i`th of `images`.
    pub fn new(images: impl Iterator<Item = u32>) -> Self {
        let images: Vec<_> = images.collect();
        let table = |images: &[u32]| {
            let image = |bit: u32| images.get(bit as usize).map_or(0, |image| 1 << image);
            std::array::from_fn(|byte| members(byte as Set).map(image).sum())
        };
        Shuffle(images.chunks(8).map(table).collect())
    }

    #[inline(always)]
    pub fn apply(&self, set: Set) -> Set {
        self.0
            .iter()
            .zip(set.to_le_bytes())
            .fold(0, |image, (table, byte)| image | table[byte as usize])
    }
}
