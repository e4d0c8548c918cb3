//! Othello.

use grundy::Score;

use super::grid::Grid;
use super::{assert_same_play, assert_same_value};
use crate::plain::{AROUND, Move, Plain, add, name};

const SCRIPT: &str = include_str!("../../../games/boards/othello.lua");

struct Othello {
    rows: i32,
    columns: i32,
}

fn placements(grid: &Grid) -> Vec<Move<Grid>> {
    let mut moves = Vec::new();
    for cell in grid.find('.') {
        let mut changes = vec![(cell, grid.mover)];
        for step in AROUND {
            let (mut line, mut end) = (Vec::new(), add(cell, step));
            while grid.get(end) == Some(grid.opponent()) {
                line.push((end, grid.mover));
                end = add(end, step);
            }
            if grid.get(end) == Some(grid.mover) {
                changes.extend(line);
            }
        }
        if changes.len() > 1 {
            moves.push(Move::new(name(cell), grid.after(&changes)));
        }
    }
    moves
}

impl Plain for Othello {
    type State = Grid;

    fn start(&self) -> Grid {
        let mut grid = Grid::empty(self.rows, self.columns);
        let corner = (self.columns / 2 - 1, self.rows / 2 - 1);
        for (step, mark) in [((0, 0), 'O'), ((1, 0), 'X'), ((0, 1), 'X'), ((1, 1), 'O')] {
            grid[add(corner, step)] = mark;
        }
        grid
    }

    fn moves(&self, grid: &Grid) -> Vec<Move<Grid>> {
        let (moves, passed) = (placements(grid), grid.after(&[]));
        if moves.is_empty() && !placements(&passed).is_empty() {
            return vec![Move::new("pass".into(), passed)];
        }
        moves
    }

    fn score(&self, grid: &Grid) -> Score {
        let count = |mark| grid.find(mark).len() as Score;
        let lead = count(grid.mover) - count(grid.opponent());
        lead + lead.signum() * count('.')
    }

    fn show(&self, grid: &Grid) -> String {
        grid.to_string()
    }
}

#[test]
fn plays_by_its_rules() {
    for (rows, columns) in
        [(2, 2), (4, 4), (5, 4), (6, 6), (8, 8), (10, 10), (11, 11), (8, 16), (16, 8)]
    {
        assert_same_play(SCRIPT, &[&format!("{rows}x{columns}")], &Othello { rows, columns }, 3);
    }
}

#[test]
fn small_boards_have_the_values_of_brute_force() {
    for (rows, columns) in [(2, 4), (3, 3), (3, 4), (4, 3), (3, 5), (4, 4)] {
        assert_same_value(SCRIPT, &[&format!("{rows}x{columns}")], &Othello { rows, columns });
    }
}
