//! Canonical forms, their numbers and their thermographs.

use std::cmp::Ordering;

use grundy::partizan::{Dyadic, Form, Forms, OutcomeClass, Side, Thermograph};
use grundy::{Options, Result};

#[test]
fn dyadics_are_exact() -> Result<()> {
    let half = Dyadic::new(2_i128, 2_u32)?;
    assert_eq!((half.numerator(), half.exponent(), half.to_f64()), (1_i128, 1_u32, 0.5_f64));
    assert_eq!(half.checked_add(half), Some(Dyadic::from(1_i32)));
    assert_eq!(((-half).to_string(), Dyadic::default()), ("-1/2".to_owned(), Dyadic::ZERO));
    Ok(())
}

#[test]
fn forms_are_made_added_and_compared() -> Result<()> {
    let mut forms = Forms::with_options(Options::new());
    let (one, star): (Form, Form) = (forms.number(1.into())?, forms.nimber(1)?);
    let minus_one = forms.negative(one)?;
    let switch = forms.game(&[one], &[minus_one])?;
    assert_eq!((forms.parse("{1|-1}")?, forms.show(switch)?), (switch, "{1|-1}".to_owned()));
    assert_eq!(forms.sum(star, star)?, Form::ZERO);
    assert_eq!(forms.compare(one, star)?, Some(Ordering::Greater));
    assert_eq!(forms.options(switch, Side::Left)?, vec![one]);
    let shared: &Forms = &forms;
    assert_eq!(shared.stop(switch, Side::Right), Dyadic::from(-1));
    assert_eq!((shared.as_number(one), shared.as_nimber(star)), (Some(1.into()), Some(1_u64)));
    for (form, letter) in [(one, "L"), (minus_one, "R"), (star, "N"), (Form::ZERO, "P")] {
        let class = forms.outcome_class(form)?;
        let matched = match class {
            OutcomeClass::Left => "L",
            OutcomeClass::Right => "R",
            OutcomeClass::Next => "N",
            OutcomeClass::Previous => "P",
        };
        assert_eq!([&class.to_string(), matched], [letter; 2]);
    }
    Ok(())
}

#[test]
fn a_thermograph_has_its_parts() -> Result<()> {
    let mut forms = Forms::new();
    let switch = forms.parse("{3|1}")?;
    let graph: Thermograph = forms.thermograph(switch)?;
    let figures = [graph.temperature(), graph.mean(), graph.stop(Side::Left)];
    assert_eq!(figures, [1, 2, 3].map(Dyadic::from));
    assert!(graph.wall(Side::Left).any(|corner: (Dyadic, Dyadic)| corner == (0.into(), 3.into())));
    Ok(())
}
