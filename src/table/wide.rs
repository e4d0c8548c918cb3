//! A transposition table for what does not pack: long keys, large values, or no key at all.

use std::hash::{BuildHasher, Hash};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use super::bounded::Transpositions;
use super::buckets::{allocate, bucket_of, next_size};
use super::memo::is_bulky;
use crate::Game;
use crate::base::cpu::prefetch;
use crate::base::halt::Halt;
use crate::game::Bounds;
use crate::limits::{Lease, Ledger, heap_bytes};
use crate::rules::Rules;

const WAYS: usize = 4;

/// Fixed, so that node counts repeat from run to run.
const HASHER: foldhash::quality::FixedState = foldhash::quality::FixedState::with_seed(0);

pub(crate) enum Wide<G: Game> {
    Keys(Buckets<u128>),
    States(Buckets<G::State>),
}

pub(crate) struct Buckets<K> {
    buckets: Vec<Bucket<K>>,
    /// A byte of each entry's hash, kept apart so that a miss takes no lock and little cache.
    tags: Vec<AtomicU32>,
    _lease: Lease,
}

/// A thread that finds a bucket locked does without it.
type Bucket<K> = Mutex<Entries<K>>;

struct Entries<K> {
    /// The logarithm of the work that each entry saves; 0 for an empty one.
    work: [u8; WAYS],
    held: [Option<(K, Bounds)>; WAYS],
}

/// Never 0, which marks an empty entry.
#[inline(always)]
fn tag(hash: u64) -> u8 {
    (hash as u8).max(1)
}

impl<G: Game> Wide<G> {
    /// A table whose states own about `heap` bytes each.
    pub fn new(rules: Rules<G>, heap: usize, ledger: &Arc<Ledger>) -> Result<Self, Halt> {
        if rules.key_bits().is_some() && is_bulky::<G::State>() {
            Buckets::small(0, ledger).map(Wide::Keys)
        } else {
            Buckets::small(heap, ledger).map(Wide::States)
        }
    }

    pub fn make_room(&mut self, ledger: &Arc<Ledger>, threads: usize) -> usize {
        match self {
            Wide::Keys(keys) => keys.make_room(ledger, threads),
            Wide::States(states) => states.make_room(ledger, threads),
        }
    }
}

impl<K: Clone + Eq + Hash + Send> Buckets<K> {
    fn bucket_bytes(heap: usize) -> usize {
        size_of::<Bucket<K>>() + size_of::<AtomicU32>() + WAYS * heap
    }

    fn small(heap: usize, ledger: &Arc<Ledger>) -> Result<Self, Halt> {
        let fits = |&count: &usize| ledger.has_room(4 * count * Self::bucket_bytes(heap));
        Self::empty([1024, 64].into_iter().find(fits).unwrap_or(1), heap, ledger, 1)
    }

    fn empty(
        count: usize,
        heap: usize,
        ledger: &Arc<Ledger>,
        threads: usize,
    ) -> Result<Self, Halt> {
        let mut lease = Lease::new(ledger);
        lease.take(count * Self::bucket_bytes(heap))?;
        let empty = || Mutex::new(Entries { work: [0; WAYS], held: [const { None }; WAYS] });
        let buckets = allocate(count, threads, empty).ok_or(Halt::MEMORY)?;
        let tags = allocate(count, threads, AtomicU32::default).ok_or(Halt::MEMORY)?;
        Ok(Buckets { buckets, tags, _lease: lease })
    }

    /// Grows when three quarters full, and gives the number of entries.
    fn make_room(&mut self, ledger: &Arc<Ledger>, threads: usize) -> usize {
        let count = self.buckets.len();
        let sample = self.buckets.iter_mut().take(128).flat_map(Mutex::get_mut);
        let weights: Vec<_> =
            sample.flat_map(|it| it.held.iter().flatten()).map(|it| heap_bytes(&it.0)).collect();
        let heap = weights.iter().sum::<usize>() / weights.len().max(1);
        if 4 * weights.len() > 3 * count.min(128) * WAYS
            && let Some(more) = next_size(count, Self::bucket_bytes(heap), ledger)
            && let Ok(larger) = Self::empty(more, heap, ledger, threads)
        {
            let old = std::mem::replace(self, larger);
            for Entries { work, held } in old.buckets.into_iter().flat_map(Mutex::into_inner) {
                for ((key, bounds), work) in
                    held.iter().zip(work).filter_map(|(it, work)| Some((it.as_ref()?, work)))
                {
                    self.put(HASHER.hash_one(key), key, *bounds, work);
                }
            }
        }
        self.buckets.len() * WAYS
    }

    #[inline(always)]
    fn prefetch(&self, hash: u64) {
        prefetch(&self.tags[bucket_of(hash, self.tags.len())]);
    }

    #[inline(always)]
    fn get(&self, hash: u64, key: &K) -> Bounds {
        let place = bucket_of(hash, self.tags.len());
        let tags = self.tags[place].load(Relaxed).to_le_bytes();
        if tags.iter().fold(false, |any, &it| any | (it == tag(hash)))
            && let Ok(entries) = self.buckets[place].try_lock()
            && let Some(way) = entries.find(tags, hash, key)
            && let Some((_, bounds)) = entries.held[way]
        {
            return bounds;
        }
        Bounds::ANY
    }

    #[inline(always)]
    fn put(&self, hash: u64, key: &K, bounds: Bounds, work: u8) {
        let place = bucket_of(hash, self.tags.len());
        let Ok(mut entries) = self.buckets[place].try_lock() else { return };
        let mut tags = self.tags[place].load(Relaxed).to_le_bytes();
        if let Some(way) = entries.find(tags, hash, key) {
            entries.held[way].iter_mut().for_each(|(_, known)| *known = known.and(bounds));
            entries.work[way] = entries.work[way].max(work);
        } else {
            let way = (0..WAYS).min_by_key(|&way| entries.work[way]).unwrap_or(0);
            (tags[way], entries.work[way], entries.held[way]) =
                (tag(hash), work, Some((key.clone(), bounds)));
            self.tags[place].store(u32::from_le_bytes(tags), Relaxed);
        }
    }
}

impl<K: Eq> Entries<K> {
    #[inline(always)]
    fn find(&self, tags: [u8; WAYS], hash: u64, key: &K) -> Option<usize> {
        (0..WAYS).find(|&way| {
            tags[way] == tag(hash) && self.held[way].as_ref().is_some_and(|it| it.0 == *key)
        })
    }
}

impl<G: Game> Transpositions<G> for Wide<G> {
    #[inline(always)]
    fn hash(&self, game: &G, state: &G::State) -> u64 {
        match self {
            Wide::Keys(_) => HASHER.hash_one(game.key(state)),
            Wide::States(_) => HASHER.hash_one(state),
        }
    }

    #[inline(always)]
    fn prefetch(&self, hash: u64) {
        match self {
            Wide::Keys(keys) => keys.prefetch(hash),
            Wide::States(states) => states.prefetch(hash),
        }
    }

    #[inline(always)]
    fn get(&self, game: &G, hash: u64, state: &G::State) -> Bounds {
        match self {
            Wide::Keys(keys) => keys.get(hash, &game.key(state)),
            Wide::States(states) => states.get(hash, state),
        }
    }

    #[inline(always)]
    fn put(&self, game: &G, hash: u64, state: &G::State, bounds: Bounds, work: u32) {
        match self {
            Wide::Keys(keys) => keys.put(hash, &game.key(state), bounds, work as u8 + 1),
            Wide::States(states) => states.put(hash, state, bounds, work as u8 + 1),
        }
    }
}
