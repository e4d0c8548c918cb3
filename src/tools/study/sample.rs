//! Random games.

use super::work::Study;
use crate::base::hash::Random;
use crate::engine::model::{Move, State};
use crate::{Position, Result};

/// A game is cut off after so many plies.
const LONGEST: usize = 1000;
/// How often a careful player draws again, and the most replies that it looks at.
const TRIES: usize = 6;
const REPLIES: usize = 64;

/// A position of a game, with how many moves it has and the one that was played.
pub(super) struct Turn {
    pub position: Position<State>,
    pub count: usize,
    pub played: Move,
}

impl Study<'_> {
    pub(super) fn moves(&mut self, state: &State) -> Result<Vec<Move>> {
        let game = self.rules.game;
        game.moves(state).map(|mv| self.tick().map(|()| mv)).collect()
    }

    /// A `careful` player tries not to end the game, nor to let the next move end it, so that the
    /// positions are more like those of real play.
    pub(super) fn random_game(&mut self, random: &mut Random, careful: bool) -> Result<Vec<Turn>> {
        let game = self.rules.game;
        let mut position = self.start.clone();
        let mut turns = Vec::new();
        while turns.len() < LONGEST {
            let mut moves = self.moves(position.state())?;
            let count = moves.len();
            let state = position.state();
            let is_quiet = |mv: &Move| {
                let next = game.play(state, mv).next;
                !game.is_over(&next)
                    && !game
                        .moves(&next)
                        .take(REPLIES)
                        .any(|it| game.is_over(&game.play(&next, &it).next))
            };
            let mut played = None;
            for _ in 0..count.min(TRIES) {
                let mv =
                    played.insert(moves.swap_remove(random.below(moves.len() as u64) as usize));
                if !careful || is_quiet(mv) {
                    break;
                }
            }
            let Some(played) = played else { break };
            let next = position.after(self.rules.play(state, &played))?;
            turns.push(Turn { position: std::mem::replace(&mut position, next), count, played });
        }
        Ok(turns)
    }
}
