use serde_json::json;

use super::{Options, Oracle, Random, assert_passes_check};
use crate::run::grundy;

/// The empty cells, by row and column, in order.
pub(super) type Board = Vec<(u8, u8)>;

pub(super) fn rectangle(rows: u8, columns: u8) -> Board {
    (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))).collect()
}

pub(super) fn options(board: &Board) -> Options<Board> {
    let name = |(row, column): (u8, u8)| format!("{}{}", char::from(b'a' + column), row + 1);
    let mut options = Vec::new();
    for &a in board {
        for b in [(a.0, a.1 + 1), (a.0 + 1, a.1)].into_iter().filter(|b| board.contains(b)) {
            let next = board.iter().copied().filter(|&cell| cell != a && cell != b).collect();
            options.push((format!("{}-{}", name(a), name(b)), next));
        }
    }
    options
}

fn line(board: &Board, rows: u8, columns: u8) -> String {
    let mark = |cell| if board.contains(&cell) { '.' } else { '#' };
    let row = |row| (0..columns).map(|column| mark((row, column))).collect();
    (0..rows).map(row).collect::<Vec<String>>().join("|") + "\n"
}

fn assert_agrees(lines: &str, boards: &[Board]) {
    for (mut oracle, play) in [(Oracle::new(options), ""), (Oracle::misere(options), "--misere")] {
        oracle.assert_solves(&format!("cram --batch - {play}"), lines, boards);
        oracle.assert_nimbers(&format!("cram --batch - {play}"), lines, boards);
    }
}

#[test]
fn small_rectangles_agree_with_brute_force() {
    let sizes = rectangle(17, 17).into_iter().filter(|&(a, b)| a > 0 && b > 0);
    let sizes: Vec<_> = sizes.filter(|&(rows, columns)| rows <= 16 / columns).collect();
    let lines: String = sizes.iter().map(|(rows, columns)| format!("{rows}x{columns}\n")).collect();
    assert_agrees(&lines, &sizes.iter().map(|it| rectangle(it.0, it.1)).collect::<Vec<_>>());
}

/// Every other board is the same after a half turn, where the game has a formula.
#[test]
fn random_boards_agree_with_brute_force() {
    let (mut random, mut lines, mut boards) = (Random(4), String::new(), Vec::new());
    let sizes = [(4, 4), (5, 5), (3, 6), (6, 3), (4, 5), (2, 9), (4, 6), (8, 8), (3, 21), (32, 2)];
    for (rows, columns) in sizes {
        for turn in 0..12 {
            let (mut board, cells) = (rectangle(rows, columns), 11 + random.below(6));
            while board.len() > cells {
                let (row, column) = board.remove(random.below(board.len()));
                board.retain(|&cell| {
                    turn % 2 == 0 || cell != (rows - 1 - row, columns - 1 - column)
                });
            }
            lines += &line(&board, rows, columns);
            boards.push(board);
        }
    }
    assert_agrees(&lines, &boards);
}

/// From the results page of MCGS, by Martin Müller's group at the University of Alberta.
#[test]
fn rectangles_have_the_published_nimbers() {
    for (sizes, nimbers) in [
        ("3x3..10", json!([0, 1, 1, 4, 1, 3, 1, 2])),
        ("3..9x3", json!([0, 1, 1, 4, 1, 3, 1])),
        ("4x4..8", json!([0, 2, 0, 3, 0])),
        ("5x5..6", json!([0, 2])),
    ] {
        assert_eq!(grundy(&format!("table cram {sizes} --json")).column("nimber"), nimbers);
    }
}

#[test]
fn a_strip_is_the_octal_game_07() {
    let expected = json!(super::period::naive("0.07", 65)[1..]);
    for sizes in ["1x1..64", "1..64x1"] {
        assert_eq!(grundy(&format!("table cram {sizes} --json")).column("nimber"), expected);
    }
}

#[test]
fn it_passes_check() {
    for board in ["1x1", "4x4", "3x5", "'.#..|....|..#.'"] {
        assert_passes_check(&format!("cram {board}"), "");
    }
}

#[test]
fn a_board_too_large_for_the_limits_is_unknown() {
    for limit in ["--time 0.1", "--memory 100K"] {
        assert!(grundy(&format!("value cram 7x9 {limit}")).exits(3).out.contains("unknown"));
    }
}

#[test]
fn bad_boards_are_refused() {
    grundy("value cram '...|..'").refuses(&["ragged", "row 2"]);
    grundy("value cram '..|.X'").refuses(&["`X`", "row 2, column 2"]);
    for size in ["0x3", "12x11", "4294967295x2"] {
        grundy(&format!("value cram {size}")).refuses(&["1 to 128 cells"]);
    }
}
