//! Time, memory, cancellation and progress.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use grundy::{Cancel, ErrorKind, Game, Limit, Options, Outcome, Position, Score, Solver, Step};

use crate::ALGORITHMS;

/// Count down by one. Each move takes the time given, so that a search can last without growing.
struct Countdown(Duration);

impl Game for Countdown {
    type State = u64;
    type Move = ();

    fn start(&self) -> u64 {
        u64::MAX
    }

    fn moves(&self, &left: &u64) -> impl Iterator<Item = ()> {
        (left > 0).then_some(()).into_iter()
    }

    fn play(&self, left: &u64, (): &()) -> Step<u64> {
        std::thread::sleep(self.0);
        Step::to(left - 1)
    }

    fn score(&self, _: &u64) -> Score {
        -1
    }
}

const QUICK: Countdown = Countdown(Duration::ZERO);
const SLOW: Countdown = Countdown(Duration::from_micros(200));

#[test]
fn a_limit_gives_unknown_and_leaves_the_solver_usable() {
    for &algorithm in ALGORITHMS {
        let options = Options::new().algorithm(algorithm);
        for (game, options, limit) in [
            (SLOW, options.clone().time(Duration::from_millis(100)), Limit::Time),
            (QUICK, options.memory(1 << 20), Limit::Memory),
        ] {
            let mut solver = Solver::new(&game, options);
            let cut = solver.solve().unwrap();
            assert_eq!(
                (cut.limit(), cut.outcome()),
                (Some(limit), Outcome::Unknown),
                "{algorithm}"
            );
            assert_eq!((cut.value(), cut.best_move(), cut.remoteness()), (None, None, None));
            let small = solver.solve_from(&Position::new(1)).unwrap();
            assert_eq!(small.outcome(), Outcome::Win, "{algorithm} after {limit:?}");
        }
    }
}

#[test]
fn progress_is_reported_until_the_search_is_cancelled() {
    for &algorithm in ALGORITHMS {
        let (cancel, reports) = (Cancel::new(), Arc::new(Mutex::new(Vec::new())));
        let options = Options::new().algorithm(algorithm).cancel(cancel.clone());
        let log = reports.clone();
        let options = options.time(Duration::from_secs(60)).progress(move |progress| {
            let mut log = log.lock().unwrap();
            log.push((progress.nodes, progress.elapsed));
            if log.len() == 2 {
                cancel.cancel();
            }
        });
        let solution = Solver::new(&SLOW, options).solve().unwrap();
        assert_eq!(solution.limit(), Some(Limit::Cancelled), "{algorithm}");
        assert_eq!(solution.outcome(), Outcome::Unknown);
        let reports = reports.lock().unwrap();
        assert!(reports[0] < reports[1] && reports[1].0 <= solution.nodes(), "{reports:?}");
    }
}

#[test]
fn work_without_a_partial_result_fails_at_a_limit() {
    let options = Options::new().memory(1 << 20);
    let mut solver = Solver::new(&QUICK, options.clone());
    let full = ErrorKind::Limit(Limit::Memory);
    assert_eq!(solver.values([3, u64::MAX]).unwrap_err().kind(), full);
    assert_eq!(solver.outcomes([u64::MAX]).unwrap_err().kind(), full);
    assert_eq!(grundy::graph::export(&QUICK, &options).unwrap_err().kind(), full);
}
