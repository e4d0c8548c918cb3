//! The files that a session writes and reads: proofs and checkpoints.

use std::path::Path;
use std::sync::Arc;

use super::{Session, refuse_rewarded_cycle};
use crate::base::error::catch;
use crate::engine::solve::Engine;
use crate::store::checkpoint::{self, Checkpoint};
use crate::store::db::Origin;
use crate::store::proof::{self, Summary};
use crate::{Options, Result};

impl Session {
    /// A game's own misère version may have other moves, so a proof is about the normal one.
    pub fn prove(&self, name: &str, path: &Path, options: &Options) -> Result<Summary> {
        let stored = self.stored.clone().filter(|_| !options.misere || self.misere.is_none());
        let (game, start) = (&*self.game, self.starts.one()?);
        let mut engine = Engine::new(options.clone());
        engine.stored.clone_from(&stored);
        refuse_rewarded_cycle(
            game,
            &self.about,
            &mut engine.restart().question(game.model()),
            start,
        )
        .map_err(|error| error.explain_from(game, start.state()))?;
        drop(engine);
        let job = proof::Job { game, name, start, stored, path, options };
        catch(|| job.run())?
    }

    pub fn verify(&self, path: &Path, options: &Options) -> Result<Summary> {
        options.rules(self.game.model()).allow_misere()?;
        catch(|| proof::verify_from(&*self.game, self.starts.one()?, path, options))?
    }

    /// Has [`solve`](Self::solve) keep its work in a file. `note` hears if it cannot.
    pub fn checkpoint(
        &mut self,
        path: &Path,
        origin: &Origin,
        is_trusted: bool,
        options: &Options,
        note: fn(&str),
    ) -> Result<Arc<Checkpoint>> {
        let (game, engine, starts) = self.ready(options, true);
        let start = starts
            .positions()
            .next()
            .map_or_else(|| catch(|| game.start()), |it| Ok(it.state().clone()))?;
        checkpoint::attach(engine, game, &start, origin, is_trusted, path, note)
    }
}
