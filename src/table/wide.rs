//! A transposition table for what does not pack: long keys, large values, or no key at all.

use std::hash::{BuildHasher, Hash};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use super::bounded::Transpositions;
use super::buckets::{Growth, bucket_of};
use super::memo::is_bulky;
use crate::Game;
use crate::base::cpu::prefetch;
use crate::base::halt::Halt;
use crate::base::threshold;
use crate::game::Bounds;
use crate::limits::{Lease, Ledger, heap_bytes};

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
    lease: Lease,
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
    pub fn new(has_keys: bool, heap: usize, ledger: &Arc<Ledger>) -> Result<Self, Halt> {
        if has_keys && is_bulky::<G::State>() {
            Buckets::small(0, ledger).map(Wide::Keys)
        } else {
            Buckets::small(heap, ledger).map(Wide::States)
        }
    }

    pub fn make_room(&mut self, ledger: &Arc<Ledger>) -> usize {
        match self {
            Wide::Keys(keys) => keys.make_room(ledger),
            Wide::States(states) => states.make_room(ledger),
        }
    }
}

impl<K: Clone + Eq + Hash + Send> Buckets<K> {
    fn bucket_bytes(heap: usize) -> usize {
        size_of::<Bucket<K>>() + size_of::<AtomicU32>() + WAYS * heap
    }

    fn small(heap: usize, ledger: &Arc<Ledger>) -> Result<Self, Halt> {
        let fits = |&count: &usize| ledger.has_room(4 * count * Self::bucket_bytes(heap));
        let count = [threshold(1024, 2), 64].into_iter().find(fits).unwrap_or(1);
        let mut table =
            Buckets { buckets: Vec::new(), tags: Vec::new(), lease: Lease::new(ledger) };
        table.lease.take(count * Self::bucket_bytes(heap))?;
        table.extend(Growth::first(count)).ok_or(Halt::MEMORY).map(|()| table)
    }

    /// Adds empty buckets.
    fn extend(&mut self, growth: Growth) -> Option<()> {
        growth.reserve(&mut self.buckets).and(growth.reserve(&mut self.tags))?;
        self.buckets.resize_with(growth.count, || Mutex::new(Entries::EMPTY));
        self.tags.resize_with(growth.count, AtomicU32::default);
        Some(())
    }

    fn entries(&mut self, place: usize) -> &mut Entries<K> {
        self.buckets[place].get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// Grows when it is crowded, and gives the number of entries.
    fn make_room(&mut self, ledger: &Arc<Ledger>) -> usize {
        let (count, mut sample) = (self.buckets.len(), Sample::default());
        for place in 0..count.min(128) {
            let Entries { work, held } = self.entries(place);
            for (held, &work) in held.iter().zip(&*work) {
                sample.add(work, held.as_ref().map_or(0, |it| heap_bytes(&it.0)));
            }
        }
        let bytes = Self::bucket_bytes(sample.heap / sample.used.max(1));
        if sample.is_crowded(count * bytes)
            && let Some(growth) = Growth::after(count, bytes, ledger, &mut self.lease)
            && self.extend(growth).is_some()
        {
            // An entry only moves up, so from the top down none is moved twice.
            for place in (0..count).rev() {
                let Entries { work, held } = std::mem::replace(self.entries(place), Entries::EMPTY);
                *self.tags[place].get_mut() = 0;
                for (held, work) in held.into_iter().zip(work) {
                    let Some(held) = held else { continue };
                    let hash = HASHER.hash_one(&held.0);
                    let place = bucket_of(hash, growth.count);
                    let tags = self.tags[place].get_mut().to_le_bytes();
                    let tags = self.entries(place).replace(tags, hash, held, work);
                    *self.tags[place].get_mut() = tags;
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
        let tags = self.tags[place].load(Relaxed).to_le_bytes();
        if let Some(way) = entries.find(tags, hash, key) {
            entries.held[way].iter_mut().for_each(|(_, known)| *known = known.and(bounds));
            entries.work[way] = entries.work[way].max(work);
        } else {
            self.tags[place]
                .store(entries.replace(tags, hash, (key.clone(), bounds), work), Relaxed);
        }
    }
}

/// What the first entries of a table show of all.
#[derive(Default)]
struct Sample {
    entries: usize,
    used: usize,
    /// Those that save more than a few nodes.
    costly: usize,
    heap: usize,
}

impl Sample {
    fn add(&mut self, work: u8, heap: usize) {
        self.entries += 1;
        self.used += usize::from(work > 0);
        self.costly += usize::from(work > 2);
        self.heap += heap;
    }

    /// A small table grows when three quarters full. An entry of a large one is dear to make and to
    /// reach, so there the cheap results may give way to one another for longer.
    fn is_crowded(&self, bytes: usize) -> bool {
        const LARGE: usize = 64 << 20;
        4 * self.used > 3 * self.entries && (bytes < LARGE || 2 * self.costly > self.entries)
    }
}

impl<K: Eq> Entries<K> {
    const EMPTY: Self = Entries { work: [0; WAYS], held: [const { None }; WAYS] };

    /// Puts an entry in place of the one that saves least work, and gives the new tags.
    #[inline(always)]
    fn replace(&mut self, mut tags: [u8; WAYS], hash: u64, held: (K, Bounds), work: u8) -> u32 {
        let way = (0..WAYS).min_by_key(|&way| self.work[way]).unwrap_or(0);
        (tags[way], self.work[way], self.held[way]) = (tag(hash), work, Some(held));
        u32::from_le_bytes(tags)
    }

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
