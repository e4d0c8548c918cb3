//! One task on all chunks that are due for it, shared among threads.
//!
//! A pass changes only bits and codes. What else it needs, such as a new slice, it reports and stops.
//! Whatever it has not done stays due, so it can stop anywhere.

use std::hint::select_unpredictable;
use std::sync::Mutex;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use hashbrown::HashSet;

use super::palette::{DOUBTED, NOT_LOST, Palette, SUSPECT, watch};
use super::slice::{Slice, Stage, Task, WORD};
use crate::Error;
use crate::base::cpu::dispatch;
use crate::base::error::catch;
use crate::base::halt::Halt;
use crate::base::hash::GOLDEN;
use crate::base::limits::Budget;
use crate::base::threshold;
use crate::engine::model::{BATCH, Change, Link, Links, Merit, Mover, SliceName, Space, Wanted};
use crate::engine::pool::ThreadPool;

/// The most changes that a slice keeps. Undoing more would be slower than a sweep.
const MOST_CHANGES: usize = threshold(1 << 15, 64);
const RECENT: usize = 1 << 11;
/// The fewest chunks for which it pays to wake other threads.
const SHARED: usize = 6;

pub(super) struct Pass<'p> {
    pub task: Task,
    pub space: &'p dyn Space,
    pub slices: &'p [Slice],
    pub palettes: &'p [Palette],
    /// Whether listing follows every move.
    pub is_whole: bool,
    /// The positions of the slices being solved are settled from this level up.
    pub level: u64,
}

/// What one thread has come upon.
#[derive(Default)]
pub(super) struct PassReport {
    pub nodes: u64,
    /// By slice, how many positions were new.
    pub reached: Vec<u64>,
    pub changes: HashSet<Change>,
    pub has_quick_wins: bool,
    /// What it lacked: slices, slices that are not in memory or not being listed, and codes.
    pub names: Vec<SliceName>,
    pub slices: Vec<u32>,
    pub merits: Vec<Merit>,
    pub error: Option<Error>,
}

impl PassReport {
    fn lacks_any(&self) -> bool {
        !(self.names.is_empty() && self.slices.is_empty() && self.merits.is_empty())
    }
}

/// The chunks of a pass, each as its slice and its first index.
struct Queue<'q> {
    chunks: &'q [(u32, u64)],
    next: AtomicUsize,
    is_stopped: AtomicBool,
}

struct Worker<'w> {
    pass: &'w Pass<'w>,
    mover: Box<dyn Mover + 'w>,
    /// The positions that have been taken up and are not yet done, and their slice.
    taken: Vec<u64>,
    slice: u32,
    found: Links,
    /// By slice, whether none of its positions is settled yet. It is empty after the first level.
    is_fresh: Vec<bool>,
    /// The changes that it has lately seen, by a hash.
    recent: Vec<Option<Change>>,
    report: PassReport,
}

impl Pass<'_> {
    /// Gives each thread's report, and what has stopped the main one.
    pub fn run(
        &self,
        chunks: &[(u32, u64)],
        pool: &ThreadPool,
        budget: &mut Budget,
    ) -> (Vec<PassReport>, Result<(), Halt>) {
        let queue = Queue { chunks, next: AtomicUsize::new(0), is_stopped: AtomicBool::new(false) };
        let reports = Mutex::new(Vec::new());
        let work = |budget: Option<&mut Budget>| {
            let mut worker = Worker::new(self);
            let result = worker.work(&queue, budget);
            reports.lock().expect("no thread panics here").push(worker.report);
            result
        };
        let result = match (chunks.len() >= SHARED).then(|| pool.start()).flatten() {
            Some(helpers) => helpers.in_place_scope(|scope| {
                for _ in 0..helpers.current_num_threads().min(chunks.len() / 2) {
                    scope.spawn(|_| _ = work(None));
                }
                work(Some(budget))
            }),
            None => work(Some(budget)),
        };
        (reports.into_inner().expect("no thread panics here"), result)
    }
}

impl<'w> Worker<'w> {
    fn new(pass: &'w Pass) -> Self {
        let reached = vec![0; if pass.task == Task::List { pass.slices.len() } else { 0 }];
        let report = PassReport { reached, ..PassReport::default() };
        let mover = pass.space.mover();
        let is_first = pass.task != Task::List && pass.level == u64::MAX;
        let fresh = pass.slices.iter().filter(|_| is_first).map(|it| it.stage != Stage::Solved);
        let recent = vec![None; if pass.task == Task::List { RECENT } else { 0 }];
        Worker {
            pass,
            mover,
            taken: Vec::new(),
            slice: 0,
            found: Links::default(),
            is_fresh: fresh.collect(),
            recent,
            report,
        }
    }

    fn work(&mut self, queue: &Queue, mut budget: Option<&mut Budget>) -> Result<(), Halt> {
        let mut result = Ok(());
        let mut is_done = false;
        while !is_done {
            let goes_on = !queue.is_stopped.load(Relaxed);
            let chunk = goes_on.then(|| queue.chunks.get(queue.next.fetch_add(1, Relaxed)));
            let chunk = chunk.flatten().copied();
            self.report.error = catch(|| self.advance(chunk)).err();
            let has_failed = self.report.error.is_some() || self.report.lacks_any();
            if let Some(budget) = &mut budget {
                let before = budget.nodes;
                budget.nodes += std::mem::take(&mut self.report.nodes);
                // A look at the clock costs as much as an empty chunk.
                let is_light = budget.nodes == before && chunk.is_some();
                result = result.and(if is_light { budget.tick() } else { budget.tick_long() });
            }
            if has_failed || result.is_err() {
                queue.is_stopped.store(true, Relaxed);
            }
            is_done = has_failed || chunk.is_none();
        }
        let slice = &self.pass.slices[self.slice as usize];
        self.taken.iter().for_each(|&index| slice.make_due(index, self.pass.task));
        result
    }

    /// Takes up a chunk, and does all whole batches. Without one, it does the rest.
    fn advance(&mut self, chunk: Option<(u32, u64)>) {
        dispatch(
            #[inline(always)]
            || {
                for is_last in [true, false] {
                    match chunk {
                        Some((slice, _)) if is_last && slice == self.slice => continue,
                        Some((slice, first)) if !is_last => self.take(slice, first),
                        _ => {}
                    }
                    if !self.do_batches(if is_last { 1 } else { BATCH }) {
                        return;
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn take(&mut self, number: u32, first: u64) {
        let Pass { task, slices, palettes, level, .. } = *self.pass;
        let slice = &slices[number as usize];
        let words = slice.take(first, task);
        self.slice = number;
        let codes = match task {
            Task::Judge => [Some(SUSPECT), None],
            Task::Watch => [Some(DOUBTED), None],
            Task::Notify => {
                [1, -1].map(|it| palettes[slice.palette].code(Merit(it * level as i64)))
            }
            Task::List => {
                for (start, word) in (first..).step_by(WORD as usize).zip(words) {
                    let mut waiting = word.load(SeqCst) >> WORD;
                    while waiting != 0 {
                        self.taken.push(start + u64::from(waiting.trailing_zeros()));
                        waiting &= waiting - 1;
                    }
                }
                return;
            }
        };
        for code in codes.into_iter().flatten() {
            slice.view().find_code(first, words, code, &mut self.taken);
        }
    }

    /// Does batches while at least so many positions are left. Tells whether nothing was lacking.
    #[inline(always)]
    fn do_batches(&mut self, fewest: usize) -> bool {
        while self.taken.len() >= fewest {
            let start = self.taken.len().saturating_sub(BATCH);
            let mut batch = [0; BATCH];
            let batch = &mut batch[..self.taken.len() - start];
            batch.copy_from_slice(&self.taken[start..]);
            match self.pass.task {
                Task::List => self.list(batch),
                Task::Judge | Task::Watch => self.judge(batch),
                Task::Notify => self.notify(batch),
            }
            if self.report.lacks_any() {
                return false;
            }
            self.report.nodes += batch.len() as u64;
            self.taken.truncate(start);
        }
        true
    }

    #[inline(always)]
    fn list(&mut self, batch: &[u64]) {
        let Worker { pass, found, report, recent, .. } = self;
        let own = &pass.slices[self.slice as usize];
        let wanted =
            Wanted { all: pass.is_whole, effects: own.kind.merit.is_none(), ..Wanted::default() };
        self.mover.children(self.slice, batch, wanted, found);
        report.names.append(&mut found.unknown);
        report.has_quick_wins |= found.merits.iter().any(|&it| it > Merit::DRAW);
        for (number, links) in runs(&mut found.links, &found.runs) {
            match &pass.slices[number as usize] {
                Slice { arrays: None, .. } => report.slices.push(number),
                target => links.iter().for_each(|link| target.view().prefetch_word(link.index)),
            }
        }
        if report.lacks_any() {
            return;
        }
        for (number, links) in runs(&mut found.links, &found.runs) {
            let target = &pass.slices[number as usize];
            for link in links.iter().filter(|_| wanted.effects && target.kind.merit.is_none()) {
                let change = Change { slice: number, again: link.again, effect: link.effect };
                let hash = (link.effect ^ u64::from(number) << 40).wrapping_mul(GOLDEN);
                let seen = &mut recent[(hash >> (64 - RECENT.ilog2())) as usize];
                if seen.replace(change) != Some(change) && !own.changes.contains(&change) {
                    let has_room = own.changes.len() + report.changes.len() < MOST_CHANGES;
                    let effect = if has_room { link.effect } else { Change::UNTOLD };
                    report.changes.insert(Change { effect, ..change });
                }
            }
            let view = target.view();
            for link in links.iter().filter(|link| !view.is_reached(link.index)) {
                match target.stage {
                    Stage::Listing => {
                        report.reached[number as usize] += u64::from(target.reach(link.index))
                    }
                    _ => report.slices.push(number),
                }
            }
        }
        for &index in batch.iter().filter(|_| report.slices.is_empty()) {
            own.view().word(index).fetch_and(!(1 << (WORD + index % WORD)), Relaxed);
        }
    }

    /// A child that is not settled counts as a draw for now. So a loss is final, and a win is one
    /// that only a child of a higher level can better.
    #[inline(always)]
    fn judge(&mut self, batch: &[u64]) {
        /// Above a child's slice and rank, how good it is to watch.
        const UNSETTLED: u64 = 1 << 61;
        const OPEN: u64 = 1 << 62;
        let Pass { task, slices, palettes, level, .. } = *self.pass;
        let found = &mut self.found;
        let few = if level == u64::MAX { 2 } else { 4 };
        let wanted = Wanted {
            one_into: &self.is_fresh,
            few: (task == Task::Watch).then_some(few),
            ..Wanted::default()
        };
        self.mover.children(self.slice, batch, wanted, found);
        prefetch_words(slices, found);
        for (number, links) in runs(&mut found.links, &found.runs) {
            let view = slices[number as usize].view();
            for link in links {
                link.index = view.rank(link.index);
                view.prefetch_code(link.index);
            }
        }
        // The child that is likely to be settled last. A move to a draw needs none.
        let mut merits = found.merits;
        let mut watched = merits.map(|it| if it == Merit::DRAW { u64::MAX } else { 0 });
        for (number, links) in runs(&mut found.links, &found.runs) {
            let target = &slices[number as usize];
            let (view, palette) = (target.view(), &palettes[target.palette].merits[..]);
            let (level, drawn) =
                if target.stage == Stage::Solved { (1, u64::MAX) } else { (level, OPEN) };
            for link in links {
                let lane = usize::from(link.lane) % BATCH;
                let merit = palette[view.code(link.index) as usize];
                let is_settled = merit.level() >= level;
                let child = (u64::from(number) << 32 | link.index)
                    | select_unpredictable(merit == Merit::DRAW, drawn, UNSETTLED);
                merits[lane] = merits[lane].max(select_unpredictable(
                    is_settled,
                    merit.before(link.again),
                    Merit::DRAW,
                ));
                watched[lane] = watched[lane].max(select_unpredictable(is_settled, 0, child));
            }
        }
        let own = &slices[self.slice as usize];
        for ((&index, merit), child) in batch.iter().zip(merits).zip(watched) {
            let rank = own.view().rank(index);
            if task == Task::Watch {
                own.view().clear_code(rank, SUSPECT);
                if child == 0 {
                    own.make_due(index, Task::Judge);
                    continue;
                }
            }
            let code = match if task == Task::Watch { Merit::DRAW } else { merit } {
                Merit::DRAW if child == u64::MAX => Some(NOT_LOST),
                Merit::DRAW => Some(watch(((child % UNSETTLED) >> 32) as u32, child % (1 << 32))),
                _ => palettes[own.palette].code(merit),
            };
            match code {
                Some(code) => own.view().set_code(rank, code),
                None => self.report.merits.push(merit),
            }
        }
    }

    #[inline(always)]
    fn notify(&mut self, batch: &[u64]) {
        let Pass { slices, palettes, .. } = *self.pass;
        let own = &slices[self.slice as usize];
        let merits = &palettes[own.palette].merits[..];
        let mut children = [(Merit::DRAW, 0); BATCH];
        for (child, &index) in children.iter_mut().zip(batch) {
            let rank = own.view().rank(index);
            *child = (merits[own.view().code(rank) as usize], watch(self.slice, rank));
        }
        let found = &mut self.found;
        self.mover.parents(self.slice, batch, found);
        prefetch_words(slices, found);
        for (number, links) in runs(&mut found.links, &found.runs) {
            let view = slices[number as usize].view();
            for link in links {
                // Its effect has no use here, so that holds its rank.
                link.effect = view.rank(link.index);
                view.prefetch_code(link.effect);
            }
        }
        for (number, links) in runs(&mut found.links, &found.runs) {
            let parents = &slices[number as usize];
            let view = parents.view();
            for link in links.iter().filter(|link| view.is_reached(link.index)) {
                let (merit, watch) = children[usize::from(link.lane) % BATCH];
                let code = view.code(link.effect);
                let improves =
                    (Merit::DRAW..merit.before(link.again)).contains(&merits[code as usize]);
                if improves & (code != SUSPECT) {
                    view.clear_code(link.effect, SUSPECT);
                    parents.make_due(link.index, Task::Judge);
                } else if code == watch {
                    view.clear_code(link.effect, DOUBTED);
                    parents.make_due(link.index, Task::Watch);
                }
            }
        }
    }
}

/// Each run of links, with its slice.
#[inline(always)]
fn runs<'l>(
    mut links: &'l mut [Link],
    lengths: &'l [usize],
) -> impl Iterator<Item = (u32, &'l mut [Link])> {
    lengths.iter().filter_map(move |&length| {
        let run = links.split_off_mut(..length)?;
        Some((run.first()?.slice, run))
    })
}

#[inline(always)]
fn prefetch_words(slices: &[Slice], found: &mut Links) {
    for (number, links) in runs(&mut found.links, &found.runs) {
        let view = slices[number as usize].view();
        links.iter().for_each(|link| view.prefetch_word(link.index));
    }
}
