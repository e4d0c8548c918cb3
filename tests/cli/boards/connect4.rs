use super::oracle::{Board, Style, compare, longest_line};
use super::{
    assert_batch_survives, assert_passes_check, assert_value, assert_value_at_any_thread_count,
};
use crate::run::{fed, grundy};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Connect4 {
    columns: usize,
    rows: usize,
    /// Column after column, from the bottom: 0 when empty, or else the player, from 1.
    cells: [u8; 72],
    stones: usize,
    is_won: bool,
}

fn empty(columns: usize, rows: usize) -> Connect4 {
    Connect4 { columns, rows, cells: [0; 72], stones: 0, is_won: false }
}

impl Board for Connect4 {
    const SEPARATOR: &str = "";

    fn setup(&self) -> String {
        format!("connect4 --columns {} --rows {}", self.columns, self.rows)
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
        self.is_won = longest_line(column, row, is_own) >= 4;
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
fn check_passes() {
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
    grundy("solve connect4 --columns 10").refuses(&["9 columns", "10x6"]);
    grundy("solve connect4 --rows 9").refuses(&["8 rows", "7x9"]);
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
