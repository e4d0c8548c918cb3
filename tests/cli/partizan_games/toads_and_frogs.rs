use super::board::Board;
use super::{Options, assert_passes_check, assert_solves, form};
use crate::random::Random;
use crate::run::grundy;

fn options(board: &Board, left: bool) -> Options<Board> {
    let (own, other, way) = if left { (b'T', b'F', 1) } else { (b'F', b'T', -1) };
    let advance = |(_, from): (usize, usize)| {
        let next = from.checked_add_signed(way)?;
        let to = if *board.0[0].get(next)? == other { next.checked_add_signed(way)? } else { next };
        (*board.0[0].get(to)? == b'.').then(|| board.moved((0, from), (0, to)))
    };
    board.spots(own).into_iter().filter_map(advance).collect()
}

#[test]
fn random_rows_agree_with_brute_force_and_pass_the_check() {
    let mut random = Random(4);
    for length in (1..=16).chain(8..=16) {
        let board = Board::random(&mut random, (1, length), b"TTTTFFFF.....#");
        assert_solves(options, &board.setup("toads-and-frogs"), "", &board);
        assert_passes_check(&board.setup("toads-and-frogs"), "");
    }
}

/// From the tests of the `cgt` crate.
#[test]
fn published_values() {
    for (row, value) in [("TFTFT.F", "*"), ("TFT.TFF", "^"), ("T.TFTFF", "{0|^}")] {
        assert_eq!(
            form(&format!("toads-and-frogs {row} + 0"), ""),
            form(&format!("'{value}'"), "")
        );
    }
}

#[test]
fn a_row_has_up_to_128_cells() {
    assert_eq!(form(&format!("toads-and-frogs T{}", ".".repeat(63)), ""), "63");
    assert_eq!(form(&format!("toads-and-frogs {}F", ".".repeat(63)), ""), "-63");
    assert_eq!(form(&format!("toads-and-frogs T{}", ".".repeat(127)), ""), "127");
    grundy(&format!("solve toads-and-frogs T{}", ".".repeat(128))).refuses(&["128 cells"]);
}

#[test]
fn bad_rows_are_refused() {
    grundy("solve toads-and-frogs T.X").refuses(&["`X`", "column 3"]);
    grundy("solve toads-and-frogs 1x4").refuses(&["one row"]);
    grundy("solve toads-and-frogs 'T.|.F'").refuses(&["one row"]);
}
