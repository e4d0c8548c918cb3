//! Exact numbers whose denominators are powers of two.

use std::fmt;

use super::Side;
use crate::{Error, ErrorKind, Result};

const PLACES: u32 = 64;

/// A fraction whose denominator is a power of two, up to 2⁶⁴, and whose size is below 2⁶³.
///
/// ```
/// assert_eq!(grundy::partizan::Dyadic::new(-6, 3)?.to_string(), "-3/4");
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Dyadic(
    /// The number times 2⁶⁴. It is never the least `i128`, so it always has an opposite.
    i128,
);

pub(super) fn overflow() -> Error {
    Error::new(
        ErrorKind::Overflow,
        "overflow: a number needs more than 63 bits before its point, or 64 after it",
    )
}

impl Dyadic {
    /// Nought.
    pub const ZERO: Dyadic = Dyadic(0);
    pub(super) const ONE: Dyadic = Dyadic(1 << PLACES);

    /// `numerator` over 2 to the power `exponent`.
    ///
    /// # Errors
    /// When that is too large or too fine.
    pub fn new(numerator: i128, exponent: u32) -> Result<Self> {
        let spare = numerator.trailing_zeros().min(exponent).min(127);
        let scale = PLACES.checked_sub(exponent - spare).or((numerator == 0).then_some(0));
        Self::checked(scale.and_then(|scale| (numerator >> spare).checked_mul(1 << scale)))
    }

    /// `i64::MIN`, which has no opposite, becomes the next integer.
    pub(crate) fn whole(integer: i64) -> Self {
        Dyadic(i128::from(integer.max(-i64::MAX)) << PLACES)
    }

    fn checked(scaled: Option<i128>) -> Result<Self> {
        scaled.filter(|&it| it != i128::MIN).map(Dyadic).ok_or_else(overflow)
    }

    /// The numerator, in lowest terms.
    pub fn numerator(self) -> i128 {
        self.0 >> (PLACES - self.exponent())
    }

    /// The power of two that the denominator is, in lowest terms.
    pub fn exponent(self) -> u32 {
        PLACES.saturating_sub(self.0.trailing_zeros())
    }

    /// The nearest float.
    pub fn to_f64(self) -> f64 {
        self.0 as f64 / Self::ONE.0 as f64
    }

    /// The sum, unless it is too large.
    pub fn checked_add(self, other: Self) -> Option<Self> {
        self.0.checked_add(other.0).filter(|&sum| sum != i128::MIN).map(Dyadic)
    }

    /// The sum. Like the other arithmetic here, it raises its overflow.
    #[inline]
    pub(crate) fn plus(self, other: Self) -> Self {
        self.checked_add(other).unwrap_or_else(|| overflow().raise())
    }

    pub(super) fn minus(self, other: Self) -> Self {
        self.plus(-other)
    }

    pub(super) fn times(self, factor: i8) -> Self {
        Self::checked(self.0.checked_mul(factor.into())).unwrap_or_else(|error| error.raise())
    }

    pub(super) fn halved(self) -> Self {
        if self.0 & 1 == 0 { Dyadic(self.0 / 2) } else { overflow().raise() }
    }

    /// The number as `side` counts, for whom more is better; or back.
    #[inline]
    pub(crate) fn toward(self, side: Side) -> Self {
        if side == Side::Left { self } else { -self }
    }

    /// One over the denominator.
    pub(super) fn grain(self) -> Self {
        Dyadic(1 << (PLACES - self.exponent()))
    }

    /// The simplest number between two ends, each with whether it is allowed itself. There must be one.
    pub(super) fn simplest(low: Option<(Self, bool)>, high: Option<(Self, bool)>) -> Self {
        let step = |end: i128, allowed: bool, by: i128| {
            end.checked_add(if allowed { 0 } else { by }).unwrap_or_else(|| overflow().raise())
        };
        let least = low.map_or(-i128::MAX, |(end, allowed)| step(end.0, allowed, 1));
        let most = high.map_or(i128::MAX, |(end, allowed)| step(end.0, allowed, -1));
        let (near, far, sign) = match (least, most) {
            (..=0, 0..) => return Self::ZERO,
            (1.., _) => (least, most, 1),
            _ => (-most, -least, -1),
        };
        let rounded_up = |bits: u32| (((near - 1) >> bits) + 1).checked_mul(1 << bits);
        let found = (0..=PLACES).rev().filter_map(rounded_up).find(|&it| it <= far);
        // Past the greatest integer, a fraction would be found in its place.
        let found = found.filter(|_| far < i128::MAX || rounded_up(PLACES).is_some());
        Dyadic(sign * found.unwrap_or_else(|| overflow().raise()))
    }
}

impl std::ops::Neg for Dyadic {
    type Output = Self;

    fn neg(self) -> Self {
        Dyadic(-self.0)
    }
}

impl From<i32> for Dyadic {
    fn from(integer: i32) -> Self {
        Dyadic::whole(integer.into())
    }
}

impl fmt::Display for Dyadic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.exponent() {
            0 => write!(f, "{}", self.numerator()),
            exponent => write!(f, "{}/{}", self.numerator(), 1_u128 << exponent),
        }
    }
}
