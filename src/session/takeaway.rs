//! What a user takes away from a session: proofs, surveys, puzzles and checkpoints.

use std::path::Path;

use super::Session;
use crate::base::error::catch;
use crate::db::Origin;
use crate::model::{Move, State};
use crate::proof::{self, Summary};
use crate::study::{self, Study, Survey};
use crate::{Options, Picture, Player, Result, checkpoint};

/// A puzzle, in words.
pub(crate) struct Puzzle {
    pub after: Vec<String>,
    pub position: String,
    pub picture: Option<Picture>,
    pub to_move: String,
    pub mv: String,
}

/// What the user asks of a study besides its question.
#[derive(Clone, Copy)]
pub(crate) struct Sampling {
    pub seed: u64,
    pub effort: u64,
}

impl Session {
    /// A game's own misère version may have other moves, so a proof is about the normal one.
    pub fn prove(&self, name: &str, path: &Path, options: &Options) -> Result<Summary> {
        let stored = self.stored.clone().filter(|_| !options.misere || self.misere.is_none());
        let job = proof::Job {
            game: &*self.game,
            name,
            start: self.starts.one()?,
            stored,
            path,
            options,
        };
        catch(|| job.run())?
    }

    pub fn verify(&self, path: &Path, options: &Options) -> Result<Summary> {
        options.rules(self.game.model()).allow_misere()?;
        catch(|| proof::verify_from(&*self.game, self.starts.one()?, path, options))?
    }

    /// Has [`solve`](Self::solve) keep its work in a file, and tells whether it goes on from there.
    pub fn checkpoint(&mut self, path: &Path, origin: &Origin, options: &Options) -> Result<bool> {
        let (game, engine, starts) = self.ready(options, true);
        let start = starts
            .positions()
            .next()
            .map_or_else(|| catch(|| game.start()), |it| Ok(it.state().clone()))?;
        checkpoint::attach(engine, game, &start, origin, path)
    }

    fn study(&self, options: &Options, sampling: Sampling) -> Result<Study<'_>> {
        let (game, options) = self.played(options);
        let mut study =
            Study::new(game.model(), self.starts.one()?.clone(), sampling.seed, &options)?;
        study.read(self.stored.clone());
        study.effort = sampling.effort;
        Ok(study)
    }

    /// The survey, and who is to move.
    pub fn survey(
        &self,
        options: &Options,
        sampling: Sampling,
    ) -> Result<(Survey<String>, Player)> {
        let (game, start) = (self.played(options).0, self.starts.one()?);
        let survey = catch(|| self.study(options, sampling)?.survey())??;
        Ok((catch(|| survey.map(|mv| game.show_move(start.state(), mv)))?, start.to_move()))
    }

    /// Tells whether every position has been looked at.
    pub fn puzzles(
        &self,
        options: &Options,
        sampling: Sampling,
        plies: u32,
        count: usize,
        mut take: impl FnMut(Puzzle) -> Result<()>,
    ) -> Result<bool> {
        let (game, start) = (self.played(options).0, self.starts.one()?);
        let mut name = |study::Puzzle::<State, Move> { after, position, mv }| {
            let mut state = start.state().clone();
            let follow = |mv: &Move| {
                let next = game.play(&state, mv).next;
                game.show_move(&std::mem::replace(&mut state, next), mv)
            };
            let (state, player) = (position.state(), format!("The {} player", position.to_move()));
            take(Puzzle {
                after: after.iter().map(follow).collect(),
                position: game.show(state),
                picture: game.picture(&position),
                to_move: game.side(state).map_or(player, |side| side.to_string()),
                mv: game.show_move(state, &mv),
            })
        };
        catch(|| self.study(options, sampling)?.puzzles(plies, count, &mut name))?
    }
}
