//! Numbers distinct values in the order they are first seen.

use std::hash::{BuildHasher, Hash};
use std::ops::Deref;
use std::sync::Arc;

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::base::halt::Halt;
use crate::base::limits::{Lease, Ledger, Store, heap_bytes};

pub(crate) struct Interner<T> {
    items: Store<T>,
    numbers: HashTable<u32>,
    hasher: DefaultHashBuilder,
    lease: Lease,
}

impl<T: Eq + Hash> Interner<T> {
    pub fn new(ledger: &Arc<Ledger>) -> Self {
        Interner {
            items: Store::weighed(ledger, heap_bytes),
            numbers: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
            lease: Lease::new(ledger),
        }
    }

    #[inline]
    pub fn find(&self, item: &T) -> Option<usize> {
        self.find_hashed(self.hasher.hash_one(item), item)
    }

    /// The item's number. A new item gets the next one.
    #[inline]
    pub fn intern(&mut self, item: &T) -> Result<usize, Halt>
    where
        T: Clone,
    {
        let hash = self.hasher.hash_one(item);
        match self.find_hashed(hash, item) {
            Some(number) => Ok(number),
            None => self.add(hash, item.clone()),
        }
    }

    #[inline]
    fn find_hashed(&self, hash: u64, item: &T) -> Option<usize> {
        let number = self.numbers.find(hash, |&number| self.items[number as usize] == *item)?;
        Some(*number as usize)
    }

    fn add(&mut self, hash: u64, item: T) -> Result<usize, Halt> {
        let number = self.items.len();
        if number >= self.numbers.capacity() {
            self.grow()?;
        }
        self.items.push(item)?;
        self.index(hash, number);
        Ok(number)
    }

    fn index(&mut self, hash: u64, number: usize) {
        let rehash = |&number: &u32| self.hasher.hash_one(&self.items[number as usize]);
        self.numbers.insert_unique(hash, number as u32, rehash);
    }

    /// Rebuilds the index from the items, in order, so that the old one is freed before the
    /// new one is touched.
    #[cold]
    fn grow(&mut self) -> Result<(), Halt> {
        let capacity = (self.numbers.capacity() * 2).max(14);
        if capacity > u32::MAX as usize {
            return Err(Halt::MEMORY);
        }
        // Five bytes a bucket, of which seven in eight can be used; half is paid for already.
        self.lease.take(capacity * 5 * 8 / 7 / 2)?;
        let mut larger = HashTable::new();
        larger.try_reserve(capacity, |_| 0).map_err(|_| Halt::MEMORY)?;
        self.numbers = larger;
        for number in 0..self.items.len() {
            self.index(self.hasher.hash_one(&self.items[number]), number);
        }
        Ok(())
    }
}

impl<T> Deref for Interner<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}
