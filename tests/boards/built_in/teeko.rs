//! Teeko.

use grundy::Score;

use super::assert_same_play;
use super::grid::Grid;
use crate::plain::{AROUND, Move, Plain, add, name};

const SCRIPT: &str = include_str!("../../../games/boards/teeko.lua");

struct Teeko;

fn has_won(grid: &Grid, side: char) -> bool {
    let lines = AROUND.map(|(x, y)| [(x, y), (2 * x, 2 * y), (3 * x, 3 * y)]);
    let square = [(1, 0), (0, 1), (1, 1)];
    grid.find(side).into_iter().any(|cell| {
        let mut shapes = lines.iter().chain([&square]);
        shapes.any(|shape| shape.iter().all(|&step| grid.get(add(cell, step)) == Some(side)))
    })
}

impl Plain for Teeko {
    type State = Grid;

    fn start(&self) -> Grid {
        Grid::empty(5, 5)
    }

    fn moves(&self, grid: &Grid) -> Vec<Move<Grid>> {
        if has_won(grid, grid.opponent()) {
            return Vec::new();
        }
        let pieces = grid.find(grid.mover);
        if pieces.len() < 4 {
            let place = |cell| Move::new(name(cell), grid.after(&[(cell, grid.mover)]));
            return grid.find('.').into_iter().map(place).collect();
        }
        let mut moves = Vec::new();
        for from in pieces {
            for to in AROUND.map(|step| add(from, step)) {
                if grid.get(to) == Some('.') {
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
    assert_same_play(SCRIPT, &[], &Teeko, 10);
}
