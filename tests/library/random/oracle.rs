//! Brute force that shares no code with the solvers and reads no hint.

use std::collections::HashMap;
use std::hash::Hash;

use grundy::{Game, Score, Step};

/// The value of `state`, by the definition.
pub fn minimax<G: Game>(game: &G, state: &G::State) -> Score {
    let worth = |mv| {
        let step = game.play(state, &mv);
        let next = minimax(game, step.state());
        step.points() + if step.is_again() { next } else { -next }
    };
    game.moves(state).map(worth).max().unwrap_or_else(|| game.score(state))
}

/// The value of `row` when play stops, with no further points, as soon as a row comes up again
/// with the same player to move.
///
/// Where no cycle has a reward, that is the value of endless play too: each player has a best
/// strategy that looks at the row alone, so an opponent who can close a cycle against it once can
/// do so for ever.
pub fn minimax_to_a_repetition(moves: &[Vec<Edge>], scores: &[Score], row: usize) -> Score {
    type Turn = (usize, bool);
    fn value(moves: &[Vec<Edge>], scores: &[Score], turn: Turn, path: &mut Vec<Turn>) -> Score {
        if path.contains(&turn) {
            return 0;
        }
        path.push(turn);
        let worth = |edge: &Edge| {
            let next = value(moves, scores, (edge.to, turn.1 == edge.again), path);
            edge.reward + if edge.again { next } else { -next }
        };
        let best = moves[turn.0].iter().map(worth).max();
        path.pop();
        best.unwrap_or(scores[turn.0])
    }
    value(moves, scores, (row, true), &mut Vec::new())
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

    /// The plies to the end or the next reward, by way of this move.
    fn plies(self, plies: &[u64]) -> u64 {
        if self.reward == 0 { plies[self.to].saturating_add(1) } else { 1 }
    }
}

/// All that there is to know about each row of a table.
#[derive(Clone, Debug)]
pub struct Truth {
    /// For a row without a value, that of a game which stops after many rewards.
    pub values: Vec<Score>,
    /// The plies to the end or the next reward. Among the moves that keep the value, the winner
    /// hurries and the loser resists.
    plies: Vec<u64>,
    pub meets_cycle: Vec<bool>,
    pub meets_reward: Vec<bool>,
    meets_reward_on_cycle: Vec<bool>,
}

impl Truth {
    pub fn of(moves: &[Vec<Edge>], scores: &[Score]) -> Self {
        let values = values(moves, scores);
        let plies = iterate(moves, u64::MAX, |row, plies| {
            let best = moves[row].iter().filter(|edge| edge.worth(&values) == values[row]);
            let after = best.map(|edge| edge.plies(plies));
            if values[row] > 0 { after.min() } else { after.max() }.unwrap_or(0)
        });
        let meets = |wanted: &dyn Fn(usize, &Edge) -> bool| {
            let has = |row: usize| moves[row].iter().any(|edge| wanted(row, edge));
            let here: Vec<_> = (0..moves.len()).map(has).collect();
            iterate(moves, false, |row, met| here[row] || moves[row].iter().any(|it| met[it.to]))
        };
        Truth {
            meets_cycle: iterate(moves, true, |row, on| moves[row].iter().any(|edge| on[edge.to])),
            meets_reward: meets(&|_, edge| edge.reward != 0),
            meets_reward_on_cycle: meets(&|row, it| it.reward != 0 && reached(moves, it.to)[row]),
            values,
            plies,
        }
    }

    pub fn has_value(&self, row: usize) -> bool {
        !self.meets_reward_on_cycle[row]
    }

    pub fn remoteness(&self, row: usize) -> Option<u64> {
        (self.values[row] != 0 && !self.meets_reward[row]).then_some(self.plies[row])
    }

    /// Whether `edge` keeps the value of `row` and, unless that is 0, hurries or resists as well
    /// as any move that does.
    pub fn is_perfect(&self, row: usize, edge: Edge) -> bool {
        edge.worth(&self.values) == self.values[row]
            && (self.values[row] == 0 || edge.plies(&self.plies) == self.plies[row])
    }
}

/// Two iterations, one inside the other.
///
/// Plain value iteration, where round k stops play after k plies, is wrong here. A player who can
/// wait on a cycle takes a reward on the last ply, too late for the opponent's larger one, and so
/// keeps a false value in every round.
///
/// So round k of the outer iteration stops play after k *rewards*. Each rewarded move ends the
/// game, and is worth what the last round says. That leaves a game without rewards, for which plain
/// iteration is right: a value is at least t > 0 just when the mover can force an ending worth t,
/// and that takes no more plies than there are rows. Where no reward lies on a cycle, no play has
/// as many rewards as there are rows, so the outer iteration comes to the true value too.
fn values(moves: &[Vec<Edge>], scores: &[Score]) -> Vec<Score> {
    settle(vec![0; moves.len()], moves.len() + 2, |last| {
        iterate(moves, 0, |row, values| {
            let worth = |edge: &Edge| edge.worth(if edge.reward == 0 { values } else { last });
            moves[row].iter().map(worth).max().unwrap_or(scores[row])
        })
    })
}

/// For each row, whether play from `start` can come to it. It comes to `start` itself.
pub fn reached(moves: &[Vec<Edge>], start: usize) -> Vec<bool> {
    let (mut seen, mut open) = (vec![false; moves.len()], vec![start]);
    while let Some(row) = open.pop() {
        if !std::mem::replace(&mut seen[row], true) {
            open.extend(moves[row].iter().map(|edge| edge.to));
        }
    }
    seen
}

/// Recomputes every row from the last round's, for more rounds than any proof is deep.
fn iterate<T: Clone + PartialEq>(
    moves: &[Vec<Edge>],
    first: T,
    next: impl Fn(usize, &[T]) -> T,
) -> Vec<T> {
    let round = |last: &[T]| (0..moves.len()).map(|row| next(row, last)).collect();
    settle(vec![first; moves.len()], 4 * moves.len() + 4, round)
}

fn settle<T: PartialEq>(mut all: Vec<T>, rounds: usize, next: impl Fn(&[T]) -> Vec<T>) -> Vec<T> {
    for _ in 0..rounds {
        let new = next(&all);
        if new == all {
            break;
        }
        all = new;
    }
    all
}

/// A game written out, with a row for each state.
#[derive(Debug)]
pub struct Table<S> {
    pub states: Vec<S>,
    rows: HashMap<S, usize>,
    pub moves: Vec<Vec<Edge>>,
    pub truth: Truth,
}

impl<S: Clone + Eq + Hash> Table<S> {
    /// All that `starts`, which are the first rows, can reach. `misere` negates the scores.
    pub fn of<G: Game<State = S>>(game: &G, starts: Vec<S>, misere: bool) -> Self {
        let mut rows: HashMap<_, _> = starts.iter().cloned().zip(0..).collect();
        let (mut states, mut moves, mut scores) = (starts, Vec::<Vec<_>>::new(), Vec::new());
        while let Some(state) = states.get(moves.len()).cloned() {
            let edge = |mv| {
                let step = game.play(&state, &mv);
                let to = *rows.entry(step.state().clone()).or_insert_with_key(|next| {
                    states.push(next.clone());
                    states.len() - 1
                });
                Edge { to, reward: step.points(), again: step.is_again() }
            };
            let edges: Vec<_> = game.moves(&state).map(edge).collect();
            let score = if edges.is_empty() { game.score(&state) } else { 0 };
            scores.push(if misere { -score } else { score });
            moves.push(edges);
        }
        Table { truth: Truth::of(&moves, &scores), states, rows, moves }
    }

    pub fn edge(&self, step: &Step<S>) -> Edge {
        Edge { to: self.rows[step.state()], reward: step.points(), again: step.is_again() }
    }

    /// Whether some opponent can keep a player who makes the `chosen` moves on a cycle, although
    /// the player `must_leave` it: that is asked of the player's value at each of its rows.
    pub fn goes_round(
        &self,
        chosen: &HashMap<S, Step<S>>,
        must_leave: impl Fn(Score) -> bool,
    ) -> bool {
        let choice = |state| chosen.get(state).map(|step| self.edge(step));
        let chosen: Vec<_> = self.states.iter().map(choice).collect();
        // For each row, whether play leaves when the opponent is to move, and when the player is.
        let leaves = iterate(&self.moves, [false; 2], |row, leaves| {
            let by = |edge: &Edge, own: bool| {
                edge.reward != 0 || leaves[edge.to][usize::from(own == edge.again)]
            };
            let value = self.truth.values[row];
            [
                !must_leave(-value) || self.moves[row].iter().all(|edge| by(edge, false)),
                !must_leave(value) || chosen[row].is_none_or(|edge| by(&edge, true)),
            ]
        });
        (0..leaves.len()).any(|row| self.truth.has_value(row) && leaves[row] != [true; 2])
    }
}
