//! When a thread's work must end, for scripts that were loaded before the time limit was known.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

/// One thread's deadline, which other threads can read.
#[derive(Clone, Default)]
pub(crate) struct Deadline(Arc<Mutex<Option<Instant>>>);

impl Deadline {
    pub fn of_this_thread() -> Self {
        thread_local!(static OWN: Deadline = Deadline::default());
        OWN.with(Deadline::clone)
    }

    /// Runs `work` with `end` as this thread's deadline.
    pub fn during<T>(end: Option<Instant>, work: impl FnOnce() -> T) -> T {
        let own = Self::of_this_thread();
        let outer = std::mem::replace(&mut *own.lock(), end);
        let result = work();
        *own.lock() = outer;
        result
    }

    pub fn end(&self) -> Option<Instant> {
        *self.lock()
    }

    #[cfg(any(feature = "lua", feature = "cli"))]
    pub fn passed(&self) -> Option<crate::Limit> {
        self.end().is_some_and(|end| Instant::now() >= end).then_some(crate::Limit::Time)
    }

    fn lock(&self) -> MutexGuard<'_, Option<Instant>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
