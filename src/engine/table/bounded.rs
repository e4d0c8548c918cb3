//! Transposition tables: bounds on values, in a bounded space that threads share.
//!
//! A table starts small, so that a tiny game pays nothing, and doubles in place between rounds of
//! search as it fills. Once the memory limit stops that, the entries that took least work give way.

use std::hash::BuildHasher;
use std::sync::Arc;

use super::buckets::Transpositions;
use super::memo::is_bulky;
use super::packed::Packed;
use super::wide::{HASHER, Wide};
use crate::Game;
use crate::base::bounds::Bounds;
use crate::base::halt::Halt;
use crate::base::limits::{Ledger, heap_bytes};
use crate::base::threshold;
use crate::engine::model::{Finding, State, Subject};

pub(crate) enum Bounded<G: Game> {
    Packed(Packed),
    Keys(Wide<u128>),
    States(Wide<G::State>),
}

impl<G: Game> Bounded<G> {
    /// A table for values of about `magnitude`, and states like `sample`.
    pub fn new(
        key_bits: Option<u32>,
        magnitude: u64,
        sample: &G::State,
        ledger: &Arc<Ledger>,
    ) -> Result<Self, Halt> {
        match key_bits.and_then(|bits| Packed::new(bits, magnitude, ledger)) {
            Some(packed) => Ok(Bounded::Packed(packed)),
            None if key_bits.is_some() && is_bulky::<G::State>() => {
                Wide::new(0, ledger).map(Bounded::Keys)
            }
            None => Wide::new(heap_bytes(sample), ledger).map(Bounded::States),
        }
    }

    pub fn known(&self, game: &G, state: &G::State) -> Bounds {
        self.get(game, self.hash(game, state), state)
    }

    /// The magnitude of a value that did not fit, if there was one. The table kept a weaker bound.
    pub fn overflow(&self) -> Option<u64> {
        match self {
            Bounded::Packed(packed) => packed.overflow(),
            _ => None,
        }
    }

    /// Grows if the table is filling up, and tells how many nodes may pass before it is asked again.
    pub fn make_room(&mut self, ledger: &Arc<Ledger>, threads: usize) -> u64 {
        (self.grow(ledger, threads, 0) as u64 / 8).max(threshold(1 << 12, 4))
    }

    fn grow(&mut self, ledger: &Arc<Ledger>, threads: usize, wanted: usize) -> usize {
        match self {
            Bounded::Packed(packed) => packed.make_room(ledger, threads, wanted),
            Bounded::Keys(keys) => keys.make_room(ledger, wanted),
            Bounded::States(states) => states.make_room(ledger, wanted),
        }
    }

    /// Grows until it has room for so many entries, or the memory ends.
    pub fn reserve(&mut self, ledger: &Arc<Ledger>, entries: usize) {
        let mut slots = 0;
        loop {
            let grown = self.grow(ledger, 1, entries.saturating_add(entries / 3));
            if std::mem::replace(&mut slots, grown) == grown {
                return;
            }
        }
    }

    /// Each entry's bounds and work.
    pub fn findings(&mut self, each: &mut dyn FnMut(Subject, Finding)) {
        let mut each =
            |subject, Bounds { low, high }, work: u32| each(subject, [low, high, work.into()]);
        match self {
            Bounded::Packed(it) => {
                it.entries(&mut |key, bounds, work| each(Subject::Key(key), bounds, work))
            }
            Bounded::Keys(keys) => keys.list(|&key| Subject::Key(key), &mut each),
            Bounded::States(states) => {
                states.list(|it| Subject::State(State::new(it.clone())), &mut each)
            }
        }
    }

    pub fn insert(&self, game: &G, subject: &Subject, [low, high, work]: Finding) {
        let (bounds, work) = (Bounds::from(low..=high), work.clamp(0, 63) as u8);
        match self {
            Bounded::Packed(it) => it.insert(subject.key(game), bounds, work.into()),
            Bounded::Keys(keys) => keys.insert(Some(subject.key(game)), bounds, work),
            Bounded::States(states) => states.insert(subject.state(game), bounds, work),
        }
    }
}

impl<G: Game> Transpositions<G> for Bounded<G> {
    #[inline(always)]
    fn hash(&self, game: &G, state: &G::State) -> u64 {
        match self {
            Bounded::Packed(packed) => packed.hash(game, state),
            Bounded::Keys(_) => HASHER.hash_one(game.key(state)),
            Bounded::States(_) => HASHER.hash_one(state),
        }
    }

    #[inline(always)]
    fn prefetch(&self, hash: u64) {
        match self {
            Bounded::Packed(packed) => Transpositions::<G>::prefetch(packed, hash),
            Bounded::Keys(keys) => keys.prefetch(hash),
            Bounded::States(states) => states.prefetch(hash),
        }
    }

    #[inline(always)]
    fn prefetch_entry(&self, hash: u64) {
        match self {
            Bounded::Packed(_) => {}
            Bounded::Keys(keys) => keys.prefetch_entry(hash),
            Bounded::States(states) => states.prefetch_entry(hash),
        }
    }

    #[inline(always)]
    fn prepare(&self, hash: u64) {
        match self {
            Bounded::Packed(_) => {}
            Bounded::Keys(keys) => keys.prepare(hash),
            Bounded::States(states) => states.prepare(hash),
        }
    }

    #[inline(always)]
    fn get(&self, game: &G, hash: u64, state: &G::State) -> Bounds {
        match self {
            Bounded::Packed(packed) => packed.get(game, hash, state),
            Bounded::Keys(keys) => keys.get(hash, &game.key(state)),
            Bounded::States(states) => states.get(hash, state),
        }
    }

    #[inline(always)]
    fn put(&self, game: &G, hash: u64, state: &G::State, bounds: Bounds, work: u32) {
        match self {
            Bounded::Packed(packed) => packed.put(game, hash, state, bounds, work),
            Bounded::Keys(keys) => keys.put(hash, &game.key(state), bounds, work as u8 + 1),
            Bounded::States(states) => states.put(hash, state, bounds, work as u8 + 1),
        }
    }
}
