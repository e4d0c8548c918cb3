//! The searches of one game, each with its table. They are a cache: any may be dropped at any time.

use std::sync::Arc;

use super::cycle::CycleFinder;
use super::methods::{Method, Supplies};
use super::retrograde::Retrograde;
use super::short_wins::ShortWins;
use crate::base::limits::{Budget, Ledger};
use crate::engine::model::{Keep, Rules, Search, State, downcast, downcast_mut};
use crate::engine::pool::ThreadPool;
use crate::engine::table::flat_bits;
use crate::{Options, Result};

/// Is given each search's name in a checkpoint, the line of play that it is on, and its work.
type Visitor<'v> = dyn FnMut(&str, Vec<State>, &mut dyn Keep) -> Result<()> + 'v;

pub(crate) struct Tables {
    searches: [Option<Box<dyn Search>>; Method::ALL.len()],
    pub(super) cycle_finder: Option<CycleFinder>,
    pub(super) experience: Experience,
    /// Whether they hold what earlier questions have left, which the present one could do without.
    pub(super) are_inherited: bool,
    options: Options,
    pool: Arc<ThreadPool>,
}

/// What earlier searches have shown about the game. It changes only the speed of later ones.
#[derive(Default)]
pub(super) struct Experience {
    pub is_not_impartial: bool,
    pub has_no_zones: bool,
    pub has_cycles: bool,
    /// Whether the dense solver's index would be too large, or mostly empty.
    pub is_sparse: bool,
    pub race: Race,
    /// How many looks ahead in a row have found the game too large.
    pub failed_looks: u32,
    array: Option<Option<u32>>,
}

/// How alpha-beta and minimax stand, where they take turns.
#[derive(Default)]
pub(super) struct Race {
    pub turns: u32,
    /// Whether minimax has won the latest race, and so has the first turn in the next.
    pub minimax_leads: bool,
    pub minimax_has_retired: bool,
}

impl Tables {
    pub(super) fn new(options: &Options) -> Self {
        Tables {
            searches: Default::default(),
            cycle_finder: None,
            experience: Experience::default(),
            are_inherited: false,
            options: options.clone(),
            pool: ThreadPool::new(options.threads),
        }
    }

    /// Gets ready for a question. A hard one should not spoil the chances of either racer in the next.
    pub(super) fn restart(&mut self) {
        self.are_inherited = self.searches.iter().any(Option::is_some);
        if let Some(short) = self.get(Method::ShortWins).and_then(downcast_mut::<ShortWins>) {
            short.forget_lines();
        }
        let race = &mut self.experience.race;
        race.turns = race.turns.min(10);
        race.minimax_has_retired = false;
    }

    /// A method's search, if it has one yet.
    pub(super) fn get(&mut self, method: Method) -> Option<&mut (dyn Search + 'static)> {
        self.searches[method as usize].as_deref_mut()
    }

    /// The same, as its own type.
    pub(super) fn get_as<S>(&self, method: Method) -> Option<&S> {
        downcast(self.searches[method as usize].as_deref()?)
    }

    /// A method's search, which is made if need be; `None` if the game has no such search.
    pub(super) fn try_open(
        &mut self,
        method: Method,
        rules: Rules,
        budget: &Budget,
    ) -> Option<&mut (dyn Search + 'static)> {
        if self.get(method).is_none() {
            let supplies = Supplies { rules, options: &self.options, budget, pool: &self.pool };
            self.searches[method as usize] = method.make(supplies);
        }
        self.get(method)
    }

    pub(super) fn open(
        &mut self,
        method: Method,
        rules: Rules,
        budget: &Budget,
    ) -> &mut (dyn Search + 'static) {
        self.try_open(method, rules, budget).expect("the plan chooses what suits the game")
    }

    pub(super) fn open_as<S>(&mut self, method: Method, rules: Rules, budget: &Budget) -> &mut S {
        downcast_mut(self.open(method, rules, budget)).expect("each method has one type of search")
    }

    pub(super) fn drop(&mut self, method: Method) {
        self.searches[method as usize] = None;
    }

    /// Drops all but the table of the method to `keep`. The dense solver's goes with retrograde analysis.
    pub(super) fn clear(&mut self, keep: Option<Method>) {
        let is_kept = |it: Method| {
            Some(it) == keep || (keep == Some(Method::Retrograde) && it == Method::Dense)
        };
        Method::ALL.iter().filter(|&&it| !is_kept(it)).for_each(|&it| self.drop(it));
        self.cycle_finder = None;
    }

    /// Hands `each` the searches that have work to keep.
    pub(crate) fn kept(&mut self, each: &mut Visitor) -> Result<()> {
        for (method, search) in Method::ALL.iter().zip(&mut self.searches) {
            let Some((name, search)) = method.kept_as().zip(search.as_mut()) else { continue };
            let path = search.path();
            search.keep().map_or(Ok(()), |work| each(name, path, work))?;
        }
        Ok(())
    }

    pub(super) fn has_zones(&mut self, rules: Rules, budget: &Budget) -> bool {
        let may_suit =
            !self.experience.has_no_zones && rules.settings.advice && rules.stored.is_none();
        may_suit && self.try_open(Method::Zones, rules, budget).is_some()
    }

    /// Any table will do for a `small` search.
    pub(super) fn retrograde(
        &mut self,
        rules: Rules,
        small: bool,
        budget: &Budget,
    ) -> &mut Retrograde {
        if self.get_as(Method::Retrograde).is_none_or(|it: &Retrograde| it.is_small && !small) {
            self.drop(Method::Retrograde);
            let table = Retrograde::new(rules, small, &budget.ledger);
            self.searches[Method::Retrograde as usize] = Some(Box::new(table));
        }
        self.open_as(Method::Retrograde, rules, budget)
    }

    /// The width of the key, if an array of that size had room before any table took memory.
    pub(super) fn array(&mut self, rules: Rules, ledger: &Ledger) -> Option<u32> {
        *self.experience.array.get_or_insert_with(|| flat_bits(rules.key_bits(), ledger))
    }
}
