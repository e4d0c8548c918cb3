//! Analyses, on a thread of its own, the position that the page has asked about last.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use hashbrown::HashMap;

use crate::game::Bounds;
use crate::plugin::{Analyst, Sitting};
use crate::solve::Pick;
use crate::{Cancel, Limit, Result};

/// The most analyses that are kept.
const KEPT: usize = 1000;
const GLANCE: Duration = Duration::from_millis(100);

/// What has been found about a position so far.
#[derive(Default)]
pub(super) struct Analysis {
    /// The worth of each move that has one, by its place.
    pub worths: HashMap<usize, Bounds>,
    pub pick: Option<Pick<String>>,
    /// Whether the solver will think no more about its move.
    pub picked: bool,
    pub done: bool,
    pub limit: Option<Limit>,
    pub error: Option<String>,
}

#[derive(Default)]
struct Papers {
    wanted: Option<Vec<String>>,
    current: Option<Vec<String>>,
    closed: bool,
    analyses: HashMap<Vec<String>, Analysis>,
}

#[derive(Default)]
pub(super) struct Desk {
    papers: Mutex<Papers>,
    bell: Condvar,
    interrupt: Cancel,
}

impl Desk {
    fn papers(&self) -> MutexGuard<'_, Papers> {
        self.papers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Reads what is known of a position, and asks for the rest: at once if it is `urgent`, and
    /// else when no other page is waiting.
    pub fn consult<T>(
        &self,
        line: &[String],
        urgent: bool,
        read: impl FnOnce(&Analysis) -> T,
    ) -> T {
        let mut papers = self.papers();
        let done = papers.analyses.get(line).is_some_and(|it| it.done);
        let under_way = papers.current.as_deref() == Some(line) && !self.interrupt.is_cancelled();
        if !done && !under_way && (urgent || papers.wanted.is_none()) {
            papers.wanted = Some(line.to_vec());
            if urgent {
                self.interrupt.cancel();
            }
            self.bell.notify_one();
        }
        read(papers.analyses.get(line).unwrap_or(&Analysis::default()))
    }

    pub fn close(&self) {
        let mut papers = self.papers();
        papers.closed = true;
        self.interrupt.cancel();
        self.bell.notify_one();
    }

    /// Works until the desk is closed.
    pub fn work(&self, sitting: &dyn Sitting, time: Duration) {
        let mut analyst = sitting.analyst(Some(&self.interrupt));
        while let Some(line) = self.next() {
            let analysed = self.analyse(&mut *analyst, &line, time);
            self.note(&line, |it| {
                (it.limit, it.error) = analysed
                    .map_or_else(|error| (None, Some(error.to_string())), |limit| (limit, None));
                it.done = true;
            });
        }
    }

    fn next(&self) -> Option<Vec<String>> {
        let mut papers = self.papers();
        papers.current = None;
        let idle = |papers: &mut Papers| papers.wanted.is_none() && !papers.closed;
        let mut papers = self.bell.wait_while(papers, idle).unwrap_or_else(PoisonError::into_inner);
        if papers.analyses.len() >= KEPT {
            papers.analyses.clear();
        }
        self.interrupt.reset();
        papers.current = papers.wanted.take().filter(|_| !papers.closed);
        papers.current.clone()
    }

    /// What an interrupted search says is not the last word, so it is dropped.
    fn note(&self, line: &[String], write: impl FnOnce(&mut Analysis)) {
        let mut papers = self.papers();
        if !self.interrupt.is_cancelled() {
            write(papers.analyses.entry(line.to_vec()).or_default());
        }
    }

    /// A glance at the moves and at the position, and then the whole time for each, the
    /// solver's own move first.
    fn analyse(
        &self,
        analyst: &mut dyn Analyst,
        line: &[String],
        time: Duration,
    ) -> Result<Option<Limit>> {
        let mut found = |place, worth| self.note(line, |it| _ = it.worths.insert(place, worth));
        analyst.weigh(line, time.min(4 * GLANCE), &mut found)?;
        for (time, picked) in [(time.min(GLANCE), false), (time, true)] {
            let pick = analyst.pick(line, time)?;
            self.note(line, |it| (it.pick, it.picked) = (Some(pick), picked));
        }
        analyst.weigh(line, time, &mut found)
    }
}
