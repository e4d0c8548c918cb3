//! The scripts of games/lua, on the samples of their problems' statements.

use crate::run::{fed, grundy};

/// The value of each setup, which must pass `check` too.
#[track_caller]
fn values<const N: usize>(script: &str, setups: [&str; N]) -> [i64; N] {
    setups.map(|setup| {
        let words = format!("games/lua/{script}.lua {setup} --json");
        assert_eq!(grundy(&format!("check {words}")).exits(0).object()["complete"], true);
        grundy(&format!("solve {words}")).exits(0).object()["value"].as_i64().unwrap()
    })
}

#[test]
fn cses_stick_game() {
    let lines: String = (1..=10).map(|sticks| format!("{sticks} 1 3 4\n")).collect();
    let run = fed("solve games/lua/stick-game.lua --batch - --json", lines).exits(0);
    let letter = |it: &serde_json::Value| if it["outcome"] == "win" { 'W' } else { 'L' };
    assert_eq!(run.objects().iter().map(letter).collect::<String>(), "WLWWWWLWLW");
    assert_eq!(values("stick-game", ["10 1 3 4"]), [1]);
}

#[test]
fn leetcode_464_can_i_win() {
    assert_eq!(values("can-i-win", ["10 11", "10 0", "10 1"]), [-1, 1, 1]);
    assert_eq!(values("can-i-win", ["5 50"]), [0], "the numbers run out");
}

#[test]
fn leetcode_913_cat_and_mouse() {
    assert_eq!(values("cat-and-mouse", ["2,5 3 0,4,5 1,4,5 2,3 0,2,3", "1,3 0 3 0,2"]), [0, 1]);
    assert_eq!(values("cat-and-mouse", ["2 2 0,1"]), [-1], "the cat bars the way");
}

#[test]
fn leetcode_1406_stone_game_3() {
    assert_eq!(values("stone-game-3", ["1 2 3 7", "1 2 3 -9", "1 2 3 6"]), [-1, 15, 0]);
}

#[test]
fn leetcode_1510_stone_game_4() {
    assert_eq!(values("stone-game-4", ["1", "2", "4", "7", "17"]), [1, -1, 1, -1, -1]);
}

#[test]
fn usaco_a_coin_game() {
    let [lead] = values("coin-game", ["1 3 1 7 2"]);
    assert_eq!((1 + 3 + 1 + 7 + 2 + lead) / 2, 9);
}

#[test]
fn atcoder_lucky_7_battle() {
    // The winners are T, A, T and A; the first players are A, A, T and A.
    let samples = ["35 AT", "12345 AAAAT", "67890 TTTTA", "12345 ATATA"];
    assert_eq!(values("lucky-7-battle", samples), [-1, 1, 1, 1]);
    assert_eq!(values("lucky-7-battle", ["01 TA"]), [-1], "a leading zero is a round");
}

#[test]
fn the_problems_own_input_is_taken() {
    assert_eq!(values("stick-game", ["'7 3\n1 3 4\n'", "'6 2\r\n1 3'", "7 [1,3,4]"]), [-1, -1, -1]);
    assert_eq!(values("can-i-win", ["'maxChoosableInteger = 10, desiredTotal = 11'"]), [-1]);
    let graphs = [
        "'graph = [[2,5],[3],[0,4,5],[1,4,5],[2,3],[0,2,3]]'",
        "[[1,3], [0], [3], [0,2]]",
        "[[1],[0,2],[1,3],[2]]",
    ];
    assert_eq!(values("cat-and-mouse", graphs), [0, 1, 1]);
    assert_eq!(values("stone-game-3", ["'stoneValue = [1,2,3,7]'", "[1, 2, 3, -9]"]), [-1, 15]);
    assert_eq!(values("stone-game-4", ["'n = 4'"]), [1]);
    assert_eq!(values("coin-game", ["'5\n1\n3\n1\n7\n2\n'", "[1,3,1,7,2]"]), [4, 4]);
    assert_eq!(values("lucky-7-battle", ["'2\n35\nAT\n'", "2 01 TA"]), [-1, -1]);
    assert_eq!(values("cops-and-robber", ["1 [[0,1],[1,2],[2,3],[3,0]]"]), [0]);
    grundy("solve games/lua/coin-game.lua '3\n1\n2'").refuses(&["the number of coins"]);
    grundy("solve games/lua/cat-and-mouse.lua [[1],[0,5],[1]]").refuses(&["no vertex 5"]);
}

#[test]
fn cops_and_robber_finds_known_cop_numbers() {
    let square = "a-b b-c c-d d-a";
    let petersen = "0-1 1-2 2-3 3-4 4-0 0-5 1-6 2-7 3-8 4-9 5-7 7-9 9-6 6-8 8-5";
    let setups = ["1 a-b b-c b-d", &format!("1 {square}"), &format!("2 {square}")];
    assert_eq!(values("cops-and-robber", setups), [1, 0, 1]);
    assert_eq!(values("cops-and-robber", [&format!("2 {petersen}")]), [0]);
    let three = grundy(&format!("solve games/lua/cops-and-robber.lua 3 {petersen} --json"));
    assert_eq!(three.exits(0).object()["outcome"], "win");
    grundy("solve games/lua/cops-and-robber.lua 1 a-b 7").refuses(&["such as a-b, found 7"]);
}

#[test]
fn toppling_dominoes_and_elephants_have_their_known_values() {
    let form = |words: &str| {
        grundy(&format!("check games/lua/{words}")).exits(0);
        grundy(&format!("value games/lua/{words} --json")).exits(0).object()["form"].clone()
    };
    let rows = ["XXX", "XOX", "XOXO", "XXOO", "'#'"];
    let forms = rows.map(|row| form(&format!("toppling-dominoes.lua {row}")));
    assert_eq!(forms, ["3", "1/2", "*2", "{1|-1}", "*"]);
    let rows = ["X..", "X.O", "X..O", "..O.X."];
    let forms = rows.map(|row| form(&format!("elephants-and-rhinos.lua {row}")));
    assert_eq!(forms, ["2", "*", "0", "-1"]);
}
