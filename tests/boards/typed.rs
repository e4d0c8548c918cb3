//! Typed boards that are easily misread.

use grundy::{Game, Notation};

use crate::scripts::{first_moves, load, script};

#[test]
fn a_full_board_of_one_row_is_not_a_move() {
    let rules = script("game.square(1, 2)", "b:kind('king', 'K') b:place(b.empty, 'king')");
    let played = load(&rules, &["a1", "b1"]).unwrap();
    let shown = played.show(&played.start());
    assert_eq!(shown, "Kk|");
    assert!(load(&rules, &[&shown]).unwrap().start() == played.start());
}

#[test]
fn a_drawing_keeps_a_row_or_a_column_that_has_only_holes() {
    for drawing in ["#|.", "#.", ".|#", ".#"] {
        let rules =
            script(&format!("game.square '{drawing}'"), &format!("b:start '{drawing}' b:place()"));
        assert_eq!(first_moves(&rules).len(), 1);
    }
}

#[test]
fn a_finished_game_is_over_when_typed_even_if_it_looks_like_the_start() {
    let rules = script("game.square(2)", "b:move(function() end) b:win(b.mine:none())");
    for words in [&["pass"][..], &[".O|..", "O"], &["..|..", "O"]] {
        let board = load(&rules, words).unwrap();
        assert_eq!(board.moves(&board.start()).count(), 0, "{words:?}");
    }
}
