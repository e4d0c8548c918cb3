//! One score for every state, never forgotten.

use std::sync::Arc;

use super::Interner;
use crate::base::cpu::prefetch;
use crate::base::halt::Halt;
use crate::base::limits::{Lease, Ledger, Store};
use crate::base::system::zeroed;
use crate::engine::model::{Finding, Keep, Rules, State, Subject};
use crate::{Error, Game, Score};

/// The score of a slot that has not been set. No state has it for a value.
pub(crate) const UNKNOWN: Score = Score::MIN;

/// The widest key that indexes an array.
const FLAT_BITS: u32 = 26;

/// The width of a game's key, if an array of that size leaves memory for the search.
pub(crate) fn flat_bits(key_bits: Option<u32>, ledger: &Ledger) -> Option<u32> {
    key_bits.filter(|&bits| bits <= FLAT_BITS && ledger.has_room(16 << bits))
}

/// Gives each state a slot that holds its score. A hot loop is compiled once for each kind.
pub(crate) trait Slots<G: Game> {
    fn slot(&mut self, game: &G, state: &G::State) -> Result<usize, Halt>;
    fn get(&self, slot: usize) -> Score;
    fn set(&mut self, slot: usize, score: Score);
}

pub(crate) enum Memo<G: Game> {
    Flat(Flat),
    Hashed(Hashed<G>),
}

impl<G: Game> Memo<G> {
    pub fn new(key_bits: Option<u32>, ledger: &Arc<Ledger>) -> Self {
        let flat = flat_bits(key_bits, ledger).and_then(|bits| Flat::new(bits, ledger).ok());
        flat.map_or_else(|| Memo::Hashed(Hashed::new(key_bits, ledger)), Memo::Flat)
    }

    #[inline]
    pub fn prefetch(&self, game: &G, state: &G::State) {
        if let Memo::Flat(flat) = self {
            prefetch(&flat.cells[flat.place(game.key(state))]);
        }
    }

    #[inline]
    pub fn find(&self, game: &G, state: &G::State) -> Option<Score> {
        let score = match self {
            Memo::Flat(flat) => Slots::<G>::get(flat, flat.place(game.key(state))),
            Memo::Hashed(hashed) => hashed.get(hashed.find(game, state)?),
        };
        (score != UNKNOWN).then_some(score)
    }
}

/// A finding is a score.
impl<G: Game> Keep for Memo<G> {
    fn findings(&mut self, each: &mut dyn FnMut(Subject, Finding)) {
        let slots = match &*self {
            Memo::Flat(flat) => flat.cells.len(),
            Memo::Hashed(hashed) => hashed.scores.len(),
        };
        for slot in (0..slots).filter(|&slot| self.get(slot) != UNKNOWN) {
            let subject = match &*self {
                Memo::Flat(_) => Subject::Key(slot as u128),
                Memo::Hashed(Hashed { index: Index::Keys(keys), .. }) => Subject::Key(keys[slot]),
                Memo::Hashed(Hashed { index: Index::States(all), .. }) => {
                    Subject::State(State::new(all[slot].clone()))
                }
            };
            each(subject, [self.get(slot), 0, 0]);
        }
    }

    fn take_finding(
        &mut self,
        rules: Rules,
        subject: Subject,
        [score, ..]: Finding,
    ) -> Result<(), Halt> {
        let game: &G = rules.native();
        let slot = match self {
            Memo::Flat(flat) => flat.place(subject.key(game)),
            Memo::Hashed(Hashed { index: Index::Keys(keys), scores }) => {
                let slot = keys.intern(&subject.key(game))?;
                scores.resize(keys.len(), UNKNOWN).map(|()| slot)?
            }
            Memo::Hashed(hashed) => match subject.state(game) {
                Some(state) => hashed.slot(game, &state)?,
                None => return Ok(()),
            },
        };
        self.set(slot, score);
        Ok(())
    }
}

impl<G: Game> Slots<G> for Memo<G> {
    #[inline]
    fn slot(&mut self, game: &G, state: &G::State) -> Result<usize, Halt> {
        match self {
            Memo::Flat(flat) => flat.slot(game, state),
            Memo::Hashed(hashed) => hashed.slot(game, state),
        }
    }

    #[inline]
    fn get(&self, slot: usize) -> Score {
        match self {
            Memo::Flat(flat) => Slots::<G>::get(flat, slot),
            Memo::Hashed(hashed) => hashed.get(slot),
        }
    }

    #[inline]
    fn set(&mut self, slot: usize, score: Score) {
        match self {
            Memo::Flat(flat) => Slots::<G>::set(flat, slot, score),
            Memo::Hashed(hashed) => hashed.set(slot, score),
        }
    }
}

/// An array indexed by key.
pub(crate) struct Flat {
    /// Each score is stored XOR `UNKNOWN`, so that pages fresh from the system are empty.
    cells: Vec<Score>,
    _lease: Lease,
}

impl Flat {
    fn new(bits: u32, ledger: &Arc<Ledger>) -> Result<Self, Halt> {
        let mut lease = Lease::new(ledger);
        lease.take(size_of::<Score>() << bits)?;
        Ok(Flat { cells: zeroed(1 << bits), _lease: lease })
    }

    #[inline(always)]
    fn place(&self, key: u128) -> usize {
        match usize::try_from(key) {
            Ok(place) if place < self.cells.len() => place,
            _ => Error::raise_wide_key(key, self.cells.len().ilog2()),
        }
    }
}

impl<G: Game> Slots<G> for Flat {
    #[inline(always)]
    fn slot(&mut self, game: &G, state: &G::State) -> Result<usize, Halt> {
        Ok(self.place(game.key(state)))
    }

    #[inline(always)]
    fn get(&self, slot: usize) -> Score {
        self.cells[slot] ^ UNKNOWN
    }

    #[inline(always)]
    fn set(&mut self, slot: usize, score: Score) {
        self.cells[slot] = score ^ UNKNOWN;
    }
}

/// Slots in the order that states are first seen.
pub(crate) struct Hashed<G: Game> {
    index: Index<G>,
    scores: Store<Score>,
}

enum Index<G: Game> {
    Keys(Interner<u128>),
    States(Interner<G::State>),
}

impl<G: Game> Hashed<G> {
    fn new(key_bits: Option<u32>, ledger: &Arc<Ledger>) -> Self {
        let index = if is_bulky::<G::State>() && key_bits.is_some() {
            Index::Keys(Interner::new(ledger))
        } else {
            Index::States(Interner::new(ledger))
        };
        Hashed { index, scores: Store::new(ledger) }
    }

    fn find(&self, game: &G, state: &G::State) -> Option<usize> {
        let slot = match &self.index {
            Index::Keys(keys) => keys.find(&game.key(state)),
            Index::States(states) => states.find(state),
        };
        slot.filter(|&slot| slot < self.scores.len())
    }
}

impl<G: Game> Slots<G> for Hashed<G> {
    #[inline]
    fn slot(&mut self, game: &G, state: &G::State) -> Result<usize, Halt> {
        let slot = match &mut self.index {
            Index::Keys(keys) => keys.intern(&game.key(state))?,
            Index::States(states) => states.intern(state)?,
        };
        while slot >= self.scores.len() {
            self.scores.push(UNKNOWN)?;
        }
        Ok(slot)
    }

    #[inline]
    fn get(&self, slot: usize) -> Score {
        self.scores[slot]
    }

    #[inline]
    fn set(&mut self, slot: usize, score: Score) {
        self.scores[slot] = score;
    }
}

/// Whether a key takes less room in a table than such a state.
pub(super) fn is_bulky<S>() -> bool {
    size_of::<S>() > size_of::<u128>() || std::mem::needs_drop::<S>()
}
