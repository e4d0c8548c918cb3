//! What the tables of buckets share: what a search asks of them, where a key goes, and how they grow.

use crate::base::bounds::Bounds;
use crate::base::hash::GOLDEN;
use crate::base::limits::{Lease, Ledger};
use crate::base::system::advise_huge_pages;
use crate::{Error, Game};

/// What a search needs of a table. `hash` is always the state's own.
pub(crate) trait Transpositions<G: Game>: Sync {
    /// It stays the same when the table grows.
    fn hash(&self, game: &G, state: &G::State) -> u64;
    fn prefetch(&self, hash: u64);
    /// The second step, a little later, where an entry takes two.
    fn prefetch_entry(&self, _hash: u64) {}
    /// Says that a `put` is to come.
    fn prepare(&self, _hash: u64) {}
    fn get(&self, game: &G, hash: u64, state: &G::State) -> Bounds;
    /// Adds `bounds`, which took about 2 to the power `work` nodes, to what is known.
    fn put(&self, game: &G, hash: u64, state: &G::State, bounds: Bounds, work: u32);
}

/// A key of 1 to 64 `bits`, scrambled into the top bits of a word. No two keys give the same.
#[inline(always)]
pub(super) fn scramble(key: u128, bits: u32) -> u64 {
    if key >> 64 != 0 || key as u64 >> 1 >> (bits - 1) != 0 {
        Error::raise_wide_key(key, bits);
    }
    (key as u64).wrapping_mul(GOLDEN) << (64 - bits)
}

/// The way back from [`scramble`].
pub(super) fn unscramble(hash: u64, bits: u32) -> u128 {
    const INVERSE: u64 = 0xf1de_83e1_9937_733d;
    const _: () = assert!(INVERSE.wrapping_mul(GOLDEN) == 1);
    ((hash >> (64 - bits)).wrapping_mul(INVERSE) & u64::MAX >> (64 - bits)).into()
}

/// The memory that a table may take. A sixteenth of all is left for the stacks.
pub(super) fn free_bytes(ledger: &Ledger) -> usize {
    ledger.free().saturating_sub(ledger.limit() / 16)
}

/// A step in the growth of a table that is rearranged in place.
#[derive(Clone, Copy)]
pub(super) struct Growth {
    /// The buckets that it is to have.
    pub count: usize,
    /// Those to set addresses aside for, should it have to move. Only what is used takes memory.
    capacity: usize,
}

impl Growth {
    pub fn first(count: usize) -> Self {
        Growth { count, capacity: count }
    }

    /// The step after `count` buckets, if memory allows one; `lease` then pays for it.
    pub fn after(count: usize, bytes: usize, ledger: &Ledger, lease: &mut Lease) -> Option<Self> {
        const SMALL: usize = 16 << 20;
        // A small table takes long steps, since it loses entries whenever it is crowded.
        let growth = if count * bytes < SMALL && ledger.has_room(16 * count * bytes) {
            Growth::first(4 * count)
        } else {
            let most = count + free_bytes(ledger) / bytes;
            // A table that moves is briefly there twice, so it last does while it is small.
            let capacity = if most <= 128 * count { most } else { 16 * count };
            Growth { count: most.min(2 * count), capacity }
        };
        let more = Some(growth.count - count).filter(|&more| more > count / 8)?;
        lease.take(more * bytes).ok().map(|()| growth)
    }

    /// Makes room for the buckets, on huge pages, if the system has the memory.
    pub fn reserve<B>(self, buckets: &mut Vec<B>) -> Option<()> {
        if buckets.capacity() < self.count {
            let mut larger = Vec::new();
            let reserved = larger.try_reserve_exact(self.capacity);
            reserved.or_else(|_| larger.try_reserve_exact(self.count)).ok()?;
            advise_huge_pages(&larger);
            larger.append(buckets);
            *buckets = larger;
        }
        Some(())
    }
}

/// The bucket, of `count`, that the top bits of `hash` choose.
#[inline(always)]
pub(super) fn bucket_of(hash: u64, count: usize) -> usize {
    ((u128::from(hash) * count as u128) >> 64) as usize
}
