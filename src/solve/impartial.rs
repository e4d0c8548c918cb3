//! The engine's questions on impartial games: nimbers, and outcomes by way of them.

use super::engine::Engine;
use super::nimbers::{Nimbers, Oracle};
use crate::base::halt::Halt;
use crate::game::Bounds;
use crate::limits::Watch;
use crate::rules::Rules;
use crate::{Algorithm, Error, Game, Nimber, Result};

impl<G: Game> Engine<G> {
    /// The nimber of `state`; in misère play, its misère nimber.
    pub fn nimber(&mut self, game: &G, state: &G::State) -> Result<Nimber> {
        let (rules, forced) = (self.options.rules(game), self.options.algorithm);
        if game.sides().is_some() {
            return Err(Error::unsupported("a partizan game has a canonical form, not a nimber"));
        } else if !game.impartial() {
            return Err(Error::undeclared("nimbers need"));
        } else if !matches!(forced, Algorithm::Auto | Algorithm::Minimax | Algorithm::Nimbers) {
            return Err(Error::unsupported(format!(
                "{forced} finds no nimbers; auto and minimax do"
            )));
        }
        let before = std::mem::replace(&mut self.current, Algorithm::Nimbers);
        let work = |engine: &mut Self| {
            engine.searching = true;
            let (oracle, watch) = engine.oracle(rules);
            oracle.nimber(rules, watch, state, None)?.ok_or(Halt::WrongHints)
        };
        let nimber = self.attempt(work).map_err(|stop| self.account_for(rules, Some(state), stop));
        self.current = before;
        nimber
    }

    pub(super) fn oracle(&mut self, rules: Rules<G>) -> (&mut dyn Oracle<G>, &mut Watch) {
        let prune = self.options.algorithm != Algorithm::Minimax;
        let oracle: &mut dyn Oracle<G> = match &mut self.terms {
            Some(terms) => terms.as_mut(),
            None => {
                self.nimbers.get_or_insert_with(|| Nimbers::new(rules, prune, &self.watch.ledger))
            }
        };
        (oracle, &mut self.watch)
    }

    pub(super) fn outcome_by_nimbers(
        &mut self,
        rules: Rules<G>,
        state: &G::State,
    ) -> Result<Bounds, Halt> {
        let (oracle, watch) = self.oracle(rules);
        let lost = oracle.nimber(rules, watch, state, Some(0))? == Some(0);
        if oracle.has_margins() {
            Err(Halt::Margin)
        } else {
            Ok(Bounds::exactly(if lost { -1 } else { 1 }))
        }
    }

    /// A winning move, or any if there is none.
    pub(super) fn move_by_nimbers(
        &mut self,
        rules: Rules<G>,
        state: &G::State,
        proved: Bounds,
    ) -> Result<Option<G::Move>, Halt> {
        if proved.low <= 0 {
            return Ok(rules.game.moves(state).next());
        }
        let (oracle, watch) = self.oracle(rules);
        oracle.move_to(rules, watch, state, 0)?.ok_or(Halt::WrongHints).map(Some)
    }

    /// Misère play reverses the endings, which takes them all to be losses. Once for each game,
    /// this looks near `state` for what an impartial game may not have.
    pub(super) fn vet_misere(&mut self, rules: Rules<G>, state: &G::State) -> Result<(), Halt> {
        const MOVES: usize = 1 << 12;
        if !rules.misere || self.vetted {
            return Ok(());
        }
        rules.allow_misere().unwrap_or_else(|error| error.raise());
        let (mut states, mut played) = (vec![state.clone()], 0);
        while let Some(state) = states.pop() {
            for mv in rules.game.moves(&state).take(MOVES.saturating_sub(played).min(64)) {
                self.watch.tick()?;
                let step = rules.game.play(&state, &mv);
                if step.reward != 0 || step.again {
                    return Err(if step.again { Halt::ExtraTurn } else { Halt::Reward });
                }
                states.push(step.next);
                played += 1;
            }
        }
        self.vetted = true;
        Ok(())
    }
}
