//! The values of short partizan games, in canonical form (Siegel, Combinatorial Game Theory, II).

mod algebra;
mod arena;
mod cgsuite;
mod dyadic;
mod form;
mod heat;
mod parse;
mod print;
mod simple;
mod thermograph;
mod weight;

use std::cmp::Ordering;

pub use arena::Forms;
pub use dyadic::Dyadic;
pub use form::{Form, OutcomeClass};
pub use print::Dialect;
pub use thermograph::Thermograph;

use self::simple::Simple;
use crate::game::Side;
use crate::{Nimber, Result};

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

    /// The Nim heap that a form equals, if there is one.
    pub fn as_nimber(&self, form: Form) -> Option<Nimber> {
        self.as_simple(form).filter(|it| it.number == Dyadic::ZERO && it.ups == 0).map(|it| it.star)
    }

    /// The number that a form is, if it is one.
    pub fn as_number(&self, form: Form) -> Option<Dyadic> {
        self.as_simple(form).filter(|it| it.is_number()).map(|it| it.number)
    }
}
