//! Lets the solvers look a game's states up in a database.

use std::sync::Arc;

use super::Database;
use super::space::key_of_text;
use crate::base::error::catch_panics;
use crate::rules::{Rules, Stored};
use crate::{Notation, Options, Result, Score, Solver};

struct Attached(Database);

impl<G: Notation> Stored<G> for Attached {
    fn get(&self, game: &G, state: &G::State) -> Option<(Score, Option<u64>)> {
        let (database, scheme) = (&self.0, &self.0.manifest().identity.scheme);
        let state = if scheme.symmetry { game.canonical(state.clone()) } else { state.clone() };
        let name = scheme.key_bits.is_none().then(|| game.identify(&state));
        let (layer, key) =
            name.as_ref().map_or_else(|| scheme.place(game, &state), |name| (0, key_of_text(name)));
        let worth =
            database.find(layer, key, name.as_deref()).unwrap_or_else(|error| error.raise())?;
        Some((worth.value, database.remoteness(worth)))
    }
}

/// The database for a game that should have its rules. Where it can, this plays the lines of the
/// fingerprint again, which shows rules or keys that have changed under the same name.
pub(crate) fn attach<G: Notation>(
    database: &Database,
    game: &G,
    options: &Options,
) -> Result<Arc<dyn Stored<G>>> {
    let scheme = &database.manifest().identity.scheme;
    let rules = Rules::new(game, true, scheme.symmetry).misere(options.misere);
    let agrees = || match scheme.key_bits {
        Some(bits) => {
            let start =
                (game.key_bits() == Some(bits)).then(|| game.decode(scheme.start)).flatten();
            start.is_some_and(|start| scheme.fingerprint(rules, &start) == scheme.fingerprint)
        }
        None => {
            let start = rules.canonical(game.start());
            scheme.place(game, &start).1 != scheme.start
                || scheme.fingerprint(rules, &start) == scheme.fingerprint
        }
    };
    match catch_panics(agrees) {
        Ok(true) => Ok(Arc::new(Attached(database.clone()))),
        _ => Err(database.foreign("its moves or its keys are not this one's")),
    }
}

impl<G: Notation> Solver<'_, G> {
    /// Takes from `database` the value of every position that it has, and searches only the others.
    /// `rules` must be the text that it was [built](super::build) with.
    ///
    /// # Errors
    /// When it is another game's.
    pub fn database(mut self, database: &Database, rules: &str) -> Result<Self> {
        if database.rules() != rules {
            return Err(database.foreign("its rules have another name"));
        } else if database.manifest().identity.origin.misere != self.engine.options.misere {
            return Err(database.foreign("one is played misère, and the other is not"));
        }
        self.engine.stored = Some(attach(database, self.game, &self.engine.options)?);
        Ok(self)
    }
}
