//! Finds the canonical forms of a game's parts.

use std::sync::Arc;

use super::{Form, Forms, Partizan, Side, Turns};
use crate::base::error::{OrRaise, catch};
use crate::base::limits::{Ledger, Store};
use crate::engine::model::{END, Model, Parts, Settings, Sides, State};
use crate::{Error, Result};

/// It works depth first on a stack of its own, and keeps the forms.
pub(crate) struct PartForms {
    pub parts: Box<dyn Parts>,
    settings: Settings,
    forms: Store<Mark>,
    frames: Store<Frame>,
    /// The options of the frames.
    list: Store<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Waiting,
    Open,
    Done(Form),
}

/// A part whose options are in the list: Left's from `first`, and Right's from `middle`.
#[derive(Clone, Copy)]
struct Frame {
    part: u32,
    first: usize,
    middle: usize,
    next: usize,
}

impl PartForms {
    pub fn new(sides: &dyn Sides, settings: Settings, ledger: &Arc<Ledger>) -> Self {
        PartForms {
            parts: sides.parts(settings, ledger),
            settings,
            forms: Store::new(ledger),
            frames: Store::new(ledger),
            list: Store::new(ledger),
        }
    }

    pub fn whole(&mut self, forms: &mut Forms, state: &State) -> Form {
        let mut parts = Store::new(&forms.budget.ledger);
        self.parts.split(state, &mut parts);
        parts.iter().fold(Form::ZERO, |sum, &part| {
            let form = self.part(forms, part, u64::MAX).expect("any number of parts may be solved");
            forms.plus(sum, form)
        })
    }

    pub fn formula(&mut self, part: u32, forms: &mut Forms) -> Option<Form> {
        self.settings.advice.then(|| self.parts.formula(part, forms))?
    }

    pub fn negative(&mut self, part: u32) -> Option<u32> {
        self.settings.symmetry.then(|| self.parts.negative(part))?
    }

    pub fn advantage(&self, part: u32, side: Side) -> Option<i64> {
        self.settings.advice.then(|| self.parts.advantage(part, side))?
    }

    pub fn known(&self, part: u32) -> Option<Form> {
        match self.forms.get(part as usize) {
            Some(&Mark::Done(form)) => Some(form),
            _ => None,
        }
    }

    /// The parts that the last search was in the midst of.
    pub fn unfinished(&self) -> impl Iterator<Item = u32> {
        self.frames.iter().map(|frame| frame.part)
    }

    /// The form of `root`, unless that takes more than `most` parts.
    pub fn part(&mut self, forms: &mut Forms, root: u32, mut most: u64) -> Option<Form> {
        while let Some(frame) = self.frames.pop() {
            self.mark(frame.part, Mark::Waiting);
        }
        self.list.clear();
        let mut wanted = root;
        loop {
            match self.forms.get(wanted as usize) {
                Some(Mark::Done(_)) => {}
                Some(Mark::Open) => {
                    Error::unsupported("the game has no canonical form: play can repeat a position")
                        .raise()
                }
                _ => {
                    most = most.checked_sub(1)?;
                    self.open(forms, wanted);
                }
            }
            wanted = loop {
                let Some(frame) = self.frames.last_mut() else { return self.known(root) };
                let unsolved = |&part: &u32| {
                    part != END && !matches!(self.forms.get(part as usize), Some(Mark::Done(_)))
                };
                match self.list[frame.next..].iter().position(unsolved) {
                    Some(ahead) => {
                        frame.next += ahead;
                        break self.list[frame.next];
                    }
                    None => self.close(forms),
                }
            };
        }
    }

    fn mark(&mut self, part: u32, mark: Mark) {
        if part as usize >= self.forms.len() {
            self.forms.resize(part as usize + 1, Mark::Waiting).or_raise();
        }
        self.forms[part as usize] = mark;
    }

    fn open(&mut self, forms: &mut Forms, part: u32) {
        if let Some(form) = self.formula(part, forms) {
            return self.mark(part, Mark::Done(form));
        }
        if let Some(negative) = self.negative(part).and_then(|it| self.known(it)) {
            let form = forms.minus(negative);
            return self.mark(part, Mark::Done(form));
        }
        forms.budget.visit().or_raise();
        let first = self.list.len();
        self.parts.options(part, Side::Left, &mut self.list, forms);
        let middle = self.list.len();
        self.parts.options(part, Side::Right, &mut self.list, forms);
        self.frames.push(Frame { part, first, middle, next: first }).or_raise();
        self.mark(part, Mark::Open);
    }

    fn close(&mut self, forms: &mut Forms) {
        let Frame { part, first, middle, .. } = self.frames[self.frames.len() - 1];
        let options = [first..middle, middle..self.list.len()].map(|range| {
            let add = |forms: &mut Forms, sum, &part| {
                forms.plus(sum, self.known(part).expect("it is solved"))
            };
            let options = self.list[range].split_inclusive(|&part| part == END);
            options
                .map(|parts| {
                    parts[..parts.len() - 1]
                        .iter()
                        .fold(Form::ZERO, |sum, part| add(forms, sum, part))
                })
                .collect()
        });
        let form = forms.make(options);
        self.frames.pop();
        self.list.truncate(first);
        self.mark(part, Mark::Done(form));
    }
}

impl Forms {
    /// The canonical form of a game's start.
    ///
    /// # Errors
    /// When play can repeat a position, the options ask for misère play, or for any of the reasons
    /// that [`Forms`] gives.
    pub fn of<P: Partizan>(&mut self, game: &Turns<P>) -> Result<Form> {
        self.of_state(game, &catch(|| Model::start(game))?)
    }

    pub(crate) fn of_state(&mut self, game: &dyn Sides, state: &State) -> Result<Form> {
        if self.options.misere {
            return Err(Error::misere_form());
        }
        let mut part_forms = PartForms::new(game, self.options.settings(), &self.budget.ledger);
        self.run(|forms| part_forms.whole(forms, state))
    }
}
