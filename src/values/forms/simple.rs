//! A number, plus ups, plus a nimber. Most values that occur are such, and need no options.

use super::dyadic::overflow;
use super::{Dyadic, Side};
use crate::Nimber;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Simple {
    pub number: Dyadic,
    /// Negative for downs.
    pub ups: i64,
    pub star: Nimber,
}

impl Simple {
    pub fn number(number: Dyadic) -> Self {
        Simple { number, ups: 0, star: 0 }
    }

    pub fn is_number(self) -> bool {
        self.ups == 0 && self.star == 0
    }

    pub fn plus(self, other: Self) -> Self {
        let ups = self.ups.checked_add(other.ups).filter(|&ups| ups != i64::MIN);
        Simple {
            number: self.number.plus(other.number),
            ups: ups.unwrap_or_else(|| overflow().raise()),
            star: self.star ^ other.star,
        }
    }

    /// The value as `side` sees it, for whom more is better; or back.
    pub fn toward(self, side: Side) -> Self {
        if side == Side::Left {
            self
        } else {
            Simple { number: -self.number, ups: -self.ups, ..self }
        }
    }

    /// One up outweighs every nimber but star, and two outweigh all.
    #[inline]
    pub fn at_most(self, other: Self) -> bool {
        match (other.ups.saturating_sub(self.ups), self.star ^ other.star) {
            _ if self.number != other.number => self.number < other.number,
            (0, star) => star == 0,
            (1, star) => star != 1,
            (ups, _) => ups > 0,
        }
    }

    /// The options of the canonical form.
    pub fn options(self, side: Side) -> impl Iterator<Item = Self> {
        let Simple { number, ups, star } = self.toward(side);
        let (number, ups, stars) = match (ups, star) {
            (0, 0) if number.exponent() == 0 && number <= Dyadic::ZERO => (number, 0, 0..0),
            (0, 0) => (number.minus(number.grain()), 0, 0..1),
            (0, _) => (number, 0, 0..star),
            (1, 1) => (number, 0, 0..2),
            (1.., _) => (number, 0, 0..1),
            (-1, 1) => (number, 0, 0..1),
            _ => (number, ups + 1, star ^ 1..(star ^ 1).saturating_add(1)),
        };
        stars.map(move |star| Simple { number, ups, star }.toward(side))
    }

    /// The value whose canonical options these are, if it is simple and no number.
    pub fn with_options(left: &[Self], right: &[Self]) -> Option<Self> {
        let number = left.first()?.number;
        let guesses = [
            Simple { number, ups: 0, star: left.len() as Nimber },
            right.first()?.plus(Simple { number: Dyadic::ZERO, ups: 1, star: 1 }),
            left[0].plus(Simple { number: Dyadic::ZERO, ups: -1, star: 1 }),
            Simple { number, ups: 1, star: 1 },
            Simple { number, ups: -1, star: 1 },
        ];
        let has = |guess: Self, side, options: &[Self]| {
            guess.options(side).take(options.len() + 1).count() == options.len()
                && guess.options(side).all(|it| options.contains(&it))
        };
        guesses
            .into_iter()
            .find(|&it| !it.is_number() && has(it, Side::Left, left) && has(it, Side::Right, right))
    }
}
