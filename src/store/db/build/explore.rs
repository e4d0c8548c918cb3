//! Asks the rules of a game without keys for each position's moves, once, and logs the answers.
//!
//! The rules of such a game, most often a script, cost far more than all the rest of its build. So
//! this can stop after any position, and the steps that follow read only the log.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use super::super::space::{Place, key_of_text};
use super::log::{Kind, Log};
use super::logged::{put_ending, put_move, put_position, take_position};
use super::map::Map;
use super::team::Stop;
use crate::base::error::{OrRaise, catch};
use crate::base::limits::{Budget, Lease, Store};
use crate::base::text::quote;
use crate::base::threshold;
use crate::engine::model::{Notated, Rules, State};
use crate::engine::table::Interner;
use crate::{Error, Result};

/// The most work that is lost when the process is killed.
const BETWEEN_SAVES: Duration = Duration::from_millis(100);
/// The most states whose places are remembered.
const REMEMBERED: usize = threshold(1 << 18, 8);

/// A layer that has been reached, and not all expanded.
struct Frontier {
    seen: Map<u128, ()>,
    /// The texts of the positions to expand, in the order of the log.
    waiting: VecDeque<Box<str>>,
    lease: Lease,
}

impl Frontier {
    fn wait(&mut self, text: &str) {
        self.lease.take(text.len() + 40).or_raise();
        self.waiting.push_back(text.into());
    }
}

struct Explorer<'e, 'f> {
    game: &'e dyn Notated,
    rules: Rules<'e>,
    log: &'e mut Log<'f>,
    stop: &'e Stop,
    budget: &'e mut Budget,
    frontiers: BTreeMap<u32, Frontier>,
    /// The states met lately and their places, since it is dear to write a state and hash that.
    recent: Interner<State>,
    places: Store<Place>,
}

/// Whether a game's states can be kept as their texts, if all are like `state`.
pub(super) fn is_recognized(game: &dyn Notated, state: &State) -> bool {
    game.recognize(&game.identify(state)).as_ref() == Some(state)
}

/// Completes the log of all that play can reach from `roots`, or saves as much as it came to.
pub(super) fn explore(
    game: &dyn Notated,
    rules: Rules,
    roots: &[State],
    log: &mut Log,
    stop: &Stop,
    budget: &mut Budget,
) -> Result<()> {
    let recent = Interner::new(&budget.ledger);
    let places = Store::new(&budget.ledger);
    let frontiers = BTreeMap::new();
    let mut explorer = Explorer { game, rules, log, stop, budget, frontiers, recent, places };
    let result = catch(|| explorer.run(roots)).flatten();
    explorer.log.save().and(result)
}

impl Explorer<'_, '_> {
    fn run(&mut self, roots: &[State]) -> Result<()> {
        let lowest = roots.iter().map(|root| self.layer(root)).min().unwrap_or(0);
        // Every root is logged before any moves are.
        if self.log.count(Kind::Moves, lowest) == 0 {
            roots.iter().try_for_each(|root| self.reach(root, 0).map(drop))?;
        }
        let mut layer = lowest;
        let mut saved = Instant::now();
        let mut record = Vec::new();
        while let Some(next) = self.unfinished_layer(layer) {
            layer = next;
            while let Some(text) = self.frontier(layer)?.waiting.pop_front() {
                self.expand(&text, layer, &mut record)?;
                self.log.add(Kind::Moves, layer, &record)?;
                if saved.elapsed() > BETWEEN_SAVES {
                    self.log.save().and_then(|()| self.stop.check())?;
                    saved = Instant::now();
                }
            }
            self.frontiers.remove(&layer);
        }
        Ok(())
    }

    fn unfinished_layer(&self, first: u32) -> Option<u32> {
        let count = |kind, layer| self.log.count(kind, layer);
        self.log.layers(first).find(|&it| count(Kind::Moves, it) < count(Kind::Position, it))
    }

    fn layer(&self, state: &State) -> u32 {
        if self.rules.settings.hints { self.game.layer(state) } else { 0 }
    }

    /// A layer's frontier. When a run first needs it, all that is known of it has been saved.
    fn frontier(&mut self, layer: u32) -> Result<&mut Frontier> {
        if !self.frontiers.contains_key(&layer) {
            let ledger = &self.budget.ledger;
            let seen = Map::new(self.log.count(Kind::Position, layer), ledger);
            let mut new = Frontier { seen, waiting: VecDeque::new(), lease: Lease::new(ledger) };
            let expanded = self.log.count(Kind::Moves, layer);
            let mut number = 0;
            self.log.read(Kind::Position, layer, self.stop, |record| {
                let (key, text) = take_position(record)?;
                new.seen.insert(key, ());
                if number >= expanded {
                    new.wait(str::from_utf8(text).ok()?);
                }
                number += 1;
                Some(())
            })?;
            self.frontiers.insert(layer, new);
        }
        Ok(self.frontiers.get_mut(&layer).expect("it has just been made"))
    }

    /// Writes the moves of the position with this `text` to `record`.
    fn expand(&mut self, text: &str, layer: u32, record: &mut Vec<u8>) -> Result<()> {
        self.budget.visit().or_raise();
        let state = self.game.recognize(text).ok_or_else(|| unrecognized(text))?;
        let rules = self.rules;
        let mut lease = Lease::new(&self.budget.ledger);
        record.clear();
        for (number, mv) in (1_usize..).zip(rules.game.moves(&state)) {
            self.budget.tick().or_raise();
            if number.is_multiple_of(1 << 12) {
                lease.take(64 << 12).or_raise();
            }
            let step = rules.step(&state, &mv);
            put_move(record, self.reach(&step.next, layer)?, step.reward, step.again);
        }
        if record.is_empty() {
            put_ending(record, rules.settings.ending_or_raise(rules.game.score(&state)));
        }
        Ok(())
    }

    /// The place of a state that is reached from the layer `from`. A new one is logged.
    fn reach(&mut self, state: &State, from: u32) -> Result<Place> {
        let known = self.recent.find(state).map(|number| self.places[number]);
        let layer = known.map_or_else(|| self.layer(state), |place| place.0);
        if layer < from {
            let text = quote(&self.game.show(state));
            return Err(Error::rules(format!(
                "a move leads back from layer {from} to layer {layer}, to the position {text}"
            )));
        } else if let Some(place) = known {
            return Ok(place);
        }
        let text = self.game.identify(state);
        // This also shows that no other state has the same text.
        if self.game.recognize(&text).as_ref() != Some(state) {
            return Err(unrecognized(&text));
        }
        let key = key_of_text(&text);
        let frontier = self.frontier(layer)?;
        if frontier.seen.insert(key, ()) {
            frontier.wait(&text);
            self.log.add(Kind::Position, layer, &put_position(key, &text))?;
        }
        let ledger = &self.budget.ledger;
        if self.recent.len() == REMEMBERED || ledger.is_half_full() {
            self.recent = Interner::new(ledger);
            self.places = Store::new(ledger);
        }
        self.recent.intern(state).and_then(|_| self.places.push((layer, key))).or_raise();
        Ok((layer, key))
    }
}

fn unrecognized(text: &str) -> Error {
    let fix = "make `recognize` undo `identify`, or leave it out";
    Error::rules(format!("the text {} is not recognized as its own state; {fix}", quote(text)))
}
