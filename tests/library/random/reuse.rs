//! No answer depends on the questions that were asked before it.

use grundy::{Algorithm, Position, Solver};
use proptest::collection::vec;
use proptest::prelude::*;

use super::agreement::{Ask, is_small};
use super::random_game::{RandomGame, Spot, games, rewards_between_cycles};
use super::seeded;

/// Picks a row, its mirror image, and the method to call.
type Question = (usize, bool, u8);

fn any_game() -> impl Strategy<Value = RandomGame> {
    prop_oneof![games(false, true), games(true, false), games(true, true), rewards_between_cycles()]
}

fn questions() -> impl Strategy<Value = Vec<Question>> {
    vec((0..1000_usize, any::<bool>(), 0..6_u8), 12)
}

fn compare(game: &RandomGame, questions: &[Question], algorithms: &[Algorithm]) {
    for ask in Ask::all().filter(|ask| ask.reuse && algorithms.contains(&ask.algorithm)) {
        let mut reused = ask.solver(game);
        for &(pick, mirrored, method) in questions {
            let spot = Spot::new(pick % game.rows(), mirrored);
            // Only in a small game is all the trouble that lies ahead sure to be found.
            let is_certain = is_small(game) || game.truth.has_value(spot.row);
            let answer = |solver: &mut Solver<RandomGame>| {
                let solution = solver.solve_from(&Position::new(spot)).map_err(|it| it.kind());
                solution.map(|it| {
                    let value = it.value().filter(|_| ask.is_exact());
                    (it.outcome(), value, is_small(game) && it.remoteness().is_some())
                })
            };
            // `values` and `outcomes` are asked for what they leave in the tables.
            match method {
                0 => drop(reused.values([spot])),
                1 => drop(reused.outcomes([spot])),
                _ => {
                    let (later, fresh) = (answer(&mut reused), answer(&mut ask.solver(game)));
                    let prunes = matches!(ask.algorithm, Algorithm::AlphaBeta | Algorithm::WinLose);
                    let is_spared = prunes && (later.is_err() || fresh.is_err());
                    assert!(
                        !is_certain || later == fresh || is_spared,
                        "{ask:?} {spot:?}: {later:?}, {fresh:?}"
                    );
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_reused_solver_answers_as_a_fresh_one(game in any_game(), questions in questions()) {
        compare(&game, &questions, &[Algorithm::Auto, Algorithm::Minimax, Algorithm::Retrograde]);
    }

    /// These refuse only what they meet, and their tables may spare them that.
    #[test]
    fn so_does_a_forced_search_that_prunes(game in any_game(), questions in questions()) {
        compare(&game, &questions, &[Algorithm::AlphaBeta, Algorithm::WinLose]);
    }
}
