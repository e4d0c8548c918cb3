//! Sets as the bits of a number.

/// The members of a set, lowest first. Solvers count moves to order them, so that takes no loop.
#[inline(always)]
pub fn members(set: u64) -> Members<u64> {
    Members(set)
}

pub struct Members<Set>(pub Set);

macro_rules! iterate {
    ($set:ty => $member:ty) => {
        impl Iterator for Members<$set> {
            type Item = $member;

            #[inline(always)]
            fn next(&mut self) -> Option<$member> {
                let member = (self.0 != 0).then(|| self.0.trailing_zeros() as $member);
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

iterate!(u64 => u32);
iterate!(u128 => usize);

/// A permutation of a set's bits, applied a byte at a time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shuffle(Vec<[u64; 256]>);

impl Shuffle {
    /// Bit `i` goes to the `i`th of `images`.
    pub fn new(images: impl Iterator<Item = u32>) -> Self {
        let images: Vec<_> = images.collect();
        let table = |images: &[u32]| {
            let image = |bit: u32| images.get(bit as usize).map_or(0, |image| 1 << image);
            std::array::from_fn(|byte| members(byte as u64).map(image).sum())
        };
        Shuffle(images.chunks(8).map(table).collect())
    }

    #[inline(always)]
    pub fn apply(&self, set: u64) -> u64 {
        self.0
            .iter()
            .zip(set.to_le_bytes())
            .fold(0, |image, (table, byte)| image | table[byte as usize])
    }
}
