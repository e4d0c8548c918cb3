//! Hex and Y.

use grundy::Score;

use super::grid::Grid;
use super::{assert_same_play, assert_same_value};
use crate::plain::{AROUND_HEXAGON, Move, Plain, Point, add, name};

const HEX: &str = include_str!("../../../games/boards/hex.lua");
const Y: &str = include_str!("../../../games/boards/y.lua");

enum Connection {
    Hex(i32),
    Y(i32),
}

impl Connection {
    fn has_won(&self, grid: &Grid, side: char) -> bool {
        groups(grid, side).iter().any(|group| {
            let north = group.iter().any(|&(_, row)| row == 0);
            let west = group.iter().any(|&(column, _)| column == 0);
            match *self {
                Self::Hex(n) if side == 'X' => north && group.iter().any(|cell| cell.1 == n - 1),
                Self::Hex(n) => west && group.iter().any(|cell| cell.0 == n - 1),
                Self::Y(n) => north && west && group.iter().any(|cell| cell.0 + cell.1 == n - 1),
            }
        })
    }
}

fn groups(grid: &Grid, side: char) -> Vec<Vec<Point>> {
    let (mut left, mut groups) = (grid.find(side), Vec::new());
    while let Some(first) = left.pop() {
        let (mut group, mut done) = (vec![first], 0);
        while let Some(&cell) = group.get(done) {
            let neighbours = AROUND_HEXAGON.map(|step| add(cell, step));
            group.extend(left.extract_if(.., |other| neighbours.contains(other)));
            done += 1;
        }
        groups.push(group);
    }
    groups
}

impl Plain for Connection {
    type State = Grid;

    fn start(&self) -> Grid {
        match *self {
            Self::Hex(n) => Grid::empty(n, n),
            Self::Y(n) => {
                let rows: Vec<_> =
                    (1..=n as usize).rev().map(|length| ".".repeat(length)).collect();
                Grid::typed(&rows.join("|"))
            }
        }
    }

    fn moves(&self, grid: &Grid) -> Vec<Move<Grid>> {
        if self.has_won(grid, grid.opponent()) {
            return Vec::new();
        }
        let place = |cell| Move::new(name(cell), grid.after(&[(cell, grid.mover)]));
        grid.find('.').into_iter().map(place).collect()
    }

    fn score(&self, _: &Grid) -> Score {
        -1
    }

    fn show(&self, grid: &Grid) -> String {
        grid.to_string()
    }
}

#[test]
fn hex_plays_by_its_rules() {
    for side in [1, 2, 3, 5, 7, 8, 9, 11] {
        assert_same_play(HEX, &[&side.to_string()], &Connection::Hex(side), 2);
    }
}

#[test]
fn y_plays_by_its_rules() {
    for side in [1, 2, 4, 8, 9, 10, 11, 12, 15] {
        assert_same_play(Y, &[&side.to_string()], &Connection::Y(side), 2);
    }
}

#[test]
fn small_boards_have_the_values_of_brute_force() {
    assert_same_value(HEX, &["2"], &Connection::Hex(2));
    assert_same_value(HEX, &["3"], &Connection::Hex(3));
    assert_same_value(Y, &["3"], &Connection::Y(3));
    assert_same_value(Y, &["4"], &Connection::Y(4));
}
