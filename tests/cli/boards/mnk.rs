use super::oracle::{Board, Style, compare, compare_typed, letters, longest_line};
use super::{
    assert_batch_survives, assert_passes_check, assert_value, assert_value_at_any_thread_count,
};
use crate::run::grundy;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Mnk {
    rows: usize,
    columns: usize,
    k: usize,
    /// Row after row: 0 when empty, or else the player, from 1.
    cells: [u8; 64],
    marks: usize,
    is_won: bool,
}

fn empty(rows: usize, columns: usize, k: usize) -> Mnk {
    Mnk { rows, columns, k, cells: [0; 64], marks: 0, is_won: false }
}

impl Board for Mnk {
    fn setup(&self) -> String {
        format!("mnk --rows {} --columns {} --k {}", self.rows, self.columns, self.k)
    }

    fn moves(&self) -> Vec<usize> {
        let free = (0..self.rows * self.columns).filter(|&cell| self.cells[cell] == 0);
        if self.is_won { Vec::new() } else { free.collect() }
    }

    fn name(&self, cell: usize) -> String {
        format!("{}{}", letters(cell % self.columns), cell / self.columns + 1)
    }

    fn play(&mut self, cell: usize) -> i64 {
        let (rows, columns, mark) = (self.rows, self.columns, self.mover() as u8 + 1);
        self.cells[cell] = mark;
        self.marks += 1;
        let is_own = |x, y| x < columns && y < rows && self.cells[y * columns + x] == mark;
        self.is_won = longest_line(cell % columns, cell / columns, is_own) >= self.k;
        self.is_won.into()
    }

    fn mover(&self) -> usize {
        self.marks % 2
    }

    fn left(&self) -> usize {
        self.rows * self.columns - self.marks
    }
}

#[test]
fn endgames_agree_with_minimax() {
    let small = [(2, 2, 2), (3, 3, 3), (3, 4, 3), (4, 3, 3), (2, 6, 3), (4, 4, 3), (4, 4, 4)];
    for (rows, columns, k) in small.into_iter().chain([(5, 5, 4), (6, 5, 4), (7, 9, 6), (8, 8, 5)])
    {
        compare(empty(rows, columns, k), 9, 50, Style::Quiet);
        compare(empty(rows, columns, k), 8, 30, Style::Careless);
    }
}

#[test]
fn single_lines_agree_with_minimax() {
    for (rows, columns, k) in [(1, 7, 2), (7, 1, 2), (1, 9, 3), (1, 64, 4), (64, 1, 4), (1, 64, 64)]
    {
        compare(empty(rows, columns, k), 8, 40, Style::Quiet);
    }
}

#[test]
fn the_first_mark_wins_when_k_is_one() {
    for (rows, columns) in [(1, 1), (1, 5), (3, 3), (8, 8)] {
        compare(empty(rows, columns, 1), 64, 5, Style::Careless);
        assert_value(&empty(rows, columns, 1).setup(), 1);
    }
}

#[test]
fn k_may_be_longer_than_a_side() {
    for (rows, columns, k) in [(1, 1, 2), (3, 3, 4), (2, 5, 4), (5, 2, 5), (8, 8, 9), (2, 2, 100)] {
        compare(empty(rows, columns, k), 7, 20, Style::Careless);
        assert_value(&empty(rows, columns, k).setup(), 0);
    }
}

#[test]
fn check_passes() {
    for (rows, columns, k) in [(1, 1, 1), (2, 3, 1), (1, 7, 3), (2, 4, 3), (3, 3, 2), (2, 3, 4)] {
        assert_passes_check(&empty(rows, columns, k).setup());
    }
}

/// From brianhliou/solved-games.
#[test]
fn published_results_hold_at_any_thread_count() {
    assert_value_at_any_thread_count("mnk", 0);
    assert_value_at_any_thread_count("mnk --rows 5 --columns 5 --k 4", 0);
}

#[test]
fn an_illegal_move_is_named_with_its_place() {
    grundy("solve mnk a1 b2 a1").refuses(&["move 3", "`a1`"]);
    grundy("solve mnk a1 d1").refuses(&["move 2", "`d1`"]);
    grundy("solve mnk --k 1 a1 b1").refuses(&["move 2", "`b1`", "over"]);
}

#[test]
fn too_large_a_board_states_the_limit() {
    grundy("solve mnk --rows 5 --columns 13").refuses(&["64 cells", "5x13"]);
}

#[test]
fn a_bad_line_does_not_stop_a_batch() {
    assert_batch_survives("mnk", ["b2 b1", "b2 b2", "b2"]);
}

#[test]
fn a_typed_board_is_taken_just_when_play_can_reach_it() {
    for (rows, columns, k) in [(3, 3, 3), (2, 4, 2), (1, 8, 2)] {
        compare_typed(empty(rows, columns, k), [rows, columns], |it| {
            it.cells[..rows * columns].to_vec()
        });
    }
}

#[test]
fn a_board_may_be_typed_in_many_ways() {
    let drawn = "'X | O | .\n--+---+--\n. | X | .\n--+---+--\n. | . | .\n'";
    let ways =
        ["'XO.|.X.|...'", "xo./.x./...", "XO. .X. ...", "XO..X....", "'X O _\r\n_ X _\r\n_ _ _'"];
    let printed = [
        "' X | O |   \n-----------\n   | X |   \n-----------\n   |   |   '",
        "'+-+-+-+\n|X|O| |\n+-+-+-+\n| |X| |\n+-+-+-+\n| | | |\n+-+-+-+'",
        "'X|O|-\n-|X|-\n-|-|-'",
        "'XO-\r-X-\r---'",
        "'   a b c\n 1 X O .\n 2 . X .\n 3 . . .'",
        "'3 XO.\n2 .X.\n1 ...\n  ---\n  abc'",
        r#"'[["X", "O", ""], ["", "X", " "], ["", "", ""]]'"#,
        r#"'["XO ", " X ", "   "]'"#,
        r#""['X', 'O', '', '', 'X', '', '', '', '']""#,
        "X,O,.,.,X,.,.,.,.",
    ];
    let others = [drawn, "3x3 'XO.|...|...' b2", "'XO-|-X-|---'"];
    let setups = ways.into_iter().chain(printed).chain(others);
    for (setup, game) in setups.flat_map(|it| [(it, "tictactoe"), (it, "mnk")]) {
        let result = grundy(&format!("solve {game} {setup} --json")).exits(0).object();
        assert!(
            result["position"] == "XO.|.X.|..." && result["to_move"] == "second",
            "{setup}: {result}"
        );
    }
    assert_value("mnk 3x4", 1);
    assert_value("mnk '....|....|....'", 1);
}

#[test]
fn an_impossible_board_is_refused_with_the_reason() {
    for (board, cause) in [
        ("XX.|...|...", "X has 2 and O has 0"),
        ("O..|...|...", "X begins"),
        ("XXX|OOO|...", "both X and O have a line"),
        ("XXX|OO.|O..", "X has a line, but O has moved since"),
        ("XO|..", "is 2x2"),
        ("XO.|.Z.|...", "`Z` in row 2, column 2"),
        ("|", "has no cell"),
    ] {
        grundy(&format!("solve tictactoe '{board}'")).refuses(&[cause]);
    }
    for blanks in ["'X O| X |O  '", "'X| |O| \n | | | '", r#"'["X ", " O"]'"#] {
        grundy(&format!("solve mnk {blanks}")).refuses(&["write `.` for each empty cell"]);
    }
    grundy("solve mnk XO..............").refuses(&["one row of 16 cells", "the size"]);
    grundy("solve mnk --k 2 'XX.XX|.....|O.O.O'").refuses(&["X had a line before the last move"]);
}
