//! Sets as the bits of a number.

use std::fmt::Debug;
use std::hash::Hash;
use std::iter::Sum;
use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// A `u64` or a `u128`. A game that is generic over it pays for 128 bits only on large boards.
///
/// The methods that have no comment are the integers' own.
pub trait Set:
    Copy
    + Ord
    + Hash
    + Debug
    + Send
    + Sync
    + Sum
    + From<u8>
    + Into<u128>
    + TryFrom<u128>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Add<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
    + 'static
{
    const BITS: u32;
    const NONE: Self;

    /// As many of the low bits as fit.
    fn truncate(bits: u128) -> Self;
    fn count_ones(self) -> u32;
    fn leading_zeros(self) -> u32;
    fn trailing_zeros(self) -> u32;
    fn is_power_of_two(self) -> bool;
    fn reverse_bits(self) -> Self;
    fn unbounded_shl(self, by: u32) -> Self;
    fn unbounded_shr(self, by: u32) -> Self;
    fn wrapping_sub(self, other: Self) -> Self;
    fn to_le_bytes(self) -> impl IntoIterator<Item = u8>;

    /// The set of one member.
    #[inline(always)]
    fn only(member: u32) -> Self {
        Self::from(1) << member
    }

    /// Whether this is a member.
    #[inline(always)]
    fn has(self, member: u32) -> bool {
        (self >> member & Self::from(1)).any()
    }

    /// Whether there is a member.
    #[inline(always)]
    fn any(self) -> bool {
        self != Self::NONE
    }

    /// The set of the lowest member, if there is one.
    #[inline(always)]
    fn lowest(self) -> Self {
        self & Self::NONE.wrapping_sub(self)
    }
}

macro_rules! implement_set {
    ($($method:ident($($argument:ident: $kind:ty)?) -> $result:ty;)*) => {
        const BITS: u32 = Self::BITS;
        const NONE: Self = 0;

        #[inline(always)]
        fn truncate(bits: u128) -> Self {
            bits as Self
        }

        $(#[inline(always)]
        fn $method(self $(, $argument: $kind)?) -> $result {
            Self::$method(self $(, $argument)?)
        })*
    };
    ($set:ty) => {
        impl Set for $set {
            implement_set! {
                count_ones() -> u32;
                leading_zeros() -> u32;
                trailing_zeros() -> u32;
                is_power_of_two() -> bool;
                reverse_bits() -> Self;
                unbounded_shl(by: u32) -> Self;
                unbounded_shr(by: u32) -> Self;
                wrapping_sub(other: Self) -> Self;
                to_le_bytes() -> impl IntoIterator<Item = u8>;
            }
        }
    };
}

implement_set!(u64);
implement_set!(u128);

/// The members of a set, lowest first. Solvers count moves to order them, so that takes no loop.
#[inline(always)]
pub fn members<S: Set>(set: S) -> impl Iterator<Item = u32> {
    Members(set)
}

/// The same as places in a list, such as the cells of a picture.
pub fn places<S: Set>(set: S) -> impl Iterator<Item = usize> {
    members(set).map(|member| member as usize)
}

struct Members<S>(S);

impl<S: Set> Iterator for Members<S> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        let member = self.0.any().then(|| self.0.trailing_zeros());
        self.0 = self.0 & self.0.wrapping_sub(S::from(1));
        member
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.count_ones() as usize, Some(self.0.count_ones() as usize))
    }
}

/// A permutation of a set's bits, applied a byte at a time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shuffle<S = u64>(Vec<[S; 256]>);

impl<S: Set> Shuffle<S> {
    /// Bit `i` goes to the `i`th of `images`.
    pub fn new(images: impl Iterator<Item = u32>) -> Self {
        let images: Vec<_> = images.collect();
        let table = |images: &[u32]| {
            let image = |bit: usize| images.get(bit).copied().map(S::only);
            std::array::from_fn(|byte| places(byte as u64).filter_map(image).sum())
        };
        Shuffle(images.chunks(8).map(table).collect())
    }

    #[inline(always)]
    pub fn apply(&self, set: S) -> S {
        let bytes = self.0.iter().zip(set.to_le_bytes());
        bytes.fold(S::NONE, |image, (table, byte)| image | table[byte as usize])
    }
}
