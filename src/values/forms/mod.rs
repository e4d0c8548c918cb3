//! The values of short partizan games, in canonical form (Siegel, Combinatorial Game Theory, II).

mod algebra;
mod arena;
mod cgsuite;
mod dyadic;
mod heat;
mod parse;
mod print;
mod simple;
mod thermograph;
mod weight;

use std::cmp::Ordering;
use std::fmt;

pub use arena::Forms;
pub use dyadic::Dyadic;
pub use print::Dialect;
pub use thermograph::Thermograph;

use self::simple::Simple;
use crate::game::Side;
use crate::{Nimber, Result};

/// Who wins a game, whoever begins. It prints as `L`, `R`, `N` or `P`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OutcomeClass {
    /// Left wins.
    Left,
    /// Right wins.
    Right,
    /// The player who moves first wins.
    Next,
    /// The other one wins.
    Previous,
}

impl OutcomeClass {
    pub(crate) fn is_won_by(self, first: Side) -> bool {
        self == OutcomeClass::Next
            || self == if first == Side::Left { OutcomeClass::Left } else { OutcomeClass::Right }
    }
}

impl fmt::Display for OutcomeClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["L", "R", "N", "P"][*self as usize])
    }
}

/// A game's value, as its number in the [`Forms`] that made it. Equal games have equal forms.
///
/// It means nothing to any other `Forms`, which may panic or take it for another value. To carry one
/// over, [`show`](Forms::show) it and [`parse`](Forms::parse) the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Form(pub(crate) u32);

impl Form {
    /// The game in which neither side can move. It belongs to every [`Forms`].
    pub const ZERO: Form = Form(0);
}

impl Forms {
    /// A number.
    ///
    /// # Errors
    /// As [`Forms`] says.
    pub fn number(&mut self, number: Dyadic) -> Result<Form> {
        self.run(|forms| forms.plain(number))
    }

    /// The value of a Nim heap.
    ///
    /// # Errors
    /// As [`Forms`] says.
    pub fn nimber(&mut self, star: Nimber) -> Result<Form> {
        self.run(|forms| forms.simple(Simple { star, ..Simple::default() }))
    }

    /// The game in which Left and Right can move to these.
    ///
    /// # Errors
    /// As [`Forms`] says.
    pub fn game(&mut self, left: &[Form], right: &[Form]) -> Result<Form> {
        self.run(|forms| forms.make([left.to_vec(), right.to_vec()]))
    }

    /// The game in which each move is made in one of the two.
    ///
    /// # Errors
    /// As [`Forms`] says.
    pub fn sum(&mut self, a: Form, b: Form) -> Result<Form> {
        self.run(|forms| forms.plus(a, b))
    }

    /// The game with the roles exchanged.
    ///
    /// # Errors
    /// As [`Forms`] says.
    pub fn negative(&mut self, form: Form) -> Result<Form> {
        self.run(|forms| forms.minus(form))
    }

    /// How `a` compares with `b`, for Left; `None` if they are confused.
    ///
    /// # Errors
    /// As [`Forms`] says.
    pub fn compare(&mut self, a: Form, b: Form) -> Result<Option<Ordering>> {
        self.run(|forms| forms.order(a, b))
    }

    /// Who wins.
    ///
    /// # Errors
    /// As [`Forms`] says.
    pub fn outcome_class(&mut self, form: Form) -> Result<OutcomeClass> {
        self.run(|forms| forms.class(form))
    }

    /// What `side` can move to in the canonical form.
    ///
    /// # Errors
    /// As [`Forms`] says.
    pub fn options(&mut self, form: Form, side: Side) -> Result<Vec<Form>> {
        self.run(|forms| forms.span(form, side).map(|place| forms.option(place)).collect())
    }

    /// The number that play comes to when `first` begins, and stops at the first number.
    pub fn stop(&self, form: Form, first: Side) -> Dyadic {
        self.node(form).stops[first as usize]
    }

    /// The number that a form is, if it is one.
    pub fn as_number(&self, form: Form) -> Option<Dyadic> {
        self.as_simple(form).filter(|it| it.is_number()).map(|it| it.number)
    }

    /// The Nim heap that a form equals, if there is one.
    pub fn as_nimber(&self, form: Form) -> Option<Nimber> {
        self.as_simple(form).filter(|it| it.number == Dyadic::ZERO && it.ups == 0).map(|it| it.star)
    }
}
