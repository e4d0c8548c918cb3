//! Connect Four on six columns of four, by the four methods alone, moves centre first.

use grundy::{Game, Options, Outcome, Score, Solver, Step};

struct Plain;

fn has_four(stones: u64) -> bool {
    [1, 4, 5, 6].into_iter().any(|step| {
        let pairs = stones & stones >> step;
        pairs & pairs >> (2 * step) != 0
    })
}

impl Game for Plain {
    /// The mover's stones and all of them, five bits to a column.
    type State = (u64, u64);
    type Move = u8;

    fn start(&self) -> (u64, u64) {
        (0, 0)
    }

    fn moves(&self, &(mine, all): &(u64, u64)) -> impl Iterator<Item = u8> {
        let over = has_four(mine ^ all);
        [2, 3, 1, 4, 0, 5]
            .into_iter()
            .filter(move |column| !over && all >> (5 * column + 3) & 1 == 0)
    }

    fn play(&self, &(mine, all): &(u64, u64), column: &u8) -> Step<(u64, u64)> {
        Step::to((mine ^ all, all | (all + (1 << (5 * column)))))
    }

    fn score(&self, &(mine, all): &(u64, u64)) -> Score {
        -Score::from(has_four(mine ^ all))
    }
}

pub fn run(outcome_only: bool) {
    let solution =
        Solver::new(&Plain, Options::new().threads(1).outcome_only(outcome_only)).solve().unwrap();
    assert_eq!(solution.outcome(), Outcome::Loss);
    println!("{{\"nodes\":{}}}", solution.nodes());
}
