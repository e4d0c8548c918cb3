//! A transposition table of eight bytes an entry, for keys of up to 64 bits.
//!
//! A key is multiplied by an odd number, which is a bijection on keys of its width. The top bits
//! of the product choose a bucket and the entry holds the rest, so a hit is exact.
//!
//! | Bits, from the top | Field |
//! |---|---|
//! | 59 − 2v | the low bits of the product |
//! | v | the low bound, counted up from the lowest; 0 is open |
//! | v | the high bound, counted down from the highest; 0 is open |
//! | 5 | the logarithm of the work that the entry saves |
//!
//! An entry is one atomic word, so no thread can read half of one. A word of zeros says nothing
//! about any state, so it needs no mark to be empty. The width v is as much as the key leaves.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::buckets::{Growth, Transpositions, bucket_of, scramble, unscramble};
use crate::base::bounds::Bounds;
use crate::base::cpu::prefetch;
use crate::base::limits::{Lease, Ledger};
use crate::base::threshold;
use crate::{Game, Score};

const WAYS: usize = 4;
const WORK_BITS: u32 = 5;
const WORK: u64 = (1 << WORK_BITS) - 1;

/// Aligned so that it lies within one cache line.
#[derive(Default)]
#[repr(align(32))]
struct Bucket([AtomicU64; WAYS]);

const _: () = assert!(size_of::<Bucket>() == 32);

pub(crate) struct Packed {
    buckets: Vec<Bucket>,
    key_bits: u32,
    value_bits: u32,
    /// The greatest magnitude that a field holds.
    reach: Score,
    overflow: AtomicU64,
    lease: Lease,
}

impl Packed {
    /// A table for values up to `magnitude`, if the key leaves room for them.
    pub fn new(key_bits: u32, magnitude: u64, ledger: &Arc<Ledger>) -> Option<Self> {
        const FEWEST: u32 = threshold(11, 1);
        const MOST_AT_FIRST: u32 = 22;
        let key_bits = Some(key_bits.max(1)).filter(|&bits| bits <= 64)?;
        let needed = magnitude.max(1).ilog2() + 2;
        let index_bits = (key_bits + 2 * needed + WORK_BITS).saturating_sub(64).max(FEWEST);
        let spare = (64 - WORK_BITS - key_bits.saturating_sub(index_bits).max(1)) / 2;
        let fits =
            index_bits <= MOST_AT_FIRST && needed <= spare && ledger.has_room(64 << index_bits);
        let growth = fits.then(|| Growth::first(1 << index_bits))?;
        let mut lease = Lease::new(ledger);
        lease.take(growth.count * size_of::<Bucket>()).ok()?;
        let (reach, overflow) = ((1 << (spare - 1)) - 1, AtomicU64::new(0));
        let mut table =
            Packed { buckets: Vec::new(), key_bits, value_bits: spare, reach, overflow, lease };
        table.extend(growth, 1).map(|()| table)
    }

    /// Adds empty buckets.
    fn extend(&mut self, growth: Growth, threads: usize) -> Option<()> {
        const WORTH_A_THREAD: usize = (8 << 20) / size_of::<Bucket>();
        growth.reserve(&mut self.buckets)?;
        let more = growth.count - self.buckets.len();
        // Most of the time goes on the system clearing fresh pages, so each thread touches a share.
        if threads > 1 && more >= threads * WORTH_A_THREAD {
            let fresh = &mut self.buckets.spare_capacity_mut()[..more];
            std::thread::scope(|scope| {
                for share in fresh.chunks_mut(more.div_ceil(threads)) {
                    let pages = share.iter_mut().step_by(4096 / size_of::<Bucket>());
                    let touch = move || pages.for_each(|it| _ = it.write(Bucket::default()));
                    let _ = std::thread::Builder::new().spawn_scoped(scope, touch);
                }
            });
        }
        self.buckets.resize_with(growth.count, Bucket::default);
        Some(())
    }

    pub fn overflow(&self) -> Option<u64> {
        Some(self.overflow.load(Relaxed)).filter(|&magnitude| magnitude > 0)
    }

    /// Grows when three quarters full or smaller than `wanted`, and gives the number of entries. Only the last size need not be a
    /// power of two.
    pub fn make_room(&mut self, ledger: &Arc<Ledger>, threads: usize, wanted: usize) -> usize {
        let count = self.buckets.len();
        let sample = &self.buckets[..count.min(128)];
        let used = sample.iter().flat_map(|it| &it.0).filter(|it| it.load(Relaxed) != 0).count();
        if (4 * used > 3 * sample.len() * WAYS || count * WAYS < wanted)
            && count.is_power_of_two()
            && count.ilog2() < self.key_bits
            && let Some(growth) = Growth::after(count, size_of::<Bucket>(), ledger, &mut self.lease)
            && self.extend(growth, threads).is_some()
        {
            // An entry only moves up, so from the top down none is moved twice.
            for index in (0..count).rev() {
                let entries = std::mem::take(&mut self.buckets[index]).0.map(AtomicU64::into_inner);
                for entry in entries.into_iter().filter(|&it| it != 0) {
                    let low_bits = entry >> self.payload_bits() << (64 - self.key_bits);
                    let slots = self.bucket((index as u64) << (64 - count.ilog2()) | low_bits);
                    slots[cheapest(slots.each_ref().map(|slot| slot.load(Relaxed)))]
                        .store(entry, Relaxed);
                }
            }
        }
        self.buckets.len() * WAYS
    }

    #[inline(always)]
    fn payload_bits(&self) -> u32 {
        2 * self.value_bits + WORK_BITS
    }

    #[inline(always)]
    fn bucket(&self, hash: u64) -> &[AtomicU64; WAYS] {
        &self.buckets[bucket_of(hash, self.buckets.len())].0
    }

    /// The entry that knows nothing about the state of `hash`.
    #[inline(always)]
    fn blank(&self, hash: u64) -> u64 {
        hash >> (64 - self.key_bits) << self.payload_bits()
    }

    /// The field for a low bound, or for a negated high one. What does not fit is weakened.
    #[inline(always)]
    fn field(&self, low: Score) -> u64 {
        if low.abs() > self.reach && low != -Score::MAX {
            self.overflow.fetch_max(low.unsigned_abs(), Relaxed);
        }
        (low.clamp(-self.reach - 1, self.reach) + self.reach + 1) as u64
    }

    #[inline(always)]
    fn bounds(&self, payload: u64) -> Bounds {
        let bound =
            |field: u64| if field == 0 { -Score::MAX } else { field as Score - self.reach - 1 };
        let [low, high] = self.fields(payload);
        Bounds { low: bound(low), high: -bound(high) }
    }

    /// Each entry's key, bounds and work.
    pub fn entries(&self, each: &mut dyn FnMut(u128, Bounds, u32)) {
        let (shift, tags) = (64 - self.key_bits, u64::MAX >> self.payload_bits());
        for (index, bucket) in self.buckets.iter().enumerate() {
            // The first product that comes to this bucket. The entry's is the next with its low bits.
            let first =
                (((index as u128) << 64).div_ceil(self.buckets.len() as u128) as u64) >> shift;
            for entry in bucket.0.iter().map(|it| it.load(Relaxed)).filter(|&it| it != 0) {
                let product = first + ((entry >> self.payload_bits()).wrapping_sub(first) & tags);
                let key = unscramble(product << shift, self.key_bits);
                let payload = entry & !(tags << self.payload_bits());
                // Where the size is no power of two, that may be the last of the bucket before.
                if bucket_of(product << shift, self.buckets.len()) == index {
                    each(key, self.bounds(payload), (payload & WORK) as u32 - 1);
                }
            }
        }
    }

    #[inline(always)]
    fn store(&self, hash: u64, bounds: Bounds, work: u32) {
        let (slots, blank) = (self.bucket(hash), self.blank(hash));
        let entries = slots.each_ref().map(|slot| slot.load(Relaxed));
        let (mut low, mut high) = (self.field(bounds.low), self.field(-bounds.high));
        let (mut way, mut work) = (cheapest(entries), u64::from(work + 1).min(WORK));
        for (own, entry) in entries.into_iter().enumerate() {
            if (entry ^ blank) >> self.payload_bits() == 0 && entry != 0 {
                let [old_low, old_high] = self.fields(entry ^ blank);
                way = own;
                low = low.max(old_low);
                high = high.max(old_high);
                work = work.max(entry & WORK);
            }
        }
        slots[way].store(blank | (low << self.value_bits | high) << WORK_BITS | work, Relaxed);
    }

    pub fn insert(&self, key: u128, bounds: Bounds, work: u32) {
        self.store(scramble(key, self.key_bits), bounds, work);
    }

    #[inline(always)]
    fn fields(&self, payload: u64) -> [u64; 2] {
        [
            payload >> (WORK_BITS + self.value_bits),
            (payload >> WORK_BITS) & ((1 << self.value_bits) - 1),
        ]
    }
}

/// The place of the entry that saves least work.
#[inline(always)]
fn cheapest(entries: [u64; WAYS]) -> usize {
    let ranked = (0..WAYS).map(|way| (entries[way] & WORK) as usize * WAYS + way);
    ranked.fold(usize::MAX, usize::min) % WAYS
}

impl<G: Game> Transpositions<G> for Packed {
    #[inline(always)]
    fn hash(&self, game: &G, state: &G::State) -> u64 {
        scramble(game.key(state), self.key_bits)
    }

    #[inline(always)]
    fn prefetch(&self, hash: u64) {
        prefetch(self.bucket(hash));
    }

    #[inline(always)]
    fn get(&self, _: &G, hash: u64, _: &G::State) -> Bounds {
        // The tag cancels in a matching entry, which makes it the least. Taking one off first
        // keeps an empty slot from hiding the entry whose tag is 0.
        let blank = self.blank(hash);
        let payloads =
            self.bucket(hash).iter().map(|entry| (entry.load(Relaxed) ^ blank).wrapping_sub(1));
        let payload = payloads.fold(u64::MAX, u64::min).wrapping_add(1);
        if payload >> self.payload_bits() != 0 {
            return Bounds::ANY;
        }
        self.bounds(payload)
    }

    #[inline(always)]
    fn put(&self, _: &G, hash: u64, _: &G::State, bounds: Bounds, work: u32) {
        self.store(hash, bounds, work);
    }
}
