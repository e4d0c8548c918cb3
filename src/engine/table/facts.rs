//! What is known of each part's nimber, never forgotten.

use std::sync::Arc;

use super::Interner;
use super::buckets::{bucket_of, free_bytes, scramble, unscramble};
use crate::base::cpu::prefetch;
use crate::base::halt::Halt;
use crate::base::limits::{Lease, Ledger, Store};
use crate::base::system::zeroed;
use crate::base::threshold;
use crate::engine::model::{Finding, Keep, Rules, State, Subject};
use crate::{Game, Nimber};

/// A nimber, or a set of values below 63 that it is not. The lowest bit tells which.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Fact(u64);

impl Fact {
    /// The values that a set can hold.
    pub const SET: Nimber = 63;

    /// A search has listed an option for each smaller value, so the top bit is free.
    #[inline(always)]
    pub fn exactly(nimber: Nimber) -> Self {
        Fact(nimber << 1 | 1)
    }

    #[inline(always)]
    pub fn none_of(set: u64) -> Self {
        Fact(set << 1)
    }

    #[inline(always)]
    pub fn nimber(self) -> Option<Nimber> {
        (self.0 & 1 == 1).then_some(self.0 >> 1)
    }

    /// The set, of a fact that is no nimber.
    #[inline(always)]
    pub fn excluded(self) -> u64 {
        self.0 >> 1
    }

    #[inline(always)]
    pub fn excludes(self, value: Nimber) -> bool {
        value < Self::SET && self.excluded() >> value & 1 == 1
    }
}

pub(crate) struct Facts<G: Game> {
    packed: Option<Words>,
    /// The states that have no short key, and those whose nimbers do not fit beside it.
    states: Interner<G::State>,
    facts: Store<Fact>,
}

impl<G: Game> Facts<G> {
    pub fn new(key_bits: Option<u32>, ledger: &Arc<Ledger>) -> Self {
        let bits = key_bits.filter(|&bits| bits <= 56);
        let packed =
            bits.and_then(|bits| Words::new(bits.max(1), threshold(1 << 8, 8), ledger).ok());
        Facts { packed, states: Interner::new(ledger), facts: Store::new(ledger) }
    }

    /// What the other methods need with `state`. Its entry starts on its way to the cache.
    #[inline(always)]
    pub fn locate(&self, game: &G, state: &G::State) -> u64 {
        let Some(packed) = &self.packed else { return 0 };
        let tag = scramble(game.key(state), packed.key_bits);
        prefetch(&packed.entries[packed.home(tag)]);
        tag
    }

    #[inline(always)]
    pub fn get(&self, tag: u64, state: &G::State) -> Fact {
        let packed = self.packed.as_ref().map_or(0, |it| it.entries[it.find(tag)] & it.payload);
        if packed & 1 == 0 && !self.facts.is_empty() {
            let whole = self.states.find(state).and_then(|slot| self.facts.get(slot));
            return whole.copied().unwrap_or(Fact(packed));
        }
        Fact(packed)
    }

    #[inline(always)]
    pub fn put(&mut self, tag: u64, state: &G::State, fact: Fact) -> Result<(), Halt> {
        match &mut self.packed {
            Some(packed) if fact.0 <= packed.payload || fact.nimber().is_none() => {
                packed.put(tag, fact.0 & packed.payload)
            }
            _ => {
                let slot = self.states.intern(state)?;
                self.facts.resize(self.states.len(), Fact::default())?;
                self.facts[slot] = fact;
                Ok(())
            }
        }
    }
}

/// A finding is the bits of a fact.
impl<G: Game> Keep for Facts<G> {
    fn findings(&mut self, each: &mut dyn FnMut(Subject, Finding)) {
        if let Some(Words { entries, key_bits, payload, .. }) = &self.packed {
            for entry in entries.iter().filter(|&&it| it != 0) {
                each(Subject::Key(unscramble(*entry, *key_bits)), [(entry & payload) as i64, 0, 0]);
            }
        }
        for (state, fact) in self.states.iter().zip(self.facts.iter()) {
            each(Subject::State(State::new(state.clone())), [fact.0 as i64, 0, 0]);
        }
    }

    /// Entries come in the order of their tags, and would all crowd the start of a small table.
    fn take_notes(&mut self, _: Rules, _: &[u64], findings: usize) -> Result<(), Halt> {
        if let Some(old) = self.packed.as_mut().filter(|it| it.room < findings) {
            *old = Words::new(
                old.key_bits,
                findings.saturating_mul(3).min(isize::MAX as usize / 8),
                &old.ledger,
            )?;
        }
        Ok(())
    }

    fn take_finding(
        &mut self,
        rules: Rules,
        subject: Subject,
        [bits, ..]: Finding,
    ) -> Result<(), Halt> {
        let game: &G = rules.native();
        let fact = Fact(bits as u64);
        match (&mut self.packed, &subject) {
            (Some(packed), &Subject::Key(key)) if fact.0 <= packed.payload => {
                packed.put(scramble(key, packed.key_bits), fact.0)
            }
            _ => subject
                .state(game)
                .map_or(Ok(()), |state| self.put(self.locate(game, &state), &state, fact)),
        }
    }
}

/// Open addressing, with a tag and a fact in each word. The tag is the key times an odd number,
/// which is a bijection on keys of its width, so a hit is exact. An empty word is 0.
struct Words {
    entries: Vec<u64>,
    key_bits: u32,
    /// The bits under the tag.
    payload: u64,
    /// How many more entries fit before the table should grow.
    room: usize,
    ledger: Arc<Ledger>,
    _lease: Lease,
}

impl Words {
    fn new(key_bits: u32, count: usize, ledger: &Arc<Ledger>) -> Result<Self, Halt> {
        let mut lease = Lease::new(ledger);
        lease.take(count * size_of::<u64>())?;
        let entries = zeroed(count);
        let payload = u64::MAX >> key_bits;
        let ledger = ledger.clone();
        Ok(Words { entries, key_bits, payload, room: count / 2, ledger, _lease: lease })
    }

    #[inline(always)]
    fn home(&self, tag: u64) -> usize {
        bucket_of(tag, self.entries.len())
    }

    /// The place of the tag's entry, or of the empty one that it would take.
    #[inline(always)]
    fn find(&self, tag: u64) -> usize {
        let mut place = self.home(tag);
        while self.entries[place] != 0 && self.entries[place] ^ tag > self.payload {
            place = if place + 1 == self.entries.len() { 0 } else { place + 1 };
        }
        place
    }

    #[inline(always)]
    fn put(&mut self, tag: u64, payload: u64) -> Result<(), Halt> {
        if self.room == 0 {
            self.grow()?;
        }
        if payload != 0 {
            let place = self.find(tag);
            self.room -= usize::from(self.entries[place] == 0);
            self.entries[place] = tag | payload;
        }
        Ok(())
    }

    /// Where there is no memory to grow into, the table fills up to seven eighths instead.
    #[cold]
    fn grow(&mut self) -> Result<(), Halt> {
        let count = self.entries.len();
        let used = self.entries.iter().filter(|&&it| it != 0).count();
        let larger = next_size(count, free_bytes(&self.ledger) / size_of::<u64>());
        match larger.and_then(|count| Words::new(self.key_bits, count, &self.ledger).ok()) {
            Some(mut larger) => {
                for &entry in self.entries.iter().filter(|&&entry| entry != 0) {
                    let place = larger.find(entry & !self.payload);
                    larger.entries[place] = entry;
                }
                larger.room -= used;
                *self = larger;
            }
            None => self.room = (count / 8 * 7).saturating_sub(used),
        }
        if self.room == 0 { Err(Halt::MEMORY) } else { Ok(()) }
    }
}

/// How many entries a table of `count` grows to, if there is memory for `most` beside it.
fn next_size(count: usize, most: usize) -> Option<usize> {
    const SMALL: usize = 1 << 22;
    match most / count {
        0..2 => None,
        // The last step is the longest, so that the old table takes little from the new.
        2..6 => Some(most),
        12.. if count < SMALL => Some(4 * count),
        _ => Some(2 * count),
    }
}
