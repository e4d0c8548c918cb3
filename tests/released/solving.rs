//! Solvers, their options and their results.

use std::ops::RangeInclusive;
use std::time::Duration;

use grundy::{
    Algorithm, Cancel, Choice, Coverage, Game, Limit, Nimber, Notation, Options, Outcome, Player,
    Position, Progress, Result, Score, Solution, Solver, Step,
};

use crate::borrowing::Local;
use crate::stones::{Heap, Take};

#[test]
fn a_solution_has_its_parts() -> Result<()> {
    let options = Options::default()
        .algorithm(Algorithm::Retrograde)
        .hints(true)
        .symmetry(true)
        .misere(false)
        .threads(1_usize)
        .outcome_only(false)
        .moves(true)
        .line(true)
        .time(Duration::from_secs(600))
        .memory(1_usize << 28)
        .cancel(Cancel::default())
        .progress(|progress: &Progress| {
            let _: (u64, Duration) = (progress.nodes, progress.elapsed);
            let _: &Option<RangeInclusive<Score>> = &progress.bounds;
        });
    let solution: Solution<Take> = Solver::new(&Local::new("", 4), options).solve()?;
    assert_eq!((solution.outcome(), solution.value()), (Outcome::Win, Some(1_i64)));
    assert!(solution.bounds().is_none_or(|bounds: RangeInclusive<Score>| bounds == (1..=1)));
    assert_eq!((solution.to_move(), solution.limit()), (Player::First, None::<Limit>));
    assert_eq!(solution.best_move().map(|take: &Take| *take.0), Some(1));
    assert_eq!(solution.line().map(<[Take]>::len), Some(3));
    assert_eq!((solution.repeats(), solution.remoteness()), (false, Some(3_u64)));
    assert_eq!(solution.algorithm(), Algorithm::Retrograde);
    let _: (u64, Duration) = (solution.nodes(), solution.elapsed());
    let choices: &[Choice<Take>] = solution.moves().unwrap();
    let choices: Vec<_> = choices.iter().map(|it| (*it.mv().0, it.outcome(), it.value())).collect();
    assert_eq!(choices, [(1, Outcome::Win, Some(1_i64)), (2, Outcome::Loss, Some(-1))]);
    Ok(())
}

#[test]
fn a_solver_answers_many_questions() -> Result<()> {
    let (game, heaps) = (Local::new("", 4), [Heap("", 3), Heap("", 5)]);
    let mut solver = Solver::new(&game, Options::new());
    assert_eq!(solver.values(heaps.clone())?, vec![-1_i64, 1]);
    assert_eq!(solver.outcomes(heaps)?, vec![Outcome::Loss, Outcome::Win]);
    let nimber: Nimber = solver.nimber(&Heap("", 5))?;
    assert_eq!(nimber, 2_u64);
    let position = Position::new(game.start()).play(&game, &Take(&1))?;
    assert_eq!((position.state().1, position.points(Player::First)), (3, 0_i64));
    assert_eq!(position.to_move(), Player::First.other());
    assert_eq!(solver.solve_from(&position)?.outcome(), Outcome::Loss);
    Ok(())
}

#[test]
fn each_algorithm_has_its_name() -> Result<()> {
    use Algorithm::*;
    for algorithm in [Auto, Minimax, WinLose, AlphaBeta, Retrograde, Nimbers] {
        let options = Options::new().algorithm(algorithm);
        assert_eq!(Solver::new(&Local::new("", 9), options).solve()?.outcome(), Outcome::Loss);
    }
    let all = [Auto, Minimax, WinLose, AlphaBeta, Retrograde, Nimbers, Sums, ClosedForm, Database];
    let names = "auto minimax win-lose alpha-beta retrograde nimbers sums closed-form database";
    assert_eq!(all.map(|it| it.to_string()).join(" "), names);
    assert_eq!(Algorithm::default(), Auto);
    Ok(())
}

#[test]
fn outcomes_and_players_have_their_names() {
    for outcome in [Outcome::from(5_i64), Outcome::from(-5), Outcome::from(0), Outcome::Unknown] {
        let name = match outcome {
            Outcome::Win => "win",
            Outcome::Loss => "loss",
            Outcome::Draw => "draw",
            Outcome::Unknown => "unknown",
        };
        assert_eq!(outcome.to_string(), name);
    }
    for player in [Player::First, Player::Second] {
        let name = match player {
            Player::First => "first",
            Player::Second => "second",
        };
        assert_eq!(player.to_string(), name);
    }
}

#[test]
fn a_cancel_is_shared_by_its_clones() {
    let cancel = Cancel::new();
    cancel.clone().cancel();
    assert!(cancel.is_cancelled());
    cancel.reset();
    assert!(!cancel.is_cancelled());
}

#[test]
fn a_step_has_its_parts() {
    let step: Step<String> = Step::to(1).reward(2).again().map(|state| state.to_string());
    assert_eq!((&step.state()[..], step.points(), step.is_again()), ("1", 2_i64, true));
}

#[test]
fn a_check_says_what_it_covered() -> Result<()> {
    let coverage: Coverage = grundy::check(&Local::new("", 4))?;
    let Coverage { positions, solved, playouts, complete, .. } = coverage;
    assert_eq!((positions, complete), (5_u64, true));
    let _: [u64; 2] = [solved, playouts];
    Ok(())
}

#[test]
fn closures_make_a_game() {
    let most = 2;
    let game = grundy::from_fn(4_u8, |&n| 1..=n.min(most), |n, take| Step::to(n - take), |_| -1);
    assert_eq!(game.moves(&game.start()).collect::<Vec<u8>>(), [1, 2]);
    assert_eq!((game.play(&4, &1), game.score(&0)), (Step::to(3), -1));
    assert_eq!([game.show(&4), game.show_move(&4, &1)], ["4", "1"]);
}

#[test]
fn only_the_rules_and_their_texts_are_required() {
    struct Over;
    impl Game for Over {
        type State = u8;
        type Move = ();

        fn start(&self) -> u8 {
            0
        }
        fn moves(&self, _: &u8) -> impl Iterator<Item = ()> {
            std::iter::empty()
        }
        fn play(&self, _: &u8, (): &()) -> Step<u8> {
            Step::to(0)
        }
        fn score(&self, _: &u8) -> Score {
            0
        }
    }
    impl Notation for Over {
        fn show(&self, _: &u8) -> String {
            "over".to_owned()
        }
        fn show_move(&self, _: &u8, (): &()) -> String {
            String::new()
        }
    }
    assert_eq!((Over.bounds(&0), Over.candidates(&0).count()), (Score::MIN..=Score::MAX, 0));
    assert_eq!((Over.key_bits(), Over.decode(0), Over.canonical(1)), (None, None, 1));
    assert_eq!((Over.layer(&0), Over.acyclic(), Over.impartial()), (0, false, false));
    assert_eq!(Over.parts(&1).collect::<Vec<_>>(), [1]);
    assert_eq!((Over.nimber(&0), Over.move_to_nimber(&0, 0)), (None, None));
    assert_eq!((&Over.identify(&0)[..], Over.read_move(&0, "")), ("over", None));
    let position = Position::new(0);
    assert_eq!((Over.picture(&position), Over.cells(&position, &())), (None, vec![]));
    assert_eq!((Over.details(&position, 0), Over.same_rules(&Over)), (vec![], false));
}
