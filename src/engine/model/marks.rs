//! How threads keep out of each other's way.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// The hashes of states that some thread is searching. A lost mark only costs work.
pub(crate) struct Marks([AtomicU64; 1024]);

impl Marks {
    pub fn new() -> Box<Self> {
        Box::new(Marks([const { AtomicU64::new(0) }; 1024]))
    }

    #[inline(always)]
    fn slot(&self, hash: u64) -> &AtomicU64 {
        &self.0[(hash >> 54) as usize]
    }

    /// Marks a state, unless it is marked already.
    #[inline(always)]
    pub fn claim(&self, hash: u64) -> bool {
        self.slot(hash).swap(hash, Relaxed) != hash
    }

    #[inline(always)]
    pub fn release(&self, hash: u64) {
        let _ = self.slot(hash).compare_exchange(hash, 0, Relaxed, Relaxed);
    }
}
