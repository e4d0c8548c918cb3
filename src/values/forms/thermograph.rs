//! Thermographs: a game's stops when each move costs a tax.

use hashbrown::HashMap;

use super::{Dyadic, Form, Forms, Side};
use crate::Result;
use crate::base::error::OrRaise;
use crate::base::limits::Lease;

/// The stops of a game at each temperature from 0 up. They meet in a mast.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thermograph {
    temperature: Dyadic,
    mean: Dyadic,
    /// Each side's stop as that side counts it.
    walls: [Line; 2],
}

impl Thermograph {
    /// The tax at which the walls meet. As is usual, an integer has −1, and another number minus
    /// one over its denominator.
    pub fn temperature(&self) -> Dyadic {
        self.temperature
    }

    /// What the game is worth on average in a sum of many copies: where the mast stands.
    pub fn mean(&self) -> Dyadic {
        self.mean
    }

    /// The stop at temperature 0 when `first` begins.
    pub fn stop(&self, first: Side) -> Dyadic {
        self.walls[first as usize].0[0].value.toward(first)
    }

    /// The corners of a wall, from temperature 0 to the foot of the mast. Each is a temperature
    /// and the stop there when `first` begins.
    pub fn wall(&self, first: Side) -> impl Iterator<Item = (Dyadic, Dyadic)> {
        self.walls[first as usize]
            .0
            .iter()
            .map(move |piece| (piece.from, piece.value.toward(first)))
    }
}

/// A broken line over the temperatures from 0 on.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Line(Vec<Piece>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Piece {
    from: Dyadic,
    value: Dyadic,
    slope: i8,
}

impl Piece {
    fn at(self, from: Dyadic) -> Piece {
        Piece { from, value: self.value.plus(from.minus(self.from).times(self.slope)), ..self }
    }
}

impl Line {
    fn piece(&self, at: Dyadic) -> Piece {
        self.0[self.0.partition_point(|piece| piece.from <= at) - 1].at(at)
    }

    fn push(&mut self, piece: Piece) {
        if self.0.last().is_none_or(|last| last.slope != piece.slope) {
            self.0.push(piece);
        }
    }

    /// Both lines' pieces between each two corners of either, and where those end.
    fn beside(&self, other: &Line) -> Vec<([Piece; 2], Option<Dyadic>)> {
        let mut corners: Vec<_> = self.0.iter().chain(&other.0).map(|piece| piece.from).collect();
        corners.sort_unstable();
        corners.dedup();
        let pair = |(place, &at): (usize, &Dyadic)| {
            ([self.piece(at), other.piece(at)], corners.get(place + 1).copied())
        };
        corners.iter().enumerate().map(pair).collect()
    }

    /// The higher of two lines whose slopes are 0 and −1.
    fn max(&self, other: &Line) -> Line {
        let mut line = Line(Vec::new());
        for (mut pieces, end) in self.beside(other) {
            pieces.sort_by_key(|piece| (piece.value, piece.slope));
            let [low, high] = pieces;
            line.push(high);
            let crossing =
                (low.slope > high.slope).then(|| high.from.plus(high.value.minus(low.value)));
            crossing
                .filter(|&at| end.is_none_or(|end| at < end))
                .inspect(|&at| line.push(low.at(at)));
        }
        line
    }
}

impl Forms {
    /// A form's thermograph, with its temperature and mean.
    ///
    /// # Errors
    /// As [`Forms`] says.
    pub fn thermograph(&mut self, form: Form) -> Result<Thermograph> {
        self.run(|forms| {
            let mut known = HashMap::new();
            let mut lease = Lease::new(&forms.budget.ledger);
            forms.walls(form, &mut known, &mut lease).clone()
        })
    }

    pub(super) fn walls<'k>(
        &mut self,
        form: Form,
        known: &'k mut HashMap<Form, Thermograph>,
        lease: &mut Lease,
    ) -> &'k Thermograph {
        if !known.contains_key(&form) {
            self.budget.tick().or_raise();
            lease.take(512).or_raise();
            let thermograph = match self.as_simple(form) {
                Some(simple) => {
                    let mast = |side| {
                        Line(vec![Piece {
                            from: Dyadic::ZERO,
                            value: simple.number.toward(side),
                            slope: 0,
                        }])
                    };
                    let temperature =
                        if simple.is_number() { -simple.number.grain() } else { Dyadic::ZERO };
                    Thermograph {
                        temperature,
                        mean: simple.number,
                        walls: [Side::Left, Side::Right].map(mast),
                    }
                }
                None => meet(
                    [Side::Left, Side::Right].map(|side| self.scaffold(form, side, known, lease)),
                ),
            };
            known.insert(form, thermograph);
        }
        &known[&form]
    }

    /// What `side` gets by its best move, less the tax.
    fn scaffold(
        &mut self,
        form: Form,
        side: Side,
        known: &mut HashMap<Form, Thermograph>,
        lease: &mut Lease,
    ) -> Line {
        let taxed = |piece: &Piece| Piece {
            value: (-piece.value).minus(piece.from),
            slope: -piece.slope - 1,
            ..*piece
        };
        let lines = self.span(form, side).map(|place| {
            let answer = &self.walls(self.option(place), known, lease).walls[side.other() as usize];
            Line(answer.0.iter().map(taxed).collect())
        });
        lines.reduce(|a, b| a.max(&b)).expect("only a number lacks options")
    }
}

/// Cuts the scaffolds where they meet, which is where they add up to 0.
fn meet(scaffolds: [Line; 2]) -> Thermograph {
    let meeting = |([left, right], end): ([Piece; 2], Option<Dyadic>)| {
        let gap = left.value.plus(right.value);
        let at = match left.slope + right.slope {
            _ if gap <= Dyadic::ZERO => left.from,
            0 => return None,
            -1 => left.from.plus(gap),
            _ => left.from.plus(gap.halved()),
        };
        end.is_none_or(|end| at <= end).then_some(at)
    };
    let temperature = scaffolds[0]
        .beside(&scaffolds[1])
        .into_iter()
        .find_map(meeting)
        .expect("both fall in the end");
    let mean = scaffolds[0].piece(temperature).value;
    let walls = scaffolds.map(|mut line| {
        let mast = Piece { slope: 0, ..line.piece(temperature) };
        line.0.retain(|piece| piece.from < temperature);
        line.0.push(mast);
        line
    });
    Thermograph { temperature, mean, walls }
}
