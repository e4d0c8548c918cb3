//! A worker's share of one layer, by key.

use std::sync::Arc;

use super::super::block::mix;
use crate::Error;
use crate::base::cpu::prefetch;
use crate::base::error::OrRaise;
use crate::base::limits::{Lease, Ledger};
use crate::base::system::zeroed;

/// A key, in as few words as the game's allows.
pub(super) trait Key: Copy + Ord + Default + Into<u128> {
    const WORDS: usize;
    fn narrow(key: u128) -> Self;

    /// Adds a message: a key, and up to two `more` words.
    #[inline(always)]
    fn write<const N: usize>(key: u128, more: [u64; N], words: &mut Vec<u64>) {
        let mut message = [key as u64, (key >> 64) as u64, 0, 0];
        message[Self::WORDS..][..N].copy_from_slice(&more);
        words.extend_from_slice(&message[..Self::WORDS + N]);
    }

    #[inline(always)]
    fn read(words: &[u64]) -> Self {
        Self::narrow(
            words[..Self::WORDS].iter().rev().fold(0, |key, &word| key << 64 | u128::from(word)),
        )
    }

    /// The key with its bits flipped, so that fresh memory holds only the key of all ones.
    #[inline(always)]
    fn flipped(self) -> Self {
        Self::narrow(!self.into())
    }
}

impl Key for u64 {
    const WORDS: usize = 1;

    #[inline(always)]
    fn narrow(key: u128) -> u64 {
        key as u64
    }
}

impl Key for u128 {
    const WORDS: usize = 2;

    #[inline(always)]
    fn narrow(key: u128) -> u128 {
        key
    }
}

/// The worker, of `workers`, that has a key. A [`Map`] goes by the higher bits of the same hash.
#[inline(always)]
pub(super) fn owner(key: u128, workers: usize) -> usize {
    if workers == 1 { 0 } else { (((mix(key) >> 12 & 0xff_ffff) * workers as u64) >> 24) as usize }
}

/// Open addressing. The keys lie apart from their values, which a set does without.
pub(super) struct Map<K, V> {
    keys: Vec<K>,
    values: Vec<V>,
    count: usize,
    ledger: Arc<Ledger>,
    lease: Lease,
}

impl<K: Key, V: Copy + Default> Map<K, V> {
    /// A map with room for `count`, and more if memory is plentiful, since that is quicker.
    pub fn new(count: usize, ledger: &Arc<Ledger>) -> Self {
        let is_plentiful = ledger.has_room(16 * count * (size_of::<K>() + size_of::<V>()));
        Self::tight(if is_plentiful { count / 5 * 8 + count % 5 } else { count }, ledger)
    }

    pub fn tight(count: usize, ledger: &Arc<Ledger>) -> Self {
        let each = size_of::<K>() + size_of::<V>();
        let mut lease = Lease::new(ledger);
        let slots = 16 + count + count / 4;
        lease.take(slots * each).or_raise();
        Map { keys: zeroed(slots), values: zeroed(slots), count: 0, ledger: ledger.clone(), lease }
    }

    #[inline(always)]
    fn home(&self, key: K) -> usize {
        ((u128::from(mix(key.into())) * self.keys.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    pub fn prefetch(&self, key: K) {
        let home = self.home(key);
        prefetch(&self.keys[home]);
        if size_of::<V>() > 0 {
            prefetch(&self.values[home]);
        }
    }

    #[inline(always)]
    fn slot(&self, key: K) -> usize {
        let mut slot = self.home(key);
        while self.keys[slot] != key.flipped() && self.keys[slot] != K::default() {
            slot = if slot + 1 == self.keys.len() { 0 } else { slot + 1 };
        }
        slot
    }

    #[inline(always)]
    pub fn get(&self, key: K) -> Option<V> {
        let slot = self.slot(key);
        (self.keys[slot] != K::default()).then(|| self.values[slot])
    }

    /// Tells whether the key is new.
    #[inline(always)]
    pub fn insert(&mut self, key: K, value: V) -> bool {
        if self.count >= self.keys.len() - self.keys.len() / 6 || key.flipped() == K::default() {
            self.grow(key);
        }
        let slot = self.slot(key);
        let is_new = std::mem::replace(&mut self.keys[slot], key.flipped()) == K::default();
        self.values[slot] = value;
        self.count += usize::from(is_new);
        is_new
    }

    #[cold]
    fn grow(&mut self, next: K) {
        if next.flipped() == K::default() {
            Error::unsupported("a database cannot hold the key of 128 ones").raise();
        }
        let mut larger = Map::new(self.count + self.count / 2, &self.ledger);
        for (key, &value) in
            self.keys.iter().zip(&self.values).filter(|(key, _)| **key != K::default())
        {
            larger.insert(key.flipped(), value);
        }
        *self = larger;
    }

    /// Inserts many, with their slots fetched ahead.
    pub fn fill(&mut self, keys: &[K], values: impl Iterator<Item = V>) {
        for (place, (&key, value)) in keys.iter().zip(values).enumerate() {
            keys.get(place + AHEAD).inspect(|&&later| self.prefetch(later));
            self.insert(key, value);
        }
    }

    /// The keys in order, and what pays for their memory.
    pub fn into_sorted(self) -> (Vec<K>, Lease) {
        let mut keys = self.keys;
        let mut kept = 0;
        for slot in 0..keys.len() {
            let key = keys[slot];
            keys[kept] = key.flipped();
            kept += usize::from(key != K::default());
        }
        keys.truncate(kept);
        keys.sort_unstable();
        (keys, self.lease)
    }
}

/// How many messages ahead a slot is fetched.
pub(super) const AHEAD: usize = 24;

/// The message that comes [`AHEAD`] of the one at `place`, where each has `width` words.
#[inline(always)]
pub(super) fn ahead(words: &[u64], place: usize, width: usize) -> Option<&[u64]> {
    words.get((place + AHEAD) * width..)?.get(..width)
}
