//! Sprague-Grundy values of impartial games: by the tuned path for heaps, or by formulas and search.

mod heaps;
mod search;

pub(super) use self::heaps::HeapNimbers;
pub(super) use self::search::PartNimbers;
use super::rules::Native;
use crate::base::halt::Halt;
use crate::base::limits::Budget;
use crate::engine::model::{Keep, Move, NimberSearch, Rules, State};
use crate::{Game, Nimber};

impl<G: Game> NimberSearch for PartNimbers<G> {
    fn nimber(
        &mut self,
        rules: Rules,
        budget: &mut Budget,
        state: &State,
        asked: Option<Nimber>,
    ) -> Result<Option<Nimber>, Halt> {
        self.of(Native::new(&rules), budget, state.get(), asked)
    }

    fn is_known(&mut self, rules: Rules, state: &State, asked: Nimber) -> Option<bool> {
        self.look_up(Native::new(&rules), state.get(), asked)
    }

    fn move_to(
        &mut self,
        rules: Rules,
        budget: &mut Budget,
        state: &State,
        target: Nimber,
    ) -> Result<Option<Move>, Halt> {
        find_move(self, rules, budget, state, target)
    }

    fn value_is_lead(&self) -> bool {
        self.margins
    }

    fn keep(&mut self) -> Option<&mut dyn Keep> {
        (!self.margins).then_some(&mut self.facts as _)
    }

    fn path(&self) -> Vec<State> {
        State::list(&mut self.line())
    }
}

fn find_move(
    nimbers: &mut dyn NimberSearch,
    rules: Rules,
    budget: &mut Budget,
    state: &State,
    target: Nimber,
) -> Result<Option<Move>, Halt> {
    let game = rules.game;
    if let Some(mv) = rules.settings.advice.then(|| game.move_to_nimber(state, target)).flatten() {
        return Ok(Some(mv));
    }
    // The proof is in the table, so look there before any search.
    for search in [false, true] {
        for (tried, mv) in game.moves(state).enumerate() {
            budget.pace(tried)?;
            let next = game.play(state, &mv).next;
            let reaches = match search {
                true => nimbers.nimber(rules, budget, &next, Some(target))? == Some(target),
                false => nimbers.is_known(rules, &next, target) == Some(true),
            };
            if reaches {
                return Ok(Some(mv));
            }
        }
    }
    Ok(None)
}
