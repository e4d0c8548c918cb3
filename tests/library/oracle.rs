//! Brute force that shares no code with the solvers and reads no hint.

use grundy::{Game, Score};

/// The value of `state`, by the definition.
pub fn minimax<G: Game>(game: &G, state: &G::State) -> Score {
    let worth = |mv| {
        let step = game.play(state, &mv);
        let next = minimax(game, step.state());
        step.points() + if step.is_again() { next } else { -next }
    };
    game.moves(state).map(worth).max().unwrap_or_else(|| game.score(state))
}

/// A move of a game that is written out as a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub to: usize,
    pub reward: Score,
    pub again: bool,
}

impl Edge {
    pub fn worth(self, values: &[Score]) -> Score {
        self.reward + if self.again { values[self.to] } else { -values[self.to] }
    }
}

/// All that there is to know about each row of a table.
#[derive(Clone, Debug)]
pub struct Truth {
    /// Where play meets both a cycle and a reward, the value of a long but finite game.
    pub values: Vec<Score>,
    /// Among the moves that keep the value, the winner hurries and the loser resists.
    pub remoteness: Vec<Option<u64>>,
    pub meets_cycle: Vec<bool>,
    pub meets_reward: Vec<bool>,
}

impl Truth {
    /// Value iteration: round k gives the value when play is stopped, as a draw, after k plies.
    pub fn of(moves: &[Vec<Edge>], scores: &[Score]) -> Self {
        let values = iterate(moves, 0, |row, values| {
            moves[row].iter().map(|edge| edge.worth(values)).max().unwrap_or(scores[row])
        });
        let plies = iterate(moves, u64::MAX, |row, plies| {
            let best = moves[row].iter().filter(|edge| edge.worth(&values) == values[row]);
            let after = best.map(|edge| plies[edge.to].saturating_add(1));
            if values[row] > 0 { after.min() } else { after.max() }.unwrap_or(0)
        });
        Truth {
            remoteness: values.iter().zip(plies).map(|(&v, n)| (v != 0).then_some(n)).collect(),
            meets_cycle: iterate(moves, true, |row, on| moves[row].iter().any(|edge| on[edge.to])),
            meets_reward: iterate(moves, false, |row, paid| {
                moves[row].iter().any(|edge| edge.reward != 0 || paid[edge.to])
            }),
            values,
        }
    }

    pub fn has_value(&self, row: usize) -> bool {
        !(self.meets_cycle[row] && self.meets_reward[row])
    }

    /// Whether `edge` keeps the value of `row`, and its remoteness where that has a meaning.
    pub fn is_perfect(&self, row: usize, edge: Edge) -> bool {
        let on_time = |plies: u64| self.remoteness[edge.to] == Some(plies - 1);
        edge.worth(&self.values) == self.values[row]
            && (self.meets_reward[row] || self.remoteness[row].is_none_or(on_time))
    }
}

/// Recomputes every row from the last round's, for more rounds than any proof is deep.
pub fn iterate<T: Clone>(moves: &[Vec<Edge>], first: T, next: impl Fn(usize, &[T]) -> T) -> Vec<T> {
    let round = |last: Vec<T>, _| (0..moves.len()).map(|row| next(row, &last)).collect();
    (0..4 * moves.len() + 4).fold(vec![first; moves.len()], round)
}
