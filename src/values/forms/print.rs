//! Forms as text.

use hashbrown::HashMap;

use super::{Dyadic, Form, Forms, Side, Simple};
use crate::base::error::OrRaise;
use crate::base::limits::Lease;
use crate::{Error, Result};

/// The most bytes of a form's text. Options are shared, so text can be far larger than a form.
const LONGEST: usize = 16 << 20;

/// A way to write values. [`Forms::parse`] reads them all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// Numbers, ups, nimbers and braces: `{1|{0|^^}}`.
    #[default]
    Plain,
    /// CGSuite's, with switches, longer bars and names: `{1||0|^^}`, `+-1`, `Tiny(2)`, `^[3]`.
    Cgsuite,
    /// That of the `cgt` crate: `{1|{0|^2}}`, with a space after each comma.
    Cgt,
}

/// The texts so far.
pub(super) struct Written {
    dialect: Dialect,
    texts: HashMap<Form, String>,
    /// How many bars divide each text's sides, if it is in braces; or else 0.
    pub bars: HashMap<Form, usize>,
    pub names: HashMap<Form, String>,
    lease: Lease,
}

pub(super) fn check_length(length: usize) {
    if length >= LONGEST {
        let message = format!("the canonical form takes more than {} MiB to write", LONGEST >> 20);
        Error::unsupported(message).raise();
    }
}

impl Forms {
    /// A form in the usual ASCII notation: `-3/4`, `*2`, `^*`, `1/2vv`, `{2|-1/2}`.
    ///
    /// # Errors
    /// When that would take more than 16 MiB.
    pub fn show(&mut self, form: Form) -> Result<String> {
        self.show_in(form, Dialect::Plain)
    }

    /// The same as another program writes it.
    ///
    /// # Errors
    /// As for [`show`](Forms::show).
    pub fn show_in(&mut self, form: Form, dialect: Dialect) -> Result<String> {
        self.run(|forms| {
            let names =
                if dialect == Dialect::Cgsuite { forms.names_for(form) } else { HashMap::new() };
            let lease = Lease::new(&forms.budget.ledger);
            let mut written =
                Written { dialect, texts: HashMap::new(), bars: HashMap::new(), names, lease };
            forms.write(form, &mut written).to_owned()
        })
    }

    pub(super) fn both_options(&mut self, form: Form) -> [Vec<Form>; 2] {
        [Side::Left, Side::Right]
            .map(|side| self.span(form, side).map(|it| self.option(it)).collect())
    }

    pub(super) fn write<'w>(&mut self, form: Form, written: &'w mut Written) -> &'w str {
        if !written.texts.contains_key(&form) {
            self.budget.tick().or_raise();
            let (text, bars) = match self.as_simple(form) {
                Some(simple) => (simple_text(simple, written.dialect), 0),
                None if written.dialect == Dialect::Cgsuite => self.write_short(form, written),
                None => {
                    let [left, right] =
                        self.both_options(form).map(|it| self.write_all(&it, written));
                    check_length(left.len() + right.len() + 2);
                    (format!("{{{left}|{right}}}"), 1)
                }
            };
            written.lease.take(text.len()).or_raise();
            written.texts.insert(form, text);
            written.bars.insert(form, bars);
        }
        &written.texts[&form]
    }

    /// One side's options. Their order must not depend on which forms were made first.
    pub(super) fn write_all(&mut self, options: &[Form], written: &mut Written) -> String {
        check_length(options.iter().map(|&it| self.write(it, written).len() + 1).sum());
        let text = |form: &Form| &written.texts[form][..];
        let mut sorted: Vec<_> =
            options.iter().map(|it| (!self.is_number(*it), text(it).len(), text(it))).collect();
        sorted.sort_unstable();
        let comma = if written.dialect == Dialect::Cgt { ", " } else { "," };
        sorted.into_iter().map(|it| it.2).collect::<Vec<_>>().join(comma)
    }
}

fn simple_text(simple: Simple, dialect: Dialect) -> String {
    let Simple { number, ups, star } = simple;
    let number = if number != Dyadic::ZERO || simple.is_number() {
        number.to_string()
    } else {
        String::new()
    };
    let most_arrows = if dialect == Dialect::Cgt { 1 } else { 2 };
    let ups = match (if ups > 0 { "^" } else { "v" }, ups.unsigned_abs()) {
        (arrow, count) if count <= most_arrows => arrow.repeat(count as usize),
        (arrow, count) => format!("{arrow}{count}"),
    };
    match star {
        0 => format!("{number}{ups}"),
        1 => format!("{number}{ups}*"),
        _ => format!("{number}{ups}*{star}"),
    }
}
