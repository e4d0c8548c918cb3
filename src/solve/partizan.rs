//! The engine's questions on partizan games: outcomes by way of their parts, and forms.

use super::engine::Engine;
use super::sums::Splitter;
use crate::base::halt::Halt;
use crate::game::{Bounds, Sides};
use crate::limits::Watch;
use crate::partizan::{Form, Forms};
use crate::rules::Rules;
use crate::{Error, Game, Result};

impl<G: Game> Engine<G> {
    fn splitter(&mut self, rules: Rules<G>) -> (Sides<G>, &mut Splitter, &mut Watch) {
        let sides = rules.game.sides().expect("only a partizan game is split");
        let new = || {
            Box::new(Splitter::new(
                sides.parts(rules, &self.watch.ledger),
                &self.options,
                &self.watch,
            ))
        };
        let splitter = self.splitter.get_or_insert_with(new);
        (sides, splitter, &mut self.watch)
    }

    pub(super) fn suits_sums(&mut self, rules: Rules<G>, state: &G::State) -> bool {
        rules.advice && rules.game.sides().is_some() && {
            let (sides, splitter, watch) = self.splitter(rules);
            splitter.suits(watch, (sides.position)(state).0)
        }
    }

    pub(super) fn outcome_by_sums(
        &mut self,
        rules: Rules<G>,
        state: &G::State,
    ) -> Result<Bounds, Halt> {
        let (sides, splitter, watch) = self.splitter(rules);
        let wins = splitter.wins(watch, (sides.position)(state), true)?.ok_or(Halt::WrongHints)?;
        Ok(Bounds::exactly(if wins { 1 } else { -1 }))
    }

    /// A winning move, or any if there is none.
    pub(super) fn move_by_sums(
        &mut self,
        rules: Rules<G>,
        state: &G::State,
        proved: Bounds,
    ) -> Result<Option<G::Move>, Halt> {
        if proved.low <= 0 {
            return Ok(rules.game.moves(state).next());
        }
        let (sides, splitter, watch) = self.splitter(rules);
        // The proof is most likely still in the table, so look there before any search.
        for (search, most) in [(false, 1 << 12), (true, usize::MAX)] {
            for (tried, (mv, _)) in rules.candidates(state).take(most).enumerate() {
                watch.pace(tried)?;
                let next = rules.game.play(state, &mv).next;
                if splitter.wins(watch, (sides.position)(&next), search)? == Some(false) {
                    return Ok(Some(mv));
                }
            }
        }
        Err(Halt::WrongHints)
    }

    /// Hands `read` the canonical form of a partizan game's state.
    pub fn form<T>(
        &mut self,
        game: &G,
        state: &G::State,
        read: impl FnOnce(&mut Forms, Form) -> Result<T>,
    ) -> Result<T> {
        use crate::Algorithm::{Auto, Minimax, Sums};
        if self.options.misere {
            return Err(Error::misere_form());
        } else if !matches!(self.options.algorithm, Auto | Minimax | Sums) {
            return Err(Error::unsupported(format!(
                "{} finds no canonical forms; auto does",
                self.options.algorithm
            )));
        }
        let (sides, splitter, watch) = self.splitter(self.options.rules(game));
        splitter.appraise(watch, |appraiser, forms| {
            let form = appraiser.whole(forms, (sides.position)(state).0, u64::MAX);
            read(forms, form.expect("there is no budget"))
        })?
    }
}
