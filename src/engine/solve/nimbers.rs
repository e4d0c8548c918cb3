//! Who wins an impartial game, by way of its nimber.

use crate::base::bounds::Bounds;
use crate::base::halt::Halt;
use crate::base::limits::Budget;
use crate::engine::model::{Keep, Move, NimberSearch, Rules, Search, State};
use crate::engine::sum::{Sum, SumNimbers};
use crate::{Algorithm, Options};

pub(super) struct Nimbers(pub Box<dyn NimberSearch>);

impl Nimbers {
    pub fn new(rules: Rules, options: &Options, budget: &Budget) -> Self {
        let prune = options.algorithm != Algorithm::Minimax;
        Nimbers(match impartial_sum(rules) {
            Some(sum) => Box::new(SumNimbers::new(sum, rules.settings, prune)),
            None => rules.game.nimbers(rules, prune, &budget.ledger),
        })
    }
}

/// The game, if it is a sum whose nimbers add. In misère play they do not.
pub(super) fn impartial_sum(rules: Rules<'_>) -> Option<&Sum> {
    rules.game.get().filter(|_| rules.game.impartial() && !rules.settings.misere)
}

fn decided(is_won: bool) -> Bounds {
    Bounds::exactly(if is_won { 1 } else { -1 })
}

impl Search for Nimbers {
    fn finds_wins(&self) -> bool {
        true
    }

    fn known(&mut self, rules: Rules, _: &mut Budget, state: &State) -> Bounds {
        // Misère nimbers are kept only for questions on them.
        let tells_values = !self.0.value_is_lead() && !rules.settings.misere;
        let is_lost = tells_values.then(|| self.0.is_known(rules, state, 0)).flatten();
        is_lost.map_or(Bounds::ANY, |is_lost| decided(!is_lost))
    }

    fn search(
        &mut self,
        rules: Rules,
        budget: &mut Budget,
        state: &State,
        _: Bounds,
    ) -> Result<Bounds, Halt> {
        let is_won = self.0.nimber(rules, budget, state, Some(0))? != Some(0);
        if self.0.value_is_lead() { Err(Halt::Margin) } else { Ok(decided(is_won)) }
    }

    fn keep(&mut self) -> Option<&mut dyn Keep> {
        self.0.keep()
    }

    fn path(&self) -> Vec<State> {
        self.0.path()
    }

    fn winning_move(
        &mut self,
        rules: Rules,
        budget: &mut Budget,
        state: &State,
    ) -> Result<Option<Move>, Halt> {
        self.0.move_to(rules, budget, state, 0)?.ok_or(Halt::WrongHints).map(Some)
    }
}
