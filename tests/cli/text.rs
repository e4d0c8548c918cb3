//! Scripts are read as they were written, and JSON cannot steer a terminal.

use crate::run::{Run, fed, grundy};

/// Solves a game that begins with `head`, and is won if its first state is odd.
fn solve(head: &[u8]) -> Run {
    let rules = "
        function moves(n) return n % 2 == 1 and { n - 1 } or {} end
        function score() return -1 end";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.lua");
    std::fs::write(&path, [head, rules.as_bytes()].concat()).unwrap();
    grundy(&format!("solve '{}' --json", path.display()))
}

#[test]
fn a_script_is_not_decoded_twice() {
    let start = "function start() return #'é' end".as_bytes();
    assert_eq!(solve(start).object()["position"], "2");
    solve(&[b"\n-- caf\xe9\n", start].concat()).refuses(&["line 2", "UTF-8"]);
}

#[test]
fn a_no_break_space_is_not_replaced() {
    assert_eq!(solve("function start() return #'\u{a0}' end".as_bytes()).object()["position"], "2");
    solve("function start()\n\u{a0}return 1 end".as_bytes()).refuses(&[":2:", "no-break"]);
}

#[test]
fn a_float_that_may_have_been_rounded_is_refused() {
    let start = |state: &str| solve(format!("function start() return {state} end").as_bytes());
    for state in ["2 ^ 53 + 1", "-2 ^ 53 - 1", "{ 2 ^ 60 + 1 }"] {
        start(state).refuses(&["game.lua:1", "too large to be exact"]);
    }
    for state in ["2 ^ 53 - 1", "(1 << 53) + 1"] {
        assert_eq!(start(state).object()["outcome"], "win");
    }
    assert_eq!(start("1 end function game.bounds() return -1e18, 1e18").object()["value"], 1);
}

#[test]
fn json_escapes_controls_and_marks_of_direction() {
    let label = "a\u{7f}\u{9b}\u{200f}\u{202e}\u{2066}z";
    let edges = format!("s {label}\n{label} t\nt u\n");
    let folder = tempfile::tempdir().unwrap();
    let [graph, db, strategy] = [&format!("{label}.txt"), "db", "strategy.json"]
        .map(|name| folder.path().join(name).display().to_string());
    std::fs::write(&graph, &edges).unwrap();
    let mut texts = vec![
        grundy(&format!("db build graph '{graph}' --out '{db}' --json")).text(),
        grundy(&format!("db export '{db}' --json")).text(),
        grundy(&format!("survey graph '{graph}' --json")).text(),
        fed(&format!("play graph '{graph}' --json"), "hint\n").text(),
    ];
    grundy(&format!("prove graph '{graph}' -o '{strategy}'")).exits(0);
    let files = [strategy, format!("{db}/manifest.json")];
    texts.extend(files.map(|file| std::fs::read_to_string(file).unwrap()));
    let solved = fed("solve graph - --json", edges);
    assert_eq!(solved.object()["best_move"], label);
    for text in texts.into_iter().chain([solved.out]) {
        assert!(text.is_ascii() && text.contains(r"\u009b"), "{text}");
    }
}
