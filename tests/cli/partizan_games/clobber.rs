use super::board::Board;
use super::{Options, assert_passes_check, assert_solves, first_wins, form};
use crate::random::Random;
use crate::run::grundy;

fn options(board: &Board, left: bool) -> Options<Board> {
    let (own, other) = if left { (b'X', b'O') } else { (b'O', b'X') };
    let from = |from| board.beside(from, other).into_iter().map(move |to| board.moved(from, to));
    board.spots(own).into_iter().flat_map(from).collect()
}

#[test]
fn random_boards_agree_with_brute_force_and_pass_the_check() {
    let mut random = Random(1);
    for size in [(1, 1), (1, 14), (13, 1), (2, 6), (5, 2), (3, 3), (3, 4), (4, 4)].repeat(3) {
        let board = Board::random(&mut random, size, b"XXXOOO.#");
        assert_solves(options, &board.setup("clobber"), "", &board);
        assert_passes_check(&board.setup("clobber"), "");
    }
}

#[test]
fn boards_of_64_cells_agree_with_brute_force() {
    let mut random = Random(2);
    for size in [(8, 8), (4, 16), (16, 4), (64, 1), (7, 9)] {
        let board = Board::random(&mut random, size, b"XO....");
        assert_solves(options, &board.setup("clobber"), "", &board);
    }
}

#[test]
fn a_size_is_a_checkerboard() {
    assert_eq!(grundy("solve clobber 2x3 --json").object()["position"], "XOX|OXO");
    assert_eq!(form("clobber XXO", ""), "^");
}

/// From the results page of MCGS (ualberta-mueller-group/MCGS).
#[test]
fn published_outcomes() {
    for (size, wins) in [("4x4", true), ("4x5", true)] {
        assert_eq!(first_wins(&format!("clobber {size}")), [wins; 2], "{size}");
    }
    for pairs in 1..=20 {
        assert_eq!(first_wins(&format!("clobber 1x{}", 2 * pairs)), [pairs != 3; 2], "{pairs}");
    }
}

#[test]
fn bad_boards_are_refused() {
    grundy("solve clobber 12x11").refuses(&["128 cells"]);
    grundy("solve clobber XOT").refuses(&["`T`", "column 3"]);
    grundy("solve clobber 'XO|X'").refuses(&["row 2"]);
}
