//! A database's records as positions and best moves.

use std::collections::HashMap;

use super::Session;
use crate::base::error::catch;
use crate::db::Record;
use crate::game::Bounds;
use crate::model::{Move, State};
use crate::{Options, Result};

/// States by the text under which a database keeps them.
pub(crate) type NamedStates = HashMap<String, State>;

impl Session {
    /// The stored states of a game that has no key and cannot read its own texts, found by playing from the start.
    pub fn named_states(&self, options: &Options) -> Result<NamedStates> {
        let (game, mut named) = (self.played(options).0, NamedStates::new());
        let Some(stored) = self.stored.as_deref().filter(|_| game.key_bits().is_none()) else {
            return Ok(named);
        };
        catch(|| {
            let starts = self.starts.positions().map(|it| it.state().clone());
            let mut waiting: Vec<_> =
                starts.filter(|it| game.recognize(&game.identify(it)).is_none()).collect();
            while let Some(state) = waiting.pop() {
                let name = game.identify(&state);
                if !named.contains_key(&name) && stored.get(game.model(), &state).is_some() {
                    waiting.push(options.rules(game.model()).canonical(&state));
                    waiting.extend(game.moves(&state).map(|mv| game.play(&state, &mv).next));
                    named.insert(name, state);
                }
            }
            named
        })
    }

    /// The text of a database's position, and its best move if the database tells that.
    pub fn describe(
        &self,
        Record { key, worth, name }: &Record,
        named: &NamedStates,
        options: &Options,
    ) -> Result<[Option<String>; 2]> {
        let (game, stored) = (self.played(options).0, self.stored.as_deref());
        catch(|| {
            let state = match name {
                Some(name) => named.get(&**name).cloned().or_else(|| game.recognize(name)),
                None => game.decode(*key),
            };
            let best = |state: &State| {
                let keeps = |mv: &Move| {
                    let step = game.play(state, mv);
                    stored.and_then(|it| it.get(game.model(), &step.next)).is_some_and(|next| {
                        step.worth(Bounds::exactly(next.value)) == Ok(Bounds::exactly(worth.value))
                            && (worth.remoteness == 0 || worth.remoteness == next.plies + 1)
                    })
                };
                game.moves(state).find(keeps).map(|mv| game.show_move(state, &mv))
            };
            [
                state.as_ref().filter(|_| name.is_none()).map(|it| game.identify(it)),
                state.as_ref().and_then(best),
            ]
        })
    }
}
