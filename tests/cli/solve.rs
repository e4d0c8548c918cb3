//! What `solve` prints.

use serde_json::{Value, json};

use crate::run::{fed, grundy};

fn solved(setup: &str) -> Value {
    grundy(&format!("solve {setup} --json")).exits(0).object()
}

#[test]
fn json_has_the_documented_keys() {
    let mut object = solved("cards 1 2 5 2 --moves --line");
    assert!(object["seconds"].take().is_f64() && object["nodes"].take().is_u64());
    assert_eq!(object["line"].take().as_array().unwrap().len(), 4);
    let expected = json!({
        "game": "cards", "position": "1 2 5 2", "outcome": "win", "value": 2, "to_move": "first",
        "best_move": "left", "solver": "closed-form", "nodes": null, "seconds": null, "line": null,
        "moves": [
            {"move": "left", "outcome": "win", "value": 2},
            {"move": "right", "outcome": "loss", "value": -2},
        ],
        "details": {"first_total": 6, "second_total": 4},
    });
    assert_eq!(object, expected);
}

#[test]
fn options_stand_anywhere_and_negative_numbers_are_not_options() {
    for words in ["--json cards -3 -4", "cards -3 --json -4", "cards -3 -4 --time 9 --json"] {
        assert_eq!(grundy(&format!("solve {words}")).exits(0).object()["value"], 1, "{words}");
    }
}

#[test]
fn a_position_reached_by_moves_knows_whose_turn_it_is() {
    let over = solved("tictactoe a1 b1 a2 b2 A3");
    assert_eq!((&over["to_move"], &over["outcome"]), (&json!("second"), &json!("loss")));
    assert_eq!(over.get("best_move"), Some(&Value::Null));
}

#[test]
fn cycles_give_remoteness_or_a_line_that_repeats() {
    let run = fed("solve graph - --all-starts --line --json", "a b\nb a\nc a\nc d\n").exits(0);
    let brief =
        |it: &Value| json!([it["position"], it["outcome"], it["remoteness"], it["repeats"]]);
    let expected = json!([
        ["a", "draw", null, true],
        ["b", "draw", null, true],
        ["c", "win", 1, null],
        ["d", "loss", 0, null],
    ]);
    assert_eq!(run.objects().iter().map(brief).collect::<Value>(), expected);
}

#[test]
fn a_limit_gives_unknown_and_exit_3() {
    for (limit, advice) in
        [("--time 0.05", "--time"), ("--memory 1M --solver win-lose", "--memory")]
    {
        let run = grundy(&format!("solve mnk --rows 7 --columns 7 --k 5 --json {limit}")).exits(3);
        let object = run.object();
        assert_eq!((&object["outcome"], &object["value"]), (&json!("unknown"), &Value::Null));
        assert_eq!(object["bounds"], json!([-1, 1]));
        assert!(run.err.contains(advice), "{run:?}");
    }
}

#[test]
fn labels_cannot_steer_the_terminal() {
    let edges = "a\u{1b}[2J b\u{7}\nb\u{7} \u{202e}c\n";
    for words in ["graph - --moves --line", "graph - --all-starts --moves --line", "tree -"] {
        for input in [edges.to_owned(), edges.repeat(2)] {
            let run = fed(&format!("solve {words}"), input);
            let all = run.out + &run.err;
            assert!(
                all.contains("\\u{1b}") && !all.contains(['\u{1b}', '\u{7}', '\u{202e}']),
                "{all:?}"
            );
        }
    }
    assert_eq!(fed("solve graph - --json", edges).object()["position"], "a\u{1b}[2J");
}
