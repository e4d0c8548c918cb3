//! The files that a session writes and reads: proofs and checkpoints.

use std::path::Path;
use std::sync::Arc;

use super::{Session, vetted};
use crate::base::error::catch;
use crate::engine::solve::Engine;
use crate::store::checkpoint::{self, Checkpoint};
use crate::store::db::Origin;
use crate::store::proof::{self, Summary};
use crate::{Options, Result};

impl Session {
    /// A game's own misère version may have other moves, so a proof is about the normal one.
    pub(crate) fn prove(&self, name: &str, path: &Path, options: &Options) -> Result<Summary> {
        let stored = self.stored.clone().filter(|_| !options.misere || self.misere.is_none());
        let game = &*self.game;
        let start = self.starts.one()?;
        let mut engine = Engine::new(options.clone());
        engine.stored.clone_from(&stored);
        vetted(game, &self.about, &mut engine.restart().question(game.model()), start, |_| Ok(()))?;
        drop(engine);
        let job = proof::Job { game, name, start, stored, path, options };
        catch(|| job.run())?
    }

    pub fn verify(&self, path: &Path, options: &Options) -> Result<Summary> {
        options.rules(self.game.model()).allow_misere()?;
        catch(|| proof::verify_from(&*self.game, self.starts.one()?, path, options))?
    }

    /// Has [`solve`](Self::solve) keep its work in a file. `note` hears if it cannot.
    pub(crate) fn checkpoint(
        &mut self,
        path: &Path,
        origin: &Origin,
        is_trusted: bool,
        options: &Options,
        note: fn(&str),
    ) -> Result<Arc<Checkpoint>> {
        let (game, engine, starts) = self.ready(options, true);
        let first = starts.positions().next().map(|it| it.state().clone());
        let start = first.map_or_else(|| catch(|| game.start()), Ok)?;
        checkpoint::attach(engine, game, &start, origin, is_trusted, path, note)
    }
}
