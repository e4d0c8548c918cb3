//! The nimbers of single heaps, in order, until a period is proved.

use std::sync::Arc;

use super::sieve::Sieve;
use crate::Nimber;
use crate::base::cpu::dispatch;
use crate::base::halt::Halt;
use crate::base::limits::{Budget, Lease, Ledger, Store};
use crate::values::heaps::period::{self, Period};
use crate::values::heaps::{HeapMove, HeapRules};

pub(crate) struct Sequence {
    rules: HeapRules,
    pub values: Store<u16>,
    pub proved: Option<Period>,
    sieve: Sieve,
    /// How many values there are when a period is next looked for.
    next_look: usize,
}

impl Sequence {
    pub fn new(rules: &HeapRules, ledger: &Arc<Ledger>) -> Self {
        let values = Store::new(ledger);
        let sieve = Sieve::new(rules, ledger);
        Sequence { rules: rules.clone(), values, proved: None, sieve, next_look: 64 }
    }

    pub fn nimber(&mut self, budget: &mut Budget, size: u64) -> Result<Nimber, Halt> {
        let count = usize::try_from(size).unwrap_or(usize::MAX).saturating_add(1);
        if count > self.values.len() {
            if !self.may_be_proved() && !budget.ledger.has_room(count - self.values.len()) {
                return Err(Halt::MEMORY);
            }
            self.extend(budget, count)?;
        }
        Ok(self.known(size))
    }

    /// Whether a heap's nimber is known.
    pub fn has(&self, size: u64) -> bool {
        self.proved.is_some() || size < self.values.len() as u64
    }

    pub fn known(&self, size: u64) -> Nimber {
        let place = match self.proved {
            Some(Period { period, preperiod }) if size >= self.values.len() as u64 => {
                preperiod + ((size - preperiod as u64) % period as u64) as usize
            }
            _ => size as usize,
        };
        self.values[place].into()
    }

    /// A move on the heap at `place` to a position whose nimber is `target`. The heap's own nimber
    /// must have been asked for.
    pub fn move_to(&self, place: usize, size: u64, target: Nimber) -> Option<HeapMove> {
        // A wider split has the nimber of one that is a period narrower.
        let widest = self.proved.map_or(size, |it| (it.preperiod + it.period) as u64);
        let nimber = |mv: &HeapMove| self.known(mv.leaves[0]) ^ self.known(mv.leaves[1]);
        self.rules.moves(place, size, widest).find(|mv| nimber(mv) == target)
    }

    /// Goes on until there are `count` values, or a period is proved.
    pub fn extend(&mut self, budget: &mut Budget, count: usize) -> Result<(), Halt> {
        while self.proved.is_none() && self.values.len() < count {
            let end = count.min(self.next_look);
            let Sequence { values, sieve, .. } = self;
            dispatch(
                #[inline(always)]
                || {
                    while values.len() < end {
                        budget.visit()?;
                        values.push(sieve.next(values)?)?;
                    }
                    Ok::<_, Halt>(())
                },
            )?;
            if self.values.len() == self.next_look {
                self.look_for_period(&budget.ledger)?;
            }
        }
        Ok(())
    }

    pub fn look_for_period(&mut self, ledger: &Arc<Ledger>) -> Result<(), Halt> {
        let count = self.values.len();
        let mut soonest = count + count / 2;
        if self.may_be_proved() && self.proved.is_none() {
            let mut lease = Lease::new(ledger);
            lease.take(count * period::BYTES_A_TERM)?;
            for period in period::periods(&self.values) {
                let needed = self.needed_to_prove(period);
                if needed <= count {
                    self.proved = Some(period);
                    break;
                } else if count - period.preperiod - period.period >= count / 8 {
                    soonest = soonest.min(needed.max(count + count / 32));
                }
            }
        }
        self.next_look = soonest.max(64);
        Ok(())
    }

    /// The theorem does not cover unequal splits.
    pub fn may_be_proved(&self) -> bool {
        !self.rules.unequal
    }

    /// How many values must show a period for it to hold for ever (Guy and Smith's periodicity
    /// theorem). From there on, every option of a heap matches one of the heap a period smaller,
    /// since the larger heap that it leaves is past the preperiod. That heap must not be empty,
    /// for the rules tell an empty heap from the others.
    fn needed_to_prove(&self, Period { period, preperiod }: Period) -> usize {
        let most = self.rules.takes.last().map_or(0, |take| take.count);
        let heaps = if self.rules.takes.iter().any(|take| take.splits()) { 2 } else { 1 };
        (heaps * (preperiod.max(1) + period)).saturating_add(most.try_into().unwrap_or(usize::MAX))
    }
}
