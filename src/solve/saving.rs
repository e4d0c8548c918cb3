//! Lets a checkpoint at the searches: now and then while they run, and at a limit.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::plan::Method;
use super::question::Question;
use crate::base::halt::Halt;
use crate::base::threshold;
use crate::game::Bounds;
use crate::model::{Keep, Rules, State};
use crate::{Algorithm, Result};

/// Is given each table, with its name and the states that it is about.
type Visitor<'v> = dyn FnMut(&str, Vec<State>, &mut dyn Keep) -> Result<()> + 'v;

/// A checkpoint, as the searches see it.
pub(crate) trait Saver: Send + Sync {
    fn save(&self, question: &mut Question) -> Result<()>;
    /// Hears that a search has begun whose work cannot be kept.
    fn pass_over(&self, algorithm: Algorithm);
}

/// The time between saves.
const PERIOD: Duration = threshold(Duration::from_secs(180), Duration::ZERO);
/// A search is paused about this often, to look whether one is due.
const SLICE: Duration = Duration::from_secs(10);

/// Each search whose work can be kept, by its name in a checkpoint.
const KEPT: [(&str, Method); 5] = [
    ("alpha-beta", Method::AlphaBeta),
    ("minimax", Method::Minimax),
    ("win-lose", Method::WinLose),
    ("nimbers", Method::Nimbers),
    ("zones", Method::Zones),
];

pub(super) struct Saving {
    saver: Arc<dyn Saver>,
    /// Whether the latest search has work that can be kept.
    can_keep: bool,
    saved: Instant,
    /// The nodes between pauses.
    slice: u64,
}

impl Saving {
    pub fn new(saver: Arc<dyn Saver>) -> Self {
        Saving { saver, can_keep: false, saved: Instant::now(), slice: threshold(1 << 16, 16) }
    }
}

impl<'e> Question<'e> {
    pub fn rules(&self) -> Rules<'e> {
        self.rules
    }

    /// Hands `each` the searches that have work to keep, with the line of play that each is on.
    pub fn kept(&mut self, each: &mut Visitor) -> Result<()> {
        for (name, method) in KEPT {
            let Some(search) = self.tables.get(method) else { continue };
            let path = search.path();
            search.keep().map_or(Ok(()), |work| each(name, path, work))?;
        }
        Ok(())
    }

    /// The search of that name, to be given its work back.
    pub fn keeper(&mut self, name: &str) -> Option<&mut dyn Keep> {
        let (method, rules) = (KEPT.iter().find(|it| it.0 == name)?.1, self.rules);
        let suits = match method {
            Method::Zones => self.tables.has_zones(rules, &self.budget.ledger),
            Method::Nimbers => rules.game.impartial(),
            _ => true,
        };
        suits.then(|| self.tables.open(method, rules, self.options, self.budget))?.keep()
    }

    pub(super) fn save(&mut self) -> Result<()> {
        let Some(saving) = self.saving.as_ref().filter(|it| it.can_keep) else { return Ok(()) };
        saving.saver.clone().save(self)?;
        self.saving.iter_mut().for_each(|saving| saving.saved = Instant::now());
        Ok(())
    }

    /// Searches, with pauses in which to save.
    pub(super) fn run_saving(
        &mut self,
        method: Method,
        state: &State,
        window: Bounds,
    ) -> Result<Bounds, Halt> {
        let can_pause =
            self.tables.open(method, self.rules, self.options, self.budget).keep().is_some();
        if let Some(saving) = &mut self.saving {
            saving.can_keep = can_pause;
            if !can_pause {
                saving.saver.pass_over(method.algorithm());
            }
        }
        loop {
            let slice = self.saving.as_ref().filter(|_| can_pause).map_or(u64::MAX, |it| it.slice);
            let (began, outer) = (Instant::now(), self.budget.pause_in(slice));
            let result =
                self.with(method, |it, rules, budget| it.search(rules, budget, state, window));
            self.budget.pause_at(outer);
            let Some(saving) = self.saving.as_mut().filter(|_| result == Err(Halt::Paused)) else {
                return result;
            };
            if self.budget.is_paused() {
                return result;
            } else if began.elapsed() < SLICE {
                saving.slice = saving.slice.saturating_mul(2);
            }
            if saving.saved.elapsed() >= PERIOD {
                self.save().unwrap_or_else(|error| error.raise());
            }
        }
    }
}
