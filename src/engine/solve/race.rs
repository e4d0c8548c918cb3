//! Alpha-beta and minimax in turns.
//!
//! Alpha-beta searches a state again for each question, and rewards make a new question of each
//! line. Where states are few and lines are many, as in a row of cards or a heap of stones,
//! minimax is far quicker; where states are many, it has no hope. Nothing tells for sure which
//! it is, so when there are signs of the former, the two take turns.

use super::alpha_beta::AlphaBeta;
use super::methods::Method;
use super::question::Question;
use super::tables::Race;
use crate::base::bounds::Bounds;
use crate::base::halt::Halt;
use crate::base::threshold;
use crate::engine::model::State;

/// The nodes of alpha-beta's first turn. Each turn has twice those of the last.
const FIRST_TURN: u64 = threshold(1 << 10, 2);
/// Past a turn of this length, alpha-beta needs the memory more, in a game that has bounds.
const LAST_TURN: u64 = threshold(1 << 25, 64);

impl Question<'_> {
    /// The result, and whose it is.
    pub(super) fn race(&mut self, state: &State, window: Bounds) -> (Method, Result<Bounds, Halt>) {
        // A game that gives bounds was written for alpha-beta.
        let hinted = self.rules.bounds(state) != Bounds::ANY;
        let led = self.standing().minimax_leads;
        let mut leads = led;
        while !self.standing().minimax_has_retired {
            let nodes = FIRST_TURN << self.standing().turns.min(40);
            if !std::mem::take(&mut leads) {
                match self.run_for(nodes, Method::AlphaBeta, state, window) {
                    Err(Halt::Paused) => self.standing().turns += 1,
                    result => {
                        self.standing().minimax_leads = false;
                        return (Method::AlphaBeta, result);
                    }
                }
            }
            if !led && !self.tables.get_as(Method::AlphaBeta).is_some_and(AlphaBeta::suits_minimax)
            {
                continue;
            }
            let share = if hinted && !led { nodes / 16 } else { nodes * 8 };
            self.standing().minimax_has_retired =
                match self.run_for(share, Method::Minimax, state, window) {
                    Err(Halt::Paused) => {
                        hinted && (nodes >= LAST_TURN || self.budget.ledger.is_half_full())
                    }
                    Err(Halt::MEMORY) if self.budget.reached().is_none() => true,
                    result @ Err(Halt::Limit(_)) => return (Method::AlphaBeta, result),
                    result => {
                        self.standing().minimax_leads = result.is_ok();
                        self.tables.drop(Method::AlphaBeta);
                        return (Method::Minimax, result);
                    }
                };
        }
        self.standing().minimax_leads = false;
        self.tables.drop(Method::Minimax);
        (Method::AlphaBeta, self.run(Method::AlphaBeta, state, window))
    }

    fn standing(&mut self) -> &mut Race {
        &mut self.tables.experience.race
    }
}
