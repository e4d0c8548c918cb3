//! What the tables of buckets share: where a key goes, and how they grow.

use std::thread;

use crate::base::hash::GOLDEN;
use crate::base::system::advise_huge_pages;
use crate::limits::Ledger;
use crate::rules::key_too_wide;

/// A key of 1 to 64 `bits`, scrambled into the top bits of a word. No two keys give the same.
#[inline(always)]
pub(super) fn scramble(key: u128, bits: u32) -> u64 {
    if key >> 64 != 0 || key as u64 >> 1 >> (bits - 1) != 0 {
        key_too_wide(key, bits);
    }
    (key as u64).wrapping_mul(GOLDEN) << (64 - bits)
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
