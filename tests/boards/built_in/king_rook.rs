//! King and rook against king.

use grundy::Score;

use super::grid::Grid;
use super::{assert_same_play, assert_same_value};
use crate::plain::{AROUND, Move, ORTHOGONAL, Plain, Point, add, name, point};

const SCRIPT: &str = include_str!("../../../games/boards/king-rook.lua");

/// The squares of king, rook and lone king, and who is to move.
struct KingRook([&'static str; 4]);

/// Where the piece on a square could go if no king had to be kept safe.
fn reach(grid: &Grid, from: Point) -> Vec<Point> {
    let is_rook = grid[from] == 'R';
    let mut cells = Vec::new();
    for &step in if is_rook { &ORTHOGONAL[..] } else { &AROUND } {
        let mut to = add(from, step);
        while let Some(mark) = grid.get(to) {
            if mark == '.' || mark.is_uppercase() != grid[from].is_uppercase() {
                cells.push(to);
            }
            if mark != '.' || !is_rook {
                break;
            }
            to = add(to, step);
        }
    }
    cells
}

fn pieces(grid: &Grid, side: char) -> Vec<Point> {
    if side == 'X' { [grid.find('K'), grid.find('R')].concat() } else { grid.find('k') }
}

fn in_check(grid: &Grid, side: char) -> bool {
    let (king, attacker) = if side == 'X' { ('K', 'O') } else { ('k', 'X') };
    pieces(grid, attacker).into_iter().flat_map(|from| reach(grid, from)).any(|to| grid[to] == king)
}

impl Plain for KingRook {
    type State = Grid;

    fn start(&self) -> Grid {
        let mut grid = Grid::empty(8, 8);
        for (square, mark) in self.0.into_iter().zip(['K', 'R', 'k']) {
            grid[point(square)] = mark;
        }
        grid.mover = self.0[3].parse().unwrap();
        grid
    }

    fn moves(&self, grid: &Grid) -> Vec<Move<Grid>> {
        let mut moves = Vec::new();
        if grid.find('R').is_empty() {
            return moves;
        }
        for from in pieces(grid, grid.mover) {
            for to in reach(grid, from) {
                let next = grid.after(&[(from, '.'), (to, grid[from])]);
                if !in_check(&next, grid.mover) {
                    moves.push(Move::new(format!("{}-{}", name(from), name(to)), next));
                }
            }
        }
        moves
    }

    fn score(&self, grid: &Grid) -> Score {
        -Score::from(in_check(grid, grid.mover))
    }

    fn show(&self, grid: &Grid) -> String {
        grid.to_string()
    }
}

#[test]
fn plays_by_its_rules() {
    for words in [
        ["a1", "b2", "c3", "X"],
        ["a1", "b2", "c3", "O"],
        ["b3", "h2", "a1", "X"],
        ["f7", "a5", "h8", "O"],
        ["e3", "e8", "e1", "X"],
    ] {
        assert_same_play(SCRIPT, &words, &KingRook(words), 4);
    }
}

#[test]
fn ends_in_mate_in_stalemate_or_with_the_loss_of_the_rook() {
    for words in [["b3", "h1", "a1", "O"], ["c3", "b2", "a1", "O"], ["h8", "b2", "a1", "O"]] {
        assert_same_play(SCRIPT, &words, &KingRook(words), 1);
        assert_same_value(SCRIPT, &words, &KingRook(words));
    }
}
