//! Bad input gets exit 2 and a message with the file, the line and the cause.

use crate::run::{fed, grundy};

/// Each case is a file's text, the line at fault, and a part of the cause.
fn refused(words: &str, cases: &[(&str, usize, &str)]) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("input.txt");
    for (text, line, cause) in cases {
        std::fs::write(&file, text).unwrap();
        let run = grundy(&format!("{words} '{}'", file.display()));
        run.refuses(&[&format!("input.txt, line {line}: "), cause]);
    }
}

#[test]
fn judge_cards() {
    refused(
        "judge cards",
        &[
            ("", 1, "the number of cases, found the end"),
            ("1\n3\n1 2\n", 3, "card 3 of 3, found the end"),
            ("2\n1\n5\n", 3, "case 2 of 2"),
            ("1\n2\n1 2\n3\n", 4, "after the last case, found `3`"),
            ("1\n2\n1 two\n", 3, "`two`, which is not a whole number"),
            ("1\r\n2\r\n1\r\n2.5\r\n", 4, "`2.5`, which is not a whole number"),
            ("1\n1\n9223372036854775808\n", 3, "overflows 64 bits"),
            ("1\n2\n9223372036854775807 1\n", 3, "overflow"),
            ("1\n1000000000000\n1 2\n", 2, "found 1000000000000"),
            ("1\n1000000000\n1 2\n", 3, "card 3 of 1000000000"),
            ("1\n-1\n", 2, "found -1"),
            ("1\n2\n1,000 5\n", 3, "one number or several"),
        ],
    );
}

#[test]
fn judge_tree() {
    refused(
        "judge tree",
        &[
            ("0\n", 1, "at least 1 vertex"),
            ("3\n1 2\n", 2, "edge 2 of 2, found the end"),
            ("2\n1 2\n2 1\n", 3, "expected the end"),
            ("3\n1 2\n2 4\n", 3, "vertex 4 is out of range"),
            ("3\n0 1\n1 2\n", 2, "vertex 0 is out of range"),
            ("3\n1 2\n3 3\n", 3, "`3 3` is a loop"),
            ("3\n1 2\n\n2 1\n", 4, "`2 1` is repeated from line 2"),
            ("4\n1 2\n2 3\n3 1\n", 4, "`3 1` closes a cycle"),
            ("1000000000000\n1 2\n", 1, "found 1000000000000"),
            ("1000000000\n1 2\n", 2, "found the end"),
        ],
    );
}

#[test]
fn solve_tree() {
    refused(
        "solve tree",
        &[
            ("from to\na b\nc d\n", 3, "vertex `c` is unreachable from the root, `a`"),
            ("a b\n# note\nb c\nc a\n", 4, "`c a` closes a cycle"),
            ("a b\nb c 5\n", 2, "`b c` has a third value"),
        ],
    );
}

#[test]
fn solve_graph() {
    refused(
        "solve graph",
        &[
            ("# nothing\n", 1, "no vertex"),
            ("a b\nc\n", 2, "expected `from to [reward]`, found `c`"),
            ("a b\nb c 1 2\n", 2, "expected `from to [reward]`"),
            ("a b 1\nb c 0.5\n", 2, "`0.5`, which is not a whole number"),
            ("a b 1.000\n", 1, "`1.000`, which is not a whole number"),
            ("a,b\n\"b,c\n", 2, "a quote is never closed"),
            ("3 3\n1 2\n2 3\n", 1, "--first-line"),
            ("3 2\n1 2\n2 7\n", 1, "vertex 7 is out of range"),
            ("1000000000000\n1 2\n", 1, "1000000000000"),
            ("999999999\n1 2\n", 1, "999999999 vertices"),
            ("digraph {\na -> \n}\n", 3, "expected a name"),
            ("digraph {\na -- b\n}\n", 2, "expected `->`"),
            ("a b\nb \0\n", 2, "the byte 0x00"),
        ],
    );
}

#[test]
fn a_game_without_a_value_shows_its_cycle() {
    fed("solve graph -", "s a 0\na b 1\nb a 0\n").refuses(&["after the moves: a", "cycle: b, a"]);
    fed("solve graph - --solver minimax", "a b\nb a\n").refuses(&["retrograde can"]);
    grundy("solve cards 1 2 --solver win-lose").refuses(&["minimax can"]);
}

#[test]
fn the_command_line() {
    for (words, cause) in [
        ("", "Usage"),
        ("solve", "name a game"),
        ("solve chess", "no game `chess`"),
        ("solve Tic-Tac-Toe", "did you mean `tictactoe`?"),
        ("solve games/lua/coin-game 3", "did you mean `games/lua/coin-game.lua`?"),
        ("solve --take 1,3 subtraction 10", "go after its name"),
        ("nim 3 4", "`grundy solve nim`"),
        ("judge nim", "no contest format"),
        ("judge cards missing.txt", "cannot read missing.txt"),
        ("solve cards", "found none"),
        ("solve cards 1 x", "card 2, found `x`"),
        ("solve nim 3 -1", "-1 stones"),
        ("solve nim 3 --memory lots", "such as 512M"),
        ("solve nim 3 --time -1", "seconds"),
        ("solve nim 3 --threads 0", "--threads"),
        ("solve tictactoe b2 b2", "move 2, `b2`: not a legal move"),
        ("solve mnk --rows 9 --columns 9", "1 to 64 cells"),
        ("solve tree examples/tree.txt --root 10", "no vertex `10`"),
    ] {
        grundy(words).refuses(&[cause]);
    }
}
