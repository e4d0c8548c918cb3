//! The impartial games against a brute force that shares no code with them.

mod chomp;
mod cram;
mod hackenbush;
mod heaps;
mod node_kayles;
mod period;
#[cfg(feature = "lua")]
mod scripts;
mod sums;
mod table;
mod wythoff;

use std::collections::BTreeMap;

use serde_json::Value;

use crate::random::Random;
use crate::run::fed;

/// Each move's name, and the position that it leaves.
type Options<S> = Vec<(String, S)>;

/// Nimbers by their definition: the least that no option has.
struct Oracle<S> {
    options: fn(&S) -> Options<S>,
    known: BTreeMap<S, u64>,
    /// Whether an ending is won, and so counts as 1.
    misere: bool,
}

impl<S: Clone + Ord> Oracle<S> {
    fn new(options: fn(&S) -> Options<S>) -> Self {
        Oracle { options, known: BTreeMap::new(), misere: false }
    }

    fn misere(options: fn(&S) -> Options<S>) -> Self {
        Oracle { misere: true, ..Self::new(options) }
    }

    fn nimber(&mut self, position: &S) -> u64 {
        if let Some(&nimber) = self.known.get(position) {
            return nimber;
        }
        let seen: Vec<_> = (self.options)(position).iter().map(|it| self.nimber(&it.1)).collect();
        let least = u64::from(self.misere && seen.is_empty());
        let nimber = (least..).find(|nimber| !seen.contains(nimber)).unwrap();
        self.known.insert(position.clone(), nimber);
        nimber
    }

    /// With hints and without, `setup` must give these values for `positions` and their moves.
    #[track_caller]
    fn assert_solves(&mut self, setup: &str, input: &str, positions: &[S]) {
        for hints in ["", "--plain"] {
            let words = format!("solve {setup} --moves --json {hints}");
            let results = fed(&words, input).exits(0).objects();
            assert_eq!(results.len(), positions.len(), "{words}");
            for (result, position) in results.iter().zip(positions) {
                let options = (self.options)(position).into_iter();
                let worth = |(name, next)| (name, if self.nimber(&next) == 0 { 1 } else { -1 });
                let expected: BTreeMap<_, i64> = options.map(worth).collect();
                let ending = if self.misere { 1 } else { -1 };
                let value = expected.values().copied().max().unwrap_or(ending);
                let best = result["best_move"].as_str().map(|name| expected[name]);
                assert_eq!(moves(result), Vec::from_iter(expected.clone()), "{words}: {result}");
                assert_eq!(result["value"], value, "{words}: {result}");
                assert_eq!(best, (!expected.is_empty()).then_some(value), "{words}: {result}");
            }
        }
    }

    #[track_caller]
    fn assert_nimbers(&mut self, setup: &str, input: &str, positions: &[S]) {
        let expected: Value = positions.iter().map(|position| self.nimber(position)).collect();
        for hints in ["", "--plain"] {
            let run = fed(&format!("value {setup} --json {hints}"), input).exits(0);
            assert_eq!(run.column("nimber"), expected, "{setup} {hints}: {input}");
        }
    }
}

/// The moves of a result with their values, by name.
fn moves(result: &Value) -> Vec<(String, i64)> {
    let entry = |it: &Value| (it["move"].as_str().unwrap().into(), it["value"].as_i64().unwrap());
    let mut moves: Vec<_> = result["moves"].as_array().into_iter().flatten().map(entry).collect();
    moves.sort();
    moves
}

#[track_caller]
fn solve(setup: &str, input: &str) -> Value {
    fed(&format!("solve {setup} --json"), input).exits(0).object()
}

#[track_caller]
fn assert_passes_check(setup: &str, input: &str) {
    let result = fed(&format!("check {setup} --json"), input).exits(0).object();
    assert_eq!(result["passed"], true, "{setup}: {input}");
}
