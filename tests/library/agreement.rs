//! Every algorithm, with every option, against brute force on random games.

use grundy::{Algorithm, ErrorKind, Game, Options, Outcome, Position, Score, Solution, Solver};
use proptest::prelude::*;

use crate::oracle::{Edge, iterate, minimax};
use crate::random_game::{RandomGame, Spot, games};
use crate::{ALGORITHMS, counts_points, seeded, solves_cycles};

/// One way to ask about a game.
#[derive(Clone, Copy, Debug)]
struct Ask {
    algorithm: Algorithm,
    hints: bool,
    outcome_only: bool,
    /// Every move's value and the line too.
    in_full: bool,
    /// One solver for all positions.
    reuse: bool,
}

impl Ask {
    fn all() -> impl Iterator<Item = Ask> {
        ALGORITHMS.iter().flat_map(|&algorithm| {
            (0..16).map(move |bits| {
                let [hints, outcome_only, in_full, reuse] = [1, 2, 4, 8].map(|bit| bits & bit != 0);
                Ask { algorithm, hints, outcome_only, in_full, reuse }
            })
        })
    }

    fn solver(self, game: &RandomGame) -> Solver<'_, RandomGame> {
        let options = Options::new().algorithm(self.algorithm).hints(self.hints).memory(16 << 20);
        let options = options.outcome_only(self.outcome_only);
        Solver::new(game, options.moves(self.in_full).line(self.in_full))
    }

    fn is_exact(self) -> bool {
        !self.outcome_only && counts_points(self.algorithm)
    }

    /// What a best move must keep of a value.
    fn kept(self, value: Score) -> Score {
        if self.is_exact() { value } else { value.signum() }
    }
}

fn lead(position: &Position<Spot>) -> Score {
    position.points(position.to_move()) - position.points(position.to_move().other())
}

fn starts(game: &RandomGame) -> Vec<Position<Spot>> {
    (0..game.rows()).map(|row| Position::new(Spot::new(row, row % 2 == 0))).collect()
}

fn check(game: &RandomGame, positions: &[Position<Spot>]) {
    let truth = &game.truth;
    for ask in Ask::all() {
        let mut solver = ask.solver(game);
        let mut chosen = vec![None; game.rows()];
        // Reuse goes through the positions in both orders: from scratch, and on top of results.
        let mut order: Vec<_> = positions.iter().collect();
        if ask.in_full {
            order.reverse();
        }
        for position in order {
            if !ask.reuse {
                solver = ask.solver(game);
            }
            let (spot, row) = (position.state(), position.state().row);
            let at = format!("{ask:?} at {position:?}");
            let rewarded = truth.meets_reward[row] || lead(position) != 0;
            let may_refuse = (truth.meets_cycle[row] && !solves_cycles(ask.algorithm))
                || (rewarded && !counts_points(ask.algorithm));
            match solver.solve_from(position) {
                Err(error) if error.kind() == ErrorKind::Unsupported && may_refuse => {}
                Err(error) if error.kind() == ErrorKind::CycleWithReward => {
                    assert!(!truth.has_value(row), "{at}: {error}");
                }
                Err(error) => panic!("{at}: {error}"),
                Ok(solution) if truth.has_value(row) => {
                    check_solution(game, ask, position, &solution, &at);
                    check_line(game, ask, position, &solution, &at);
                    chosen[row] = solution.best_move().map(|&mv| game.edge(spot, mv));
                }
                // Only a proof that avoids the trouble may stand; it holds in any long game.
                Ok(solution) => {
                    assert!(!matches!(ask.algorithm, Algorithm::Minimax | Algorithm::Retrograde));
                    let value = truth.values[row] + lead(position);
                    assert_eq!(solution.outcome(), value.into(), "{at}");
                }
            }
        }
        if solves_cycles(ask.algorithm) && positions.iter().all(|position| lead(position) == 0) {
            check_progress(game, ask, &chosen);
        }
    }
}

fn check_solution(
    game: &RandomGame,
    ask: Ask,
    position: &Position<Spot>,
    solution: &Solution<usize>,
    at: &str,
) {
    let (truth, spot, lead) = (&game.truth, position.state(), lead(position));
    let value = truth.values[spot.row] + lead;
    let worth = |mv: usize| game.edge(spot, mv).worth(&truth.values) + lead;
    let agrees = |found: Option<Score>, value| found.map_or(!ask.is_exact(), |it| it == value);
    assert_eq!((solution.limit(), solution.to_move()), (None, position.to_move()), "{at}");
    assert_eq!(solution.outcome(), value.into(), "{at}");
    assert!(agrees(solution.value(), value), "{at}: {solution:?}");
    assert!(solution.bounds().is_none_or(|bounds| bounds.contains(&value)), "{at}: {solution:?}");

    assert_eq!(solution.best_move().is_none(), game.moves[spot.row].is_empty(), "{at}");
    if let Some(&best) = solution.best_move() {
        assert_eq!(ask.kept(worth(best)), ask.kept(value), "{at}: {solution:?}");
        assert!(agrees(solution.value(), worth(best)), "{at}: the move misses {solution:?}");
        if solution.remoteness().is_some() {
            assert!(truth.is_perfect(spot.row, game.edge(spot, best)), "{at}: {solution:?}");
        }
    }
    let owed = ask.algorithm == Algorithm::Retrograde && lead == 0 && !truth.meets_reward[spot.row];
    if owed || solution.remoteness().is_some() {
        assert_eq!(solution.remoteness(), truth.remoteness[spot.row], "{at}");
    }

    assert_eq!(solution.moves().is_some(), ask.in_full, "{at}");
    if let Some(choices) = solution.moves() {
        assert!(choices.iter().map(|choice| *choice.mv()).eq(game.moves(spot)), "{at}");
        for choice in choices {
            assert_eq!(choice.outcome(), worth(*choice.mv()).into(), "{at}: {choice:?}");
            assert!(agrees(choice.value(), worth(*choice.mv())), "{at}: {choice:?}");
        }
    }
}

fn check_line(
    game: &RandomGame,
    ask: Ask,
    start: &Position<Spot>,
    solution: &Solution<usize>,
    at: &str,
) {
    assert_eq!(solution.line().is_some(), ask.in_full, "{at}");
    let Some(line) = solution.line() else { return };
    assert_eq!(line.first(), solution.best_move(), "{at}");
    let values = &game.truth.values;
    let (mut position, mut seen) = (start.clone(), Vec::new());
    for mv in line {
        let (spot, lead) = (*position.state(), lead(&position));
        assert!(!seen.contains(&spot), "{at}: the line goes past a repetition");
        seen.push(spot);
        let worth = game.edge(&spot, *mv).worth(values);
        assert_eq!(ask.kept(worth + lead), ask.kept(values[spot.row] + lead), "{at}: {line:?}");
        position = position.play(game, mv).unwrap();
    }
    if solution.repeats() {
        assert!(seen.contains(position.state()), "{at}: {line:?}");
        assert_eq!(values[start.state().row], 0, "{at}: a decided game goes round: {line:?}");
    } else {
        assert!(game.moves[position.state().row].is_empty(), "{at}: {line:?} stops early");
    }
    if let Some(plies) = solution.remoteness() {
        assert_eq!(line.len() as u64, plies, "{at}");
    }
}

/// A winner who asks for the best move at every turn reaches the end, whatever the loser does.
fn check_progress(game: &RandomGame, ask: Ask, chosen: &[Option<Edge>]) {
    let truth = &game.truth;
    let ends = iterate(&game.moves, false, |row, ends| match chosen[row] {
        Some(edge) if truth.values[row] > 0 => ends[edge.to],
        Some(_) if truth.values[row] < 0 => game.moves[row].iter().all(|edge| ends[edge.to]),
        _ => true,
    });
    assert!(!ends.contains(&false), "{ask:?}: the moves {chosen:?} go round in a circle");
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn the_two_oracles_agree(game in games(false, true)) {
        for row in 0..game.rows() {
            prop_assert_eq!(minimax(&game, &Spot::new(row, true)), game.truth.values[row]);
        }
    }

    #[test]
    fn final_scores(game in games(false, false)) {
        check(&game, &starts(&game));
    }

    #[test]
    fn rewards(game in games(false, true)) {
        check(&game, &starts(&game));
    }

    #[test]
    fn cycles(game in games(true, false)) {
        check(&game, &starts(&game));
    }

    #[test]
    fn cycles_and_rewards(game in games(true, true)) {
        check(&game, &starts(&game));
    }

    #[test]
    fn points_already_won(
        game in prop_oneof![games(false, false), games(false, true), games(true, false)],
        points in -4..=4_i64,
        again: bool,
    ) {
        let (game, positions) = game.with_points_won(points, again);
        check(&game, &positions);
    }

    #[test]
    fn many_states_at_once(game in prop_oneof![games(false, true), games(true, false)]) {
        let truth = &game.truth;
        let outcomes: Vec<Outcome> = truth.values.iter().map(|&value| value.into()).collect();
        for ask in Ask::all().filter(|ask| !ask.reuse && !ask.in_full) {
            if (truth.meets_cycle.contains(&true) && !solves_cycles(ask.algorithm))
                || (truth.meets_reward.contains(&true) && !counts_points(ask.algorithm))
            {
                continue;
            }
            let spots = (0..game.rows()).map(|row| Spot::new(row, true));
            let mut solver = ask.solver(&game);
            prop_assert_eq!(&solver.outcomes(spots.clone()).unwrap(), &outcomes, "{:?}", ask);
            if counts_points(ask.algorithm) {
                prop_assert_eq!(&solver.values(spots).unwrap(), &truth.values, "{:?}", ask);
            }
        }
    }
}
