//! Hex. The first player joins top and bottom.

use grundy::{Game, Score, Step};

use super::{Board, each, rectangle};

pub struct Hex {
    cells: u64,
    /// The two edges of the player who has just moved, by the parity of the stones.
    edges: [[u64; 2]; 2],
}

impl Hex {
    pub fn new(side: u32) -> Self {
        let (row, column) = (rectangle(1, side), rectangle(side, 1));
        let edges = [[column, column << (side - 1)], [row, row << (8 * (side - 1))]];
        Hex { cells: rectangle(side, side), edges }
    }

    fn is_over(&self, &(mine, theirs): &Board) -> bool {
        let [near, far] = self.edges[(mine | theirs).count_ones() as usize % 2];
        let (mut reached, mut before) = (theirs & near, 0);
        while reached != before {
            before = reached;
            reached |=
                [1, 7, 8].into_iter().fold(0, |all, step| all | before << step | before >> step)
                    & theirs;
        }
        reached & far != 0
    }
}

impl Game for Hex {
    type State = Board;
    type Move = u64;

    fn start(&self) -> Board {
        (0, 0)
    }

    fn moves(&self, board: &Board) -> impl Iterator<Item = u64> {
        each(if self.is_over(board) { 0 } else { self.cells & !(board.0 | board.1) })
    }

    fn play(&self, &(mine, theirs): &Board, cell: &u64) -> Step<Board> {
        Step::to((theirs, mine | cell))
    }

    fn score(&self, _: &Board) -> Score {
        -1
    }
}
