//! Canonical forms against game trees that are never simplified.

use std::cmp::Ordering;
use std::collections::HashMap;

use grundy::partizan::Side::{self, Left, Right};
use grundy::partizan::{Dyadic, Form, Forms, OutcomeClass};
use grundy::{ErrorKind, Result};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::seeded;

/// Game trees by number: each has Left's options and Right's.
#[derive(Default)]
struct Trees {
    options: Vec<[Vec<usize>; 2]>,
    sums: HashMap<[usize; 2], usize>,
    wins: HashMap<([usize; 2], Side), bool>,
    forms: Forms,
    values: HashMap<usize, Form>,
}

#[derive(Clone, Debug)]
enum Shape {
    /// A numerator, and the exponent of the denominator.
    Number(i64, u32),
    Star(u64),
    Ups(i64),
    Options(Vec<Shape>, Vec<Shape>),
}

fn shapes() -> impl Strategy<Value = Shape> {
    let leaf = prop_oneof![
        Just(Shape::Number(0, 0)),
        (-3..=3_i64, 0..2_u32).prop_map(|(top, exponent)| Shape::Number(top, exponent)),
        (0..3_u64).prop_map(Shape::Star),
        (-1..=1_i64).prop_map(Shape::Ups),
    ];
    leaf.prop_recursive(3, 24, 3, |inner| {
        let side = || prop_oneof![9 => vec(inner.clone(), 1..3), 1 => Just(Vec::new())];
        (side(), side()).prop_map(|(left, right)| Shape::Options(left, right))
    })
}

impl Trees {
    fn game(&mut self, left: Vec<usize>, right: Vec<usize>) -> usize {
        let options = [left, right];
        self.options.iter().take(64).position(|it| *it == options).unwrap_or_else(|| {
            self.options.push(options);
            self.options.len() - 1
        })
    }

    fn grow(&mut self, shape: &Shape) -> usize {
        use Shape::*;
        let (left, right) = match *shape {
            Number(0, _) | Ups(0) => (vec![], vec![]),
            Number(top @ 1.., 0) => (vec![Number(top - 1, 0)], vec![]),
            Number(top, 0) => (vec![], vec![Number(top + 1, 0)]),
            Number(top, power) if top % 2 == 0 => return self.grow(&Number(top / 2, power - 1)),
            Number(top, power) => (vec![Number(top - 1, power)], vec![Number(top + 1, power)]),
            Star(size) => ((0..size).map(Star).collect(), (0..size).map(Star).collect()),
            Ups(1) => (vec![Star(0)], vec![Star(1)]),
            Ups(-1) => (vec![Star(1)], vec![Star(0)]),
            Ups(count) => {
                let [one, rest] = [count.signum(), count - count.signum()];
                let [one, rest] = [one, rest].map(|it| self.grow(&Ups(it)));
                return self.sum(one, rest);
            }
            Options(ref left, ref right) => (left.clone(), right.clone()),
        };
        let [left, right] = [left, right].map(|it| it.iter().map(|it| self.grow(it)).collect());
        self.game(left, right)
    }

    fn sum(&mut self, a: usize, b: usize) -> usize {
        if !self.sums.contains_key(&[a, b]) {
            let [left, right] = [0, 1].map(|side| {
                let in_a = self.options[a][side].iter().map(|&it| (it, b));
                let in_b = self.options[b][side].iter().map(|&it| (a, it));
                let pairs: Vec<_> = in_a.chain(in_b).collect();
                pairs.into_iter().map(|(a, b)| self.sum(a, b)).collect()
            });
            let sum = self.game(left, right);
            self.sums.insert([a, b], sum);
        }
        self.sums[&[a, b]]
    }

    /// Whether `side` wins `a − b` by moving first.
    fn wins(&mut self, [a, b]: [usize; 2], side: Side) -> bool {
        if !self.wins.contains_key(&([a, b], side)) {
            let in_a = self.options[a][side as usize].iter().map(|&it| [it, b]);
            let in_b = self.options[b][side.other() as usize].iter().map(|&it| [a, it]);
            let options: Vec<_> = in_a.chain(in_b).collect();
            let wins = options.into_iter().any(|next| !self.wins(next, side.other()));
            self.wins.insert(([a, b], side), wins);
        }
        self.wins[&([a, b], side)]
    }

    fn order(&mut self, a: usize, b: usize) -> Option<Ordering> {
        match [Left, Right].map(|side| self.wins([a, b], side)) {
            [true, true] => None,
            [left, right] => Some(left.cmp(&right)),
        }
    }

    fn form(&mut self, tree: usize) -> Form {
        if !self.values.contains_key(&tree) {
            let options = self.options[tree].clone();
            let [left, right]: [Vec<_>; 2] =
                options.map(|list| list.into_iter().map(|it| self.form(it)).collect());
            self.values.insert(tree, self.forms.game(&left, &right).unwrap());
        }
        self.values[&tree]
    }

    /// The tree of a canonical form.
    fn unfold(&mut self, form: Form) -> usize {
        let [left, right] = [Left, Right].map(|side| {
            let options = self.forms.options(form, side).unwrap();
            options.into_iter().map(|it| self.unfold(it)).collect()
        });
        self.game(left, right)
    }

    fn assert_canonical(&mut self, tree: usize) {
        for side in [Left, Right] {
            let options = self.options[tree][side as usize].clone();
            for (place, &option) in options.iter().enumerate() {
                for &other in &options[..place] {
                    assert_eq!(self.order(option, other), None, "an option is dominated");
                }
                for answer in self.options[option][side.other() as usize].clone() {
                    assert!(self.wins([answer, tree], side), "an option is reversible");
                }
                self.assert_canonical(option);
            }
        }
    }
}

/// The steps of temperature in one unit, and the hottest unit.
const STEPS: i64 = 256;
const HOTTEST: i64 = 8;

fn steps(number: Dyadic) -> i64 {
    assert!(1 << number.exponent() <= STEPS);
    (number.numerator() as i64 * STEPS) >> number.exponent()
}

/// Left's stop and Right's at each step of temperature, by the definition of cooling.
fn cooled(forms: &mut Forms, form: Form) -> Vec<[i64; 2]> {
    if let Some(number) = forms.as_number(form) {
        return vec![[steps(number); 2]; (HOTTEST * STEPS) as usize];
    }
    let [left, right]: [Vec<_>; 2] = [Left, Right].map(|side| {
        forms.options(form, side).unwrap().into_iter().map(|it| cooled(forms, it)).collect()
    });
    let mut frozen = None;
    let stops = |tax: i64| {
        let left = left.iter().map(|it| it[tax as usize][1] - tax).max().unwrap();
        let right = right.iter().map(|it| it[tax as usize][0] + tax).min().unwrap();
        frozen = frozen.or((left <= right).then_some([left, right]));
        frozen.unwrap_or([left, right])
    };
    (0..HOTTEST * STEPS).map(stops).collect()
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn order_is_that_of_play_and_equal_games_share_a_form(shapes in vec(shapes(), 5)) {
        let mut trees = Trees::default();
        let zero = trees.game(vec![], vec![]);
        let games: Vec<_> = shapes.iter().map(|it| trees.grow(it)).collect();
        for &a in &games {
            let form = trees.form(a);
            for &b in &games {
                let (other, order) = (trees.form(b), trees.order(a, b));
                prop_assert_eq!(trees.forms.compare(form, other)?, order);
                prop_assert_eq!(form == other, order == Some(Ordering::Equal));
            }
            let class = match trees.order(a, zero) {
                Some(Ordering::Greater) => OutcomeClass::Left,
                Some(Ordering::Less) => OutcomeClass::Right,
                Some(Ordering::Equal) => OutcomeClass::Previous,
                None => OutcomeClass::Next,
            };
            prop_assert_eq!(trees.forms.outcome_class(form)?, class);
        }
    }

    #[test]
    fn a_sum_is_the_form_of_its_tree_and_is_canonical(a in shapes(), b in shapes()) {
        let mut trees = Trees::default();
        let [a, b] = [a, b].map(|it| trees.grow(&it));
        let tree = trees.sum(a, b);
        let [a, b] = [a, b].map(|it| trees.form(it));
        let sum = trees.forms.sum(a, b)?;
        prop_assert_eq!(sum, trees.form(tree));
        let canonical = trees.unfold(sum);
        prop_assert_eq!(trees.order(canonical, tree), Some(Ordering::Equal));
        trees.assert_canonical(canonical);
    }

    #[test]
    fn forms_are_an_abelian_group(shapes in [shapes(), shapes(), shapes()]) {
        let mut trees = Trees::default();
        let [a, b, c] = shapes.map(|it| trees.grow(&it)).map(|it| trees.form(it));
        let forms = &mut trees.forms;
        let (ab, bc, minus_b) = (forms.sum(a, b)?, forms.sum(b, c)?, forms.negative(b)?);
        prop_assert_eq!(forms.sum(b, minus_b)?, Form::ZERO);
        prop_assert_eq!(forms.sum(ab, minus_b)?, a);
        prop_assert_eq!(forms.sum(ab, c)?, forms.sum(a, bc)?);
        // Sums are remembered, so the other order gets forms of its own.
        let (mut fresh, text) = (Forms::new(), format!("({})+({})", forms.show(b)?, forms.show(a)?));
        let ba = fresh.parse(&text)?;
        prop_assert_eq!(fresh.show(ba)?, forms.show(ab)?);
        let text = forms.show(ab)?;
        prop_assert_eq!(forms.parse(&text)?, ab);
    }

    #[test]
    fn stops_bound_the_numbers_that_a_game_is_confused_with(shape in shapes()) {
        let mut trees = Trees::default();
        let tree = trees.grow(&shape);
        let form = trees.form(tree);
        for side in [Left, Right] {
            let stop = steps(trees.forms.stop(form, side));
            let [below, above] = [-1, 1].map(|it| trees.grow(&Shape::Number(stop + it, 8)));
            prop_assert_eq!(trees.wins([tree, below], side), side == Left);
            prop_assert_eq!(trees.wins([tree, above], side), side == Right);
        }
    }

    #[test]
    fn thermographs_are_those_of_cooling(a in shapes(), b in shapes()) {
        let mut trees = Trees::default();
        let [a, b] = [a, b].map(|it| trees.grow(&it)).map(|it| trees.form(it));
        let forms = &mut trees.forms;
        let (graph, stops) = (forms.thermograph(a)?, cooled(forms, a));
        let frozen = stops.iter().position(|[left, right]| left == right).unwrap();
        prop_assert_eq!(steps(graph.temperature()).max(0), frozen as i64);
        prop_assert_eq!(graph.temperature() < Dyadic::ZERO, forms.as_number(a).is_some());
        prop_assert_eq!(steps(graph.mean()), stops[frozen][0]);
        for side in [Left, Right] {
            prop_assert_eq!(graph.stop(side), forms.stop(a, side));
            let wall: Vec<_> = graph.wall(side).map(|(tax, at)| (steps(tax), steps(at))).collect();
            prop_assert_eq!(wall.last(), Some(&(frozen as i64, stops[frozen][0])));
            for (&(from, low), &(to, high)) in wall.iter().zip(&wall[1..]) {
                for tax in from..=to {
                    let between = low + (high - low) * (tax - from) / (to - from);
                    prop_assert_eq!(stops[tax as usize][side as usize], between);
                }
            }
        }
        let sum = forms.sum(a, b)?;
        let (other, both) = (forms.thermograph(b)?, forms.thermograph(sum)?);
        prop_assert_eq!(graph.mean().checked_add(other.mean()), Some(both.mean()));
        prop_assert!(both.temperature() <= graph.temperature().max(other.temperature()));
    }

    #[test]
    fn any_text_is_a_value_or_an_error_with_its_place(text in "[{}|,()*^v+/ 0-3±é-]{0,7}") {
        let mut forms = Forms::new();
        match forms.parse(&text) {
            Ok(form) => {
                let shown = forms.show(form)?;
                prop_assert_eq!(forms.parse(&shown)?, form);
            }
            Err(error) => prop_assert!(error.to_string().contains("at character"), "{}", error),
        }
    }
}

#[test]
fn numbers_ups_and_nimbers_equal_their_trees() -> Result<()> {
    for (top, exponent) in [(0, 0), (2, 0), (-1, 0), (-3, 2), (5, 3)] {
        for (ups, star) in (-3..=3_i64).flat_map(|ups| (0..4).map(move |star| (ups, star))) {
            let mut trees = Trees::default();
            let shapes = [Shape::Number(top, exponent), Shape::Ups(ups), Shape::Star(star)];
            let terms = shapes.map(|it| trees.grow(&it));
            let tree = terms.into_iter().reduce(|a, b| trees.sum(a, b)).unwrap();
            let arrow = if ups < 0 { 'v' } else { '^' };
            let text = format!("{top}/{}{arrow}{}*{star}", 1 << exponent, ups.abs());
            let form = trees.forms.parse(&text)?;
            assert_eq!(form, trees.form(tree), "{text}");
            let canonical = trees.unfold(form);
            assert_eq!(trees.order(canonical, tree), Some(Ordering::Equal), "{text}");
            trees.assert_canonical(canonical);
            let number = Dyadic::new(top.into(), exponent)?;
            assert_eq!(trees.forms.as_number(form), (ups == 0 && star == 0).then_some(number));
            assert_eq!(form == trees.forms.nimber(star).unwrap(), ups == 0 && top == 0);
        }
    }
    Ok(())
}

#[test]
fn a_large_nimber_adds_to_a_switch() -> Result<()> {
    let mut forms = Forms::new();
    for text in ["*1000 + {1|-1}", "{1|-1} + *1000"] {
        let sum = forms.parse(text)?;
        assert_eq!(forms.show(sum)?, "{1*1000|-1*1000}");
    }
    Ok(())
}

#[test]
fn overflow_is_an_error_that_spoils_nothing() -> Result<()> {
    let (mut forms, most, finest) = (Forms::new(), i64::MAX, 1_u128 << 64);
    for text in [
        format!("{most} + 1"),
        format!("-{most} - 1"),
        format!("{{{most}|}}"),
        format!("{{|-{most}}}"),
        format!("{{0|1/{finest}}}"),
        format!("^{most} + ^"),
        format!("{{{most}|0}} + 1"),
    ] {
        assert_eq!(forms.parse(&text).unwrap_err().kind(), ErrorKind::Overflow, "{text}");
    }
    let narrow = forms.parse(&format!("{{1/{finest}|0}}"))?;
    assert_eq!(forms.thermograph(narrow).unwrap_err().kind(), ErrorKind::Overflow);
    assert!(Dyadic::new(1, 65).is_err() && Dyadic::new(1 << 63, 0).is_err());
    assert_eq!(forms.parse(&format!("{most} - {most}"))?, Form::ZERO);
    Ok(())
}

#[test]
fn the_deepest_forms_fit_a_small_stack_and_deeper_ones_are_refused() {
    let work = || -> Result<()> {
        let mut forms = Forms::new();
        let nested = |depth| format!("{}-1{}", "{0|".repeat(depth), "}".repeat(depth));
        let deepest = forms.parse(&nested(400))?;
        assert_eq!(forms.show(deepest)?, nested(400));
        forms.thermograph(deepest)?;
        let (negative, one) = (forms.negative(deepest)?, forms.parse("1")?);
        let more = forms.sum(deepest, one)?;
        assert_eq!(forms.compare(more, deepest)?, Some(Ordering::Greater));
        // The sums of their options are deeper than either.
        let difference = forms.sum(deepest, negative).map_err(|error| error.kind());
        assert!(matches!(difference, Ok(Form::ZERO) | Err(ErrorKind::Unsupported)));

        let hot = forms.parse("1000")?;
        assert_eq!(forms.game(&[hot], &[deepest]).unwrap_err().kind(), ErrorKind::Unsupported);
        let long = ["{", "(", "-", "+-", "{0||0|"].map(|it| it.repeat(100_000));
        for text in long.into_iter().chain([nested(401), "^1000000 + {1|-1}".to_owned()]) {
            assert!(forms.parse(&text).unwrap_err().to_string().contains("more than 400 deep"));
        }
        assert_eq!(forms.parse(&nested(400))?, deepest);
        Ok(())
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap().unwrap();
}
