//! Domineering's hints, against published outcomes and against the plain rules.

use crate::random::Random;
use crate::run::grundy;

/// From the checks of Nathan Bullock's solver Obsequi. Its 7x8 is turned here.
#[test]
fn rectangles_have_their_published_outcomes() {
    for (sizes, left, right) in [
        ("2x2 4x4 6x6 7x7", "win", "win"),
        ("5x5 2x13", "loss", "loss"),
        ("4x5 6x7 8x7", "win", "loss"),
        ("3x4 5x6", "loss", "win"),
    ] {
        for size in sizes.split(' ') {
            for (first, outcome) in [("left", left), ("right", right)] {
                let words = format!("solve domineering {size} --first {first} --json");
                assert_eq!(grundy(&words).object()["outcome"], outcome, "{words}");
            }
        }
    }
}

/// The boards of 64 cells have no room in their keys for the last one.
#[test]
fn the_hints_hold_on_random_boards() {
    let mut random = Random(7);
    for (rows, columns) in [(4, 4), (3, 6), (5, 4), (8, 8), (2, 32), (32, 2), (1, 64), (64, 1)] {
        // A patch in the last corner, with a few holes.
        let height = rows.min(18 / columns.min(4));
        let width = columns.min(18 / height);
        let mut mark = |row, column| {
            let inside = row >= rows - height && column >= columns - width;
            if inside && random.below(7) > 0 { '.' } else { '#' }
        };
        let row = |row| (0..columns).map(|column| mark(row, column)).collect();
        let board = (0..rows).map(row).collect::<Vec<String>>().join("|");
        let result = grundy(&format!("check domineering '{board}' --json")).exits(0).object();
        assert_eq!(result["passed"], true, "{board}");
    }
}
