//! What has been found about a position, in words.

use std::time::Duration;

use crate::limits::Watch;
use crate::{
    Choice, ErrorKind, Limit, Nimber, Notation, Picture, Player, Position, Result, Score, Solution,
};

/// A solved position.
pub(crate) struct Report {
    pub position: String,
    pub picture: Option<Picture>,
    pub solution: Solution<String>,
    pub details: Vec<(String, Score)>,
}

impl Report {
    /// Only a report that stands `alone` gets a picture.
    pub fn new<G: Notation>(
        game: &G,
        position: &Position<G::State>,
        solution: Solution<G::Move>,
        alone: bool,
    ) -> Self {
        let details = solution.value().map(|value| game.details(position, value));
        let named = |(name, figure): (&str, Score)| (name.to_owned(), figure);
        Report {
            position: game.show(position.state()),
            picture: alone.then(|| game.picture(position)).flatten(),
            details: details.into_iter().flatten().map(named).collect(),
            solution: name_moves(game, position.state(), solution),
        }
    }

    pub fn unknown(position: String, limit: Limit) -> Self {
        let solution = Solution { limit: Some(limit), ..Solution::unknown(Player::First) };
        Report { position, picture: None, solution, details: Vec::new() }
    }
}

/// What a position is worth in sums, unless a limit came first.
pub(crate) struct Appraisal {
    pub position: String,
    pub worth: Result<Nimber, Limit>,
    pub nodes: u64,
    pub elapsed: Duration,
}

impl Appraisal {
    pub fn new(position: String, worth: Result<Nimber>, watch: &Watch) -> Result<Self> {
        let worth = match worth {
            Ok(worth) => Ok(worth),
            Err(error) => match error.kind() {
                ErrorKind::Limit(limit) => Err(limit),
                _ => return Err(error),
            },
        };
        Ok(Appraisal { position, worth, nodes: watch.all_nodes(), elapsed: watch.elapsed() })
    }

    pub fn unknown(position: String, limit: Limit) -> Self {
        Appraisal { position, worth: Err(limit), nodes: 0, elapsed: Duration::ZERO }
    }
}

fn name_moves<G: Notation>(
    game: &G,
    state: &G::State,
    solution: Solution<G::Move>,
) -> Solution<String> {
    let name = |mv: &G::Move| game.show_move(state, mv);
    let choice = |choice: &Choice<G::Move>| Choice { mv: name(&choice.mv), bounds: choice.bounds };
    let step = |state: &mut G::State, mv| {
        let name = game.show_move(state, mv);
        *state = game.play(state, mv).next;
        Some(name)
    };
    Solution {
        best_move: solution.best_move().map(name),
        moves: solution.moves().map(|moves| moves.iter().map(choice).collect()),
        line: solution.line().map(|line| line.iter().scan(state.clone(), step).collect()),
        bounds: solution.bounds,
        to_move: solution.to_move,
        repeats: solution.repeats,
        remoteness: solution.remoteness,
        limit: solution.limit,
        algorithm: solution.algorithm,
        nodes: solution.nodes,
        elapsed: solution.elapsed,
    }
}
