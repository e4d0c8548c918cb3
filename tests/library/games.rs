//! The built-in games: their hints against their plain rules, and published results.

use grundy::games::cards::{Cards, End};
use grundy::games::mnk::Mnk;
use grundy::games::nim::Nim;
use grundy::graph::export;
use grundy::{Algorithm, Game, Options, Outcome, Score, Solver};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::oracle::minimax;
use crate::{ALGORITHMS, counts_points, seeded};

/// The counts and the draw are listed in brianhliou/solved-games.
#[test]
fn tic_tac_toe_is_a_draw_with_5478_positions_or_765_up_to_symmetry() {
    let game = Mnk::new(3, 3, 3).unwrap();
    for (symmetry, count) in [(false, 5478), (true, 765)] {
        let options = Options::new().symmetry(symmetry);
        assert_eq!(export(&game, &options).unwrap().node_count(), count);
        for &algorithm in ALGORITHMS {
            let solution =
                Solver::new(&game, options.clone().algorithm(algorithm)).solve().unwrap();
            assert_eq!(solution.outcome(), Outcome::Draw, "{algorithm}");
            if matches!(algorithm, Algorithm::Minimax | Algorithm::Retrograde) {
                assert_eq!(solution.nodes(), count as u64, "{algorithm}");
            }
        }
    }
}

#[test]
fn symmetry_changes_no_value_of_a_board() {
    for (rows, columns, k) in [(3, 3, 3), (2, 4, 3), (1, 6, 2), (3, 2, 2)] {
        let game = Mnk::new(rows, columns, k).unwrap();
        let mut solver = Solver::new(&game, Options::new());
        for node in export(&game, &Options::new().hints(false)).unwrap().node_weights() {
            assert_eq!(solver.values([node.state]).unwrap(), [node.value]);
            assert_eq!(game.decode(game.key(&node.state)), Some(node.state));
        }
    }
}

#[test]
fn the_hints_of_nim_agree_with_its_rules() {
    for game in [Nim::new(vec![1, 3, 4, 6]), Nim::misere(vec![1, 3, 4, 6])] {
        let mut plain = Solver::new(&game, Options::new().hints(false));
        let mut value = |heaps: &Vec<u64>| plain.values([heaps.clone()]).unwrap()[0];
        let small = vec![1, 2, 0, 3];
        assert_eq!(value(&small), minimax(&game, &small));
        for node in export(&game, &Options::new().hints(false)).unwrap().node_weights() {
            let heaps = &node.state;
            assert_eq!(game.bounds(heaps), node.value..=node.value, "{heaps:?}");
            assert_eq!(value(&game.canonical(heaps.clone())), node.value, "{heaps:?}");
            let worth = game.candidates(heaps).map(|(mv, _)| {
                assert!(game.moves(heaps).any(|legal| legal == mv), "{mv:?} in {heaps:?}");
                -value(game.play(heaps, &mv).state())
            });
            assert!(worth.max().is_none_or(|best| best == node.value), "{game:?} in {heaps:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn the_formula_of_cards_agrees_with_minimax(
        row in prop_oneof![vec(-2..=2_i64, 0..12), vec(-1_000_000_000..=1_000_000_000_i64, 0..12)],
    ) {
        let game = Cards::new(row).unwrap();
        let value = minimax(&game, &game.start());
        prop_assert_eq!(game.bounds(&game.start()), value..=value);
        for &algorithm in ALGORITHMS.iter().filter(|&&algorithm| counts_points(algorithm)) {
            let solution = Solver::new(&game, Options::new().algorithm(algorithm)).solve().unwrap();
            prop_assert_eq!(solution.value(), Some(value));
            if let Some(end) = solution.best_move() {
                let step = game.play(&game.start(), end);
                prop_assert_eq!(step.points() - minimax(&game, step.state()), value);
            }
        }
    }

    #[test]
    fn the_formula_of_cards_holds_on_longer_rows(row in vec(-5..=5_i64, 12..60)) {
        let game = Cards::new(row).unwrap();
        let searched = Solver::new(&game, Options::new().hints(false)).solve().unwrap();
        prop_assert_eq!(grundy::solve(&game).unwrap().value(), searched.value());
    }
}

/// Rows that have one candidate for many plies. Slopes, hills, valleys and ties are where the
/// reduction has its special cases.
fn long_rows() -> impl Strategy<Value = Vec<Score>> {
    let ranges = select(vec![0..=1_i64, -3..=3, -9..=-1, 1..=50, -(1 << 50)..=1 << 50]);
    let rows = ranges.prop_flat_map(|cards| vec(cards, 257..600));
    (rows, select(vec![1, 5, 40, 300, 600]), 0..4_usize).prop_map(|(mut row, width, shape)| {
        for (at, slope) in row.chunks_mut(width).enumerate() {
            slope.sort_unstable();
            if [false, true, at % 2 == 0, at % 2 == 1][shape] {
                slope.reverse();
            }
        }
        row
    })
}

/// `[count][first]` is the value of so many cards, from that one on.
fn values_of_ranges(row: &[Score]) -> Vec<Vec<Score>> {
    let mut values = vec![vec![0; row.len() + 1]];
    for count in 1..=row.len() {
        let last = &values[count - 1];
        let best = |at: usize| (row[at] - last[at + 1]).max(row[at + count - 1] - last[at]);
        values.push((0..=row.len() - count).map(best).collect());
    }
    values
}

fn only_candidate(game: &Cards, state: &(u32, u32)) -> End {
    let candidates: Vec<_> = game.candidates(state).collect();
    assert_eq!(candidates.len(), 1, "{state:?}");
    candidates[0].0
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn the_one_candidate_of_a_long_row_is_a_best_move(
        row in long_rows(),
        mistakes in vec(0..300_usize, 1..6),
    ) {
        let values = values_of_ranges(&row);
        let value = |&(left, right): &(u32, u32)| values[(right - left) as usize][left as usize];
        let game = Cards::new(row.clone()).unwrap();
        // A mistake leaves the cached line, and so does going back to the start.
        for mistakes in [&[][..], &mistakes, &[]] {
            let mut state = game.start();
            for ply in 0..row.len() - 256 {
                let best = only_candidate(&game, &state);
                let step = game.play(&state, &best);
                prop_assert_eq!(step.points() - value(step.state()), value(&state), "{:?}", state);
                let played = game.moves(&state).find(|&end| (end != best) == mistakes.contains(&ply));
                state = *game.play(&state, &played.unwrap()).state();
            }
            prop_assert_eq!(game.candidates(&state).count(), 2);
        }
        prop_assert_eq!(game, Cards::new(row).unwrap());
    }
}

/// With a pass over the row at each ply, it would take many minutes.
#[test]
fn the_candidates_of_a_million_cards_collect_the_value() {
    let scattered = |at: Score| at * at % 1_000_003 % 2001 - 1000;
    let valley = |at: Score| (2 * at - 1_000_001).abs();
    for card in [scattered, valley] {
        let game = Cards::new((0..1_000_000).map(card).collect::<Vec<_>>()).unwrap();
        let mut state = game.start();
        let mut value = *game.bounds(&state).start();
        while state.1 - state.0 > 256 {
            let step = game.play(&state, &only_candidate(&game, &state));
            (state, value) = (*step.state(), step.points() - value);
        }
        assert_eq!(game.bounds(&state), value..=value);
    }
}
