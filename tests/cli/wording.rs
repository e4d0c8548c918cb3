//! What results and errors say to people.

use crate::run::{fed, grundy};

#[track_caller]
fn says(words: &str, parts: &[&str]) {
    let text = grundy(words).text();
    parts.iter().for_each(|part| assert!(text.contains(part), "{part:?} is not in {text}"));
}

#[test]
fn only_a_game_with_points_is_won_by_some() {
    says("solve nim 3 --moves", &["is to move, and wins.\n", "take 3 from heap 1  win\n"]);
    says("solve hex 2 b1", &["and loses: the first player wins.\n"]);
    says("solve king-rook a1 b2 c3", &["and wins in "]);
    says("solve graph examples/graph.dot --start stairs", &["and wins in 1 move.\n"]);
    says("solve cards 1 2 --moves", &["and wins by 1.\n", "right  win +1"]);
    says("solve games/lua/stone-game-3.lua 0 0 0 0 1", &["and wins by 1.\n"]);
    says("solve othello '.OX|XOO|XXO' X", &["wins by "]);
    says("survey cards 1 2", &["The first player wins by 1."]);
    says("survey connect4 3x4 --k 3", &["The first player wins.\nA sooner win is worth more"]);
}

#[test]
fn a_finished_game_has_its_final_score() {
    let moves = "4 3 2 3 4 1 1 1 2 1 3 4";
    says(
        &format!("solve kalah --pits 4 --seeds 3 {moves}"),
        &["Final score: first 18, second 6", "wins by 12"],
    );
    let text = fed("play kalah --pits 4 --seeds 3 --as both", moves.replace(' ', "\n")).text();
    let end = "Score: the first player 18, the second player 6\nThe game is over: the first player wins by 12.\n";
    assert!(text.ends_with(end), "{text}");
}

#[test]
fn advice_is_for_the_kind_of_game_in_hand() {
    for command in ["value GAME", "solve GAME --misere", "solve GAME + nim 1", "period GAME"] {
        for game in ["tictactoe", "hex 2", "games/boards/hex.lua 2"] {
            let run = grundy(&command.replace("GAME", game)).exits(2);
            assert!(
                !["game.", "fn ", "Lua", "Rust"].iter().any(|it| run.err.contains(it)),
                "{run:?}"
            );
        }
    }
    let run = grundy("value games/lua/stone-game-3.lua 1").exits(2);
    assert!(run.err.contains("`game.impartial = true`") && !run.err.contains("fn "), "{run:?}");
}

#[test]
fn play_begins_with_the_rules_and_the_names() {
    says("play nim 3", &["Take any number of stones from one heap. Whoever cannot move loses.\n"]);
    says("play nim 3 --misere", &["whoever cannot move wins.\n"]);
    says("play domineering 2x2 --first right", &["You are the first player. You play Right."]);
    says(
        "play games/lua/cat-and-mouse.lua 1,3 0 3 0,2",
        &["The mouse wins in the hole", "You play the mouse."],
    );
    says("play nim 1 + kayles 2", &["Nim: Take any", "game 2 (kayles):\n  heap 1: o o (2)"]);
    says("play dots-and-boxes 1x2 a1-b1 a1-a2 b1-b2 a2-b2", &["| O |"]);
}

#[test]
fn a_finished_game_has_nobody_to_move() {
    let text = grundy("solve tictactoe a1 b1 a2 b2 a3").text();
    assert!(
        text.contains("The game is over: the first player wins.") && !text.contains("to move"),
        "{text}"
    );
}

#[test]
fn a_slip_gets_the_advice_that_mends_it() {
    grundy("solve cram 3x3 a1-a2").refuses(&["a1-a2", "--after"]);
    grundy("solve game.py").refuses(&["Python runs it"]);
    fed("solve cards --file -", "3\n5\n1\n2\n").refuses(&["count the cards"]);
}
