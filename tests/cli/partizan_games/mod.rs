//! The partizan games against a brute force that shares no code with them.

mod board;
mod clobber;
mod hackenbush;
mod nogo;
mod toads_and_frogs;

use std::collections::BTreeMap;

use serde_json::Value;

use crate::run::{fed, grundy};

/// Each move's name, and the position that it leaves.
type Options<S> = Vec<(String, S)>;
/// The options of Left, if the flag is set, or of Right.
type Rules<S> = fn(&S, bool) -> Options<S>;

struct Oracle<S> {
    options: Rules<S>,
    known: BTreeMap<(S, bool), bool>,
    misere: bool,
}

impl<S: Clone + Ord> Oracle<S> {
    fn wins(&mut self, position: &S, left: bool) -> bool {
        let key = (position.clone(), left);
        if let Some(&wins) = self.known.get(&key) {
            return wins;
        }
        let options = (self.options)(position, left);
        let wins =
            self.misere && options.is_empty() || options.iter().any(|it| !self.wins(&it.1, !left));
        self.known.insert(key, wins);
        wins
    }
}

/// For both sides, with hints and without, `setup` must give the values of `position` and its moves.
#[track_caller]
fn assert_solves<S: Clone + Ord>(options: Rules<S>, setup: &str, input: &str, position: &S) {
    for flag in ["", "--plain", "--misere"] {
        let mut oracle = Oracle { options, known: BTreeMap::new(), misere: flag == "--misere" };
        for (left, side) in [(true, "left"), (false, "right")] {
            let words = format!("solve {setup} --first {side} --moves --json {flag}");
            let result = fed(&words, input).exits(0).object();
            let mut worth = |it: &S, left| if oracle.wins(it, left) { 1 } else { -1 };
            let option = |(name, next)| (name, -worth(&next, !left));
            let expected: BTreeMap<_, i64> =
                options(position, left).into_iter().map(option).collect();
            let entry =
                |it: &Value| (it["move"].as_str().unwrap().into(), it["value"].as_i64().unwrap());
            let mut found: Vec<(String, i64)> =
                result["moves"].as_array().into_iter().flatten().map(entry).collect();
            found.sort();
            let best = result["best_move"].as_str().map(|name| expected[name]);
            assert_eq!(best, expected.values().copied().max(), "{words}: {input}");
            assert_eq!(found, Vec::from_iter(expected), "{words}: {input}");
            assert_eq!(result["value"], worth(position, left), "{words}: {input}");
        }
    }
}

#[track_caller]
fn assert_passes_check(setup: &str, input: &str) {
    let result = fed(&format!("check {setup} --json"), input).exits(0).object();
    assert_eq!(result["passed"], true, "{setup}: {input}");
}

#[track_caller]
fn form(setup: &str, input: &str) -> Value {
    fed(&format!("value {setup} --json"), input).exits(0).object()["form"].clone()
}

/// Whether Left wins by moving first, and whether Right does.
#[track_caller]
fn first_wins(setup: &str) -> [bool; 2] {
    let solve = |side| grundy(&format!("solve {setup} --first {side} --json")).exits(0).object();
    ["left", "right"].map(|side| solve(side)["outcome"] == "win")
}
