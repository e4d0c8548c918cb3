use super::oracle::{Board, Style, compare, letters};
use super::{
    assert_batch_survives, assert_passes_check, assert_value, assert_value_at_any_thread_count,
};
use crate::run::grundy;

/// The horizontal lines are numbered first, row by row, and then the vertical ones.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Dots {
    rows: usize,
    columns: usize,
    drawn: [u8; 64],
    mover: usize,
}

fn empty(rows: usize, columns: usize) -> Dots {
    Dots { rows, columns, drawn: [0; 64], mover: 0 }
}

impl Dots {
    fn horizontals(&self) -> usize {
        (self.rows + 1) * self.columns
    }

    fn undrawn(&self) -> impl Iterator<Item = usize> {
        let lines = self.horizontals() + self.rows * (self.columns + 1);
        (0..lines).filter(|&line| self.drawn[line] == 0)
    }

    /// A line's first dot, and the step to its second.
    fn place(&self, line: usize) -> [usize; 4] {
        match line.checked_sub(self.horizontals()) {
            None => [line % self.columns, line / self.columns, 1, 0],
            Some(line) => [line % (self.columns + 1), line / (self.columns + 1), 0, 1],
        }
    }

    /// Whether there is a closed box below this dot and to its right.
    fn is_closed(&self, x: usize, y: usize) -> bool {
        x < self.columns && y < self.rows && {
            let (top, left) =
                (y * self.columns + x, self.horizontals() + y * (self.columns + 1) + x);
            [top, top + self.columns, left, left + 1].iter().all(|&side| self.drawn[side] == 1)
        }
    }
}

impl Board for Dots {
    fn setup(&self) -> String {
        format!("dots-and-boxes {}x{}", self.rows, self.columns)
    }

    fn moves(&self) -> Vec<usize> {
        self.undrawn().collect()
    }

    fn name(&self, line: usize) -> String {
        let [x, y, dx, dy] = self.place(line);
        format!("{}{}-{}{}", letters(x), y + 1, letters(x + dx), y + dy + 1)
    }

    fn play(&mut self, line: usize) -> i64 {
        self.drawn[line] = 1;
        let [x, y, dx, dy] = self.place(line);
        let behind = self.is_closed(x.wrapping_sub(dy), y.wrapping_sub(dx));
        let boxes = i64::from(self.is_closed(x, y)) + i64::from(behind);
        if boxes == 0 {
            self.mover = 1 - self.mover;
        }
        boxes
    }

    fn mover(&self) -> usize {
        self.mover
    }

    fn left(&self) -> usize {
        self.undrawn().count()
    }
}

#[test]
fn endgames_agree_with_minimax() {
    for (rows, columns) in
        [(1, 1), (1, 3), (2, 2), (3, 2), (3, 3), (5, 5), (4, 6), (1, 21), (21, 1)]
    {
        compare(empty(rows, columns), 10, 100, Style::Careless);
    }
}

#[test]
fn chains_and_loops_agree_with_minimax() {
    for (rows, columns) in [(2, 2), (2, 3), (3, 3), (2, 4), (3, 4)] {
        compare(empty(rows, columns), 12, 200, Style::Quiet);
    }
}

/// Who must open a lone loop loses it. Of two loops of four, each player gets one.
#[test]
fn loops_of_four() {
    let left = "a1-b1 b1-c1 a3-b3 b3-c3 a1-a2 a2-a3 c1-c2 c2-c3";
    assert_value(&format!("dots-and-boxes 2x2 {left}"), -4);
    assert_value(&format!("dots-and-boxes 2x4 {left} c1-d1 d1-e1 c3-d3 d3-e3 e1-e2 e2-e3"), 0);
}

#[test]
fn check_passes() {
    for size in ["1x1", "1x3", "4x1", "2x2"] {
        assert_passes_check(&format!("dots-and-boxes {size}"));
    }
}

/// These margins are from a separate brute force, not from a publication.
#[test]
fn known_margins() {
    assert_value("dots-and-boxes 2x2", 2);
    assert_value("dots-and-boxes 2x3", -2);
    assert_value("dots-and-boxes 3x2", -2);
}

/// From David Wilson's Dots-and-Boxes results.
#[test]
fn the_published_result_holds_at_any_thread_count() {
    assert_value_at_any_thread_count("dots-and-boxes 3x3", -3);
}

#[test]
fn an_illegal_move_is_named_with_its_place() {
    grundy("solve dots-and-boxes 2x2 a1-b1 b1-a1").refuses(&["move 2", "`b1-a1`"]);
    grundy("solve dots-and-boxes 2x2 a1-b2").refuses(&["move 1", "`a1-b2`"]);
}

#[test]
fn too_large_a_board_states_the_limit() {
    grundy("solve dots-and-boxes 5x6").refuses(&["5x6", "64 lines"]);
}

#[test]
fn a_bad_line_does_not_stop_a_batch() {
    assert_batch_survives("dots-and-boxes 2x2", ["a1-b1", "a1-c1", "a1-b1 a1-a2 b1-b2 a2-b2"]);
}
