//! Numbers the parts of a partizan game, and finds their forms.
//!
//! Past [`Parts`] all work is on numbers, so one copy of it serves every game.

use std::any::Any;
use std::sync::Arc;

use super::{Form, Forms, Partizan, Side, Turns};
use crate::base::error::{OrRaise, catch};
use crate::limits::{Ledger, Store};
use crate::table::Interner;
use crate::{Error, Result};

/// Ends an option in a list of parts.
pub(crate) const END: u32 = u32::MAX;

/// A game's parts, by number. Its methods raise what goes wrong.
pub(crate) trait Parts: Send {
    /// Adds the parts of a state of the game to `list`.
    fn split(&mut self, state: &dyn Any, list: &mut Store<u32>);
    /// Adds each option's parts, and an [`END`] after them.
    fn options(&mut self, part: u32, side: Side, list: &mut Store<u32>, forms: &mut Forms);
    /// How many moves both sides have, counted up to `most` each.
    fn size(&self, part: u32, most: usize) -> usize;
    fn negative(&mut self, part: u32) -> Option<u32>;
    fn formula(&self, part: u32, forms: &mut Forms) -> Option<Form>;
    fn advantage(&self, part: u32, side: Side) -> Option<i64>;
}

pub(super) struct Catalogue<P: Partizan> {
    game: Arc<P>,
    hints: bool,
    symmetry: bool,
    states: Interner<P::State>,
}

impl<P: Partizan> Catalogue<P> {
    pub fn new(game: Arc<P>, hints: bool, symmetry: bool, ledger: &Arc<Ledger>) -> Self {
        Catalogue { game, hints, symmetry, states: Interner::new(ledger) }
    }
}

/// Borrows the table apart from the game, whose moves are being listed.
fn number<P: Partizan>(
    game: &P,
    symmetry: bool,
    states: &mut Interner<P::State>,
    part: P::State,
) -> u32 {
    let part = if symmetry { game.canonical(part) } else { part };
    states.intern(&part).or_raise() as u32
}

impl<P: Partizan> Parts for Catalogue<P> {
    fn split(&mut self, state: &dyn Any, list: &mut Store<u32>) {
        let Catalogue { game, hints, symmetry, states } = self;
        let state: &P::State = state.downcast_ref().expect("a game gets its own states");
        let mut add = |part| list.push(number(&**game, *symmetry, states, part)).or_raise();
        if *hints { game.parts(state).for_each(add) } else { add(state.clone()) }
    }

    fn options(&mut self, part: u32, side: Side, list: &mut Store<u32>, forms: &mut Forms) {
        let (game, state) = (self.game.clone(), self.states[part as usize].clone());
        for mv in game.moves(&state, side) {
            forms.watch.tick().or_raise();
            self.split(&game.play(&state, side, &mv), list);
            list.push(END).or_raise();
        }
    }

    fn size(&self, part: u32, most: usize) -> usize {
        let count = |side| self.game.moves(&self.states[part as usize], side).take(most).count();
        count(Side::Left) + count(Side::Right)
    }

    fn negative(&mut self, part: u32) -> Option<u32> {
        let negative = self.symmetry.then(|| self.game.negative(&self.states[part as usize]))??;
        Some(number(&*self.game, true, &mut self.states, negative))
    }

    fn formula(&self, part: u32, forms: &mut Forms) -> Option<Form> {
        self.hints.then(|| self.game.form(&self.states[part as usize], forms))?
    }

    fn advantage(&self, part: u32, side: Side) -> Option<i64> {
        self.hints.then(|| self.game.advantage(&self.states[part as usize], side))?
    }
}

/// Finds the forms of parts, depth first on a stack of its own, and keeps them.
pub(crate) struct Appraiser {
    pub parts: Box<dyn Parts>,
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

impl Appraiser {
    pub fn new(parts: Box<dyn Parts>, ledger: &Arc<Ledger>) -> Self {
        Appraiser {
            parts,
            forms: Store::new(ledger),
            frames: Store::new(ledger),
            list: Store::new(ledger),
        }
    }

    /// The form of a state, unless that takes more than `budget` parts.
    pub fn whole(&mut self, forms: &mut Forms, state: &dyn Any, budget: u64) -> Option<Form> {
        let mut parts = Store::new(&forms.watch.ledger);
        self.parts.split(state, &mut parts);
        parts.iter().try_fold(Form::ZERO, |sum, &part| {
            let form = self.part(forms, part, budget)?;
            Some(forms.plus(sum, form))
        })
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

    pub fn part(&mut self, forms: &mut Forms, root: u32, mut budget: u64) -> Option<Form> {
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
                    budget = budget.checked_sub(1)?;
                    self.open(forms, wanted);
                }
            }
            wanted = loop {
                let Some(frame) = self.frames.last_mut() else { return self.known(root) };
                let unsolved = |&part: &u32| {
                    part != END && !matches!(self.forms.get(part as usize), Some(Mark::Done(_)))
                };
                match self.list[frame.next..].iter().position(unsolved) {
                    Some(ahead) => break self.list[(frame.next += ahead, frame.next).1],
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
        if let Some(form) = self.parts.formula(part, forms) {
            return self.mark(part, Mark::Done(form));
        }
        if let Some(negative) = self.parts.negative(part).and_then(|it| self.known(it)) {
            let form = forms.minus(negative);
            return self.mark(part, Mark::Done(form));
        }
        forms.watch.visit().or_raise();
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
        if self.options.misere {
            return Err(Error::misere_form());
        }
        let (rules, start) = (self.options.rules(game), catch(|| game.game.start())?);
        let parts =
            Catalogue::new(game.game.clone(), rules.advice, rules.symmetry, &self.watch.ledger);
        let mut appraiser = Appraiser::new(Box::new(parts), &self.watch.ledger);
        self.run(|forms| appraiser.whole(forms, &start, u64::MAX).expect("there is no budget"))
    }
}
