//! The algebra of values, on their texts.

use std::cmp::Ordering;

use grundy::front;
use grundy::partizan::{Dialect, Forms, Side};
use grundy::{Error, Options};
use pyo3::prelude::*;

use crate::calls::{detached, exception, switch};

fn answer(question: &str, texts: &[String]) -> grundy::Result<Vec<String>> {
    let forms = &mut Forms::with_options(Options::new().cancel(switch().clone()));
    let operands =
        texts.iter().map(|text| forms.parse(text)).collect::<grundy::Result<Vec<_>>>()?;
    let results = match (question, &operands[..]) {
        ("read", &[a]) => vec![a],
        ("negate", &[a]) => vec![forms.negative(a)?],
        ("add", &[a, b]) => vec![forms.sum(a, b)?],
        ("cool", &[a, tax]) => {
            let tax =
                forms.as_number(tax).ok_or_else(|| Error::input("a game is cooled by a number"))?;
            vec![forms.cool(a, tax)?]
        }
        ("heat", &[a, bonus]) => vec![forms.heat(a, bonus)?],
        ("atomic weight", &[a]) => Vec::from_iter(forms.atomic_weight(a)?),
        ("cgsuite", &[a]) => return Ok(vec![forms.show_in(a, Dialect::Cgsuite)?]),
        ("cgt", &[a]) => return Ok(vec![forms.show_in(a, Dialect::Cgt)?]),
        ("left", &[a]) => forms.options(a, Side::Left)?,
        ("right", &[a]) => forms.options(a, Side::Right)?,
        ("compare", &[a, b]) => {
            let sign = match forms.compare(a, b)? {
                Some(Ordering::Less) => "<",
                Some(Ordering::Equal) => "=",
                Some(Ordering::Greater) => ">",
                None => "||",
            };
            return Ok(vec![sign.to_owned()]);
        }
        ("outcome", &[a]) => return Ok(vec![forms.outcome_class(a)?.to_string()]),
        ("temperature and mean", &[a]) => {
            let graph = forms.thermograph(a)?;
            return Ok(vec![graph.temperature().to_string(), graph.mean().to_string()]);
        }
        ("draw", &[a]) => {
            return Ok(vec![front::draw_thermograph(&forms.thermograph(a)?, &texts[0])]);
        }
        _ => {
            return Err(Error::input(format!(
                "there is no question {question:?} about so many values"
            )));
        }
    };
    results.into_iter().map(|form| forms.show(form)).collect()
}

#[pyfunction]
#[pyo3(signature = (question, *texts))]
pub fn calculate(py: Python, question: &str, texts: Vec<String>) -> PyResult<Vec<String>> {
    detached(py, || answer(question, &texts))?.map_err(|error| exception(error, false))
}

#[pyfunction]
pub fn apparent_period(terms: Vec<i128>) -> Option<[usize; 2]> {
    front::apparent_period(&terms)
}
