//! Cooling, heating, atomic weights and the notations, against their definitions.

use std::cmp::Ordering;

use grundy::partizan::Side::{Left, Right};
use grundy::partizan::{Dialect, Dyadic, Form, Forms};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::seeded;

/// The text of a game whose play ends in one of `leaves`, and in which both sides can move until then.
fn games(leaves: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop::sample::select(leaves).prop_map(str::to_owned).prop_recursive(4, 20, 2, |inner| {
        (vec(inner.clone(), 1..3), vec(inner, 1..3))
            .prop_map(|(left, right)| format!("{{{}|{}}}", left.join(","), right.join(",")))
    })
}

const ANY: &[&str] = &["0", "0", "*", "*2", "^", "v*", "1", "-1", "2", "-3", "1/2", "-3/4"];
const ALL_SMALL: &[&str] = &["0", "0", "*", "*2", "^", "v", "^^*", "v3"];

fn number(forms: &mut Forms, text: &str) -> Dyadic {
    let form = forms.parse(text).unwrap();
    forms.as_number(form).unwrap()
}

/// The game whose options are those of `form`, each changed, and each with `bonus` for its mover.
fn with_bonus(
    forms: &mut Forms,
    form: Form,
    bonus: Form,
    change: &dyn Fn(&mut Forms, Form) -> Form,
) -> Form {
    let loss = forms.negative(bonus).unwrap();
    let [left, right] = [(Left, bonus), (Right, loss)].map(|(side, bonus)| {
        let options = forms.options(form, side).unwrap();
        let changed: Vec<_> = options.into_iter().map(|it| change(forms, it)).collect();
        changed.into_iter().map(|it| forms.sum(it, bonus).unwrap()).collect::<Vec<_>>()
    });
    forms.game(&left, &right).unwrap()
}

/// Cooling by `steps` sixty-fourths, where the game freezes at the first tax that leaves it near a number.
fn cooled(forms: &mut Forms, form: Form, steps: u32) -> Form {
    if forms.as_number(form).is_some() {
        return form;
    }
    // The options' temperatures bound nothing here, so each is cooled by the library, and checked in its turn.
    let taxed = |forms: &mut Forms, steps: u32| {
        let tax = number(forms, &format!("{steps}/64"));
        let loss = forms.parse(&format!("-{steps}/64")).unwrap();
        with_bonus(forms, form, loss, &|forms, it| forms.cool(it, tax).unwrap())
    };
    for smaller in 0..steps {
        let game = taxed(forms, smaller);
        if forms.stop(game, Left) == forms.stop(game, Right) {
            return forms.number(forms.stop(game, Left)).unwrap();
        }
    }
    taxed(forms, steps)
}

fn heated(forms: &mut Forms, form: Form, bonus: Form) -> Form {
    match forms.as_number(form) {
        Some(_) => form,
        None => with_bonus(forms, form, bonus, &|forms, it| heated(forms, it, bonus)),
    }
}

/// Norton's product of `form` and up, for a form in which play ends in integers.
fn ups(forms: &mut Forms, form: Form) -> Form {
    match forms.as_number(form).filter(|it| it.exponent() == 0) {
        Some(count) => {
            let count: i64 = count.to_string().parse().unwrap();
            let text = vec![if count < 0 { "v" } else { "^" }; count.unsigned_abs() as usize];
            forms.parse(&[&["0"], &text[..]].concat().join("+")).unwrap()
        }
        None => {
            let bonus = forms.parse("^^*").unwrap();
            with_bonus(forms, form, bonus, &ups)
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn cooling_follows_its_definition(text in games(ANY), quarters in 0..10_u32) {
        let forms = &mut Forms::new();
        let (tax, mut waiting) = (number(forms, &format!("{quarters}/4")), vec![forms.parse(&text)?]);
        while let Some(form) = waiting.pop() {
            prop_assert_eq!(forms.cool(form, tax)?, cooled(forms, form, quarters * 16));
            if forms.as_number(form).is_none() {
                waiting.extend([forms.options(form, Left)?, forms.options(form, Right)?].concat());
            }
        }
    }

    #[test]
    fn heating_follows_its_definition(
        text in games(ANY),
        bonus in prop::sample::select(&["0", "1", "1/2", "1*"][..]),
    ) {
        let forms = &mut Forms::new();
        let (form, bonus) = (forms.parse(&text)?, forms.parse(bonus)?);
        prop_assert_eq!(forms.heat(form, bonus)?, heated(forms, form, bonus));
    }

    /// A game less its weight in ups lies between down and up, beside a remote star.
    #[test]
    fn a_game_is_about_its_atomic_weight_in_ups(text in games(ALL_SMALL)) {
        let forms = &mut Forms::new();
        let form = forms.parse(&text)?;
        let weight = forms.atomic_weight(form)?.unwrap();
        let product = ups(forms, weight);
        let opposite = forms.negative(product)?;
        let rest = forms.sum(form, opposite)?;
        for (bound, order) in [("^*16", Ordering::Less), ("v*16", Ordering::Greater)] {
            let bound = forms.parse(bound)?;
            prop_assert_eq!(forms.compare(rest, bound)?, Some(order));
        }
    }

    #[test]
    fn each_notation_is_read_back(text in prop_oneof![games(ANY), games(ALL_SMALL)]) {
        let forms = &mut Forms::new();
        let form = forms.parse(&text)?;
        for dialect in [Dialect::Plain, Dialect::Cgsuite, Dialect::Cgt] {
            let written = forms.show_in(form, dialect)?;
            prop_assert_eq!(forms.parse(&written)?, form, "{}", written);
        }
    }
}

/// The facts are those of CGSuite's tests.
#[test]
fn names_mean_what_they_do_in_cgsuite() {
    let forms = &mut Forms::new();
    for (name, meaning) in [
        ("Tiny(3/2)", "{0||0|-3/2}"),
        ("Miny(2)", "{2|0||0}"),
        ("^[4]", "{0|*||*|||*||||*}"),
        ("^<2>", "{0|v*}"),
        ("+-{1,1*}", "{1,1*|-1,-1*}"),
    ] {
        let form = forms.parse(meaning).unwrap();
        assert_eq!(forms.parse(name).unwrap(), form, "{name}");
        assert_eq!(forms.show_in(form, Dialect::Cgsuite).unwrap(), name);
    }
}
