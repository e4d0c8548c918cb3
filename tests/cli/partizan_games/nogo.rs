use super::board::{Board, name};
use super::{Options, assert_passes_check, assert_solves, first_wins};
use crate::random::Random;
use crate::run::grundy;

/// Rubs out the stones next to an empty cell, a side at a time, until none is left.
fn is_legal(board: &Board) -> bool {
    b"XO".iter().all(|&mark| {
        let mut rest = board.clone();
        while let Some(spot) =
            rest.spots(mark).into_iter().find(|&spot| !rest.beside(spot, b'.').is_empty())
        {
            rest = rest.with(spot, b'.');
        }
        rest.spots(mark).is_empty()
    })
}

fn options(board: &Board, left: bool) -> Options<Board> {
    let place = |spot| (name(spot), board.with(spot, if left { b'X' } else { b'O' }));
    board.spots(b'.').into_iter().map(place).filter(|it| is_legal(&it.1)).collect()
}

#[test]
fn random_boards_agree_with_brute_force_and_pass_the_check() {
    let mut random = Random(3);
    for size in [(1, 1), (1, 12), (11, 1), (2, 6), (5, 2), (3, 3), (3, 4), (4, 4)].repeat(5) {
        let board = Board::random(&mut random, size, b".....XXOO#");
        if is_legal(&board) {
            assert_solves(options, &board.setup("nogo"), "", &board);
            assert_passes_check(&board.setup("nogo"), "");
        } else {
            grundy(&format!("solve {}", board.setup("nogo"))).refuses(&["no liberty"]);
        }
    }
}

/// From the results page of MCGS (ualberta-mueller-group/MCGS).
#[test]
fn published_outcomes() {
    for (size, wins) in [("3x3", true), ("3x4", false), ("4x4", false)] {
        assert_eq!(first_wins(&format!("nogo {size}")), [wins; 2], "{size}");
    }
}

#[test]
fn bad_boards_are_refused() {
    grundy("solve nogo '..X#|.XOO|..XX'").refuses(&["c2", "no liberty"]);
    grundy("solve nogo X").refuses(&["a1", "no liberty"]);
    grundy("solve nogo 0x3").refuses(&["1 to 128 cells"]);
}
