//! The whole graph of a small game, and its values.

use std::collections::HashMap;
use std::hash::Hash;

use grundy::Score;

use crate::plain::Plain;

pub struct Graph<S> {
    /// The start is first.
    pub states: Vec<S>,
    pub index: HashMap<S, usize>,
    /// Where each move leads, and whether the mover moves again.
    moves: Vec<Vec<(usize, bool)>>,
    scores: Vec<Score>,
}

impl<S: Clone + Eq + Hash> Graph<S> {
    /// All that play can reach from the `roots`, unless that is more than `most` states.
    pub fn explore(game: &impl Plain<State = S>, roots: Vec<S>, most: usize) -> Option<Self> {
        let mut graph =
            Graph { states: vec![], index: HashMap::new(), moves: vec![], scores: vec![] };
        for root in roots {
            graph.insert(root);
        }
        while let Some(state) = graph.states.get(graph.moves.len()) {
            let moves = game.moves(state);
            graph.scores.push(if moves.is_empty() { game.score(state) } else { 0 });
            let moves = moves.into_iter().map(|mv| (graph.insert(mv.next), mv.again)).collect();
            graph.moves.push(moves);
            if graph.states.len() > most {
                return None;
            }
        }
        Some(graph)
    }

    fn insert(&mut self, state: S) -> usize {
        *self.index.entry(state).or_insert_with_key(|state| {
            self.states.push(state.clone());
            self.states.len() - 1
        })
    }

    /// A value leaves 0 only as far as a player can force an end, so endless play stays a draw.
    pub fn values(&self) -> Vec<Score> {
        let mut values = self.scores.clone();
        loop {
            let before = values.clone();
            for (state, moves) in self.moves.iter().enumerate().rev() {
                let worth =
                    moves.iter().map(|&(to, again)| values[to] * if again { 1 } else { -1 });
                values[state] = worth.max().unwrap_or(values[state]);
            }
            if values == before {
                return values;
            }
        }
    }

    pub fn has_cycle(&self) -> bool {
        let mut ends = vec![false; self.states.len()];
        loop {
            let before = ends.clone();
            for (state, moves) in self.moves.iter().enumerate().rev() {
                ends[state] = moves.iter().all(|&(to, _)| ends[to]);
            }
            if ends == before {
                return ends.contains(&false);
            }
        }
    }
}
