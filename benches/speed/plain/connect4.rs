//! Connect Four, with a bit above each column that stays empty.

use grundy::{Game, Score, Step};

use super::Board;

pub struct ConnectFour {
    pub rows: u32,
    /// The columns, in the order that they are tried.
    pub order: Vec<u32>,
}

impl ConnectFour {
    fn has_four(&self, stones: u64) -> bool {
        [1, self.rows, self.rows + 1, self.rows + 2].into_iter().any(|step| {
            let pairs = stones & stones >> step;
            pairs & pairs >> (2 * step) != 0
        })
    }
}

impl Game for ConnectFour {
    type State = Board;
    type Move = u32;

    fn start(&self) -> Board {
        (0, 0)
    }

    fn moves(&self, &(mine, theirs): &Board) -> impl Iterator<Item = u32> {
        let columns = if self.has_four(theirs) { &[] } else { &self.order[..] };
        let has_room = move |column: &u32| {
            (mine | theirs) >> (column * (self.rows + 1) + self.rows - 1) & 1 == 0
        };
        columns.iter().copied().filter(has_room)
    }

    fn play(&self, &(mine, theirs): &Board, column: &u32) -> Step<Board> {
        let all = mine | theirs;
        Step::to((theirs, mine | (all + (1 << (column * (self.rows + 1)))) & !all))
    }

    fn score(&self, &(_, theirs): &Board) -> Score {
        -Score::from(self.has_four(theirs))
    }
}
