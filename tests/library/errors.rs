//! Games that have no value, or none that the chosen algorithm can find.

use grundy::games::cards::Cards;
use grundy::games::nim::Nim;
use grundy::graph::TokenGame;
use grundy::petgraph::graph::DiGraph;
use grundy::{Algorithm, ErrorKind, Game, Options, Position, Result, Score, Solver};

use crate::{ALGORITHMS, counts_points, solves_cycles};

fn game(edges: &[(u32, u32, Score)]) -> TokenGame {
    let graph = DiGraph::<(), Score>::from_edges(edges);
    TokenGame::with_rewards(&graph, 0.into(), |edge| *edge.weight())
}

fn value(edges: &[(u32, u32, Score)], algorithm: Algorithm) -> Result<Option<Score>> {
    Ok(Solver::new(&game(edges), Options::new().algorithm(algorithm)).solve()?.value())
}

#[test]
fn a_forced_algorithm_names_the_one_that_can() {
    for &algorithm in ALGORITHMS {
        for (can, edges, expected, other) in [
            (solves_cycles(algorithm), [(0, 1, 0), (1, 0, 0)], 0, "retrograde can"),
            (counts_points(algorithm), [(0, 1, 5), (1, 2, 3)], 2, "minimax can"),
        ] {
            match value(&edges, algorithm) {
                Ok(value) => assert_eq!((can, value), (true, Some(expected)), "{algorithm}"),
                Err(error) => {
                    assert_eq!((can, error.kind()), (false, ErrorKind::Unsupported), "{algorithm}");
                    assert!(error.to_string().contains(other), "{error}");
                }
            }
        }
    }
}

#[test]
fn a_reward_on_a_cycle_leaves_no_value() {
    for &algorithm in ALGORITHMS.iter().filter(|&&algorithm| solves_cycles(algorithm)) {
        for edges in [
            [(0, 1, 1), (1, 0, 0), (1, 2, 0)],
            // The rewards cancel on each way round.
            [(0, 1, 1), (1, 0, 1), (1, 2, 0)],
            // Best play avoids the cycle, whichever move comes first.
            [(0, 2, 9), (0, 1, 0), (1, 1, 1)],
            [(0, 1, 0), (0, 2, 9), (1, 1, 1)],
        ] {
            assert_eq!(value(&edges, algorithm).unwrap_err().kind(), ErrorKind::CycleWithReward);
        }
    }
}

#[test]
fn a_reward_beside_a_cycle_counts() {
    for &algorithm in ALGORITHMS.iter().filter(|&&algorithm| solves_cycles(algorithm)) {
        for (edges, expected) in [
            (&[(0, 1, 0), (1, 0, 0), (1, 2, 7)][..], -7),
            (&[(0, 1, 0), (1, 0, 0), (1, 2, -7)], 0),
            (&[(0, 1, 5), (1, 2, 0), (2, 1, 0)], 5),
            // To take 1 is to give 9, however long one waits.
            (&[(0, 1, 0), (1, 0, 0), (0, 2, 1), (2, 3, 9)], 0),
            // The cycle with the reward is out of reach.
            (&[(0, 1, 2), (2, 2, 1), (2, 0, 0)], 2),
        ] {
            assert_eq!(value(edges, algorithm).unwrap(), Some(expected), "{algorithm} {edges:?}");
        }
    }
}

#[test]
fn overflow_is_an_error_and_the_largest_values_are_not() {
    const MAX: Score = Score::MAX;
    for &algorithm in ALGORITHMS.iter().filter(|&&algorithm| counts_points(algorithm)) {
        for edges in
            [[(0, 1, MAX), (1, 2, -1)], [(0, 1, -MAX), (1, 2, 1)], [(0, 1, 0), (1, 2, Score::MIN)]]
        {
            let kind = value(&edges, algorithm).map_err(|error| error.kind());
            assert_eq!(kind, Err(ErrorKind::Overflow), "{algorithm} on {edges:?}");
        }
        for (edges, expected) in [
            ([(0, 1, MAX - 1), (1, 2, -1)], MAX),
            ([(0, 1, 0), (1, 2, MAX)], -MAX),
            ([(0, 1, MAX), (1, 2, MAX)], 0),
            ([(0, 1, -MAX), (1, 2, -MAX)], 0),
        ] {
            let found = value(&edges, algorithm).map_err(|error| error.to_string());
            assert_eq!(found, Ok(Some(expected)), "{algorithm} on {edges:?}");
        }
    }
}

#[test]
fn points_already_won_do_not_wrap() {
    let game = game(&[(0, 1, Score::MAX), (1, 2, -5)]);
    let play = |at: &Position<usize>| at.play(&game, &game.moves(at.state()).next().unwrap());
    let ahead = play(&Position::new(0)).unwrap();
    assert_eq!(play(&ahead).unwrap_err().kind(), ErrorKind::Overflow);
    let error = Solver::new(&game, Options::new()).solve_from(&ahead).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Overflow);
}

#[test]
fn an_algorithm_for_another_kind_of_game_is_refused_where_a_formula_has_the_value() {
    fn refused(game: &impl Game, options: Options) {
        let mut solver = Solver::new(game, options.moves(true));
        assert_eq!(solver.solve().err().map(|it| it.kind()), Some(ErrorKind::Unsupported));
        assert_eq!(solver.outcomes([game.start()]).unwrap_err().kind(), ErrorKind::Unsupported);
    }
    for algorithm in [Algorithm::Nimbers, Algorithm::Sums] {
        let forced = || Options::new().algorithm(algorithm);
        refused(&Nim::misere(vec![2, 1]), forced());
        refused(&Nim::new(vec![2, 1]), forced().misere(true));
        refused(&Cards::new(vec![-9, -5, -1]).unwrap(), forced());
    }
    refused(&Nim::new(vec![2, 1]), Options::new().algorithm(Algorithm::Sums));
}
