//! Lets the solvers look a game's states up in a database.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Database;
use super::audit::Audit;
use super::block::Worth;
use super::reader::SharedSpace;
use super::space::key_of_text;
use crate::base::error::catch_panics;
use crate::base::limits::{Ledger, Limits};
use crate::engine::model::{
    Identifier, Model, Notated, Rules, Settings, SliceName, Solved, Space, State, Stored,
};
use crate::{Error, Notation, Options, Result, Solver};

type LockedSpace<'s> = MutexGuard<'s, Box<dyn Space>>;

struct Attached {
    database: Database,
    /// Solvers know no notation, so this is the way to a state's text.
    identify: Identifier,
    /// There is none if the database is trusted.
    audit: Option<Mutex<Audit>>,
    limits: Limits,
    space: Option<SharedSpace>,
}

impl Attached {
    fn new(database: &Database, game: &dyn Notated, options: &Options) -> Option<Self> {
        let space = || database.space(game.innermost().space()?);
        // A book's values come from searches, which only a new build could repeat.
        let is_audited = !database.is_trusted && database.manifest().identity.depth.is_none();
        let room = || Ledger::new(options.limits.memory).limit().min(4 << 30) / 4;
        Some(Attached {
            space: if database.is_dense() { Some(space()?) } else { None },
            database: database.clone().with_cache(if is_audited { room() } else { 0 }),
            identify: game.identifier(),
            audit: is_audited.then(Mutex::default),
            limits: options.limits.clone(),
        })
    }

    /// A dense database's space, and the names of its slices.
    fn dense(&self) -> Option<(LockedSpace<'_>, &[SliceName])> {
        let space = self.space.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner);
        Some((space, &self.database.manifest().slices.as_ref()?.names))
    }

    fn find(&self, game: &dyn Model, state: &State) -> Option<(u128, Worth)> {
        if let Some((mut space, names)) = self.dense() {
            let name = space.kind(space.name(state))?.stored_as;
            let place = names.binary_search(&name).ok()?;
            let slice = space.number(name).unwrap_or_else(|| space.add(name));
            let number = (place as u128) << 64 | u128::from(space.index(slice, state));
            drop(space);
            return Some((
                number,
                self.database.find(0, number, None).unwrap_or_else(|it| it.raise())?,
            ));
        }
        let scheme = &self.database.manifest().identity.scheme;
        let state = if scheme.symmetry { game.canonical(state) } else { state.clone() };
        let name = scheme.key_bits.is_none().then(|| (self.identify)(game, &state));
        let key = name.as_deref().map_or_else(|| game.key(&state), key_of_text);
        let layer = if scheme.layers { game.layer(&state) } else { 0 };
        let found = self.database.find(layer, key, name.as_deref());
        Some((key, found.unwrap_or_else(|error| error.raise())?))
    }

    /// Raises an error unless the game's rules bear out what is stored of `state`.
    fn audit(&self, game: &dyn Model, state: &State) {
        let Some(audit) = &self.audit else { return };
        let manifest = self.database.manifest();
        let rules = Rules::new(game, Settings::new(false, false, manifest.identity.origin.misere));
        let find = |state: &State| match self.limits.passed() {
            Some(limit) => Error::from(limit).raise(),
            None => self.find(game, state),
        };
        let mut audit = audit.lock().unwrap_or_else(PoisonError::into_inner);
        if !audit.passes(rules, state, manifest.rewards, find) {
            self.database
                .foreign("its values do not follow from these rules; build it afresh")
                .raise();
        }
    }
}

impl Stored for Attached {
    fn is_book(&self) -> bool {
        self.database.manifest().identity.depth.is_some()
    }

    fn get(&self, game: &dyn Model, state: &State) -> Option<Solved> {
        let (_, Worth { value, remoteness }) = self.find(game, state)?;
        self.audit(game, state);
        Some(Solved {
            value,
            plies: remoteness,
            reaches_reward: self.database.manifest().rewards,
            reaches_cycle: false,
        })
    }

    fn state(&self, game: &dyn Model, number: u128) -> Option<State> {
        let Some((mut space, names)) = self.dense() else { return game.decode(number) };
        let name = *names.get((number >> 64) as usize)?;
        space.kind(name).filter(|it| (number as u64) < it.size)?;
        let slice = space.number(name).unwrap_or_else(|| space.add(name));
        let state = space.state(slice, number as u64);
        let has_symmetry = self.database.manifest().identity.scheme.symmetry;
        Some(if has_symmetry { game.canonical(&state) } else { state })
    }
}

/// The database for a game that should have its rules. Where it can, this plays the lines of the
/// fingerprint again, which shows rules or keys that have changed under the same name.
pub(crate) fn attach(
    database: &Database,
    game: &dyn Notated,
    options: &Options,
) -> Result<Arc<dyn Stored>> {
    database.check_program()?;
    let scheme = &database.manifest().identity.scheme;
    let rules = Rules::new(game.model(), Settings::new(true, scheme.symmetry, options.misere));
    let agrees = || match scheme.key_bits {
        Some(bits) => {
            let start =
                (game.key_bits() == Some(bits)).then(|| game.decode(scheme.start)).flatten();
            start.is_some_and(|start| scheme.fingerprint(game, rules, &start) == scheme.fingerprint)
        }
        None => {
            let start = rules.canonical(&game.start());
            scheme.place(game, &start).1 != scheme.start
                || scheme.fingerprint(game, rules, &start) == scheme.fingerprint
        }
    };
    match catch_panics(|| agrees().then(|| Attached::new(database, game, options))) {
        Ok(Some(Some(attached))) => Ok(Arc::new(attached)),
        _ => Err(database.foreign("its moves or its keys are not this one's")),
    }
}

impl<G: Notation> Solver<'_, G> {
    /// Takes from `database` the value of every position that it has, and searches only the others.
    /// `rules` must be the text that it was [built](super::build) with.
    ///
    /// # Errors
    /// When it is another game's. If only the rules have changed, it may be the search that fails:
    /// see [`Database::trusted`].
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
