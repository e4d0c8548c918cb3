//! Amazons.

use grundy::Score;

use super::grid::Grid;
use super::{assert_same_play, assert_same_value};
use crate::plain::{AROUND, Move, Plain, Point, add, name};

const SCRIPT: &str = include_str!("../../../games/boards/amazons.lua");

struct Amazons(Grid);

fn queen_moves(grid: &Grid, from: Point) -> Vec<Point> {
    let mut cells = Vec::new();
    for step in AROUND {
        let mut to = add(from, step);
        while grid.get(to) == Some('.') {
            cells.push(to);
            to = add(to, step);
        }
    }
    cells
}

impl Plain for Amazons {
    type State = Grid;

    fn start(&self) -> Grid {
        self.0.clone()
    }

    fn moves(&self, grid: &Grid) -> Vec<Move<Grid>> {
        let mut moves = Vec::new();
        for from in grid.find(grid.mover) {
            for to in queen_moves(grid, from) {
                let moved = grid.after(&[(from, '.'), (to, grid.mover)]);
                for arrow in queen_moves(&moved, to) {
                    let mut next = moved.clone();
                    next[arrow] = '#';
                    moves.push(Move::new(
                        format!("{}-{}/{}", name(from), name(to), name(arrow)),
                        next,
                    ));
                }
            }
        }
        moves
    }

    fn score(&self, _: &Grid) -> Score {
        -1
    }

    fn show(&self, grid: &Grid) -> String {
        grid.cells()
    }
}

#[test]
fn plays_by_its_rules() {
    for (rows, columns) in [(4, 4), (5, 6), (8, 8), (10, 10), (8, 16), (16, 8)] {
        let mut grid = Grid::empty(rows, columns);
        for column in [0, columns - 1] {
            grid[(column, 0)] = 'X';
            grid[(column, rows - 1)] = 'O';
        }
        grid[(1, 2)] = '#';
        assert_same_play(SCRIPT, &[&grid.cells()], &Amazons(grid), 1);
    }
}

#[test]
fn small_boards_have_the_values_of_brute_force() {
    for typed in ["X..O", "X...O", "X..|..O", "X..|...|..O", "X#.|O..|..X", "X.#.|.#.O"] {
        assert_same_value(SCRIPT, &[typed], &Amazons(Grid::typed(typed)));
    }
}
