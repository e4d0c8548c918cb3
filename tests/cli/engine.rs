//! Best moves that win, values beside cycles, and answers that do not depend on how they are asked.
//! The scripts are in tests/data/engine.

use serde_json::{Value, json};

use crate::random::Random;
use crate::run::{Run, fed, grundy};

const DATA: &str = "tests/data/engine";

fn run(words: &str) -> Run {
    grundy(&format!("solve {DATA}/{words}"))
}

#[track_caller]
fn solved(words: &str) -> Value {
    run(&format!("{words} --json")).exits(0).object()
}

fn batch(words: &str, lines: impl IntoIterator<Item = impl ToString>) -> Run {
    let input: String = lines.into_iter().map(|line| line.to_string() + "\n").collect();
    fed(&format!("solve {DATA}/{words} --batch - --json"), input)
}

/// An answer without what it cost.
fn answer(mut object: Value) -> Value {
    for key in ["nodes", "seconds"] {
        object[key].take();
    }
    object
}

#[test]
fn a_winner_does_not_circle_beside_a_long_corridor() {
    for words in ["3", "20000", "20001", "20000 --outcome", "20000 --moves", "20000 --line"] {
        let object = solved(&format!("two-squares.lua {words}"));
        assert_eq!(
            (&object["best_move"], object.get("progress")),
            (&json!("stop"), None),
            "{words}"
        );
    }
    assert!(!run("two-squares.lua 20000").text().contains("not proved"));
}

#[test]
fn beside_an_endless_corridor_a_move_that_circles_is_not_passed_off_as_a_win() {
    let object = run("two-squares.lua 1000000000001 --memory 16M --json").object();
    assert_eq!(object["outcome"], "win");
    assert!(object["best_move"] == "stop" || object["progress"] == false, "{object}");
}

/// A formula has the value, but no search can show that play ever ends. A move that is the only one
/// to win needs no such proof.
#[test]
fn a_move_that_is_not_proved_to_make_progress_is_unknown() {
    let object = run("formula-stones.lua 7000000000003 --json").exits(3).object();
    let found = json!([object["outcome"], object["best_move"], object["progress"]]);
    assert_eq!(found, json!(["win", null, false]));
    assert!(solved("formula-stones.lua 7000000000003 --outcome")["best_move"].is_null());
    let left: u32 =
        solved("formula-stones.lua 70003")["best_move"].as_str().unwrap().parse().unwrap();
    assert!(matches!(left % 7, 0 | 2), "{left}");
    assert_eq!(solved("formula-stones.lua 7000000000001").get("progress"), None);
    assert_eq!(solved("formula-stones.lua 703").get("progress"), None);
}

#[test]
fn a_move_that_ends_the_game_makes_progress_whatever_lies_beside_it() {
    let game = crate::scripts::script(
        "function start() return 'a' end
         function moves(s) return s == 'a' and { 'over', 'a', 1 } or s == 'over' and {} or { s + 1, s + 2 } end
         function score() return -1 end
         function game.bounds() return -1, 1 end",
    );
    let object = game.result("--line --memory 16M --time 0.2");
    assert_eq!((&object["line"], object.get("progress")), (&json!(["over"]), None));
}

#[test]
fn progress_needs_no_search_where_play_never_repeats() {
    let object = grundy("solve nim 1000000000001 5 --json").exits(0).object();
    assert_eq!((&object["outcome"], object.get("progress")), (&json!("win"), None));
}

#[test]
fn a_cycle_on_one_line_of_a_batch_changes_no_other() {
    let words = format!("sticky.lua --batch {DATA}/sticky.txt --memory 16M --json");
    let [first, second, third] = run(&words).objects().try_into().unwrap();
    assert_eq!((&first["outcome"], &second["outcome"]), (&json!("win"), &json!("draw")));
    assert_eq!(answer(third), answer(first));

    let lines = [-1, 9, 8, -2, 0, 9];
    for options in ["", "--moves --line", "--plain"] {
        let objects = batch(&format!("sticky.lua {options}"), lines).exits(0).objects();
        assert_eq!(objects.len(), lines.len());
        for (line, object) in lines.iter().zip(objects) {
            let alone = batch(&format!("sticky.lua {options}"), [line]).exits(0).object();
            for key in ["outcome", "value", "remoteness", "progress", "moves"] {
                assert_eq!(object.get(key), alone.get(key), "{key} of {line} {options}");
            }
        }
    }
}

#[test]
fn a_reward_beside_a_cycle_counts_however_it_is_asked() {
    for start in ["a", "b"] {
        let folder = tempfile::tempdir().unwrap();
        let path = shlex::try_quote(folder.path().to_str().unwrap()).unwrap();
        grundy(&format!("db build {DATA}/mixed.lua {start} --out {path}")).exits(0);
        let db = format!("--db {path}");
        for options in ["", "--outcome", "--plain", "--moves --line", "--solver retrograde", &db] {
            let object = solved(&format!("mixed.lua {start} {options}"));
            let found = json!([object["outcome"], object["best_move"], object["remoteness"]]);
            assert_eq!(found, json!(["win", "cash", null]), "{start} {options}");
            assert!(object["value"] == 1 || options == "--outcome", "{object}");
        }
    }
    for (lines, values) in [(["a", "loop", "b"], [1, 0, 1]), (["loop", "b", "a"], [0, 1, 1])] {
        assert_eq!(batch("mixed.lua", lines).exits(0).column("value"), json!(values));
    }
}

#[test]
fn a_winner_leaves_a_cycle_to_collect() {
    for edges in ["a b 0\nb a 0\na c 3\n", "a c 3\na b 0\nb a 0\n"] {
        let object =
            fed("solve graph - --line --json", format!("{edges}c d 0\nd c 0\n")).exits(0).object();
        let found = json!([object["value"], object["line"], object["repeats"]]);
        assert_eq!(found, json!([3, ["c", "d", "c"], true]), "{edges}");
    }
}

#[test]
fn a_reward_on_a_cycle_is_refused_however_it_is_asked() {
    for edges in ["a won 9\na b 0\nb b 1\n", "a b 0\na won 9\nb b 1\n"] {
        for options in ["", "--outcome", "--plain", "--moves", "--line", "--solver retrograde"] {
            fed(&format!("solve graph - {options}"), edges).refuses(&["cycle", "reward"]);
        }
    }
}

#[test]
fn a_reward_on_a_far_cycle_is_refused_too() {
    let folder = tempfile::tempdir().unwrap();
    let prove = format!(
        "prove -o {}",
        shlex::try_quote(folder.path().join("p").to_str().unwrap()).unwrap()
    );
    for command in ["solve --outcome", "solve --outcome --solver alpha-beta", &prove] {
        grundy(&format!("{command} {DATA}/far-reward.lua 50000")).refuses(&["cycle", "reward"]);
    }
}

#[test]
fn equal_loopy_parts_do_not_cancel_in_a_game_that_claims_to_be_impartial() {
    for words in ["1", "1 --outcome", "3", "3 --moves"] {
        let run = run(&format!("loopy-twins.lua {words} --json"));
        match run.code {
            Some(0) => assert_eq!(run.object()["outcome"], "draw", "{words}"),
            _ => run.refuses(&["impartial"]),
        }
    }
    grundy(&format!("value {DATA}/loopy-twins.lua 1")).refuses(&["repeat"]);
}

#[test]
fn a_script_is_loaded_once_a_thread() {
    for (threads, options) in [(1, ""), (2, ""), (3, ""), (2, "--moves --line")] {
        let run = run(&format!("loads.lua --threads {threads} {options}")).exits(0);
        let loads = run.err.matches("loaded").count();
        assert!((1..=threads).contains(&loads), "{loads} loads on {threads} threads {options}");
    }
}

#[test]
fn a_batch_takes_linear_work() {
    let value = |heap: &u64| if matches!(heap % 7, 0 | 2) { -1 } else { 1 };
    for heaps in [Vec::from_iter(0..=3000), Vec::from_iter((0..=3000).rev())] {
        let run = batch("counted-stones.lua --threads 1", &heaps).exits(0);
        assert_eq!(run.column("value"), heaps.iter().map(value).collect::<Value>());
        let hundreds = run.err.lines().count();
        assert!((1..heaps.len()).contains(&hundreds), "{hundreds} hundred calls of `moves`");
    }
}

#[test]
fn a_loser_resists_longest() {
    for options in ["", "--plain", "--moves", "--solver retrograde"] {
        let object = solved(&format!("longest-resistance.lua --line {options}"));
        assert_eq!(object["line"], json!(["slow", "a", "b", "c", "d", "over"]), "{options}");
    }
    assert_eq!(solved("longest-resistance.lua")["best_move"], "slow");
    let (quick, slow) = ("s quick\nquick over\n", "s slow\nslow a\na b\nb over\n");
    for edges in [[quick, slow], [slow, quick]] {
        let object = fed("solve graph - --json", edges.concat()).exits(0).object();
        assert_eq!((&object["best_move"], object.get("remoteness")), (&json!("slow"), None));
    }
}

#[test]
fn a_line_may_pass_totals_that_do_not_fit() {
    for solver in ["auto", "minimax", "alpha-beta", "retrograde"] {
        let object = solved(&format!("line-overflow.lua 0 --line --solver {solver}"));
        let found = json!([object["value"], object["line"]]);
        assert_eq!(found, json!([3_i64 << 61, ["1", "2", "3", "4"]]), "{solver}");
    }
    assert!(run("line-overflow.lua 0 --line").text().contains("1, 2, 3, 4"));
}

/// Each move's name and outcome.
fn outcomes(object: &Value) -> Value {
    let moves = object["moves"].as_array().unwrap_or_else(|| panic!("no moves in {object}"));
    moves.iter().map(|it| json!([it["move"], it["outcome"]])).collect()
}

#[test]
fn moves_after_a_limit_have_all_that_was_proved() {
    for solver in ["auto", "win-lose", "alpha-beta"] {
        // The position is solved in the first case, and not in the second.
        for (start, outcome, mirrors) in [("won", "win", "win"), ("open", "unknown", "loss")] {
            let words = format!("abyss.lua {start} --moves --memory 8M --solver {solver} --json");
            let object = run(&format!("{words} --threads 1")).exits(3).object();
            assert_eq!(object["outcome"], outcome, "{words}");
            let expected = json!([
                ["left", mirrors],
                ["abyss", "unknown"],
                ["right", mirrors],
                ["formula", "loss"],
            ]);
            assert_eq!(outcomes(&object), expected, "{words}");
        }
    }
}

#[test]
fn moves_after_a_limit_are_alike_on_mirror_images_of_a_board() {
    for (side, k) in [(4, 4), (5, 4), (7, 5)] {
        let board = format!("mnk --rows {side} --columns {side} --k {k}");
        let words = format!("solve {board} --moves --memory 1M --solver win-lose --json");
        let object = grundy(&words).exits(3).object();
        let moves = outcomes(&object);
        let moves = moves.as_array().unwrap();
        assert_eq!(moves.len(), usize::from(side * side), "{board}");
        let at = |column: u8, row: u8| {
            let name = format!("{}{}", char::from(b'a' + column), row + 1);
            &moves.iter().find(|it| it[0] == name).expect(&name)[1]
        };
        for (column, row) in (0..side * side).map(|cell| (cell % side, cell / side)) {
            assert_eq!(at(column, row), at(row, column), "{object}");
            assert_eq!(at(column, row), at(side - 1 - column, row), "{object}");
        }
    }
}

/// Cards from `low` to `high`.
fn cards(random: &mut Random, count: usize, (low, high): (i32, i32)) -> Vec<i32> {
    (0..count).map(|_| low + random.below((high - low + 1) as usize) as i32).collect()
}

fn lines_of_cards(rows: &[Vec<i32>]) -> Vec<Value> {
    let text = |row: &Vec<i32>| row.iter().map(|it| format!("{it} ")).collect::<String>() + "\n";
    let input: String = rows.iter().map(text).collect();
    let objects = fed("solve cards --batch - --line --json", input).exits(0).objects();
    assert_eq!(objects.len(), rows.len());
    objects
}

/// For each ply of the line: the card taken, and the place of the first that is left.
fn replay(row: &[i32], object: &Value) -> Vec<(i32, usize)> {
    let (line, mut rest, mut first) = (object["line"].as_array().unwrap(), row, 0);
    assert_eq!(line.len(), row.len());
    let take = |mv: &Value| {
        let card = if mv == "left" { rest.split_off_first() } else { rest.split_off_last() };
        first += usize::from(mv == "left");
        (*card.unwrap(), first)
    };
    line.iter().map(take).collect()
}

#[test]
fn a_line_of_cards_is_perfect_at_every_ply() {
    let mut random = Random(1);
    let ranges = [(-3, 3), (0, 1), (-1000, 1000), (-9, -1), (1, 50)];
    let mut rows = vec![cards(&mut random, 3000, (-5, 5)), cards(&mut random, 2001, (-999, 999))];
    for case in 0..200 {
        let count = 257 + random.below(144);
        let mut row = cards(&mut random, count, ranges[case % ranges.len()]);
        // Slopes, hills and valleys are where a formula for the value has its special cases.
        match case % 8 {
            0 => row.sort_unstable(),
            1 => row.chunks_mut(40).for_each(<[i32]>::sort_unstable),
            2 | 3 => {
                row.sort_unstable_by_key(|&card| if case % 8 == 2 { card } else { -card });
                let (rising, falling) = (row.iter().step_by(2), row[1..].iter().step_by(2).rev());
                row = rising.chain(falling).copied().collect();
            }
            _ => {}
        }
        rows.push(row);
    }
    for (row, object) in rows.iter().zip(lines_of_cards(&rows)) {
        // `values[count][first]` is the value of so many cards, from that one on.
        let mut values = vec![vec![0; row.len() + 1]];
        for count in 1..=row.len() {
            let last = &values[count - 1];
            let best = |at: usize| (row[at] - last[at + 1]).max(row[at + count - 1] - last[at]);
            values.push((0..=row.len() - count).map(best).collect());
        }
        let mut value = values[row.len()][0];
        assert_eq!(object["value"], value, "{row:?}");
        for (count, (card, first)) in (0..row.len()).rev().zip(replay(row, &object)) {
            assert_eq!(card - values[count][first], value, "with {count} cards left of {row:?}");
            value = values[count][first];
        }
    }
}

#[test]
fn a_line_of_a_hundred_thousand_cards_collects_the_value() {
    let rows = [cards(&mut Random(2), 100_000, (-1000, 1000))];
    let object = &lines_of_cards(&rows)[0];
    let margin = replay(&rows[0], object).iter().rev().fold(0, |later, (card, _)| card - later);
    assert_eq!(object["value"], margin);
}
