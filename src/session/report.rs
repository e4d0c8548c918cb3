//! What has been found about a position, in words.

use std::time::Duration;

use super::Worth;
use crate::limits::Budget;
use crate::model::{Move, Notated, State};
use crate::partizan::Side;
use crate::{Limit, Picture, Player, Position, Result, Score, Solution};

/// A solved position.
pub(crate) struct Report {
    pub position: String,
    pub picture: Option<Picture>,
    /// Who is to move, in a partizan game.
    pub side: Option<Side>,
    /// What each player has won so far.
    pub points: [Score; 2],
    pub solution: Solution<String>,
    pub details: Vec<(String, Score)>,
}

impl Report {
    /// Only a report that stands `alone` gets a picture.
    pub fn new(
        game: &dyn Notated,
        position: &Position<State>,
        solution: Solution<Move>,
        alone: bool,
    ) -> Self {
        let details = solution.value().map(|value| game.details(position, value));
        let named = |(name, figure): (&str, Score)| (name.to_owned(), figure);
        Report {
            position: game.show(position.state()),
            picture: alone.then(|| game.picture(position)).flatten(),
            side: game.side(position.state()),
            points: [Player::First, Player::Second].map(|player| position.points(player)),
            details: details.into_iter().flatten().map(named).collect(),
            solution: name_moves(game, position.state(), &solution),
        }
    }

    pub fn unknown(position: String, limit: Limit) -> Self {
        let solution = Solution { limit: Some(limit), ..Solution::unknown(Player::First) };
        Report {
            position,
            picture: None,
            side: None,
            points: [0; 2],
            solution,
            details: Vec::new(),
        }
    }
}

/// A position's worth, unless a limit came first.
pub(crate) struct Appraisal {
    pub position: String,
    pub worth: Result<Worth, Limit>,
    pub nodes: u64,
    pub elapsed: Duration,
}

impl Appraisal {
    pub fn new(position: String, worth: Result<Worth>, budget: &Budget) -> Result<Self> {
        let worth = match worth {
            Ok(worth) => Ok(worth),
            Err(error) => Err(error.into_limit()?),
        };
        Ok(Appraisal { position, worth, nodes: budget.all_nodes(), elapsed: budget.elapsed() })
    }

    pub fn unknown(position: String, limit: Limit) -> Self {
        Appraisal { position, worth: Err(limit), nodes: 0, elapsed: Duration::ZERO }
    }
}

fn name_moves(game: &dyn Notated, start: &State, solution: &Solution<Move>) -> Solution<String> {
    let mut state = start.clone();
    let follow = |mv: &Move| {
        let name = game.show_move(&state, mv);
        state = game.play(&state, mv).next;
        name
    };
    solution.map(|mv| game.show_move(start, mv), follow)
}
