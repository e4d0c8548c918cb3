//! The period of a heap game's nimbers.

use crate::base::error::catch;
use crate::base::halt::Halt;
use crate::base::limits::Budget;
use crate::values::heaps::period::{self, Period};
use crate::values::heaps::{HeapRules, Sequence};
use crate::{Limit, Nimber, Options, Result};

/// The most nimbers that the text shows.
pub(super) const SHOWN: usize = 40;
/// The heaps between two notes of how far a search by the rules has come.
const STRIDE: usize = 1 << 10;

/// What the nimbers of the first `heaps` heaps show.
#[derive(Default)]
pub(super) struct Finding {
    pub heaps: usize,
    pub period: Option<Period>,
    pub proved: bool,
    /// The start of the part that repeats.
    pub cycle: Vec<Nimber>,
    pub limit: Option<Limit>,
}

impl Finding {
    pub fn new<T: Copy + Eq + Into<Nimber>>(
        nimbers: &[T],
        proved: Option<Period>,
        limit: Option<Limit>,
    ) -> Self {
        let period = proved.or_else(|| period::apparent(nimbers));
        let cycle = period.map_or(&[][..], |it| &nimbers[it.preperiod..][..it.period.min(SHOWN)]);
        let cycle = cycle.iter().map(|&nimber| nimber.into()).collect();
        Finding { heaps: nimbers.len(), period, proved: proved.is_some(), cycle, limit }
    }
}

/// Looks at up to `count` heaps. `solved` is told now and then how many are done.
pub(super) fn by_rules(
    rules: &HeapRules,
    count: usize,
    options: &Options,
    solved: impl Fn(usize),
) -> Result<Finding> {
    let mut budget = Budget::new(&options.limits);
    let mut sequence = Sequence::new(rules, &budget.ledger);
    let mut extended = Ok(());
    while extended.is_ok() && sequence.proved.is_none() && sequence.values.len() < count {
        let end = count.min(sequence.values.len() + STRIDE);
        extended = catch(|| sequence.extend(&mut budget, end))?;
        // A look for a period among many millions takes seconds, and cannot be stopped.
        solved(sequence.values.len());
    }
    let looked = sequence.look_for_period(&budget.ledger);
    let limit = extended.and(looked).err().filter(|_| sequence.proved.is_none());
    let limit = limit.map(Halt::limit);
    Ok(Finding::new(&sequence.values, sequence.proved, limit))
}

/// The period and the preperiod that some terms seem to have.
pub fn apparent_period(terms: &[i128]) -> Option<[usize; 2]> {
    period::apparent(terms).map(|it| [it.period, it.preperiod])
}
