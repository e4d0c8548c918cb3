//! The built-in games: their hints against their plain rules, and published results.

use grundy::games::cards::Cards;
use grundy::games::mnk::Mnk;
use grundy::games::nim::Nim;
use grundy::graph::export;
use grundy::{Algorithm, Game, Options, Outcome, Solver};
use proptest::collection::vec;
use proptest::prelude::*;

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
