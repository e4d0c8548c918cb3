//! Sizes, ranges and lists on the command line.

use serde_json::Value;

use crate::run::{fed, grundy};

#[track_caller]
fn solved(setup: &str) -> [Value; 3] {
    let result = grundy(&format!("solve {setup} --moves --json")).exits(0).object();
    ["position", "value", "moves"].map(|key| result[key].clone())
}

#[test]
fn a_size_gives_what_the_options_do() {
    assert_eq!(solved("mnk 2x4 a1"), solved("mnk --rows 2 --columns 4 a1"));
    assert_eq!(solved("connect4 3×4 12"), solved("connect4 --rows 3 --columns 4 12"));
    assert_eq!(solved("quixo 3x3 a1-c1"), solved("quixo --side 3 a1-c1"));
    grundy("solve quixo 3x4").refuses(&["a square", "3x4"]);
    grundy("solve quixo 3x3 --side 4").refuses(&["--side"]);
}

#[cfg(feature = "lua")]
#[test]
fn board_scripts_take_a_size() {
    assert_eq!(solved("hex 3x3"), solved("hex 3"));
    assert_eq!(solved("teeko 3x3"), solved("teeko 3"));
    let start = |size| {
        fed(&format!("play amazons {size} --as both --json"), "").object()["position"].clone()
    };
    assert_eq!(start("4x4"), ".XX.|X..X|O..O|.OO.");
    assert!(
        start("10x10")
            .as_str()
            .unwrap()
            .starts_with("...X..X...|..........|..........|X........X|")
    );
    grundy("solve amazons 3x3").refuses(&["4x4", "type a smaller board"]);
    grundy("solve hex 3x").refuses(&["error: hex: expected a size"]);
}

#[test]
fn every_game_on_a_grid_reads_a_board_alike() {
    let games = ["clobber", "nogo", "mnk", "hex", "hex 2x3"];
    for game in games.into_iter().filter(|it| cfg!(feature = "lua") || !it.starts_with("hex")) {
        for board in [
            "XO.|...",
            "xo./...",
            "XO.|...|",
            "XO_|___",
            "X O .\r\n. . .\r\n",
            "X | O | .\n--+---+--\n. | . | .",
            "|X|O|.|\n|.|.|.|",
            "   a b c\n1 |X|O|.|\n2 |.|.|.|",
            r#"[["X", "O", "."], [".", ".", "."]]"#,
        ] {
            let position = &solved(&format!("{game} '{board}'"))[0];
            assert!(position.as_str().unwrap().starts_with("XO.|..."), "{game} {board}");
        }
    }
}

#[test]
fn a_board_of_any_size_must_have_one_reading() {
    for (setup, cause) in [
        ("cram '.|.\n.|.'", "between cells or between rows"),
        ("cram '..|..\n..|..'", "between cells or between rows"),
        ("cram '.. ..'", "one row or several"),
        ("cram ..,..", "one row or several"),
        ("clobber 'X O|O X'", "write `.` for each empty cell"),
        ("cram ''", "has no cell"),
    ] {
        grundy(&format!("solve {setup}")).refuses(&[cause]);
    }
    assert_eq!(solved("cram '..|..\n.#'"), solved("cram '..|..|.#'"));
    assert_eq!(solved("clobber 'XO | OX'"), solved("clobber 2x2"));
}

#[cfg(feature = "lua")]
#[test]
fn the_size_of_a_board_script_settles_what_bars_mean() {
    grundy("solve hex 'X|.\n.|.'").refuses(&["between cells or between rows"]);
    assert_eq!(solved("hex 2x2 'X|.\n.|.'"), solved("hex 'X.|..'"));
    assert_eq!(solved("hex 4x1 'X|.\n.|.'"), solved("hex 'X|.|.|.'"));
    assert_eq!(solved("y 'X..\n.O|.'"), solved("y 'X..|.O|.'"));
    assert_eq!(solved("y 'X . .\n . O\n  .'"), solved("y 'X..|.O|.'"));
}

#[test]
fn take_has_ranges() {
    let plain = solved("subtraction --take 1,2,3,7 20");
    for list in ["1-3,7", "'7, 1 - 3'", "1–2,2-3,7-7"] {
        assert_eq!(solved(&format!("subtraction --take {list} 20")), plain, "{list}");
    }
    for (list, cause) in [
        ("3-1", "ends before it begins"),
        ("1-", "needs two ends"),
        ("0-2", "at least 1"),
        ("1-x", "`x`"),
        ("1..3", "with a dash"),
        ("1-2-3", "not a whole number"),
        ("1-9000000000000000000", "limit of 30000"),
        ("-2", "-2 stones"),
    ] {
        grundy(&format!("solve subtraction --take={list} 5")).refuses(&["--take", cause]);
    }
}

#[test]
fn a_list_of_edges_stands_for_a_file() {
    for game in ["tree", "graph", "node-kayles", "hackenbush"] {
        let file =
            fed(&format!("solve {game} - --moves --json"), "1 2\n1 3\n3 4\n").exits(0).object();
        assert_eq!(solved(&format!("{game} '[[1,2], [1,3], [3,4]]'"))[2], file["moves"], "{game}");
    }
    grundy("solve tree '[[1,2],[2,1]]'").refuses(&["the list", "repeated"]);
    grundy("solve graph '[[1,2]]' --start 3").refuses(&["the list has no vertex `3`"]);
}

#[cfg(feature = "lua")]
#[test]
fn a_script_reads_a_pasted_list() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("echo.lua");
    let script = "function start(...) return game.list(...) end
                  function moves() return {} end
                  function score() return 0 end";
    std::fs::write(&path, script).unwrap();
    let words =
        |list: &str| format!("{} -- {list}", shlex::try_quote(path.to_str().unwrap()).unwrap());
    for (list, state) in [
        ("[[1],[0,2],[1,3],[2]]", "{{1}, {0, 2}, {1, 3}, {2}}"),
        ("[[1], [0, 2], []]", "{{1}, {0, 2}, {}}"),
        ("'Input: graph = [[1],\r\n [0]]'", "{{1}, {0}}"),
        ("'piles = [5,\u{a0}\u{2212}3], k = 2'", "{{5, -3}, 2}"),
        ("'[(1, 2), {3; 4},]'", "{{1, 2}, {3, 4}}"),
        (
            "'[\"a b\", \"]\", \"7\", x, 007, True, false]'",
            r#"{"a b", "]", "7", "x", "007", true, false}"#,
        ),
        ("1 2 3", "{1, 2, 3}"),
        ("1,2,3", "{1, 2, 3}"),
        ("[1,500]", "{1, 500}"),
        ("7", "{7}"),
        ("[]", "{}"),
        ("", "{}"),
    ] {
        assert_eq!(
            grundy(&format!("solve --json {}", words(list))).exits(0).object()["position"],
            state
        );
    }
    for (list, cause) in [
        ("[[1],[2]", "never closed"),
        ("[1]]", "closes nothing"),
        ("'[1)'", "closes nothing"),
        ("[1,,2]", "missing"),
        ("[1.5]", "`1.5` is not a whole number"),
        ("[99999999999999999999]", "64 bits"),
        ("'[\"a]'", "quote is never closed"),
        ("3 1,500", "one number or several"),
    ] {
        grundy(&format!("solve {}", words(list))).refuses(&[
            "echo.lua:1",
            "cannot read the list",
            cause,
        ]);
    }
}
