//! Alpha-beta: a value is closed in on by searches that each ask "is it at least t?".

mod crew;
mod history;
mod worker;

use std::sync::Arc;

use self::crew::Crew;
use self::worker::Worker;
use crate::base::halt::Halt;
use crate::game::Bounds;
use crate::limits::{Ledger, Watch};
use crate::rules::Rules;
use crate::table::Bounded;
use crate::{Game, Score};

/// The nodes that a question gets from one thread before the others are started.
const ALONE: u64 = 1 << 14;
/// The helpers' nodes are counted between rounds, so progress needs those short.
const LONGEST_ROUND: u64 = 1 << 20;

pub(super) struct AlphaBeta<G: Game> {
    /// It is missing only after memory has run out.
    table: Option<Bounded<G>>,
    main: Worker<G>,
    crew: Crew<G>,
    /// The nodes until the table's room is looked at again.
    credit: u64,
    /// The latest root and what is proved about it, which the table might forget.
    latest: Option<(G::State, Bounds)>,
    /// The question that was paused, and the nodes that it has had.
    unfinished: Option<(Score, u64)>,
    /// The questions that have stepped outwards from 0 in this search.
    steps: u32,
}

impl<G: Game> AlphaBeta<G> {
    pub fn new(threads: Option<usize>, ledger: &Arc<Ledger>) -> Self {
        let (main, crew) = (Worker::new(ledger), Crew::new(threads));
        AlphaBeta { table: None, main, crew, credit: 0, latest: None, unfinished: None, steps: 0 }
    }

    pub fn known(&self, rules: Rules<G>, state: &G::State) -> Bounds {
        let stored =
            self.table.as_ref().map_or(Bounds::ANY, |table| table.known(rules.game, state));
        self.latest.iter().filter(|(root, _)| root == state).fold(stored, |all, it| all.and(it.1))
    }

    /// Whether the game looks like one of few states and many lines.
    pub fn suits_minimax(&self) -> bool {
        self.main.suits_minimax
    }

    /// The line of play on which the last search stopped.
    pub fn path(&self) -> Vec<&G::State> {
        self.main.path().collect()
    }

    /// Bounds on `root` that settle `window`. After a pause, the same call goes on from there.
    pub fn search(
        &mut self,
        rules: Rules<G>,
        watch: &mut Watch,
        root: &G::State,
        window: Bounds,
    ) -> Result<Bounds, Halt> {
        let hinted = rules.bounds(root);
        let mut proved = self.known(rules, root).and(hinted);
        if self.latest.as_ref().is_none_or(|(latest, _)| latest != root) {
            self.unfinished = None;
        }
        if self.table.is_none() {
            // With no hint, guess that values are small; the table will say if they are not.
            let magnitude = hinted.low.unsigned_abs().max(hinted.high.unsigned_abs());
            let magnitude = if magnitude < Score::MAX as u64 { magnitude } else { 1 };
            self.table = Some(Bounded::new(rules, magnitude, root, &watch.ledger)?);
        }
        // A wide range means a long game, whose middle questions cost more.
        let allowance = 2 << (hinted.high.abs_diff(hinted.low) / 3).min(13);
        let mut cheap = self.unfinished.is_none();
        if cheap {
            self.steps = 0;
        }
        loop {
            self.latest = Some((root.clone(), proved));
            watch.prove(proved);
            if proved.low > proved.high {
                return Err(Halt::WrongHints);
            } else if proved.settles(window) {
                return Ok(proved);
            }
            let resumed = self.unfinished.map(|(threshold, _)| threshold);
            let threshold =
                resumed.unwrap_or_else(|| next_threshold(proved.and(window), self.steps, cheap));
            let before = watch.nodes;
            let bound = self.ask(rules, watch, root, threshold)?;
            if bound.abs() == Score::MAX {
                // The value may lie beyond, which no question can ask.
                return Err(Halt::Overflow);
            }
            proved = proved.and(Bounds::answering(threshold, bound));
            cheap &= watch.nodes - before < allowance;
            self.steps += u32::from(!cheap || proved.high.abs_diff(proved.low) > 126);
        }
    }

    /// A low bound on `root` that is at least `threshold`, or a high bound below it.
    fn ask(
        &mut self,
        rules: Rules<G>,
        watch: &mut Watch,
        root: &G::State,
        threshold: Score,
    ) -> Result<Score, Halt> {
        let mut spent = self.unfinished.take().map(|(_, spent)| spent);
        loop {
            let table = self.table.as_mut().ok_or(Halt::MEMORY)?;
            if self.credit == 0 {
                if let Some(magnitude) = table.overflow() {
                    (self.table, spent) = (None, None);
                    self.table = Some(Bounded::new(
                        rules,
                        magnitude.saturating_mul(16),
                        root,
                        &watch.ledger,
                    )?);
                    continue;
                }
                self.credit = table.make_room(&watch.ledger, self.crew.size());
            }
            if spent.is_none() {
                self.main.begin(rules, root, threshold)?;
                self.crew.dismiss();
            }
            let (before, so_far) = (watch.nodes, spent.unwrap_or(0));
            let result = match ALONE.checked_sub(so_far).filter(|&left| left > 0) {
                Some(left) => watch.pause_after(left.min(self.credit), |watch| {
                    self.main.run(rules, watch, table, None)
                }),
                None => watch.pause_after(self.credit.min(LONGEST_ROUND), |watch| {
                    self.crew.run(rules, watch, table, &mut self.main)
                }),
            };
            self.credit = self.credit.saturating_sub(watch.nodes - before);
            spent = Some(so_far + watch.nodes - before);
            if result != Err(Halt::Paused) {
                return result;
            } else if watch.is_paused() {
                self.unfinished = spent.map(|spent| (threshold, spent));
                return result;
            }
        }
    }
}

/// The next question about a value in `open`, after `steps` others outwards.
///
/// An extreme claim is quick to settle, and is true of a position that is nearly over, so the
/// range is trimmed from the outside while that is `cheap`. Otherwise the questions go outwards
/// from 0, where each finds most of its proof in the table: by single steps at first, and then
/// by doubling ones.
fn next_threshold(Bounds { low, high }: Bounds, steps: u32, cheap: bool) -> Score {
    let half = high.abs_diff(low).div_ceil(2) as Score;
    let stride = (1 << steps.saturating_sub(6).min(62)).min(half);
    if cheap && half < 64 {
        if high > -low { high } else { low + 1 }
    } else if low >= 0 {
        low + stride
    } else if high <= 0 {
        high - (stride - 1)
    } else {
        1
    }
}
