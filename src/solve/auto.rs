//! The choice between the algorithms. docs/architecture.md has it as a table.

use super::engine::Engine;
use crate::base::halt::Halt;
use crate::game::Bounds;
use crate::rules::Rules;
use crate::table::Memo;
use crate::{Algorithm, Game};

/// How far minimax has come in its race against alpha-beta.
///
/// Alpha-beta searches a state again for each question, and rewards make a new question of each
/// line. Where states are few and lines are many, as in a row of cards or a heap of stones,
/// minimax is far quicker; where states are many, it has no hope. Nothing tells for sure which
/// it is, so when there are signs of the former, the two take turns.
#[derive(Default)]
pub(super) struct Rival {
    turns: u32,
    retired: bool,
}

impl<G: Game> Engine<G> {
    /// Searches with whichever algorithm suits, and changes it when play shows that it does not.
    pub(super) fn run_best(
        &mut self,
        rules: Rules<G>,
        state: &G::State,
        known: Bounds,
        window: Bounds,
    ) -> Result<Bounds, Halt> {
        let open = known.and(window);
        let sign_is_enough = open.low >= -1 && open.high <= 1;
        if self.current == Algorithm::Auto
            || (self.current == Algorithm::WinLose && !sign_is_enough)
        {
            let sums = (rules.stored.is_none() && self.suits_sums(rules, state))
                .then_some(Algorithm::Sums);
            self.switch_to(
                sums.unwrap_or_else(|| {
                    self.first_choice(rules, rules.bounds(state), sign_is_enough)
                }),
            );
        }
        loop {
            let result = match self.current {
                Algorithm::AlphaBeta => self.race(rules, state, window),
                _ => self.run(rules, state, window),
            };
            // A sum has no meaning without nimbers; any other game has.
            if self.current == Algorithm::Nimbers && self.terms.is_some() {
                return result;
            } else if self.current == Algorithm::Nimbers
                && let Err(Halt::Reward | Halt::ExtraTurn | Halt::NoLoss | Halt::Margin) = result
            {
                self.belied = true;
                self.switch_to(self.first_choice(rules, rules.bounds(state), sign_is_enough));
                continue;
            }
            self.switch_to(match result {
                Err(Halt::Cycle) if !rules.misere => Algorithm::Retrograde,
                Err(Halt::Reward) => Algorithm::Minimax,
                _ => return result,
            });
        }
    }

    fn first_choice(&self, rules: Rules<G>, hinted: Bounds, sign_is_enough: bool) -> Algorithm {
        const SMALL_ARRAY: u32 = 18;
        match Memo::flat_bits(rules, &self.watch.ledger) {
            _ if self.terms.is_some() => Algorithm::Nimbers,
            Some(_) if self.wants_many && hinted != Bounds::ANY => Algorithm::Minimax,
            _ if rules.advice && rules.game.impartial() && !self.belied => Algorithm::Nimbers,
            Some(_) if self.wants_many || !rules.acyclic() => Algorithm::Minimax,
            Some(..=SMALL_ARRAY) if sign_is_enough => Algorithm::WinLose,
            Some(_) if hinted == Bounds::ANY => Algorithm::Minimax,
            _ => Algorithm::AlphaBeta,
        }
    }

    /// Runs alpha-beta and, once there are such signs, minimax in turn with it.
    fn race(&mut self, rules: Rules<G>, state: &G::State, window: Bounds) -> Result<Bounds, Halt> {
        // A game that gives bounds was written for alpha-beta.
        let hinted = rules.bounds(state) != Bounds::ANY;
        while !self.rival.retired {
            let nodes = 1 << (10 + self.rival.turns).min(60);
            match self.run_for(nodes, rules, state, window) {
                Err(Halt::Paused) if self.current == Algorithm::Minimax => break,
                Err(Halt::Paused) => self.rival.turns += 1,
                result => return result,
            }
            if self.alpha_beta.as_ref().is_some_and(|it| it.suits_minimax()) {
                self.current = Algorithm::Minimax;
                match self.run_for(
                    if hinted { nodes / 16 } else { nodes * 8 },
                    rules,
                    state,
                    window,
                ) {
                    // Past a point, alpha-beta needs the memory more.
                    Err(Halt::Paused) => {
                        let ledger = &self.watch.ledger;
                        self.rival.retired =
                            hinted && (nodes >= 1 << 25 || ledger.free() < ledger.limit() / 2);
                    }
                    Err(Halt::MEMORY) if self.watch.reached().is_none() => {
                        self.rival.retired = true
                    }
                    Err(halt @ Halt::Limit(_)) => {
                        self.current = Algorithm::AlphaBeta;
                        return Err(halt);
                    }
                    result => {
                        self.alpha_beta = None;
                        return result;
                    }
                }
                self.current = Algorithm::AlphaBeta;
            }
        }
        self.minimax.take_if(|_| self.current == Algorithm::AlphaBeta);
        self.run(rules, state, window)
    }

    fn run_for(
        &mut self,
        nodes: u64,
        rules: Rules<G>,
        state: &G::State,
        window: Bounds,
    ) -> Result<Bounds, Halt> {
        let outer = self.watch.pause_in(nodes);
        let result = self.run(rules, state, window);
        self.watch.pause_at(outer);
        result
    }
}
