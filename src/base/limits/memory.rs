//! Counts the memory of a solver's tables and stacks against its limit.

use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use crate::base::halt::Halt;
use crate::base::system;

/// Asking the system for this much takes longer than solving a tiny game.
const SURELY_THERE: usize = 4 << 20;

/// The memory that one solver may use, and how much of it is lent out.
#[derive(Debug)]
pub(crate) struct Ledger {
    wanted: Option<usize>,
    limit: OnceLock<usize>,
    used: AtomicUsize,
}

impl Ledger {
    /// It lends what is `wanted`, as far as the system has that to give.
    pub fn new(wanted: Option<usize>) -> Arc<Self> {
        let small = wanted.filter(|&bytes| bytes <= SURELY_THERE);
        let limit = small.map_or_else(OnceLock::new, OnceLock::from);
        Arc::new(Ledger { wanted, limit, used: AtomicUsize::new(0) })
    }

    pub fn limit(&self) -> usize {
        *self.limit.get_or_init(|| {
            let available = system::available_memory();
            // The process may take a fifth more than its tables.
            self.wanted.map_or(available / 4 * 3, |bytes| bytes.min(available / 6 * 5))
        })
    }

    pub fn free(&self) -> usize {
        self.limit().saturating_sub(self.used.load(Ordering::Relaxed))
    }

    pub fn is_half_full(&self) -> bool {
        !self.has_room(self.used.load(Ordering::Relaxed))
    }

    /// Whether `bytes` more would fit.
    pub fn has_room(&self, bytes: usize) -> bool {
        let total = self.used.load(Ordering::Relaxed).saturating_add(bytes);
        (total <= SURELY_THERE && self.limit.get().is_none()) || total <= self.limit()
    }
}

/// A share of a [`Ledger`], given back when dropped.
#[derive(Debug)]
pub(crate) struct Lease {
    ledger: Arc<Ledger>,
    bytes: usize,
}

impl Lease {
    pub fn new(ledger: &Arc<Ledger>) -> Self {
        Lease { ledger: ledger.clone(), bytes: 0 }
    }

    pub fn take(&mut self, bytes: usize) -> Result<(), Halt> {
        if !self.ledger.has_room(bytes) {
            return Err(Halt::MEMORY);
        }
        self.ledger.used.fetch_add(bytes, Ordering::Relaxed);
        self.bytes += bytes;
        Ok(())
    }

    /// Takes over all of `other`, and leaves that with so many `bytes` of its own.
    pub fn exchange(&mut self, bytes: usize, other: &mut Lease) {
        self.bytes = self.bytes - bytes + std::mem::replace(&mut other.bytes, bytes);
    }

    pub fn release(&mut self) {
        self.ledger.used.fetch_sub(std::mem::take(&mut self.bytes), Ordering::Relaxed);
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.release();
    }
}

/// A vector that grows only as far as its ledger allows.
pub(crate) struct Store<T> {
    items: Vec<T>,
    lease: Lease,
    heap_bytes: fn(&T) -> usize,
}

impl<T> Store<T> {
    /// A store of items that own no memory.
    pub fn new(ledger: &Arc<Ledger>) -> Self {
        Self::weighed(ledger, |_| 0)
    }

    /// A store of items that own about `heap_bytes` each.
    pub fn weighed(ledger: &Arc<Ledger>, heap_bytes: fn(&T) -> usize) -> Self {
        Store { items: Vec::new(), lease: Lease::new(ledger), heap_bytes }
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) -> Result<(), Halt> {
        if self.items.len() == self.items.capacity() {
            self.grow()?;
        }
        self.items.push(item);
        Ok(())
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }

    #[inline(always)]
    pub fn swap_remove(&mut self, index: usize) -> T {
        self.items.swap_remove(index)
    }

    pub fn clear(&mut self) {
        self.items.clear();
    }

    pub fn resize(&mut self, len: usize, item: T) -> Result<(), Halt>
    where
        T: Clone,
    {
        while self.items.capacity() < len {
            self.grow()?;
        }
        self.items.resize(len, item);
        Ok(())
    }

    pub fn into_vec(self) -> Vec<T> {
        self.items
    }

    /// Doubles the room, or near the limit adds less. New items are taken to weigh what the
    /// newest ones do.
    #[cold]
    #[inline(never)]
    fn grow(&mut self) -> Result<(), Halt> {
        const SAMPLE: usize = 16;
        let capacity = self.items.capacity();
        let newest = &self.items[self.items.len().saturating_sub(SAMPLE)..];
        let heap = newest.iter().map(self.heap_bytes).sum::<usize>() / newest.len().max(1);
        let each = size_of::<T>() + heap;
        let mut more = capacity.max(4);
        // Leave the other stores something to grow into.
        while more > capacity / 32 + 1 && !self.lease.ledger.has_room(4 * more * each) {
            more /= 2;
        }
        self.lease.take(more * each)?;
        self.items.try_reserve_exact(capacity + more - self.items.len()).map_err(|_| Halt::MEMORY)
    }
}

impl<T> Deref for Store<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Store<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

/// Estimates the memory that `value` owns from the bytes that it hashes, which is all that
/// generic code can see of it.
pub(crate) fn heap_bytes<T: Hash>(value: &T) -> usize {
    struct Scales(usize);

    macro_rules! scalars {
        ($($method:ident: $type:ty),*) => {$(
            fn $method(&mut self, _: $type) {
                self.0 += size_of::<$type>();
            }
        )*};
    }

    impl Hasher for Scales {
        /// A slice, in a block of its own.
        fn write(&mut self, bytes: &[u8]) {
            self.0 += bytes.len() + 24;
        }

        /// Most often the length of a collection, which has a header.
        fn write_usize(&mut self, _: usize) {
            self.0 += 24;
        }

        scalars!(write_u8: u8, write_u16: u16, write_u32: u32, write_u64: u64, write_u128: u128);

        fn finish(&self) -> u64 {
            0
        }
    }

    if !std::mem::needs_drop::<T>() {
        return 0;
    }
    let mut scales = Scales(0);
    value.hash(&mut scales);
    scales.0.saturating_sub(size_of::<T>())
}
