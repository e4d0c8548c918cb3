//! An opening book: every position within some plies of the start, solved by search.
//!
//! Each process lists them all, and so numbers them alike. A step is a few seconds in which each solves
//! some of its share, and then all learn all the values. The deepest come first, so that the others
//! need only look at their moves.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use super::super::block::Worth;
use super::super::space::Listed;
use super::chain::{Section, numbers};
use super::journal::SEARCHED;
use super::map::{Key, owner};
use super::team::Team;
use super::worker::Worker;
use crate::base::bounds::{Bounds, worth};
use crate::base::varint::{unzigzag, zigzag};
use crate::engine::solve::{Engine, Question};
use crate::{Error, Options, Position, Result, Score};

/// How long a step lasts: a tenth of the time so far, within these.
const STEP: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(10)];
/// So many positions in a row go to one process, since neighbours share much of their proofs.
const RUN: usize = 8;

/// The value of each position that has been solved, by its number.
type Values = [Option<Score>];

/// From the values of its options if all are known, and else by a search.
fn value(book: &Listed, number: usize, values: &Values, question: &mut Question) -> Result<Score> {
    let rules = question.rules();
    let state = &book.states[number];
    let gain = |mv| {
        let step = rules.step(state, &mv);
        worth(step.reward, step.again, values[book.states.find(&step.next)?]?).ok()
    };
    let mut gains = book.game.moves(state).map(gain);
    if let Some(Some(best)) = gains.try_fold(None, |best, gain| Some(best.max(Some(gain?)))) {
        return Ok(best);
    }
    let bounds = question.within(&Position::new(state.clone()), Bounds::ANY);
    let value = bounds.map_err(|it| it.explain_from(book.game, state))?.exact();
    value.ok_or_else(|| Error::unsupported("a book holds values, which this solver does not find"))
}

/// Takes in the section of a step.
fn learn(values: &mut Values, section: &[u8]) {
    for &[number, value] in numbers(section).collect::<Vec<_>>().as_chunks().0 {
        if let Some(known) = values.get_mut(number as usize) {
            *known = Some(unzigzag(value));
        }
    }
}

impl<K: Key> Worker<'_, K> {
    pub fn write_book(&mut self, book: &Listed, options: &Options) -> Result<()> {
        let searched = self.journal.steps.iter().take_while(|it| it.notes[0] == SEARCHED).count();
        // The files are quick to write again.
        self.journal.truncate(searched);
        let mut values = vec![None; book.states.len()];
        for step in 0..searched {
            learn(&mut values, &self.journal.read(step, 0)?);
        }
        self.search(book, options, &mut values)?;
        let mut own: Vec<_> = book.places.iter().zip(values).collect();
        own.retain(|((_, key), _)| owner(*key, self.team.size) == self.team.me);
        own.sort_unstable();
        let layers: BTreeSet<_> = book.places.iter().map(|place| place.0).collect();
        for &layer in layers.iter().rev() {
            let some = own.split_off(own.partition_point(|(place, _)| place.0 < layer));
            let keys: Vec<_> = some.iter().map(|(place, _)| K::narrow(place.1)).collect();
            let worth = |at: usize| Worth { value: some[at].1.unwrap_or_default(), remoteness: 0 };
            self.enter(layer)?;
            self.publish(layer, &keys, worth, Vec::new())?;
        }
        Ok(())
    }

    fn search(&mut self, book: &Listed, options: &Options, values: &mut Values) -> Result<()> {
        let mut engine = Engine::new(options.clone());
        std::mem::swap(&mut engine.budget, &mut self.budget);
        let Team { me, size, .. } = *self.team;
        let began = Instant::now();
        for (ply, &end) in book.plies.iter().enumerate().rev() {
            let first = ply.checked_sub(1).map_or(0, |it| book.plies[it]);
            let open: Vec<_> = (first..end).filter(|&it| values[it].is_none()).collect();
            let mut own = open.chunks(RUN).skip(me).step_by(size).flatten();
            let mut left = open.len();
            while left > 0 {
                let mut found = Vec::new();
                let mut failure = None;
                let due = Instant::now() + (began.elapsed() / 10).clamp(STEP[0], STEP[1]);
                while failure.is_none()
                    && Instant::now() < due
                    && let Some(&number) = own.next()
                {
                    match value(book, number, values, &mut engine.question(book.game.model())) {
                        Ok(value) => found.extend([number as u64, value as u64]),
                        Err(error) if size > 1 || found.is_empty() => return Err(error),
                        Err(error) => failure = Some(error),
                    }
                }
                let mut section = Section::new(0);
                for &[number, value] in self.team.gather(&found)?.concat().as_chunks().0 {
                    section.push([number.into(), zigzag(value as Score)]);
                }
                learn(values, &section.bytes);
                left = left.saturating_sub(section.count);
                self.journal.append(&[SEARCHED], vec![section])?;
                failure.map_or(Ok(()), Err)?;
            }
        }
        std::mem::swap(&mut engine.budget, &mut self.budget);
        Ok(())
    }
}
