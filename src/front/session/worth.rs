//! What a position is worth in sums.

use crate::engine::model::{Notated, State};
use crate::engine::partizan::{Dialect, Form, Forms, OutcomeClass, Side, Thermograph};
use crate::engine::solve::Question;
use crate::tools::render::thermograph;
use crate::{Error, ErrorKind, Genus, Limit, LoopyNimber, Nimber, Outcome, Result};

/// What is asked about a value besides the value itself, and how it is written.
#[derive(Clone, Default)]
pub(crate) struct Inquiry {
    /// The tax and the bonus, as text.
    pub cool: Option<String>,
    pub heat: Option<String>,
    pub dialect: Dialect,
    /// Whether to give the atomic weight, or in misère play the genus, where there is one.
    pub extras: bool,
    /// Whether it is an error that there is none.
    pub insists: bool,
}

pub(crate) enum Worth {
    Nimber(Nimber),
    Misere(Nimber, Option<Genus>),
    Infinite(LoopyNimber),
    Form {
        text: Option<String>,
        weight: Option<String>,
        class: OutcomeClass,
        thermograph: Thermograph,
    },
}

/// `None` for what is too large, unless the user `insists`. The rest of the answer stands without it.
fn if_feasible<T>(result: Result<T>, insists: bool) -> Result<Option<T>> {
    match result.as_ref().map_err(Error::kind) {
        Err(ErrorKind::Unsupported | ErrorKind::Limit(Limit::Time | Limit::Memory)) if !insists => {
            Ok(None)
        }
        _ => result.map(Some),
    }
}

impl Inquiry {
    pub fn about(
        &self,
        game: &dyn Notated,
        question: &mut Question,
        state: &State,
    ) -> Result<Worth> {
        let misere = question.rules().settings.misere;
        let explain = |it: Error| it.explain_from(game, state);
        let needs_form = self.cool.is_some() || self.heat.is_some() || self.insists;
        if game.sides().is_some() {
            return question.form(state, |forms, form| self.of_form(forms, form));
        } else if !game.impartial() && !game.loopy() {
            let what = "nimbers and canonical forms need a partizan or";
            return Err(game.model().not_declared_impartial(what));
        } else if misere && game.impartial() {
            let nimber = question.nimber(state).map_err(explain)?;
            let genus = self.extras.then(|| if_feasible(question.genus(state), self.insists));
            return Ok(Worth::Misere(nimber, genus.transpose()?.flatten()));
        }
        match question.loopy_nimber(state).map_err(explain)? {
            LoopyNimber::Finite(nimber) if needs_form => {
                let mut forms = Forms::new();
                forms.nimber(nimber).and_then(|form| self.of_form(&mut forms, form))
            }
            LoopyNimber::Finite(nimber) => Ok(Worth::Nimber(nimber)),
            _ if needs_form => {
                Err(Error::unsupported("this position equals no game that ends, so it has no form"))
            }
            infinite => Ok(Worth::Infinite(infinite)),
        }
    }

    fn of_form(&self, forms: &mut Forms, mut form: Form) -> Result<Worth> {
        if let Some(text) = &self.cool {
            let tax = forms.parse(text).map_err(|it| it.at("--cool"))?;
            let tax = forms
                .as_number(tax)
                .ok_or_else(|| Error::input("--cool takes a number, such as 1/2"))?;
            form = forms.cool(form, tax)?;
        }
        if let Some(text) = &self.heat {
            let bonus = forms.parse(text).map_err(|it| it.at("--heat"))?;
            form = forms.heat(form, bonus)?;
        }
        let text = match forms.show_in(form, self.dialect) {
            Err(error) if error.kind() == ErrorKind::Unsupported => None,
            text => Some(text?),
        };
        let class = forms.outcome_class(form)?;
        let thermograph = forms.thermograph(form)?;
        let mut weigh = || {
            let cause = "only an all-small game has an atomic weight, and in this one a side can be left with moves of its own";
            let weight = forms.atomic_weight(form)?.ok_or_else(|| Error::unsupported(cause))?;
            forms.show_in(weight, self.dialect)
        };
        let weight = self.extras.then(|| if_feasible(weigh(), self.insists)).transpose()?.flatten();
        Ok(Worth::Form { text, weight, class, thermograph })
    }
}

impl Worth {
    /// The canonical form, unless there is none or it is too long to write.
    pub fn text(&self) -> Option<String> {
        match self {
            Worth::Nimber(0) => Some("0".to_owned()),
            Worth::Nimber(1) => Some("*".to_owned()),
            Worth::Nimber(nimber) => Some(format!("*{nimber}")),
            Worth::Misere(..) => None,
            Worth::Infinite(value) => Some(value.to_string()),
            Worth::Form { text, .. } => text.clone(),
        }
    }

    /// `None` for a draw.
    pub fn class(&self) -> Option<OutcomeClass> {
        match self {
            Worth::Nimber(0) | Worth::Misere(0, _) => Some(OutcomeClass::Previous),
            Worth::Infinite(value) if value.outcome() == Outcome::Draw => None,
            Worth::Form { class, .. } => Some(*class),
            _ => Some(OutcomeClass::Next),
        }
    }

    /// The class as a letter, which is `D` for a draw.
    pub fn class_letter(&self) -> String {
        self.class().map_or("D".to_owned(), |class| class.to_string())
    }

    pub fn outcome(&self, first: Side) -> Outcome {
        self.class().map_or(Outcome::Draw, |it| {
            if it.is_won_by(first) { Outcome::Win } else { Outcome::Loss }
        })
    }

    pub fn thermograph(&self) -> Result<Thermograph> {
        match self {
            Worth::Form { thermograph, .. } => Ok(thermograph.clone()),
            Worth::Nimber(nimber) => {
                let mut forms = Forms::new();
                forms.nimber(*nimber).and_then(|form| forms.thermograph(form))
            }
            _ => Err(Error::unsupported("this position has no form, and so no thermograph")),
        }
    }
}

pub fn draw_thermograph(drawn: &Thermograph, title: &str) -> String {
    thermograph::draw(drawn, title)
}
