//! Othello. The score is the difference in discs, the winner getting the empty cells, and a pass is the move 0.

use grundy::{Game, Score, Step};

use super::{Board, each, rectangle};

const DIRECTIONS: [i32; 8] = [1, -1, 7, -7, 8, -8, 9, -9];

pub struct Othello {
    cells: u64,
    /// The lowest of the four cells in the middle.
    middle: u32,
}

impl Othello {
    pub fn new(rows: u32, columns: u32) -> Self {
        Othello { cells: rectangle(rows, columns), middle: 8 * (rows / 2 - 1) + columns / 2 - 1 }
    }

    fn placements(&self, mine: u64, theirs: u64) -> u64 {
        let beyond = |direction| shifted(run(mine, theirs, direction), direction);
        DIRECTIONS.into_iter().fold(0, |all, it| all | beyond(it)) & self.cells & !(mine | theirs)
    }
}

fn shifted(discs: u64, direction: i32) -> u64 {
    let discs = match direction {
        1 | 9 | -7 => discs & 0x7f7f_7f7f_7f7f_7f7f,
        -1 | -9 | 7 => discs & 0xfefe_fefe_fefe_fefe,
        _ => discs,
    };
    if direction > 0 { discs << direction } else { discs >> -direction }
}

/// The opponent's discs that lie in an unbroken line next to those of `from`.
fn run(from: u64, theirs: u64, direction: i32) -> u64 {
    (0..5).fold(shifted(from, direction) & theirs, |run, _| run | shifted(run, direction) & theirs)
}

impl Game for Othello {
    type State = Board;
    type Move = u64;

    fn start(&self) -> Board {
        (0x0102 << self.middle, 0x0201 << self.middle)
    }

    fn moves(&self, &(mine, theirs): &Board) -> impl Iterator<Item = u64> {
        let cells = self.placements(mine, theirs);
        let must_pass = cells == 0 && self.placements(theirs, mine) != 0;
        each(cells).chain(must_pass.then_some(0))
    }

    fn play(&self, &(mine, theirs): &Board, &cell: &u64) -> Step<Board> {
        let flipped = DIRECTIONS.into_iter().fold(0, |all, direction| {
            let run = run(cell, theirs, direction);
            if shifted(run, direction) & mine == 0 { all } else { all | run }
        });
        Step::to((theirs ^ flipped, mine | flipped | cell))
    }

    fn score(&self, &(mine, theirs): &Board) -> Score {
        let lead = Score::from(mine.count_ones()) - Score::from(theirs.count_ones());
        lead + lead.signum() * Score::from((self.cells & !(mine | theirs)).count_ones())
    }
}
