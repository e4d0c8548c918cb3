//! Breakthrough, with two rows of pawns each. The board is turned so that the mover goes up.

use grundy::{Game, Score, Step};

use super::{Board, each, rectangle};

pub struct Breakthrough {
    rows: u32,
    cells: u64,
}

impl Breakthrough {
    pub fn new(rows: u32, columns: u32) -> Self {
        Breakthrough { rows, cells: rectangle(rows, columns) }
    }

    fn turned(&self, pawns: u64) -> u64 {
        pawns.swap_bytes() >> (8 * (8 - self.rows))
    }
}

impl Game for Breakthrough {
    type State = Board;
    type Move = (u64, u64);

    fn start(&self) -> Board {
        let pawns = self.cells & 0xffff;
        (pawns, self.turned(pawns))
    }

    fn moves(&self, &(mine, theirs): &Board) -> impl Iterator<Item = (u64, u64)> {
        each(if theirs & 0xff == 0 { mine } else { 0 }).flat_map(move |from| {
            let targets = from << 8 & !theirs | from << 7 | from << 9;
            each(targets & !mine & self.cells).map(move |to| (from, to))
        })
    }

    fn play(&self, &(mine, theirs): &Board, &(from, to): &(u64, u64)) -> Step<Board> {
        Step::to((self.turned(theirs & !to), self.turned(mine ^ from ^ to)))
    }

    fn score(&self, _: &Board) -> Score {
        -1
    }
}
