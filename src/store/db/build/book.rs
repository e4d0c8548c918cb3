//! An opening book: every position within some plies of the start, solved by search.
//!
//! Each process lists them all, and so numbers them alike. A step is a few seconds in which each solves
//! some of its share, and then all learn all the values. The deepest come first, so that the others
//! need only look at their moves.

use std::time::{Duration, Instant};

use hashbrown::HashMap;

use super::super::block::Worth;
use super::super::manifest::Scheme;
use super::super::space::{Place, Space};
use super::journal::Section;
use super::map::{Key, owner};
use super::worker::{SEARCHED, SOLVED, Worker};
use crate::base::bounds::{Bounds, worth};
use crate::base::error::OrRaise;
use crate::base::limits::{Budget, Lease};
use crate::base::text::quote;
use crate::base::varint::{put, unzigzag, zigzag};
use crate::engine::model::{KeyMoves, Notated, State};
use crate::engine::solve::{Engine, Question};
use crate::engine::table::Interner;
use crate::{Error, Options, Position, Result, Score};

/// How long a step lasts: a tenth of the time so far, within these.
const STEP: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(10)];
/// So many positions in a row go to one process, since neighbours share much of their proofs.
const RUN: usize = 8;

pub(super) struct Book<'g> {
    game: &'g dyn Notated,
    options: Options,
    /// Breadth first, with each one's place, and the number at which each ply ends.
    states: Interner<State>,
    places: Vec<Place>,
    plies: Vec<usize>,
    /// The texts, in a game without keys.
    names: HashMap<u128, String>,
    _lease: Lease,
}

impl<'g> Book<'g> {
    /// It raises what goes wrong.
    pub fn new(
        game: &'g dyn Notated,
        scheme: &Scheme,
        roots: &[State],
        depth: u32,
        options: &Options,
        budget: &mut Budget,
    ) -> Self {
        let (rules, mut lease) = (options.rules(game.model()), Lease::new(&budget.ledger));
        let (mut states, mut plies, mut first) = (Interner::new(&budget.ledger), Vec::new(), 0);
        roots.iter().for_each(|root| _ = states.intern(root).or_raise());
        while first < states.len() {
            let end = states.len();
            plies.push(end);
            for number in (first..end).take_while(|_| plies.len() <= depth as usize) {
                let state = states[number].clone();
                for mv in game.moves(&state) {
                    budget
                        .tick()
                        .and_then(|()| states.intern(&rules.step(&state, &mv).next))
                        .or_raise();
                }
            }
            first = end;
        }
        let (mut places, mut names) = (Vec::new(), HashMap::new());
        for state in states.iter() {
            let (place, name) = (
                scheme.place(game, state),
                scheme.key_bits.is_none().then(|| game.identify(state)),
            );
            lease
                .take(128 + name.as_ref().map_or(0, String::len))
                .and_then(|()| budget.tick())
                .or_raise();
            if let Some(name) = name.and_then(|name| names.insert(place.1, name)) {
                let fix =
                    "give the game a key that decodes, or an `identify` that tells them apart";
                Error::rules(format!("two positions are both written {}; {fix}", quote(&name)))
                    .raise();
            }
            places.push(place);
        }
        Book { game, options: options.clone(), states, places, plies, names, _lease: lease }
    }

    fn value(
        &self,
        number: usize,
        values: &[Option<Score>],
        question: &mut Question,
    ) -> Result<Score> {
        let (rules, state) = (question.rules(), &self.states[number]);
        let gain = |mv| {
            let step = rules.step(state, &mv);
            worth(step.reward, step.again, values[self.states.find(&step.next)?]?).ok()
        };
        let mut gains = self.game.moves(state).map(gain);
        if let Some(Some(best)) = gains.try_fold(None, |best, gain| Some(best.max(Some(gain?)))) {
            return Ok(best);
        }
        let bounds = question
            .within(&Position::new(state.clone()), Bounds::ANY)
            .map_err(|it| it.explain_from(self.game, state))?;
        bounds.exact().ok_or_else(|| {
            Error::unsupported("a book holds values, which this solver does not find")
        })
    }
}

impl Space for Book<'_> {
    fn expand(&self, _: u16, _: &[u128], _: &mut KeyMoves, _: &mut Budget) {
        unreachable!("a book is solved by search")
    }

    fn name(&self, key: u128) -> Option<&str> {
        self.names.get(&key).map(String::as_str)
    }
}

impl<K: Key> Worker<'_, K> {
    pub fn write_book(&mut self, book: &Book) -> Result<()> {
        // The files are quick to write again.
        self.journal
            .truncate(self.journal.steps.iter().take_while(|it| it.notes[0] == SEARCHED).count());
        let mut values = vec![None; book.states.len()];
        for step in 0..self.journal.steps.len() {
            let numbers: Vec<_> = self.journal.read(step, 0)?.numbers().collect();
            for &[number, value] in numbers.as_chunks().0 {
                values
                    .get_mut(number as usize)
                    .into_iter()
                    .for_each(|it| *it = Some(unzigzag(value)));
            }
        }
        self.search(book, &mut values)?;
        let mut own: Vec<_> = book
            .places
            .iter()
            .zip(values)
            .filter(|it| owner(it.0.1, self.team.size) == self.team.me)
            .collect();
        own.sort_unstable();
        for layer in book
            .places
            .iter()
            .map(|it| it.0)
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .rev()
        {
            let some = own.split_off(own.partition_point(|it| it.0.0 < layer));
            let keys: Vec<_> = some.iter().map(|it| K::narrow(it.0.1)).collect();
            self.enter(layer)?;
            let written = self.publish(layer, &keys, |at| Worth {
                value: some[at].1.unwrap_or_default(),
                remoteness: 0,
            })?;
            self.journal.append(&[&[SOLVED, layer.into()], &written.words()[..]].concat(), &[])?;
        }
        Ok(())
    }

    fn search(&mut self, book: &Book, values: &mut [Option<Score>]) -> Result<()> {
        let mut engine = Engine::new(book.options.clone());
        std::mem::swap(&mut engine.budget, &mut self.budget);
        let (me, size, began) = (self.team.me, self.team.size, Instant::now());
        for (ply, &end) in book.plies.iter().enumerate().rev() {
            let first = ply.checked_sub(1).map_or(0, |it| book.plies[it]);
            let open: Vec<_> = (first..end).filter(|&it| values[it].is_none()).collect();
            let (mut own, mut left) =
                (open.chunks(RUN).skip(me).step_by(size).flatten(), open.len());
            while left > 0 {
                let (mut found, mut failure) = (Vec::new(), None);
                let due = Instant::now() + (began.elapsed() / 10).clamp(STEP[0], STEP[1]);
                while let Some(&number) =
                    (failure.is_none() && Instant::now() < due).then(|| own.next()).flatten()
                {
                    match book.value(number, values, &mut engine.question(book.game.model())) {
                        Ok(value) => found.extend([number as u64, value as u64]),
                        Err(error) if size > 1 || found.is_empty() => return Err(error),
                        Err(error) => failure = Some(error),
                    }
                }
                let mut section = Section { layer: 0, count: 0, bytes: Vec::new() };
                for &[number, value] in
                    self.team.gather(&found)?.iter().flat_map(|it| it.as_chunks().0)
                {
                    values
                        .get_mut(number as usize)
                        .into_iter()
                        .for_each(|it| *it = Some(value as Score));
                    [number.into(), zigzag(value as Score)]
                        .into_iter()
                        .for_each(|it| put(&mut section.bytes, it));
                    (section.count, left) = (section.count + 1, left.saturating_sub(1));
                }
                self.journal.append(&[SEARCHED], &[section])?;
                failure.map_or(Ok(()), Err)?;
            }
        }
        std::mem::swap(&mut engine.budget, &mut self.budget);
        Ok(())
    }
}
