//! Databases of random games: with keys and layers, with keys alone, with neither, and by text.

use std::collections::HashMap;

use grundy::db::{self, Database};
use grundy::{ErrorKind, Game, Notation, Options, Position, Score, Solver, Step};
use proptest::prelude::*;

use super::oracle::Table;
use super::random_game::{RandomGame, Spot, games, large_games, rewards_between_cycles};
use super::seeded;

/// A game without its keys, which knows its states by their texts.
struct ByText<'g>(&'g RandomGame, HashMap<String, Spot>);

impl Game for ByText<'_> {
    type State = Spot;
    type Move = usize;

    fn start(&self) -> Spot {
        self.0.start()
    }

    fn moves(&self, spot: &Spot) -> impl Iterator<Item = usize> {
        self.0.moves(spot)
    }

    fn play(&self, spot: &Spot, mv: &usize) -> Step<Spot> {
        self.0.play(spot, mv)
    }

    fn score(&self, spot: &Spot) -> Score {
        self.0.score(spot)
    }

    fn layer(&self, spot: &Spot) -> u32 {
        self.0.layer(spot)
    }
}

impl Notation for ByText<'_> {
    fn show(&self, spot: &Spot) -> String {
        self.0.show(spot)
    }

    fn recognize(&self, text: &str) -> Option<Spot> {
        self.1.get(text).copied()
    }

    fn show_move(&self, spot: &Spot, mv: &usize) -> String {
        self.0.show_move(spot, mv)
    }
}

fn check(game: &RandomGame, threads: usize) {
    let table = Table::of(game, vec![game.start()], false);
    let texts = table.states.iter().map(|spot| (game.show(spot), *spot));
    check_against(game, game, threads);
    check_against(&ByText(game, texts.collect()), game, threads);
}

fn check_against<G>(game: &G, plain: &RandomGame, threads: usize)
where
    G: Notation<State = Spot, Move = usize>,
{
    let folder = tempfile::tempdir().unwrap();
    let options = Options::new().threads(threads).memory(256 << 20);
    let built = db::build(game, "random", &folder, &options).map(drop).map_err(|it| it.kind());
    let table = Table::of(plain, vec![game.start()], false);
    let truth = &table.truth;
    if !truth.has_value(0) {
        return assert_eq!(built, Err(ErrorKind::CycleWithReward));
    }
    assert_eq!(built, Ok(()));

    let database = Database::open(&folder).unwrap();
    let mut solver = Solver::new(game, options).database(&database, "random").unwrap();
    let mut chosen = HashMap::new();
    for (row, spot) in table.states.iter().enumerate() {
        let solution = solver.solve_from(&Position::new(*spot)).unwrap();
        let at = format!("{spot:?}: {solution:?}");
        assert_eq!(solution.value(), Some(truth.values[row]), "{at}");
        assert!(solution.makes_progress(), "{at}");
        // A database with any reward need keep no remoteness.
        let is_timed = !truth.meets_reward[0] || solution.remoteness().is_some();
        assert!(!is_timed || solution.remoteness() == truth.remoteness(row), "{at}");
        assert_eq!(solution.best_move().is_none(), table.moves[row].is_empty(), "{at}");
        if let Some(step) = solution.best_move().map(|mv| game.play(spot, mv)) {
            assert_eq!(table.edge(&step).worth(&truth.values), truth.values[row], "{at}");
            assert!(!is_timed || truth.is_perfect(row, table.edge(&step)), "{at}");
            chosen.insert(*spot, step);
        }
    }
    assert!(!table.goes_round(&chosen, |value| value > 0), "{chosen:?} go round in a circle");
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn rewards_on_no_cycle(game in rewards_between_cycles(), threads in 1..=3_usize) {
        check(&game, threads);
    }

    #[test]
    fn cycles_with_or_without_rewards(
        game in prop_oneof![games(true, false), games(true, true)],
        threads in 1..=3_usize,
    ) {
        check(&game, threads);
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn larger_games(game in large_games(), threads in 1..=3_usize) {
        check(&game, threads);
    }
}
