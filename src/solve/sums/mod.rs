//! Who wins a partizan position that falls into parts, without the form of the whole.
//!
//! Small parts are replaced by their canonical forms; numbers, ups and nimbers are added up; a
//! part cancels its negative. What is left is a game like any other, which alpha-beta solves.

mod mix;
mod workshop;

use std::any::Any;
use std::sync::{Mutex, MutexGuard, PoisonError};

use self::mix::Mixes;
use self::workshop::Workshop;
use super::alpha_beta::AlphaBeta;
use crate::base::halt::Halt;
use crate::game::Bounds;
use crate::limits::Watch;
use crate::partizan::{Appraiser, Forms, Parts, Side};
use crate::rules::Rules;
use crate::{Game, Options};

pub(crate) struct Splitter {
    mixes: Mixes,
    search: AlphaBeta<Mixes>,
}

impl Splitter {
    pub fn new(parts: Box<dyn Parts>, options: &Options, watch: &Watch) -> Self {
        let forms = Forms::within(options.clone(), watch.follower());
        let workshop = Workshop::new(forms, Appraiser::new(parts, &watch.ledger));
        // The workshop serves one thread at a time.
        Splitter {
            mixes: Mixes(Mutex::new(workshop)),
            search: AlphaBeta::new(Some(1), &watch.ledger),
        }
    }

    fn workshop(&self, watch: &Watch) -> MutexGuard<'_, Workshop> {
        let mut workshop = self.mixes.0.lock().unwrap_or_else(PoisonError::into_inner);
        workshop.forms.watch.follow(watch);
        workshop
    }

    /// Lends out what finds canonical forms, with `watch` for its limits and its count of nodes.
    pub fn appraise<T>(
        &mut self,
        watch: &mut Watch,
        work: impl FnOnce(&mut Appraiser, &mut Forms) -> T,
    ) -> crate::Result<T> {
        let Workshop { forms, appraiser, .. } = &mut *self.workshop(watch);
        std::mem::swap(&mut forms.watch, watch);
        let result = forms.resume(|forms| work(appraiser, forms));
        std::mem::swap(&mut forms.watch, watch);
        result
    }

    /// Whether a position is a sum, or often becomes one in a move.
    pub fn suits(&self, watch: &Watch, state: &dyn Any) -> bool {
        self.workshop(watch).work(|workshop| workshop.falls_apart(state))
    }

    /// Whether the side to move wins. Unless it may `search`, it says only what it knows.
    pub fn wins(
        &mut self,
        watch: &mut Watch,
        (state, side): (&dyn Any, Side),
        search: bool,
    ) -> Result<Option<bool>, Halt> {
        let mix = self.workshop(watch).work(|workshop| workshop.mix(state, side));
        let rules = Rules::new(&self.mixes, true, false);
        let mut bounds = self.search.known(rules, &mix).and(self.mixes.bounds(&mix).into());
        if search && bounds.exact().is_none() {
            bounds = self.search.search(rules, watch, &mix, Bounds::from(0..=1))?;
        }
        Ok((bounds.low > 0 || bounds.high <= 0).then_some(bounds.low > 0))
    }
}
