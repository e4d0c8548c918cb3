//! A database's records as positions and best moves.

use std::collections::{HashMap, HashSet};

use super::Session;
use crate::base::bounds::Bounds;
use crate::base::error::catch;
use crate::engine::model::{Move, State};
use crate::store::db::{Database, Record};
use crate::{Options, Position, Result};

/// States by the text under which a database keeps them.
pub(crate) type NamedStates = HashMap<String, State>;

/// The most positions that are gone through to read a text that the game itself cannot.
const MOST_NAMED: u64 = 1 << 22;

/// A shell or a batch keeps only the words of a text.
fn words_of(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Session {
    /// Whether the database has the position.
    pub(crate) fn is_stored(&self, options: &Options) -> Result<bool> {
        let game = self.played(options).0;
        let (Some(stored), Ok(position)) = (&self.stored, self.starts.one()) else {
            return Ok(false);
        };
        options.limits.restart_clock();
        catch(|| stored.get(game.model(), position.state()).is_some())
    }

    /// The state that the game reads `text` as.
    pub(crate) fn recognize(&self, text: &str) -> Result<Option<State>> {
        catch(|| self.game.recognize(text))
    }

    /// The stored state that is exported as `text`. `named` keeps the work for the next text.
    pub(crate) fn exported(
        &self,
        database: &Database,
        text: &str,
        named: &mut Option<NamedStates>,
        options: &Options,
    ) -> Result<Option<State>> {
        // As CSV, a text that looks like a formula has this mark.
        let is_formula = |text: &&str| text.trim_start().starts_with(['=', '+', '-', '@']);
        let text = text.strip_prefix('\'').filter(is_formula).unwrap_or(text);
        if let Some(state) = self.recognize(text)? {
            let there = self.ruleset().session(Position::new(state.clone()));
            return Ok(there.is_stored(options)?.then_some(state));
        } else if named.is_none() && database.summary().positions <= MOST_NAMED {
            let states = match database.has_keys() {
                true => self.decoded_states(database, options)?,
                false => self.named_states(options)?,
            };
            *named = Some(states.into_iter().map(|(text, it)| (words_of(&text), it)).collect());
        }
        Ok(named.as_ref().and_then(|named| named.get(&words_of(text)).cloned()))
    }

    /// Leaves out a text that stands for positions of different worth.
    fn decoded_states(&self, database: &Database, options: &Options) -> Result<NamedStates> {
        let game = self.played(options).0;
        let mut found = HashMap::new();
        let mut doubtful = HashSet::new();
        let mut add = |Record { key, worth, .. }: &Record| {
            let Some(state) = self.stored.as_ref().and_then(|it| it.state(game.model(), *key))
            else {
                return;
            };
            let text = game.identify(&state);
            if found.insert(text.clone(), (state, *worth)).is_some_and(|twin| twin.1 != *worth) {
                doubtful.insert(text);
            }
        };
        database.for_each_block(|records| catch(|| records.iter().for_each(&mut add)))?;
        found.retain(|text, _| !doubtful.contains(text));
        Ok(found.into_iter().map(|(text, (state, _))| (text, state)).collect())
    }

    /// The stored states of a game that has no key and cannot read its own texts, found by playing from the start.
    pub(crate) fn named_states(&self, options: &Options) -> Result<NamedStates> {
        let game = self.played(options).0;
        let mut named = NamedStates::new();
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

    /// The text of a database's position, its best move if the database tells that, and its key.
    pub(crate) fn describe(
        &self,
        Record { key, worth, name }: &Record,
        named: &NamedStates,
        options: &Options,
    ) -> Result<[Option<String>; 3]> {
        let game = self.played(options).0;
        let stored = self.stored.as_deref();
        catch(|| {
            let state = match name {
                Some(name) => named.get(&**name).cloned().or_else(|| game.recognize(name)),
                None => stored.and_then(|it| it.state(game.model(), *key)),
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
                state
                    .as_ref()
                    .filter(|_| game.key_bits().is_some())
                    .map(|it| game.key(it).to_string()),
            ]
        })
    }
}
