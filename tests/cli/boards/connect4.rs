use super::oracle::{Board, Style, compare, compare_typed, longest_line};
use super::{
    assert_batch_survives, assert_passes_check, assert_value, assert_value_at_any_thread_count,
};
use crate::run::{fed, grundy};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Connect4 {
    columns: usize,
    rows: usize,
    k: usize,
    /// Column after column, from the bottom: 0 when empty, or else the player, from 1.
    cells: [u8; 128],
    stones: usize,
    is_won: bool,
}

fn empty(columns: usize, rows: usize) -> Connect4 {
    Connect4 { columns, rows, k: 4, cells: [0; 128], stones: 0, is_won: false }
}

impl Board for Connect4 {
    fn separator(&self) -> &'static str {
        if self.columns > 9 { " " } else { "" }
    }

    fn setup(&self) -> String {
        match self.k {
            4 => format!("connect4 --columns {} --rows {}", self.columns, self.rows),
            k => format!("connect4 --rows {} --columns {} --k {k}", self.rows, self.columns),
        }
    }

    fn moves(&self) -> Vec<usize> {
        let has_room = |column: &usize| self.cells[(column + 1) * self.rows - 1] == 0;
        if self.is_won { Vec::new() } else { (0..self.columns).filter(has_room).collect() }
    }

    fn name(&self, column: usize) -> String {
        (column + 1).to_string()
    }

    fn play(&mut self, column: usize) -> i64 {
        let (columns, rows, mark) = (self.columns, self.rows, self.mover() as u8 + 1);
        let row = (0..rows).find(|row| self.cells[column * rows + row] == 0).unwrap();
        self.cells[column * rows + row] = mark;
        self.stones += 1;
        let is_own = |x, y| x < columns && y < rows && self.cells[x * rows + y] == mark;
        self.is_won = longest_line(column, row, is_own) >= self.k;
        let own_stones = self.stones.div_ceil(2);
        if self.is_won { ((columns * rows).div_ceil(2) + 1 - own_stones) as i64 } else { 0 }
    }

    fn mover(&self) -> usize {
        self.stones % 2
    }

    fn left(&self) -> usize {
        self.columns * self.rows - self.stones
    }
}

#[test]
fn endgames_agree_with_minimax_at_every_size() {
    for columns in 1..=9 {
        for rows in 1..=8 {
            compare(empty(columns, rows), 10, 40, Style::Quiet);
        }
    }
}

#[test]
fn longer_endgames_agree_with_minimax() {
    let small = [(4, 4), (5, 4), (4, 5), (5, 5), (6, 5), (5, 6), (6, 6), (7, 5), (7, 6), (6, 7)];
    for (columns, rows) in small.into_iter().chain([(7, 7), (8, 7), (9, 7), (8, 8), (9, 8)]) {
        compare(empty(columns, rows), 14, 200, Style::Quiet);
    }
}

#[test]
fn positions_with_open_threats_agree_with_minimax() {
    for (columns, rows) in [(4, 4), (5, 4), (5, 5), (7, 4), (7, 6)] {
        compare(empty(columns, rows), 12, 100, Style::Careless);
    }
}

#[test]
fn other_lengths_and_sizes_agree_with_minimax() {
    let sizes = [
        (4, 9, 4),
        (10, 3, 4),
        (16, 7, 4),
        (2, 63, 4),
        (1, 127, 2),
        (64, 1, 3),
        (7, 6, 5),
        (5, 5, 5),
    ];
    for (columns, rows, k) in
        sizes.into_iter().chain([(4, 4, 3), (5, 3, 3), (3, 3, 2), (4, 3, 6), (3, 9, 3)])
    {
        let start = Connect4 { k, ..empty(columns, rows) };
        let left = if k < 4 && columns * rows < 30 { columns * rows } else { 11 };
        // Quiet games fill a board; in a single column, every game does.
        compare(start, left, 60, Style::Quiet);
    }
    for (columns, rows, k) in [(4, 3, 3), (3, 4, 3), (2, 2, 1), (10, 1, 3), (4, 4, 5)] {
        compare(Connect4 { k, ..empty(columns, rows) }, columns * rows, 100, Style::Careless);
    }
}

#[test]
fn a_typed_board_is_taken_just_when_play_can_reach_it() {
    for (columns, rows, k) in [(3, 3, 3), (4, 2, 3), (2, 4, 4), (4, 2, 4), (3, 3, 2)] {
        let marks = |board: &Connect4| {
            let row = |row| (0..columns).map(move |column| column * rows + row);
            (0..rows).rev().flat_map(row).map(|cell| board.cells[cell]).collect()
        };
        compare_typed(Connect4 { k, ..empty(columns, rows) }, [rows, columns], marks);
    }
}

#[test]
fn a_typed_board_is_the_position_of_its_moves() {
    let played = grundy("solve connect4 44455554221 --moves --json").exits(0).object();
    let board = "'.......|.......|...OX..|...XO..|.O.OX..|XX.XO..'";
    let printed = grundy("solve connect4 44455554221").text();
    let printed = format!("'{}'", printed.split_once("\n\n").unwrap().0);
    let barred: String = board.chars().flat_map(|c| [c, '|']).collect();
    let barred = barred.replace("|||", "|\n|").replace('.', " ").trim_end_matches('|').to_owned();
    let lines = board.replace('|', "\n").replace('.', "_ ");
    for setup in [board.to_owned(), format!("6x7 {board}"), lines, printed, barred] {
        let typed = grundy(&format!("solve connect4 {setup} --moves --json")).exits(0).object();
        assert!(
            ["value", "to_move", "moves"].iter().all(|key| typed[key] == played[key]),
            "{typed}"
        );
    }
    assert_value("connect4 '.....|.....|.....|..X..' 322", 7);
    for (board, cause) in [
        ("X...|....|O...|....", "column 1 has an empty cell under it"),
        ("....|....|X...|O...", "by taking turns"),
        ("....|....|....|XX..", "X has 2 and O has 0"),
        ("....|...|....|....", "row 2 has a length of 3"),
        ("....|....|....|R...", "`R` in row 4, column 1"),
    ] {
        grundy(&format!("solve connect4 '{board}'")).refuses(&[cause]);
    }
    grundy("solve connect4 --rows 6 '....|....'").refuses(&["is 2x4", "the game has 6"]);
}

#[test]
fn a_size_is_rows_by_columns() {
    assert_eq!(grundy("solve connect4 4x6 --json").exits(0).object()["outcome"], "loss");
    assert_value("connect4 --rows 6 --columns 4", 0);
    for setup in ["7x6", "7X6 7", "--k 5 7x6 3344"] {
        grundy(&format!("solve connect4 {setup}"))
            .refuses(&["--rows 6 --columns 7", "--rows 7 --columns 6"]);
    }
    grundy("solve connect4 4x5 --columns 6").refuses(&["is 4x5", "5 columns, but the game has 6"]);
}

#[test]
fn the_moves_to_the_end_are_those_of_perfect_play() {
    for setup in ["4x5 3322", "4x5 33224", "4x6", "3x4 --k 3 1", "3x10 --k 3 10 1"] {
        let line =
            grundy(&format!("solve connect4 {setup} --line --json")).exits(0).object()["line"]
                .clone();
        let text = grundy(&format!("solve connect4 {setup}")).text();
        let length = format!("wins in {} move", line.as_array().unwrap().len());
        assert!(text.contains(&length) && text.contains("A sooner win is worth more"), "{text}");
    }
}

/// X has no stone at the bottom, so cannot have begun. But there are too many ways to take the rest off.
#[test]
fn a_board_that_is_not_shown_to_occur_is_refused() {
    let checkered = "XOXOXOXOXOXO|OXOXOXOXOXOX|".repeat(3);
    let board = format!("............|{checkered}XXXXXXXXXXXX|OOOOOOOOOOOO");
    grundy(&format!("solve connect4 --k 20 '{board}'")).refuses(&["give the columns played"]);
}

#[test]
fn check_passes() {
    for setup in
        ["3x4 --k 3", "9x1 --rows 9 --k 2", "1x10", "2x2 --k 1", "3x3 --k 5", "9x2 --rows 9"]
    {
        assert_passes_check(&format!("connect4 {setup}"));
    }
    for (columns, rows) in [(1, 1), (1, 8), (7, 1), (4, 3), (2, 5)] {
        assert_passes_check(&empty(columns, rows).setup());
    }
}

/// From John Tromp's table of board sizes.
#[test]
fn published_results() {
    for (columns, rows) in [(4, 4), (5, 4), (5, 5)] {
        assert_value(&empty(columns, rows).setup(), 0);
    }
    let result = grundy("solve connect4 --columns 6 --rows 4 --json").exits(0).object();
    assert_eq!(result["outcome"], "loss");
}

#[test]
fn a_single_cell_is_a_draw() {
    assert_value("connect4 --columns 1 --rows 1", 0);
}

/// John Tromp gives 6x5 as a draw.
#[test]
fn threads_do_not_change_the_value() {
    assert_value_at_any_thread_count("connect4 --columns 6 --rows 5", 0);
}

#[test]
fn an_illegal_move_is_named_with_its_place() {
    grundy("solve connect4 4444444").refuses(&["move 7", "`4`"]);
    grundy("solve connect4 448").refuses(&["move 3", "`8`"]);
    grundy("solve connect4 12121212").refuses(&["move 8", "`2`", "over"]);
}

#[test]
fn too_large_a_board_states_the_limit() {
    grundy("solve connect4 --columns 19").refuses(&["128 bits", "6 rows of 19 columns"]);
    grundy("solve connect4 18x7").refuses(&["128 bits", "18 rows of 7 columns"]);
    for setup in ["0x3", "3x0", "--k 0", "--rows 4294967295"] {
        grundy(&format!("solve connect4 {setup}")).exits(2);
    }
}

#[test]
fn a_bad_line_does_not_stop_a_batch() {
    assert_batch_survives("connect4 --columns 5 --rows 4", ["3322", "19", "11"]);
}

#[test]
fn a_batch_ignores_the_second_column() {
    let run = fed("solve connect4 --batch - --json", "3344\n3344 18\n3344 -3\n3344\t1\n").exits(0);
    assert_eq!(run.column("value"), serde_json::json!([18, 18, 18, 18]));
}

/// The first player wins 7x6 with the last stone, which scores 1.
#[test]
fn a_search_out_of_time_reports_true_bounds() {
    let result = grundy("solve connect4 --time 0.2 --json").exits(3).object();
    let [low, high] = [0, 1].map(|end| result["bounds"][end].as_i64().unwrap());
    assert!((low..=high).contains(&1), "{result}");
    assert!(result["value"].is_null(), "{result}");
}
