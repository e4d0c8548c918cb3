//! Surveys and puzzles of a session's game, in its own notation.

use super::Session;
use crate::base::error::catch;
use crate::engine::model::{Move, State};
use crate::tools::study::{self, Study, Survey};
use crate::{Options, Picture, Player, Result};

/// A puzzle, in words.
pub(crate) struct Puzzle {
    pub after: Vec<String>,
    pub position: String,
    pub picture: Option<Picture>,
    pub to_move: String,
    pub mv: String,
}

// What the user asks of a study besides its question. A doc comment would become a command's description.
#[derive(Clone, Copy, clap::Args)]
pub(crate) struct Sampling {
    /// The seed of the random games that sample a large game
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    /// Allow this many times the usual work, for listing and for each search
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    effort: u64,
}

impl Session {
    fn study(&self, options: &Options, sampling: Sampling) -> Result<Study<'_>> {
        let (game, options) = self.played(options);
        let mut study =
            Study::new(game.model(), self.starts.one()?.clone(), sampling.seed, &options)?;
        study.read(self.stored.clone());
        study.effort = sampling.effort;
        Ok(study)
    }

    /// The survey, and who is to move.
    pub(crate) fn survey(
        &self,
        options: &Options,
        sampling: Sampling,
    ) -> Result<(Survey<String>, Player)> {
        let game = self.played(options).0;
        let start = self.starts.one()?;
        let survey = catch(|| self.study(options, sampling)?.survey())??;
        Ok((catch(|| survey.map(|mv| game.show_move(start.state(), mv)))?, start.to_move()))
    }

    /// Tells whether every position has been looked at.
    pub(crate) fn puzzles(
        &self,
        options: &Options,
        sampling: Sampling,
        plies: u32,
        count: usize,
        mut take: impl FnMut(Puzzle) -> Result<()>,
    ) -> Result<bool> {
        let game = self.played(options).0;
        let start = self.starts.one()?;
        let mut name = |study::Puzzle::<State, Move> { after, position, mv }| {
            let mut state = start.state().clone();
            let follow = |mv: &Move| {
                let next = game.play(&state, mv).next;
                game.show_move(&std::mem::replace(&mut state, next), mv)
            };
            let state = position.state();
            let player = format!("The {} player", position.to_move());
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
