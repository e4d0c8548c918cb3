//! The searches of one game, each with its table. They are a cache: any may be dropped at any time.

use std::sync::Arc;

use super::alpha_beta::AlphaBeta;
use super::cycle::CycleFinder;
use super::loopy::Loopy;
use super::nimbers::Nimbers;
use super::plan::Method;
use super::race::Race;
use super::retrograde::Retrograde;
use super::sums::Sums;
use super::threads::ThreadPool;
#[cfg(feature = "lua")]
use crate::board::zones;
use crate::limits::{Budget, Ledger};
use crate::model::{Rules, Search};
use crate::table::flat_bits;
use crate::{Algorithm, Options};

#[cfg(not(feature = "lua"))]
fn zones(_: Rules, _: &Arc<Ledger>) -> Option<Box<dyn Search>> {
    None
}

pub(super) struct Tables {
    nimbers: Option<Nimbers>,
    sums: Option<Box<Sums>>,
    minimax: Option<Box<dyn Search>>,
    win_lose: Option<Box<dyn Search>>,
    zones: Option<Box<dyn Search>>,
    pub alpha_beta: Option<AlphaBeta>,
    pub retrograde: Option<Retrograde>,
    pub loopy: Option<Loopy>,
    pub cycle_finder: Option<CycleFinder>,
    pub experience: Experience,
    pool: Arc<ThreadPool>,
}

/// What earlier searches have shown about the game. It changes only the speed of later ones.
#[derive(Default)]
pub(super) struct Experience {
    pub is_not_impartial: bool,
    pub has_no_zones: bool,
    pub has_cycles: bool,
    pub race: Race,
    /// How many looks ahead in a row have found the game too large.
    pub failed_looks: u32,
    array: Option<Option<u32>>,
}

impl Tables {
    pub fn new(options: &Options) -> Self {
        Tables {
            nimbers: None,
            sums: None,
            minimax: None,
            win_lose: None,
            zones: None,
            alpha_beta: None,
            retrograde: None,
            loopy: None,
            cycle_finder: None,
            experience: Experience::default(),
            pool: ThreadPool::new(options.threads),
        }
    }

    /// A method's search, if it has one yet.
    pub fn get(&mut self, method: Method) -> Option<&mut dyn Search> {
        Some(match method {
            Method::Nimbers => self.nimbers.as_mut()?,
            Method::Sums => self.sums.as_deref_mut()?,
            Method::Minimax => self.minimax.as_deref_mut()?,
            Method::WinLose => self.win_lose.as_deref_mut()?,
            Method::Zones => self.zones.as_deref_mut()?,
            Method::Loopy => self.loopy.as_mut()?,
            Method::AlphaBeta => self.alpha_beta.as_mut()?,
            Method::Retrograde => self.retrograde.as_mut()?,
        })
    }

    pub fn open(
        &mut self,
        method: Method,
        rules: Rules,
        options: &Options,
        budget: &Budget,
    ) -> &mut dyn Search {
        let (game, ledger) = (rules.game, &budget.ledger);
        match method {
            Method::Nimbers => self.nimbers(rules, options, ledger),
            Method::Sums => self.sums(rules, options, budget),
            Method::Minimax => {
                &mut **self.minimax.get_or_insert_with(|| game.minimax(rules, ledger))
            }
            Method::WinLose => {
                &mut **self.win_lose.get_or_insert_with(|| game.win_lose(rules, ledger))
            }
            Method::AlphaBeta => self
                .alpha_beta
                .get_or_insert_with(|| AlphaBeta::new(game, self.pool.clone(), ledger)),
            Method::Retrograde => self.retrograde(rules, false, ledger),
            Method::Loopy => self.loopy.get_or_insert_default(),
            Method::Zones => &mut **self
                .zones
                .get_or_insert_with(|| zones(rules, ledger).expect("the plan has made it once")),
        }
    }

    pub fn drop(&mut self, method: Method) {
        match method {
            Method::Nimbers => self.nimbers = None,
            Method::Sums => self.sums = None,
            Method::Minimax => self.minimax = None,
            Method::WinLose => self.win_lose = None,
            Method::Zones => self.zones = None,
            Method::Loopy => self.loopy = None,
            Method::AlphaBeta => self.alpha_beta = None,
            Method::Retrograde => self.retrograde = None,
        }
    }

    /// Drops all but the table of the method to `keep`.
    pub fn clear(&mut self, keep: Option<Method>) {
        Method::ALL.iter().filter(|it| Some(it.0) != keep).for_each(|it| self.drop(it.0));
        self.cycle_finder = None;
    }

    pub fn is_empty(&mut self) -> bool {
        Method::ALL.iter().all(|it| self.get(it.0).is_none())
    }

    pub fn has_zones(&mut self, rules: Rules, ledger: &Arc<Ledger>) -> bool {
        if self.experience.has_no_zones || !rules.settings.advice || rules.stored.is_some() {
            return false;
        }
        self.zones = self.zones.take().or_else(|| zones(rules, ledger));
        self.zones.is_some()
    }

    pub fn nimbers(
        &mut self,
        rules: Rules,
        options: &Options,
        ledger: &Arc<Ledger>,
    ) -> &mut Nimbers {
        let prune = options.algorithm != Algorithm::Minimax;
        self.nimbers.get_or_insert_with(|| Nimbers::new(rules, prune, ledger))
    }

    pub fn sums(&mut self, rules: Rules, options: &Options, budget: &Budget) -> &mut Sums {
        self.sums.get_or_insert_with(|| Box::new(Sums::new(rules, options, budget)))
    }

    /// Any table will do for a `small` search.
    pub fn retrograde(
        &mut self,
        rules: Rules,
        small: bool,
        ledger: &Arc<Ledger>,
    ) -> &mut Retrograde {
        self.retrograde.take_if(|it| it.is_small && !small);
        self.retrograde.get_or_insert_with(|| Retrograde::new(rules, small, ledger))
    }

    /// The width of the key, if an array of that size had room before any table took memory.
    pub fn array(&mut self, rules: Rules, ledger: &Ledger) -> Option<u32> {
        *self.experience.array.get_or_insert_with(|| flat_bits(rules.key_bits(), ledger))
    }
}
