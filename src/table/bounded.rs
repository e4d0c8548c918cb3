//! Transposition tables: bounds on values, in a bounded space that threads share.
//!
//! A table starts small, so that a tiny game pays nothing, and grows between rounds of search
//! until the memory limit stops it. From then on the entries that took least work give way.

use std::sync::Arc;
use std::thread;

use super::packed::Packed;
use super::wide::Wide;
use crate::Game;
use crate::bounds::Bounds;
use crate::limits::{Halt, Ledger, advise_huge_pages, heap_bytes};
use crate::rules::Rules;

/// What a search needs of a table. `hash` is always the state's own.
pub(crate) trait Transpositions<G: Game>: Sync {
    /// It stays the same when the table grows.
    fn hash(&self, game: &G, state: &G::State) -> u64;
    fn prefetch(&self, hash: u64);
    fn get(&self, game: &G, hash: u64, state: &G::State) -> Bounds;
    /// Adds `bounds`, which took about 2 to the power `work` nodes, to what is known.
    fn put(&self, game: &G, hash: u64, state: &G::State, bounds: Bounds, work: u32);
}

pub(crate) enum Bounded<G: Game> {
    Packed(Packed),
    Wide(Wide<G>),
}

impl<G: Game> Bounded<G> {
    /// A table for values of about `magnitude`, and states like `sample`.
    pub fn new(
        rules: Rules<G>,
        magnitude: u64,
        sample: &G::State,
        ledger: &Arc<Ledger>,
    ) -> Result<Self, Halt> {
        match rules.key_bits().and_then(|bits| Packed::new(bits, magnitude, ledger)) {
            Some(packed) => Ok(Bounded::Packed(packed)),
            None => Wide::new(rules, heap_bytes(sample), ledger).map(Bounded::Wide),
        }
    }

    pub fn known(&self, game: &G, state: &G::State) -> Bounds {
        match self {
            Bounded::Packed(it) => it.get(game, it.hash(game, state), state),
            Bounded::Wide(it) => it.get(game, it.hash(game, state), state),
        }
    }

    /// The magnitude of a value that did not fit, if there was one. The table kept a weaker bound.
    pub fn overflow(&self) -> Option<u64> {
        match self {
            Bounded::Packed(packed) => packed.overflow(),
            Bounded::Wide(_) => None,
        }
    }

    /// Grows if the table is filling up, and tells how many nodes may pass before it is asked again.
    pub fn make_room(&mut self, ledger: &Arc<Ledger>, threads: usize) -> u64 {
        let slots = match self {
            Bounded::Packed(packed) => packed.make_room(ledger, threads),
            Bounded::Wide(wide) => wide.make_room(ledger, threads),
        };
        (slots as u64 / 8).max(1 << 12)
    }
}

/// How many buckets a table of `count` should grow to, if it can, while the old ones still exist.
/// A sixteenth of the memory is left for the stacks.
pub(super) fn next_size(count: usize, bucket_bytes: usize, ledger: &Ledger) -> Option<usize> {
    // The last step is the longest, so that the old table takes little from the new.
    if ledger.has_room(64 * count * bucket_bytes) {
        return Some(4 * count);
    }
    let most = ledger.free().saturating_sub(ledger.limit() / 16) / bucket_bytes;
    match most / count {
        0..2 => None,
        2..24 => Some(most),
        _ => Some(count * if most / count < 48 { 2 } else { 4 }),
    }
}

/// `count` empty buckets on huge pages, if the system has the memory.
pub(super) fn allocate<B: Send>(count: usize, threads: usize, empty: fn() -> B) -> Option<Vec<B>> {
    const WORTH_A_THREAD: usize = 8 << 20;
    let mut buckets = Vec::new();
    buckets.try_reserve_exact(count).ok()?;
    advise_huge_pages(&buckets);
    // Most of the time goes on the system clearing fresh pages, so each thread touches a share.
    if threads > 1 && count * size_of::<B>() >= threads * WORTH_A_THREAD {
        thread::scope(|scope| {
            for share in buckets.spare_capacity_mut().chunks_mut(count.div_ceil(threads)) {
                let pages = share.iter_mut().step_by(4096 / size_of::<B>().min(4096));
                let _ = thread::Builder::new()
                    .spawn_scoped(scope, move || pages.for_each(|it| _ = it.write(empty())));
            }
        });
    }
    buckets.resize_with(count, empty);
    Some(buckets)
}

/// The bucket, of `count`, that the top bits of `hash` choose.
#[inline(always)]
pub(super) fn bucket_of(hash: u64, count: usize) -> usize {
    ((u128::from(hash) * count as u128) >> 64) as usize
}
