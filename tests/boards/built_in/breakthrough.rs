//! Breakthrough.

use grundy::Score;

use super::grid::Grid;
use super::{assert_same_play, assert_same_value};
use crate::plain::{Move, Plain, add, name};

const SCRIPT: &str = include_str!("../../../games/boards/breakthrough.lua");

struct Breakthrough {
    rows: i32,
    columns: i32,
}

impl Plain for Breakthrough {
    type State = Grid;

    fn start(&self) -> Grid {
        let mut grid = Grid::empty(self.rows, self.columns);
        for column in 0..self.columns {
            for row in 0..2 {
                grid[(column, row)] = 'X';
                grid[(column, self.rows - 1 - row)] = 'O';
            }
        }
        grid
    }

    fn moves(&self, grid: &Grid) -> Vec<Move<Grid>> {
        let (ahead, home) = if grid.mover == 'X' { (1, 0) } else { (-1, self.rows - 1) };
        let mut moves = Vec::new();
        if grid.find(grid.opponent()).iter().any(|&(_, row)| row == home) {
            return moves;
        }
        for from in grid.find(grid.mover) {
            for aside in -1..=1 {
                let to = add(from, (aside, ahead));
                if grid.get(to) == Some('.') || aside != 0 && grid.get(to) == Some(grid.opponent())
                {
                    let next = grid.after(&[(from, '.'), (to, grid.mover)]);
                    moves.push(Move::new(format!("{}-{}", name(from), name(to)), next));
                }
            }
        }
        moves
    }

    fn score(&self, _: &Grid) -> Score {
        -1
    }

    fn show(&self, grid: &Grid) -> String {
        grid.to_string()
    }
}

#[test]
fn plays_by_its_rules() {
    for (rows, columns) in [(4, 1), (5, 3), (6, 6), (8, 8), (5, 13), (8, 16), (16, 8), (64, 2)] {
        assert_same_play(
            SCRIPT,
            &[&format!("{rows}x{columns}")],
            &Breakthrough { rows, columns },
            2,
        );
    }
}

#[test]
fn small_boards_have_the_values_of_brute_force() {
    for (rows, columns) in [(5, 1), (6, 1), (4, 2), (5, 2)] {
        assert_same_value(SCRIPT, &[&format!("{rows}x{columns}")], &Breakthrough { rows, columns });
    }
}
