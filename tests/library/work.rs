//! Many questions, and long lines, take work in proportion to their size.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering};

use grundy::{Game, Options, Position, Score, Solver, Step};

/// The calls of `play` allowed for each heap. Quadratic work takes thousands.
const CALLS: u64 = 200;

/// Take one, three or four stones. It panics when it has been played too often.
struct Stones {
    heap: u64,
    formula: bool,
    acyclic: bool,
    calls: AtomicU64,
}

impl Stones {
    /// The game with each choice of hints.
    fn all(heap: u64) -> [Self; 4] {
        [(false, false), (false, true), (true, false), (true, true)]
            .map(|(formula, acyclic)| Stones { heap, formula, acyclic, calls: AtomicU64::new(0) })
    }
}

fn value(heap: u64) -> Score {
    if matches!(heap % 7, 0 | 2) { -1 } else { 1 }
}

impl Game for Stones {
    type State = u64;
    type Move = u64;

    fn start(&self) -> u64 {
        self.heap
    }

    fn moves(&self, &heap: &u64) -> impl Iterator<Item = u64> {
        [1, 3, 4].into_iter().filter(move |&take| take <= heap)
    }

    fn play(&self, heap: &u64, take: &u64) -> Step<u64> {
        let (calls, hints) =
            (self.calls.fetch_add(1, Ordering::Relaxed), [self.formula, self.acyclic]);
        assert!(calls < CALLS * self.heap, "too many calls, with [formula, acyclic] = {hints:?}");
        Step::to(heap - take)
    }

    fn score(&self, _: &u64) -> Score {
        -1
    }

    fn bounds(&self, &heap: &u64) -> RangeInclusive<Score> {
        if self.formula { value(heap)..=value(heap) } else { Score::MIN..=Score::MAX }
    }

    fn acyclic(&self) -> bool {
        self.acyclic
    }
}

fn batch(heaps: impl Iterator<Item = u64> + Clone) {
    for options in [Options::new(), Options::new().outcome_only(true), Options::new().moves(true)] {
        for game in Stones::all(3000) {
            let mut solver = Solver::new(&game, options.clone().threads(1));
            for heap in heaps.clone() {
                let solution = solver.solve_from(&Position::new(heap)).unwrap();
                assert_eq!(solution.outcome(), value(heap).into(), "{heap}");
                let after = solution.best_move().map(|take| -value(heap - take));
                assert_eq!(after, (heap > 0).then_some(value(heap)), "{heap}");
            }
        }
    }
}

#[test]
fn an_ascending_batch() {
    batch(0..=3000);
}

#[test]
fn a_descending_batch() {
    batch((0..=3000).rev());
}

#[test]
fn a_scattered_batch() {
    batch((0..=3000).map(|place| place * 1237 % 3001));
}

#[test]
fn a_line_of_a_hundred_thousand_plies() {
    for game in Stones::all(400_000) {
        let solution = Solver::new(&game, Options::new().line(true).threads(1)).solve().unwrap();
        let mut heap = game.heap;
        for take in solution.line().unwrap() {
            assert_eq!(-value(heap - take), value(heap), "take {take} from {heap}");
            heap -= take;
        }
        assert_eq!(heap, 0);
    }
}
