//! What several games need. Grids, heaps and graphs each have their one home here.

pub mod bits;
pub mod board;
pub mod graph_file;
pub mod grid;
pub mod heaps;
pub mod stones;
pub mod token;

use grundy::{Player, Position, Score};

/// What each player ends with, in a game that shares out `all` its points.
pub fn totals<S>(position: &Position<S>, value: Score, all: Score) -> Vec<(&'static str, Score)> {
    let lead = if position.to_move() == Player::First { value } else { -value };
    vec![("first_total", all.midpoint(lead)), ("second_total", all.midpoint(-lead))]
}
