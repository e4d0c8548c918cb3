//! A value written out, such as `{1|-1}`, as a game. Its moves are those of its canonical form.

use std::sync::{Mutex, PoisonError};

use crate::engine::partizan::{Form, Forms, Partizan, PartizanNotation, Side};
use crate::{Game, Nimber, Notation, Options, Result, Score, Step};

/// A state is a form's text, and so is the move to it.
pub(crate) struct Literal {
    start: String,
    forms: Mutex<Forms>,
}

impl Literal {
    /// Whether a word that names no game is meant as a value.
    pub fn resembles(word: &str) -> bool {
        let is_downs =
            word.starts_with('v') && !word.trim_start_matches('v').starts_with(char::is_alphabetic);
        is_downs
            || ["Tiny", "Miny", "Pow"].iter().any(|name| word.starts_with(name))
            || (!word.starts_with("--")
                && word.starts_with(|c: char| c.is_ascii_digit() || "{}|(*^-+±↑↓∗−".contains(c)))
    }

    pub fn new(text: &str, options: &Options) -> Result<Self> {
        let mut forms = Forms::with_options(options.aside());
        let form = forms.parse(text)?;
        Ok(Literal { start: forms.show(form)?, forms: Mutex::new(forms) })
    }
}

impl Partizan for Literal {
    type State = String;
    type Move = String;
    const TUNED: bool = false;

    fn start(&self) -> String {
        self.start.clone()
    }

    fn moves(&self, text: &String, side: Side) -> impl Iterator<Item = String> {
        let mut forms = self.forms.lock().unwrap_or_else(PoisonError::into_inner);
        let options = forms.run(|forms| {
            let form = forms.parse(text)?;
            forms.options(form, side)?.into_iter().map(|option| forms.show(option)).collect()
        });
        let mut options: Vec<_> = options.flatten().unwrap_or_else(|error| error.raise());
        options.sort_by(|a: &String, b| (a.len(), a).cmp(&(b.len(), b)));
        options.into_iter()
    }

    fn play(&self, _: &String, _: Side, next: &String) -> String {
        next.clone()
    }

    fn form(&self, text: &String, forms: &mut Forms) -> Option<Form> {
        Some(forms.parse(text).unwrap_or_else(|error| error.raise()))
    }

    fn acyclic(&self) -> bool {
        true
    }
}

impl PartizanNotation for Literal {
    fn show(&self, text: &String) -> String {
        text.clone()
    }

    fn show_move(&self, _: &String, _: Side, next: &String) -> String {
        next.clone()
    }

    fn same_rules(&self, _: &Self) -> bool {
        true
    }
}

/// A value such as `*2` in misère play, where it means just that: a Nim heap.
pub(crate) struct Star(Nimber);

impl Star {
    pub fn new(text: &str) -> Option<Self> {
        match text.trim().strip_prefix(['*', '∗']) {
            Some("") => Some(Star(1)),
            Some(size) => size.parse().ok().map(Star),
            None => (text.trim() == "0").then_some(Star(0)),
        }
    }
}

impl Game for Star {
    type State = Nimber;
    type Move = Nimber;
    const TUNED: bool = false;

    fn start(&self) -> Nimber {
        self.0
    }

    fn moves(&self, &size: &Nimber) -> impl Iterator<Item = Nimber> {
        0..size
    }

    fn play(&self, _: &Nimber, &left: &Nimber) -> Step<Nimber> {
        Step::to(left)
    }

    fn score(&self, _: &Nimber) -> Score {
        -1
    }

    fn acyclic(&self) -> bool {
        true
    }

    fn impartial(&self) -> bool {
        true
    }
}

impl Notation for Star {
    fn show(&self, size: &Nimber) -> String {
        ["0", "*"].get(*size as usize).map_or_else(|| format!("*{size}"), |&it| it.to_owned())
    }

    fn show_move(&self, _: &Nimber, left: &Nimber) -> String {
        self.show(left)
    }

    fn same_rules(&self, _: &Self) -> bool {
        true
    }
}
