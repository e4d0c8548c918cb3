//! Forms as text.

use hashbrown::HashMap;

use super::{Dyadic, Form, Forms, Side, Simple};
use crate::base::error::OrRaise;
use crate::limits::Lease;
use crate::{Error, Result};

/// The most bytes of a form's text. Options are shared, so text can be far larger than a form.
const LONGEST: usize = 16 << 20;

impl Forms {
    /// A form in the usual ASCII notation: `-3/4`, `*2`, `^*`, `1/2vv`, `{2|-1/2}`.
    ///
    /// # Errors
    /// When that would take more than 16 MiB.
    pub fn show(&mut self, form: Form) -> Result<String> {
        self.run(|forms| {
            let (mut texts, mut lease) = (HashMap::new(), Lease::new(&forms.budget.ledger));
            forms.write(form, &mut texts, &mut lease);
            texts.remove(&form).unwrap_or_default()
        })
    }

    fn write(&mut self, form: Form, texts: &mut HashMap<Form, String>, lease: &mut Lease) {
        if texts.contains_key(&form) {
            return;
        } else if let Some(simple) = self.as_simple(form) {
            texts.insert(form, text(simple));
            return;
        }
        self.budget.tick().or_raise();
        let spans = [Side::Left, Side::Right].map(|side| self.span(form, side));
        (spans[0].start..spans[1].end)
            .for_each(|place| self.write(self.option(place), texts, lease));
        let length: usize =
            (spans[0].start..spans[1].end).map(|place| texts[&self.option(place)].len() + 1).sum();
        if length >= LONGEST {
            Error::unsupported(format!(
                "the canonical form takes more than {} MiB to write",
                LONGEST >> 20
            ))
            .raise();
        }
        lease.take(length).or_raise();
        // The order must not depend on which forms were made first.
        let [left, right] = spans.map(|span| {
            let mut options: Vec<_> = span
                .map(|place| self.option(place))
                .map(|it| (!self.is_number(it), texts[&it].len(), &texts[&it][..]))
                .collect();
            options.sort_unstable();
            options.into_iter().map(|it| it.2).collect::<Vec<_>>().join(",")
        });
        texts.insert(form, format!("{{{left}|{right}}}"));
    }
}

fn text(simple: Simple) -> String {
    let Simple { number, ups, star } = simple;
    let number = if number != Dyadic::ZERO || simple.is_number() {
        number.to_string()
    } else {
        String::new()
    };
    let ups = match (if ups > 0 { "^" } else { "v" }, ups.unsigned_abs()) {
        (arrow, count @ ..=2) => arrow.repeat(count as usize),
        (arrow, count) => format!("{arrow}{count}"),
    };
    match star {
        0 => format!("{number}{ups}"),
        1 => format!("{number}{ups}*"),
        _ => format!("{number}{ups}*{star}"),
    }
}
