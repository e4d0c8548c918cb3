//! Alpha-beta under strain: threads, full tables and large values.

use grundy::games::mnk::Mnk;
use grundy::{Algorithm, Game, Limit, Options, Score, Solver, Step};

/// Two tokens run down to 0, scoring scrambled points: a wide game with many transpositions.
struct Race {
    length: u32,
    key_bits: Option<u32>,
    scale: Score,
}

impl Game for Race {
    type State = [u32; 2];
    type Move = (usize, u32);

    fn start(&self) -> [u32; 2] {
        [self.length; 2]
    }

    fn moves(&self, state: &[u32; 2]) -> impl Iterator<Item = (usize, u32)> {
        (0..2).flat_map(|token| (1..=state[token].min(3)).map(move |by| (token, by)))
    }

    fn play(&self, &(mut state): &[u32; 2], &(token, by): &(usize, u32)) -> Step<[u32; 2]> {
        state[token] -= by;
        let noise = (state[0] * 1009 + state[1] * 7 + by).wrapping_mul(0x9e37_79b9) >> 24;
        let step = Step::to(state).reward(Score::from(noise % 5) * self.scale);
        if noise < 20 { step.again() } else { step }
    }

    fn score(&self, _: &[u32; 2]) -> Score {
        0
    }

    fn key_bits(&self) -> Option<u32> {
        self.key_bits
    }

    /// It uses both ends of the key.
    fn key(&self, state: &[u32; 2]) -> u128 {
        u128::from(state[0]) << (self.key_bits.unwrap() - 8) | u128::from(state[1])
    }
}

/// The value by a table filled from the end.
fn tabulated(game: &Race) -> Score {
    let side = game.length as usize + 1;
    let mut values = vec![0; side * side];
    for place in 0..side * side {
        let state = [(place / side) as u32, (place % side) as u32];
        let worth = |step: Step<[u32; 2]>| {
            let next = values[step.state()[0] as usize * side + step.state()[1] as usize];
            step.points() + if step.is_again() { next } else { -next }
        };
        values[place] =
            game.moves(&state).map(|mv| worth(game.play(&state, &mv))).max().unwrap_or(0);
    }
    values[side * side - 1]
}

fn alpha_beta() -> Options {
    Options::new().algorithm(Algorithm::AlphaBeta)
}

#[test]
fn the_value_is_the_same_for_every_table_and_thread_count() {
    for key_bits in [None, Some(16), Some(40), Some(64), Some(128)] {
        for (scale, threads) in [(1, 1), (1, 2), (1, 5), (1_000, 2), (1 << 40, 3)] {
            let game = Race { length: 110, key_bits, scale };
            let solution = Solver::new(&game, alpha_beta().threads(threads)).solve().unwrap();
            assert_eq!(solution.value(), Some(tabulated(&game)), "{key_bits:?} {scale} {threads}");
            assert!(solution.nodes() > 1 << 14, "too small a game to start the threads");
        }
    }
}

#[test]
fn auto_lets_minimax_win_where_rewards_make_alpha_beta_slow() {
    let game = Race { length: 200, key_bits: None, scale: 1 };
    let solution = Solver::new(&game, Options::new().threads(1)).solve().unwrap();
    assert_eq!(
        (solution.value(), solution.algorithm()),
        (Some(tabulated(&game)), Algorithm::Minimax)
    );
}

#[test]
fn a_full_table_does_not_stop_the_search() {
    // Four in a row on four by four is a draw.
    let game = Mnk::new(4, 4, 4).unwrap();
    let small = Options::new().hints(false).memory(1 << 20);
    let solution = Solver::new(&game, small.clone().algorithm(Algorithm::Minimax)).solve().unwrap();
    assert_eq!(solution.limit(), Some(Limit::Memory));
    let solution = Solver::new(&game, small.algorithm(Algorithm::AlphaBeta)).solve().unwrap();
    assert_eq!((solution.value(), solution.limit()), (Some(0), None));
}

#[test]
fn node_counts_repeat_on_one_thread() {
    let game = Race { length: 60, key_bits: None, scale: 1 };
    let nodes = || Solver::new(&game, alpha_beta().threads(1)).solve().unwrap().nodes();
    assert_eq!(nodes(), nodes());
}
