//! A transposition table for what does not pack: long keys, large values, or no key at all.

use std::hash::{BuildHasher, Hash};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use super::buckets::{Growth, bucket_of};
use crate::Score;
use crate::base::bounds::Bounds;
use crate::base::cpu::prefetch;
use crate::base::halt::Halt;
use crate::base::limits::{Lease, Ledger, heap_bytes};
use crate::base::threshold;
use crate::engine::model::Subject;

const WAYS: usize = 4;

/// Fixed, so that node counts repeat from run to run.
pub(super) const HASHER: foldhash::quality::FixedState =
    foldhash::quality::FixedState::with_seed(0);

pub(crate) struct Wide<K> {
    buckets: Vec<Bucket<K>>,
    /// A byte of each entry's hash, kept apart so that a miss takes no lock and little cache.
    tags: Vec<AtomicU32>,
    /// What a key owns, by the first that it was made for.
    heap: usize,
    lease: Lease,
}

/// A thread that finds a bucket locked does without it.
type Bucket<K> = Mutex<Entries<K>>;

struct Entries<K> {
    /// The logarithm of the work that each entry saves; 0 for an empty one.
    work: [u8; WAYS],
    /// With its `gap`, an entry's value is its bounds: see [`pack`].
    gaps: [u8; WAYS],
    values: [Score; WAYS],
    /// An empty entry has a copy of the first key that came here.
    keys: Option<[K; WAYS]>,
}

const AT_LEAST: u8 = 254;
const AT_MOST: u8 = 255;

/// The low bound and its distance from the high one, if that is short; or else one of them alone.
#[inline(always)]
fn pack(bounds: Bounds) -> (Score, u8) {
    match u8::try_from(bounds.high.abs_diff(bounds.low)) {
        Ok(gap @ ..AT_LEAST) if bounds.low <= bounds.high => (bounds.low, gap),
        _ if bounds.low == -Score::MAX => (bounds.high, AT_MOST),
        _ => (bounds.low, AT_LEAST),
    }
}

#[inline(always)]
fn unpack(value: Score, gap: u8) -> Bounds {
    match gap {
        AT_LEAST => Bounds { low: value, ..Bounds::ANY },
        AT_MOST => Bounds { high: value, ..Bounds::ANY },
        _ => Bounds { low: value, high: value + Score::from(gap) },
    }
}

/// Never 0, which marks an empty entry.
#[inline(always)]
fn tag(hash: u64) -> u8 {
    (hash as u8).max(1)
}

impl<K: Clone + Eq + Hash + Send> Wide<K> {
    fn bucket_bytes(heap: usize) -> usize {
        size_of::<Bucket<K>>() + size_of::<AtomicU32>() + WAYS * heap
    }

    /// A table whose keys own about `heap` bytes each.
    pub fn new(heap: usize, ledger: &Arc<Ledger>) -> Result<Self, Halt> {
        let fits = |&count: &usize| ledger.has_room(4 * count * Self::bucket_bytes(heap));
        let count = [threshold(1024, 2), 64].into_iter().find(fits).unwrap_or(1);
        let mut table =
            Wide { buckets: Vec::new(), tags: Vec::new(), heap, lease: Lease::new(ledger) };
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

    pub fn list(&mut self, subject: fn(&K) -> Subject, each: &mut dyn FnMut(Subject, Bounds, u32)) {
        for place in 0..self.buckets.len() {
            let Entries { work, gaps, values, keys } = self.entries(place);
            for (way, key) in keys.iter().flatten().enumerate().filter(|it| work[it.0] > 0) {
                each(subject(key), unpack(values[way], gaps[way]), u32::from(work[way] - 1));
            }
        }
    }

    #[inline(never)]
    pub fn insert(&self, key: Option<K>, bounds: Bounds, work: u8) {
        key.inspect(|key| self.put(HASHER.hash_one(key), key, bounds, work + 1));
    }

    /// Grows when it is crowded or smaller than `wanted`, and gives the number of entries.
    pub fn make_room(&mut self, ledger: &Arc<Ledger>, wanted: usize) -> usize {
        let (count, mut sample) = (self.buckets.len(), Sample::default());
        for place in 0..count.min(128) {
            let Entries { work, keys, .. } = self.entries(place);
            for (way, &work) in work.iter().enumerate() {
                sample.add(
                    work,
                    keys.as_ref().filter(|_| work > 0).map_or(0, |it| heap_bytes(&it[way])),
                );
            }
        }
        let bytes = Self::bucket_bytes(sample.heap.checked_div(sample.used).unwrap_or(self.heap));
        if (sample.is_crowded(count * bytes) || count * WAYS < wanted)
            && let Some(growth) = Growth::after(count, bytes, ledger, &mut self.lease)
            && self.extend(growth).is_some()
        {
            // An entry only moves up, so from the top down none is moved twice.
            for place in (0..count).rev() {
                let old = std::mem::replace(self.entries(place), Entries::EMPTY);
                *self.tags[place].get_mut() = 0;
                for (way, key) in
                    old.keys.into_iter().flatten().enumerate().filter(|it| old.work[it.0] > 0)
                {
                    let (hash, bounds) = (HASHER.hash_one(&key), (old.values[way], old.gaps[way]));
                    let place = bucket_of(hash, growth.count);
                    let tags = self.tags[place].get_mut().to_le_bytes();
                    let tags = self.entries(place).replace(tags, hash, key, bounds, old.work[way]);
                    *self.tags[place].get_mut() = tags;
                }
            }
        }
        self.buckets.len() * WAYS
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        prefetch(&self.tags[bucket_of(hash, self.tags.len())]);
    }

    #[inline(always)]
    fn may_hold(&self, hash: u64) -> Option<[u8; WAYS]> {
        let tags = self.tags[bucket_of(hash, self.tags.len())].load(Relaxed).to_le_bytes();
        tags.iter().fold(false, |any, &it| any | (it == tag(hash))).then_some(tags)
    }

    #[inline(always)]
    pub fn prefetch_entry(&self, hash: u64) {
        if self.may_hold(hash).is_some() {
            self.prepare(hash);
        }
    }

    #[inline(always)]
    pub fn prepare(&self, hash: u64) {
        let bucket = std::ptr::from_ref(&self.buckets[bucket_of(hash, self.tags.len())]);
        let last = size_of::<Bucket<K>>().min(256) - 1;
        for offset in (0..last).step_by(64).chain([last]) {
            prefetch(bucket.wrapping_byte_add(offset));
        }
    }

    #[inline(always)]
    pub fn get(&self, hash: u64, key: &K) -> Bounds {
        if let Some(tags) = self.may_hold(hash)
            && let Ok(entries) = self.buckets[bucket_of(hash, self.tags.len())].try_lock()
            && let Some(way) = entries.find(tags, hash, key)
        {
            return unpack(entries.values[way], entries.gaps[way]);
        }
        Bounds::ANY
    }

    #[inline(always)]
    pub fn put(&self, hash: u64, key: &K, bounds: Bounds, work: u8) {
        let place = bucket_of(hash, self.tags.len());
        let Ok(mut entries) = self.buckets[place].try_lock() else { return };
        let tags = self.tags[place].load(Relaxed).to_le_bytes();
        if let Some(way) = entries.find(tags, hash, key) {
            let both = unpack(entries.values[way], entries.gaps[way]).and(bounds);
            // Of two bounds that are far apart, the new one is the nearer to the questions to come.
            let kept = Some(pack(both)).filter(|&(value, gap)| unpack(value, gap) == both);
            (entries.values[way], entries.gaps[way]) = kept.unwrap_or_else(|| pack(bounds));
            entries.work[way] = entries.work[way].max(work);
        } else {
            self.tags[place]
                .store(entries.replace(tags, hash, key.clone(), pack(bounds), work), Relaxed);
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

impl<K: Clone + Eq> Entries<K> {
    const EMPTY: Self = Entries { work: [0; WAYS], gaps: [0; WAYS], values: [0; WAYS], keys: None };

    /// Puts an entry in place of the one that saves least work, and gives the new tags.
    #[inline(always)]
    fn replace(
        &mut self,
        mut tags: [u8; WAYS],
        hash: u64,
        key: K,
        bounds: (Score, u8),
        work: u8,
    ) -> u32 {
        let ranked = (0..WAYS).map(|way| usize::from(self.work[way]) * WAYS + way);
        let way = ranked.fold(usize::MAX, usize::min) % WAYS;
        tags[way] = tag(hash);
        self.work[way] = work;
        (self.values[way], self.gaps[way]) = bounds;
        match &mut self.keys {
            Some(keys) => keys[way] = key,
            none => *none = Some([key.clone(), key.clone(), key.clone(), key]),
        }
        u32::from_le_bytes(tags)
    }

    #[inline(always)]
    fn find(&self, tags: [u8; WAYS], hash: u64, key: &K) -> Option<usize> {
        let keys = self.keys.as_ref()?;
        (0..WAYS).find(|&way| tags[way] == tag(hash) && keys[way] == *key)
    }
}
