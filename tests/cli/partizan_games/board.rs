//! A board as rows of marks.

use crate::random::Random;

pub type Spot = (usize, usize);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Board(pub Vec<Vec<u8>>);

impl Board {
    pub fn random(random: &mut Random, (rows, columns): Spot, marks: &[u8]) -> Self {
        let mut row = || (0..columns).map(|_| marks[random.below(marks.len())]).collect();
        Board((0..rows).map(|_| row()).collect())
    }

    pub fn spots(&self, mark: u8) -> Vec<Spot> {
        let row = |row: usize| (0..self.0[row].len()).map(move |column| (row, column));
        (0..self.0.len()).flat_map(row).filter(|&(r, c)| self.0[r][c] == mark).collect()
    }

    pub fn beside(&self, (row, column): Spot, mark: u8) -> Vec<Spot> {
        let is_near = |&(r, c): &Spot| r.abs_diff(row) + c.abs_diff(column) == 1;
        self.spots(mark).into_iter().filter(is_near).collect()
    }

    pub fn with(&self, (row, column): Spot, mark: u8) -> Self {
        let mut board = self.clone();
        board.0[row][column] = mark;
        board
    }

    /// The name of a move from one cell to another, and the board after it.
    pub fn moved(&self, from: Spot, to: Spot) -> (String, Self) {
        let board = self.with(to, self.0[from.0][from.1]).with(from, b'.');
        (format!("{}-{}", name(from), name(to)), board)
    }

    pub fn setup(&self, game: &str) -> String {
        format!("{game} '{}'", String::from_utf8(self.0.join(&b'|')).unwrap())
    }
}

pub fn name((row, column): Spot) -> String {
    format!("{}{}", char::from(b'a' + column as u8), row + 1)
}
