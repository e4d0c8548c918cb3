//! CGSuite's names for infinitesimals, and its short way to write a form.

use hashbrown::HashMap;

use super::print::{Written, check_length};
use super::{Dyadic, Form, Forms, Side, Simple};

/// The longest run of bars, and the highest power of up that is written by name.
const MOST_BARS: usize = 4;
const HIGHEST_POWER: u16 = 64;

impl Forms {
    /// `{0||0|-stake}`
    pub(super) fn tiny(&mut self, stake: Form) -> Form {
        let loss = self.minus(stake);
        let threat = self.make([vec![Form::ZERO], vec![loss]]);
        self.make([vec![Form::ZERO], vec![threat]])
    }

    /// For each n from 1 on: up to the power n, and the sum of the powers up to that.
    pub(super) fn powers_of_up(&mut self, highest: u16) -> Vec<[Form; 2]> {
        let star = self.simple(Simple { star: 1, ..Simple::default() });
        let mut sum = Form::ZERO;
        let next = |_| {
            let down = self.minus(sum);
            let answer = self.plus(down, star);
            sum = self.make([vec![sum], vec![star]]);
            [self.make([vec![Form::ZERO], vec![answer]]), sum]
        };
        (0..highest).map(next).collect()
    }

    /// The name of each power of up, and of each sum of them, that may be in `form`.
    pub(super) fn names_for(&mut self, form: Form) -> HashMap<Form, String> {
        let star = self.simple(Simple { star: 1, ..Simple::default() });
        let mut names = HashMap::new();
        let highest = (self.nesting(form) + 1).min(HIGHEST_POWER);
        for (n, [power, sum]) in (1..).zip(self.powers_of_up(highest)).skip(1) {
            for (up, name) in [(power, format!("<{n}>")), (sum, format!("[{n}]"))] {
                for (form, arrow) in [(up, '^'), (self.minus(up), 'v')] {
                    names.insert(form, format!("{arrow}{name}"));
                    names.insert(self.plus(form, star), format!("{arrow}{name}*"));
                }
            }
        }
        names
    }

    /// Writes a form that is not simple.
    pub(super) fn write_short(&mut self, form: Form, written: &mut Written) -> (String, usize) {
        let stop = self.stop(form, Side::Left);
        let [left, right] = self.both_options(form);
        if stop == self.stop(form, Side::Right) {
            let shift = self.plain(-stop);
            let rest = self.plus(form, shift);
            let number = if stop == Dyadic::ZERO { String::new() } else { stop.to_string() };
            if let Some(name) = written.names.get(&rest) {
                return (number + name, 0);
            }
            for (name, tiny) in [("Tiny", rest), ("Miny", self.minus(rest))] {
                if let Some(stake) = self.stake_of_tiny(tiny) {
                    return (format!("{number}{name}({})", self.write(stake, written)), 0);
                }
            }
        }
        if self.minus(form) == form {
            let stakes = self.write_all(&left, written);
            let text = match left[..] {
                [one] if self.is_number(one) || written.bars[&one] > 0 => format!("+-{stakes}"),
                [_] => format!("+-({stakes})"),
                _ => format!("+-{{{stakes}}}"),
            };
            return (text, 0);
        }
        // A side's only option sheds its braces, and longer bars divide the sides.
        let mut bars = 1;
        let [left, right] = [left, right].map(|options| {
            let text = self.write_all(&options, written);
            match options[..] {
                [one] if (1..MOST_BARS).contains(&written.bars[&one]) => {
                    bars = bars.max(written.bars[&one] + 1);
                    text[1..text.len() - 1].to_owned()
                }
                _ => text,
            }
        });
        check_length(left.len() + right.len());
        (format!("{{{left}{}{right}}}", "|".repeat(bars)), bars)
    }

    fn stake_of_tiny(&mut self, form: Form) -> Option<Form> {
        let mut answer = |form| match self.both_options(form).each_ref().map(Vec::as_slice) {
            [&[Form::ZERO], &[answer]] => Some(answer),
            _ => None,
        };
        let loss = answer(form).and_then(&mut answer)?;
        (self.stop(loss, Side::Left) < Dyadic::ZERO).then(|| self.minus(loss))
    }
}
