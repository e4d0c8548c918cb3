//! `solve --batch`

use serde_json::json;

use crate::run::fed;

#[test]
fn the_rules_come_from_the_command_line_and_blank_lines_are_skipped() {
    let run = fed("solve nim --misere --batch - --json", "\u{feff}1\r\n\r\n1 1\r\n[2, 2]").exits(0);
    assert_eq!(run.column("outcome"), json!(["loss", "win", "loss"]));
}

#[test]
fn a_table_is_shared_only_where_the_rules_are_the_same() {
    let run = fed("solve tictactoe --solver minimax --batch - --json", "b2\nb2 a1\n").exits(0);
    assert_eq!(run.column("nodes")[1], 0);
    let run = fed("solve cards --solver minimax --batch - --json", "1 9 1\n9 1 9\n").exits(0);
    assert_eq!(run.column("value"), json!([-7, 1]));
}

#[test]
fn a_line_is_a_start_vertex_for_a_graph() {
    let run = fed("solve tree examples/tree.txt --batch - --json", "4\n5\n").exits(0);
    assert_eq!(run.column("outcome"), json!(["win", "loss"]));
}

#[test]
fn a_bad_line_keeps_its_place_and_outranks_a_limit() {
    let words = "solve nim --solver minimax --memory 1M --batch - --json";
    let run = fed(words, "90 91 92 93\n1 2\n").exits(3);
    assert_eq!(run.column("outcome"), json!(["unknown", "win"]));
    let run = fed(words, "1 2\n\n1 x\n90 91 92 93\n").exits(2);
    assert_eq!(run.column("input_line"), json!([null, 3, null]));
    assert!(run.column("error")[1].as_str().unwrap().contains("`x`"));
}
