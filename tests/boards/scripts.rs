//! Loading scripts, and reading their errors.

use std::io::Cursor;

use grundy::input::Source;
use grundy::script::Board;
use grundy::{Game, Notation, Options};

pub fn load(script: &str, words: &[&str]) -> grundy::Result<Board> {
    Board::load(Source::new("rules.lua", Cursor::new(script.to_owned()))?, words, &Options::new())
}

/// A script whose `board` is made on line 2, and whose `rules` begin on line 3.
pub fn script(board: &str, rules: &str) -> String {
    format!("function game.board()\nlocal b = {board}\n{rules}\nreturn b\nend\n")
}

/// The same on a square board of two by two.
pub fn small(rules: &str) -> String {
    script("game.square(2)", rules)
}

/// The names of the moves at the start, sorted.
#[track_caller]
pub fn first_moves(script: &str) -> Vec<String> {
    let board = load(script, &[]).unwrap_or_else(|error| panic!("{error}\n{script}"));
    let start = board.start();
    let mut names: Vec<_> = board.moves(&start).map(|mv| board.show_move(&start, &mv)).collect();
    names.sort();
    names
}

/// The error must name the `cause`, and the line that ends in `-- here`.
#[track_caller]
pub fn assert_refused(script: &str, cause: &str) {
    let line = 1 + script.lines().position(|line| line.ends_with("-- here")).expect("a mark");
    let Err(error) = load(script, &[]) else { panic!("no error in\n{script}") };
    let message = error.to_string();
    assert!(
        message.starts_with(&format!("rules.lua:{line}: ")) && message.contains(cause),
        "expected line {line} and \"{cause}\", but got \"{message}\" from\n{script}"
    );
}
