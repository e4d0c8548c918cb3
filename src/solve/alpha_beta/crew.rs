//! Several threads on one question.
//!
//! Each searches the whole tree, and they share the table. A thread puts off a move that another
//! has marked, so they spread over the moves of any position whose first move did not refute.
//! Helpers only ever add to the table: the answer, and any error, is the main thread's.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use super::worker::Worker;
use crate::base::error::catch_panics;
use crate::base::halt::Halt;
use crate::limits::Watch;
use crate::rules::Rules;
use crate::table::Bounded;
use crate::{Cancel, Game, Score};

/// The hashes of states that some thread is searching. A lost mark only costs work.
pub(super) struct Marks([AtomicU64; 1024]);

impl Marks {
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

pub(super) struct Crew<G: Game> {
    threads: Option<usize>,
    /// The helpers that are at work on the current question, if it has needed any.
    shift: Option<(Vec<Helper<G>>, Box<Marks>)>,
}

struct Helper<G: Game> {
    worker: Worker<G>,
    watch: Watch,
    active: bool,
}

impl<G: Game> Crew<G> {
    /// Without a number of `threads`, there is one for each core.
    pub fn new(threads: Option<usize>) -> Self {
        Crew { threads, shift: None }
    }

    /// How many threads there are, as far as that has been needed yet.
    pub fn size(&self) -> usize {
        self.threads.unwrap_or(1)
    }

    /// Drops the helpers' work, before a new question.
    pub fn dismiss(&mut self) {
        self.shift = None;
    }

    /// Runs `main` until it stops, with the helpers beside it.
    pub fn run(
        &mut self,
        rules: Rules<G>,
        watch: &mut Watch,
        table: &Bounded<G>,
        main: &mut Worker<G>,
    ) -> Result<Score, Halt> {
        let threads = *self.threads.get_or_insert_with(crate::base::system::cores);
        if threads == 1 {
            return main.run(rules, watch, table, None);
        }
        let (helpers, marks) = self.shift.get_or_insert_with(|| {
            let (root, threshold) = main.question();
            let helper = |_| {
                let mut worker = Worker::new(&watch.ledger);
                let active = worker.begin(rules, &root, threshold).is_ok();
                Helper { worker, watch: watch.for_helper(), active }
            };
            (
                (1..threads).map(helper).collect(),
                Box::new(Marks([const { AtomicU64::new(0) }; 1024])),
            )
        });
        let (marks, done) = (Some(&**marks), Cancel::new());
        let result = thread::scope(|scope| {
            // The helpers must stop even if the main thread unwinds.
            let _stop = StopOnDrop(&done);
            for Helper { worker, watch, active } in
                helpers.iter_mut().filter(|helper| helper.active)
            {
                watch.pause_on(&done);
                // If the system has no thread to give, the others do the work.
                let _ = thread::Builder::new().spawn_scoped(scope, move || {
                    let result = catch_panics(|| worker.run(rules, watch, table, marks));
                    *active = matches!(result, Ok(Err(Halt::Paused)));
                });
            }
            main.run(rules, watch, table, marks)
        });
        helpers.iter_mut().for_each(|helper| watch.count_helper(&mut helper.watch));
        result
    }
}

struct StopOnDrop<'c>(&'c Cancel);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}
