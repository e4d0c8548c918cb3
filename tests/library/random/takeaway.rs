//! Proofs, checkpoints, books, surveys and puzzles of random games.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use grundy::db::{self, Database};
use grundy::{
    Algorithm, Cancel, ErrorKind, Game, Notation, Options, Outcome, Position, Score, Solver, Step,
    proof, study,
};
use proptest::prelude::*;

use super::oracle::Table;
use super::random_game::{RandomGame, Spot, games, large_games, rewards_between_cycles};
use super::seeded;

fn any_games() -> impl Strategy<Value = RandomGame> {
    prop_oneof![games(false, true), games(true, false), rewards_between_cycles(), large_games()]
        .prop_filter("it has a value", |game| game.truth.has_value(0))
}

fn options() -> Options {
    Options::new().threads(1).memory(64 << 20)
}

/// The four methods alone. After so many moves, it throws a switch.
struct Plain<'g>(&'g RandomGame, AtomicI64, Cancel);

impl<'g> Plain<'g> {
    fn new(game: &'g RandomGame, moves: i64) -> Self {
        Plain(game, moves.into(), Cancel::new())
    }
}

impl Game for Plain<'_> {
    type State = Spot;
    type Move = usize;

    fn start(&self) -> Spot {
        self.0.start()
    }

    fn moves(&self, spot: &Spot) -> impl Iterator<Item = usize> {
        self.0.moves(spot)
    }

    fn play(&self, spot: &Spot, mv: &usize) -> Step<Spot> {
        if self.1.fetch_sub(1, Relaxed) == 0 {
            self.2.cancel();
        }
        self.0.play(spot, mv)
    }

    fn score(&self, spot: &Spot) -> Score {
        self.0.score(spot)
    }
}

impl Notation for Plain<'_> {
    fn show(&self, spot: &Spot) -> String {
        self.0.show(spot)
    }

    fn show_move(&self, spot: &Spot, mv: &usize) -> String {
        self.0.show_move(spot, mv)
    }
}

/// Each state that play reaches, with the ply at which it first does.
fn plies_of(game: &RandomGame) -> HashMap<Spot, usize> {
    let (mut plies, mut front) = (HashMap::from([(game.start(), 0)]), vec![game.start()]);
    for ply in 1.. {
        let next =
            front.iter().flat_map(|spot| game.moves(spot).map(|mv| *game.play(spot, &mv).state()));
        let next: Vec<_> = next.collect();
        front = next
            .into_iter()
            .filter(|&spot| !plies.contains_key(&spot) && plies.insert(spot, ply).is_none())
            .collect();
        if front.is_empty() {
            break;
        }
    }
    plies
}

/// Whether the player who is `ahead` by so much, and may be to move, ends the game ahead within `plies`.
fn wins_within(game: &RandomGame, spot: Spot, is_own: bool, ahead: Score, plies: u32) -> bool {
    let (sign, mut steps) =
        (if is_own { 1 } else { -1 }, game.moves(&spot).map(|mv| game.play(&spot, &mv)).peekable());
    let wins = |it: Step<Spot>| {
        wins_within(
            game,
            *it.state(),
            is_own == it.is_again(),
            ahead + sign * it.points(),
            plies - 1,
        )
    };
    match (steps.peek().is_none(), plies, is_own) {
        (true, ..) => ahead + sign * game.score(&spot) > 0,
        (_, 0, _) => false,
        (_, _, true) => steps.any(wins),
        _ => steps.all(wins),
    }
}

/// The file with another body or header, and the right checksum for that.
fn resealed(bytes: &[u8], change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = bytes[..bytes.len() - 4].to_vec();
    change(&mut bytes);
    let bit = |sum: u32, _| sum >> 1 ^ (0xedb8_8320 * (sum & 1));
    let sum = !bytes.iter().fold(!0, |sum, &byte| (0..8).fold(sum ^ u32::from(byte), bit));
    [bytes, sum.to_le_bytes().to_vec()].concat()
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_proof_has_the_outcome_and_no_tampering_proves_another(game in any_games(), edits in prop::collection::vec((0..999_usize, 0..5_u8), 12)) {
        let (folder, plain) = (tempfile::tempdir().unwrap(), Plain::new(&game, -1));
        let (file, outcome) = (folder.path().join("proof"), Outcome::from(game.truth.values[0]));
        let made = proof::prove(&game, "random", &file, &options()).unwrap();
        prop_assert_eq!((made.outcome, proof::verify(&plain, &file, &options()).unwrap()), (outcome, made));

        let bytes = std::fs::read(&file).unwrap();
        let body = bytes.iter().enumerate().filter(|it| *it.1 == b'\n').nth(1).unwrap().0 + 1;
        let (header, own) = (String::from_utf8(bytes[..body].to_vec()).unwrap(), format!("\"{outcome}\""));
        for (lie, &(place, byte)) in ["\"win\"", "\"loss\"", "\"draw\""].iter().cycle().zip(&edits) {
            let tampered = resealed(&bytes, |bytes| {
                let at = body + place % (bytes.len() - body + 1);
                bytes.splice(at..bytes.len().min(at + place % 3), vec![byte; place % 4 % 3]);
                bytes.splice(..body, header.replace(&own, lie).bytes());
            });
            std::fs::write(&file, tampered).unwrap();
            let verdict = proof::verify(&plain, &file, &options()).map(|it| it.outcome).map_err(|it| it.kind());
            prop_assert!(verdict == Ok(outcome) || verdict == Err(ErrorKind::Flaw), "{verdict:?}");
        }
    }

    #[test]
    fn a_search_that_is_stopped_again_and_again_finds_the_value(
        game in any_games(),
        algorithm in prop::sample::select(&[Algorithm::Auto, Algorithm::AlphaBeta, Algorithm::Minimax][..]),
    ) {
        let folder = tempfile::tempdir().unwrap();
        let (value, [hinted, plain]) = (Some(game.truth.values[0]), ["hinted", "plain"].map(|it| folder.path().join(it)));
        let is_right = |found: grundy::Result<Option<Score>>| found.map_or_else(|it| it.kind() == ErrorKind::Unsupported, |it| it == value);
        for moves in [400, 500, 700, 1000, 2000, -1] {
            let game = Plain::new(&game, moves);
            let solver = Solver::new(&game, options().algorithm(algorithm).cancel(game.2.clone()));
            let found = solver.checkpoint(&plain, "random").unwrap().solve().map(|it| it.value());
            prop_assert!(matches!(found, Ok(None)) && moves > 0 || is_right(found));
        }
        // With small thresholds, a search saves at every pause. What it has learned must hold for any start.
        for spot in game.spots().into_iter().filter(|it| game.truth.has_value(it.row)).take(6) {
            let mut solver = Solver::new(&game, options()).checkpoint(&hinted, "random").unwrap();
            prop_assert_eq!(solver.solve_from(&Position::new(spot)).unwrap().value(), Some(game.truth.values[spot.row]));
        }
    }

    #[test]
    fn a_book_has_the_positions_near_the_start(game in any_games(), depth in 0..4_u32, threads in 1..=2_usize) {
        let (folder, options) = (tempfile::tempdir().unwrap(), options().symmetry(false).threads(threads));
        let summary = db::build_book(&game, "random", depth, &folder, &options).unwrap();
        let (plies, database) = (plies_of(&game), Database::open(&folder).unwrap());
        prop_assert_eq!(summary.positions as usize, plies.values().filter(|&&ply| ply <= depth as usize).count());
        let mut solver = Solver::new(&game, options).database(&database, "random").unwrap();
        for (&spot, &ply) in &plies {
            let solution = solver.solve_from(&Position::new(spot)).unwrap();
            prop_assert_eq!(solution.value(), Some(game.truth.values[spot.row]));
            prop_assert_eq!(solution.algorithm() == Algorithm::Database, ply <= depth as usize);
            let best = solution.best_move().map(|&mv| game.edge(&spot, mv).worth(&game.truth.values));
            prop_assert!(best.is_none_or(|it| Some(it) == solution.value()));
        }
    }

    #[test]
    fn a_survey_counts_what_brute_force_does(game in any_games()) {
        let survey = study::survey(&game, 0, &options().symmetry(false)).unwrap();
        let (table, plies) = (Table::of(&game, vec![game.start()], false), plies_of(&game));
        let values = &table.truth.values;
        let counts = (0..).map(|ply| plies.values().filter(|&&it| it == ply).count() as u64);
        prop_assert_eq!(&survey.plies, &counts.take_while(|&count| count > 0).collect::<Vec<_>>());
        prop_assert_eq!((survey.complete, survey.value), (true, Some(values[0])));
        let openings: Vec<_> = table.moves[0].iter().map(|edge| Some(edge.worth(values))).collect();
        prop_assert_eq!(survey.openings.iter().map(|it| it.value()).collect::<Vec<_>>(), openings);
        let won: Vec<_> = (0..values.len()).filter(|&row| values[row] > 0).collect();
        let moves: Vec<_> = won.iter().flat_map(|&row| &table.moves[row]).map(|edge| edge.worth(values) > 0).collect();
        let share = moves.iter().filter(|&&keeps| keeps).count() as f64 / moves.len() as f64;
        prop_assert_eq!(survey.winning_share, (!moves.is_empty()).then_some(share));
        let longest = won.iter().filter_map(|&row| table.truth.remoteness(row)).max();
        prop_assert_eq!(survey.longest_win, longest.filter(|_| !table.truth.meets_reward[0]));
    }

    #[test]
    fn puzzles_are_what_they_claim(game in any_games(), plies in 1..5_u32) {
        let solution = |position: &Position<Spot>| {
            let (spot, mover) = (*position.state(), position.to_move());
            let ahead = position.points(mover) - position.points(mover.other());
            let wins: Vec<_> = game.moves(&spot).filter(|&mv| ahead + game.edge(&spot, mv).worth(&game.truth.values) > 0).collect();
            let is_timed = wins_within(&game, spot, true, ahead, plies) && !wins_within(&game, spot, true, ahead, plies - 1);
            wins.first().copied().filter(|_| is_timed && wins.len() == 1)
        };
        let has_rewards = game.truth.meets_reward[0];
        let found = study::puzzles(&game, plies, if has_rewards { 1 } else { 1000 }, 0, &options()).unwrap();
        for puzzle in &found {
            let position = puzzle.after.iter().fold(Position::new(game.start()), |at, mv| at.play(&game, mv).unwrap());
            prop_assert_eq!((&position, solution(&position)), (&puzzle.position, Some(puzzle.mv)));
        }
        let all = plies_of(&game).into_keys().filter(|&spot| solution(&Position::new(spot)).is_some());
        prop_assert!(has_rewards || found.len() == all.map(|it| game.canonical(it)).collect::<HashSet<_>>().len());
    }
}
