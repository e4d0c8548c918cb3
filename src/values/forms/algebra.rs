//! Order, sum, negation, and the way to a canonical form.
//!
//! No recursion enters a number: beside a game that is none, a move in it is never needed.

use std::cmp::Ordering;

use super::arena::{DEEPEST, too_deep};
use super::{Dyadic, Form, Forms, OutcomeClass, Side, Simple};
use crate::base::error::OrRaise;
use crate::base::halt::Halt;
use crate::base::hash::GOLDEN;

const SIDES: [Side; 2] = [Side::Left, Side::Right];

/// A game that is being made canonical, and is no number.
struct Draft<'d> {
    options: &'d [Vec<Form>; 2],
    stops: [Dyadic; 2],
}

/// Whether a game with the stops `a` is at most one with the stops `b`, where they tell.
#[inline(always)]
fn by_stops(a: &[Dyadic; 2], b: &[Dyadic; 2]) -> Option<bool> {
    if a[0] > b[0] || a[1] > b[1] { Some(false) } else { (a[0] < b[1]).then_some(true) }
}

impl Forms {
    #[inline(always)]
    pub(super) fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.budget.tick().or_raise();
        self.depth += 1;
        if self.depth > 3 * DEEPEST {
            too_deep();
        }
        let result = work(self);
        self.depth -= 1;
        result
    }

    /// Whether `test` holds of any option of a form that is no number.
    #[inline(always)]
    fn any_option(
        &mut self,
        form: Form,
        side: Side,
        mut test: impl FnMut(&mut Self, Form) -> bool,
    ) -> bool {
        !self.is_number(form) && self.span(form, side).any(|place| test(self, self.option(place)))
    }

    /// Whether `a` is no better for `side` than `b`.
    #[inline(always)]
    pub(crate) fn at_most(&mut self, side: Side, a: Form, b: Form) -> bool {
        if side == Side::Left { self.leq(a, b) } else { self.leq(b, a) }
    }

    #[inline(always)]
    fn leq(&mut self, a: Form, b: Form) -> bool {
        let (first, second) = (self.node(a), self.node(b));
        a == b || by_stops(&first.stops, &second.stops).unwrap_or_else(|| self.leq_by_options(a, b))
    }

    fn leq_by_options(&mut self, a: Form, b: Form) -> bool {
        if let (Some(a), Some(b)) = (self.as_simple(a), self.as_simple(b)) {
            return a.at_most(b);
        }
        let pair = u64::from(a.0) << 32 | u64::from(b.0);
        let place = |forms: &Self| {
            (pair.wrapping_mul(GOLDEN) >> (64 - forms.compared.len().ilog2())) as usize
        };
        let entry = self.compared[place(self)];
        if entry << 1 == pair << 1 {
            return entry >> 63 == 1;
        }
        let holds = !self.deeper(|forms| {
            forms.any_option(a, Side::Left, |forms, left| forms.leq(b, left))
                || forms.any_option(b, Side::Right, |forms, right| forms.leq(right, a))
        });
        let place = place(self);
        self.compared[place] = pair | u64::from(holds) << 63;
        holds
    }

    pub(super) fn order(&mut self, a: Form, b: Form) -> Option<Ordering> {
        match a == b {
            true => Some(Ordering::Equal),
            _ if self.leq(a, b) => Some(Ordering::Less),
            _ => self.leq(b, a).then_some(Ordering::Greater),
        }
    }

    pub(crate) fn class(&mut self, form: Form) -> OutcomeClass {
        match self.order(form, Form::ZERO) {
            Some(Ordering::Greater) => OutcomeClass::Left,
            Some(Ordering::Less) => OutcomeClass::Right,
            Some(Ordering::Equal) => OutcomeClass::Previous,
            None => OutcomeClass::Next,
        }
    }

    fn map_options(
        &mut self,
        form: Form,
        side: Side,
        mut map: impl FnMut(&mut Self, Form) -> Form,
    ) -> Vec<Form> {
        self.span(form, side).map(|place| map(self, self.option(place))).collect()
    }

    pub(crate) fn minus(&mut self, form: Form) -> Form {
        if let Some(negative) = self.node(form).negative {
            return negative;
        }
        let negative = match self.as_simple(form) {
            Some(simple) => self.simple(simple.toward(Side::Right)),
            None => {
                let options = self.deeper(|forms| {
                    SIDES.map(|side| forms.map_options(form, side.other(), Self::minus))
                });
                self.intern(options)
            }
        };
        self.node_mut(form).negative = Some(negative);
        self.node_mut(negative).negative = Some(form);
        negative
    }

    #[inline]
    pub(crate) fn plus(&mut self, a: Form, b: Form) -> Form {
        if a == Form::ZERO || b == Form::ZERO { Form(a.0 | b.0) } else { self.add_up(a, b) }
    }

    fn add_up(&mut self, a: Form, b: Form) -> Form {
        if let (Some(a), Some(b)) = (self.as_simple(a), self.as_simple(b)) {
            return self.simple(a.plus(b));
        }
        let pair = if a.0 < b.0 { [a, b] } else { [b, a] };
        if let Some(&sum) = self.sums.get(&pair) {
            return sum;
        }
        // A nimber's many options are confused with one another, so what may dominate them goes first.
        let (a, b) = if self.is_simple(a) { (b, a) } else { (a, b) };
        let options = self.deeper(|forms| {
            SIDES.map(|side| {
                let mut options = Vec::new();
                for (one, other) in [(a, b), (b, a)] {
                    if !forms.is_number(one) {
                        options.extend(
                            forms.map_options(one, side, |forms, it| forms.plus(it, other)),
                        );
                    }
                }
                options
            })
        });
        // Adding a number to every option keeps a form canonical.
        let sum = if self.is_number(a) || self.is_number(b) {
            self.intern(options)
        } else {
            self.make(options)
        };
        self.pay();
        self.sums.insert(pair, sum);
        sum
    }

    /// The canonical form of the game with these options for Left and for Right.
    pub(crate) fn make(&mut self, mut options: [Vec<Form>; 2]) -> Form {
        for side in SIDES {
            options[side as usize] =
                self.undominated(side, std::mem::take(&mut options[side as usize]));
        }
        // A number fits if it is not at most any of Left's options, nor at least any of Right's.
        let [low, high] = SIDES.map(|side| {
            let stop = self.best_stop(&options[side as usize], side)?;
            let number = self.plain(stop);
            Some((stop, !options[side as usize].iter().any(|&it| self.at_most(side, number, it))))
        });
        let stops = match (low, high) {
            (Some((left, open)), Some((right, free)))
                if left > right || (left == right && !(open && free)) =>
            {
                [left, right]
            }
            _ => return self.plain(Dyadic::simplest(low, high)),
        };
        self.making = self.making.checked_add(1).ok_or(Halt::MEMORY).or_raise();
        let draft = Draft { options: &options, stops };
        let options = SIDES.map(|side| self.unreversed(side, &draft));
        let simple = |list: &Vec<Form>| {
            list.iter().map(|&it| self.as_simple(it)).collect::<Option<Vec<_>>>()
        };
        let lists =
            (stops[0] == stops[1]).then(|| simple(&options[0]).zip(simple(&options[1]))).flatten();
        match lists.and_then(|(left, right)| Simple::with_options(&left, &right)) {
            Some(simple) => self.simple(simple),
            None => self.intern(options),
        }
    }

    /// Those of `options` that no other is as good as, each once.
    fn undominated(&mut self, side: Side, mut options: Vec<Form>) -> Vec<Form> {
        let mut kept = 0;
        for place in 0..options.len() {
            self.budget.tick().or_raise();
            let option = options[place];
            if options[..kept].iter().any(|&other| self.at_most(side, option, other)) {
                continue;
            }
            for other in (0..kept).rev() {
                if self.at_most(side, options[other], option) {
                    kept -= 1;
                    options[other] = options[kept];
                }
            }
            options[kept] = option;
            kept += 1;
        }
        options.truncate(kept);
        options
    }

    /// A side's options, where each that the opponent can answer to no loss gives way to the
    /// side's options after that answer.
    fn unreversed(&mut self, side: Side, draft: &Draft) -> Vec<Form> {
        let mut options = draft.options[side as usize].clone();
        let mut place = 0;
        let mut changed = false;
        let mut seen = hashbrown::HashSet::new();
        while let Some(&option) = options.get(place) {
            let mut answers = self.span(option, side.other());
            let Some(answer) = answers.find(|&it| self.below(side, self.option(it), draft)) else {
                place += 1;
                continue;
            };
            options.swap_remove(place);
            let further = self.span(self.option(answer), side).map(|it| self.option(it));
            options.extend(further.filter(|&it| seen.insert(it)));
            changed = true;
        }
        if changed { self.undominated(side, options) } else { options }
    }

    /// Whether `form` is no better for `side` than the draft.
    fn below(&mut self, side: Side, form: Form, draft: &Draft) -> bool {
        let node = self.node(form);
        let (less, more) = if side == Side::Left {
            (&node.stops, &draft.stops)
        } else {
            (&draft.stops, &node.stops)
        };
        let (making, known) = node.against[side as usize];
        if let Some(holds) = by_stops(less, more).or((making == self.making).then_some(known)) {
            return holds;
        }
        let holds = !self.deeper(|forms| {
            draft.options[side.other() as usize]
                .iter()
                .any(|&answer| forms.at_most(side, answer, form))
                || forms.any_option(form, side, |forms, option| {
                    forms.below(side.other(), option, draft)
                })
        });
        self.node_mut(form).against[side as usize] = (self.making, holds);
        holds
    }
}
