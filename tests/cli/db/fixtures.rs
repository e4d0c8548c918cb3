//! The databases in tests/data/format-1 must open for ever. Never build them again.

use super::{Folder, oracle};
use crate::run::grundy;

fn fixture(name: &str) -> String {
    let path = format!("{}/tests/data/format-1/{name}", env!("CARGO_MANIFEST_DIR"));
    shlex::try_quote(&path).unwrap().into_owned()
}

#[test]
fn all_pass_their_checksums() {
    for (name, positions) in [("tictactoe", 765), ("quixo", 2219), ("stones", 21)] {
        let info = grundy(&format!("db info {} --json", fixture(name))).exits(0).object();
        assert_eq!(info["positions"], positions);
    }
}

#[test]
fn tic_tac_toe_answers_as_the_search_does() {
    let here = Folder::new();
    for moves in ["", "b2 b1", "a1 c3", "c3 b2 a1 a3"] {
        let words = format!("tictactoe {moves} --moves");
        let searched = here.solve(&format!("{words} --solver retrograde"));
        let stored = here.solve(&format!("{words} --db {}", fixture("tictactoe")));
        assert_eq!(stored["nodes"], 0);
        for key in ["value", "remoteness", "moves"] {
            assert_eq!(stored[key], searched[key], "{key} after {moves}");
        }
    }
}

#[test]
fn quixo_agrees_with_its_plain_rules() {
    let (here, expected) = (Folder::new(), oracle::quixo());
    for (position, worth) in here.export(&fixture("quixo")) {
        assert_eq!(worth, expected[&position], "{position}");
    }
    let start = here.solve(&format!("quixo --side 3 --db {}", fixture("quixo")));
    assert_eq!([&start["value"], &start["remoteness"], &start["nodes"]], [1, 7, 0]);
}

#[cfg(feature = "lua")]
#[test]
fn the_script_loses_0_and_2_modulo_7() {
    let (here, script, folder) = (Folder::new(), fixture("stones.lua"), fixture("stones"));
    for stones in 0..=20 {
        let answer = here.solve(&format!("{script} {stones} --db {folder}"));
        assert_eq!(answer["value"], if [0, 2].contains(&(stones % 7)) { -1 } else { 1 });
        assert_eq!(answer["nodes"], 0);
    }
}

/// One for each kind of key: digits for cells, bits, and digits for pieces.
#[cfg(feature = "lua")]
#[test]
fn board_scripts_answer_as_the_search_does() {
    let here = Folder::new();
    for (name, game) in [
        ("morris", "morris 3 a1"),
        ("breakthrough", "breakthrough 'X.X|...|...|...|...|...|.O.'"),
        ("king-rook", "king-rook"),
    ] {
        let stored = here.solve(&format!("{game} --moves --db {}", fixture(name)));
        assert_eq!(
            (&stored["nodes"], &stored["moves"]),
            (&0.into(), &here.solve(&format!("{game} --moves --solver retrograde"))["moves"])
        );
    }
}
