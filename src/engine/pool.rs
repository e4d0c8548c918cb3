//! A solver's helper threads.

use std::sync::{Arc, OnceLock};

use rayon_core::ThreadPoolBuilder;

use crate::base::system::cores;

/// The threads start when first needed and last as long as the solver, so a script is loaded once on each.
pub(crate) struct ThreadPool {
    /// With the main thread. Without a number, there is one for each core.
    threads: Option<usize>,
    pool: OnceLock<Option<rayon_core::ThreadPool>>,
}

impl ThreadPool {
    pub fn new(threads: Option<usize>) -> Arc<Self> {
        Arc::new(ThreadPool { threads, pool: OnceLock::new() })
    }

    /// If the system has no threads to give, the main one does the work.
    pub fn start(&self) -> Option<&rayon_core::ThreadPool> {
        let start = || {
            let helpers = self.threads.unwrap_or_else(cores) - 1;
            (helpers > 0).then(|| ThreadPoolBuilder::new().num_threads(helpers).build().ok())?
        };
        self.pool.get_or_init(start).as_ref()
    }

    /// How many threads there are, as far as that is known yet.
    pub fn threads(&self) -> usize {
        let started = self.pool.get().and_then(Option::as_ref);
        started.map(|pool| pool.current_num_threads() + 1).or(self.threads).unwrap_or(1)
    }
}
