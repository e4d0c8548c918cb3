//! Sprague-Grundy values of impartial games: by a formula, by the tuned path for heaps, or by search.

mod search;
mod sequence;
mod sieve;

use std::sync::Arc;

use self::search::Search;
pub(crate) use self::sequence::Sequence;
use crate::base::halt::Halt;
use crate::game::Heaps;
use crate::limits::{Ledger, Watch};
use crate::rules::Rules;
use crate::{Game, Nimber};

/// What answers questions on the nimbers of a game. A sum of games has one for each term.
pub(crate) trait Oracle<G: Game>: Send {
    /// The nimber of `state`. Given one that is `asked` about, it may say `None` for any other.
    fn nimber(
        &mut self,
        rules: Rules<G>,
        watch: &mut Watch,
        state: &G::State,
        asked: Option<Nimber>,
    ) -> Result<Option<Nimber>, Halt>;

    /// A move to a state whose nimber is `target`. There is one if the state's own is higher; if
    /// it is lower, one may be missed unless `target` is 0.
    fn move_to(
        &mut self,
        rules: Rules<G>,
        watch: &mut Watch,
        state: &G::State,
        target: Nimber,
    ) -> Result<Option<G::Move>, Halt>;

    /// Whether an ending has been lost by more than 1, so that nimbers tell outcomes but no values.
    fn has_margins(&self) -> bool;
}

pub(crate) struct Nimbers<G: Game> {
    search: Search<G>,
    sequence: Option<Sequence>,
}

impl<G: Game> Nimbers<G> {
    /// Unless it may `prune`, it visits every reachable part.
    pub fn new(rules: Rules<G>, prune: bool, ledger: &Arc<Ledger>) -> Self {
        Nimbers { search: Search::new(rules, prune, ledger), sequence: None }
    }

    /// The parts that the last search stopped in, each from an option of the one before.
    pub fn path(&self) -> Vec<&G::State> {
        self.search.path().collect()
    }

    /// The nimber of all the heaps, and the sequence that holds that of each.
    fn of_heaps(
        &mut self,
        watch: &mut Watch,
        heaps: &Heaps<G::Move>,
    ) -> Result<(Nimber, &mut Sequence), Halt> {
        self.sequence.take_if(|it| it.rules != *heaps.rules);
        let sequence =
            self.sequence.get_or_insert_with(|| Sequence::new(heaps.rules, &watch.ledger));
        let add = |sum, &size| Ok::<_, Halt>(sum ^ sequence.nimber(watch, size)?);
        Ok((heaps.sizes.iter().try_fold(0, add)?, sequence))
    }
}

impl<G: Game> Oracle<G> for Nimbers<G> {
    fn nimber(
        &mut self,
        rules: Rules<G>,
        watch: &mut Watch,
        state: &G::State,
        asked: Option<Nimber>,
    ) -> Result<Option<Nimber>, Halt> {
        match rules.heaps(state) {
            Some(heaps) => Ok(Some(self.of_heaps(watch, &heaps)?.0)),
            None => self.search.nimber(rules, watch, state, asked),
        }
    }

    fn move_to(
        &mut self,
        rules: Rules<G>,
        watch: &mut Watch,
        state: &G::State,
        target: Nimber,
    ) -> Result<Option<G::Move>, Halt> {
        let game = rules.game;
        if let Some(heaps) = rules.heaps(state) {
            let (nimber, sequence) = self.of_heaps(watch, &heaps)?;
            for (place, &size) in heaps.sizes.iter().enumerate() {
                let own = sequence.nimber(watch, size)?;
                if own ^ nimber ^ target < own {
                    return Ok(sequence
                        .move_to(place, size, own ^ nimber ^ target)
                        .map(heaps.own_move));
                }
            }
            return Ok(None);
        }
        if let Some(mv) = rules.advice.then(|| game.move_to_nimber(state, target)).flatten() {
            return Ok(Some(mv));
        }
        // The proof is in the table, so look there before any search.
        for search in [false, true] {
            for (tried, mv) in game.moves(state).enumerate() {
                watch.pace(tried)?;
                let next = game.play(state, &mv).next;
                let nimber = match search {
                    true => self.search.nimber(rules, watch, &next, Some(target))?,
                    false => self.search.known(rules, &next)?,
                };
                if nimber == Some(target) {
                    return Ok(Some(mv));
                }
            }
        }
        Ok(None)
    }

    fn has_margins(&self) -> bool {
        self.search.margins
    }
}
