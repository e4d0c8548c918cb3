//! The rule checker: a broken game for each rule, and no false alarm on sound ones.

use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU32, Ordering};

use grundy::{ErrorKind, Game, Notation, Score, Step, check, from_fn};
use proptest::prelude::*;

use self::Fault::*;
use crate::random_game::{games, rewards_between_cycles};
use crate::seeded;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    Sound,
    /// This method changes its answer.
    Fickle(&'static str),
    PlayReliesOnMoves,
    EqualButOtherMoves,
    EqualButOtherHash,
    OneName,
    Unreadable,
    Misread,
    KeyCollides,
    KeyExceedsWidth,
    WidthExceeds128,
    KeyMisdecodes,
    KeySometimesDecodes,
    ImageHasOtherValue,
    ImageHasOtherOptions,
    BoundsTooHigh,
    BoundsTooLow,
    BoundsEmpty,
    DropsBest,
    OffersIllegal,
    Repeats,
    RepeatsWithReward,
    Overflows,
    Panics,
}

/// Take one or two stones; the multiples of three lose. Most faults lie at four stones.
struct Stones {
    heap: u32,
    fault: Fault,
    /// Keeps every line of play apart, which makes the game huge.
    remembers: bool,
    calls: AtomicU32,
    last_asked: AtomicU32,
}

#[derive(Clone, Debug, Default)]
struct Heap {
    left: u32,
    history: u64,
    /// `Eq` ignores these two, though the rules read the first and `Hash` the second.
    cramped: bool,
    salted: bool,
}

impl PartialEq for Heap {
    fn eq(&self, other: &Self) -> bool {
        (self.left, self.history) == (other.left, other.history)
    }
}

impl Eq for Heap {}

impl Hash for Heap {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.left, self.history, self.salted).hash(hasher);
    }
}

fn heap(left: u32) -> Heap {
    Heap { left, ..Heap::default() }
}

impl Stones {
    fn small(fault: Fault) -> Self {
        Stones { heap: 10, fault, remembers: false, calls: 0.into(), last_asked: 0.into() }
    }

    fn large(fault: Fault) -> Self {
        Stones { heap: 60, remembers: true, ..Self::small(fault) }
    }

    /// 0, or by turns 0 and 1 where `method` is the fickle one.
    fn whim(&self, method: &'static str, here: bool) -> u32 {
        let fickle = here && self.fault == Fickle(method);
        if fickle { self.calls.fetch_add(1, Ordering::Relaxed) % 2 } else { 0 }
    }
}

impl Game for Stones {
    type State = Heap;
    type Move = u32;

    fn start(&self) -> Heap {
        heap(self.heap + self.whim("start", true))
    }

    fn moves(&self, state: &Heap) -> impl Iterator<Item = u32> {
        self.last_asked.store(state.left, Ordering::Relaxed);
        1..=state.left.min(2) - u32::from(state.cramped) - self.whim("moves", state.left == 4)
    }

    fn play(&self, state: &Heap, &take: &u32) -> Step<Heap> {
        let history = if self.remembers { 2 * state.history + u64::from(take) } else { 0 };
        let next = Heap { history, ..heap(state.left - take) };
        match (self.fault, state.left, take) {
            (PlayReliesOnMoves, 4, _) if self.last_asked.load(Ordering::Relaxed) < 2 => {
                Step::to(heap(0))
            }
            (EqualButOtherMoves, 5, 1) => Step::to(Heap { cramped: true, ..next }),
            (EqualButOtherHash, 5, 1) => Step::to(Heap { salted: true, ..next }),
            (Repeats, 4, 2) => Step::to(heap(4)),
            (RepeatsWithReward, 4, 2) => Step::to(heap(4)).reward(1),
            (Overflows, 3 | 4, 1) => Step::to(next).reward(Score::MAX).again(),
            (Panics, 4, _) => panic!("four is unlucky"),
            _ => Step::to(next).reward(self.whim("play", state.left == 4).into()),
        }
    }

    fn score(&self, _: &Heap) -> Score {
        Score::from(self.whim("score", true)) - 1
    }

    fn bounds(&self, state: &Heap) -> RangeInclusive<Score> {
        match (self.fault, state.left) {
            (BoundsTooHigh, 3) => 1..=1,
            (BoundsTooLow, 4 | 3) => -1..=-1,
            (BoundsEmpty, 4) => RangeInclusive::new(1, -1),
            (RepeatsWithReward | Overflows, _) => Score::MIN..=Score::MAX,
            _ => -1..=1 + Score::from(self.whim("bounds", state.left == 4)),
        }
    }

    fn candidates(&self, state: &Heap) -> impl Iterator<Item = (u32, i32)> {
        let takes = match (self.fault, state.left) {
            (DropsBest, 4) => 2..=2,
            (OffersIllegal, 4) => 1..=3,
            _ => 1..=state.left.min(2) - self.whim("candidates", state.left == 4),
        };
        takes.map(|take| (take, 0))
    }

    fn key_bits(&self) -> Option<u32> {
        Some(if self.fault == WidthExceeds128 { 129 } else { 4 }).filter(|_| !self.remembers)
    }

    fn key(&self, state: &Heap) -> u128 {
        match (self.fault, state.left) {
            (KeyCollides, 4) => 9,
            (KeyExceedsWidth, 4) => 16,
            (_, left) => (left + self.whim("key", left == 4)).into(),
        }
    }

    fn decode(&self, key: u128) -> Option<Heap> {
        match (self.fault, key) {
            (KeyMisdecodes, 4) => Some(heap(5)),
            (KeySometimesDecodes, 4) => None,
            _ => Some(heap(key as u32)),
        }
    }

    fn canonical(&self, state: Heap) -> Heap {
        match (self.fault, state.left) {
            (ImageHasOtherValue, 4) => heap(3),
            // Both are wins, so the values alone would not tell.
            (ImageHasOtherOptions, 4) => heap(1),
            (_, left) => Heap { left: left - self.whim("canonical", left == 4), ..state },
        }
    }

    fn acyclic(&self) -> bool {
        self.fault != RepeatsWithReward
    }
}

impl Notation for Stones {
    fn show(&self, state: &Heap) -> String {
        state.left.to_string()
    }

    fn show_move(&self, state: &Heap, take: &u32) -> String {
        if (self.fault, state.left) == (OneName, 4) { "some".into() } else { take.to_string() }
    }

    fn read_move(&self, state: &Heap, text: &str) -> Option<u32> {
        match (self.fault, state.left) {
            (Unreadable, 4) => None,
            (Misread, 4) => Some(1),
            _ => text.parse().ok(),
        }
    }
}

const AT_FOUR: &str = "\n  in the position: 4\n  after the moves: 2, 2, 2";
const AT_FIVE: &str = "\n  in the position: 5\n  after the moves: 1, 2, 2";

fn flaw_of(game: &Stones) -> String {
    let error = check(game).expect_err(&format!("{:?} was missed", game.fault));
    assert_eq!(error.kind(), ErrorKind::Flaw, "{error}");
    error.to_string()
}

/// The message must say `what`, say how to fix it, and end with `place`.
#[track_caller]
fn finds(fault: Fault, what: &str, place: &str) {
    let message = flaw_of(&Stones::small(fault));
    let is_right = message.contains(what) && message.ends_with(place);
    assert!(is_right && message.contains("\n  to fix it: "), "{fault:?}: {message}");
}

#[test]
fn a_small_game_is_covered_whole() {
    let coverage = check(&Stones::small(Sound)).unwrap();
    assert_eq!((coverage.complete, coverage.positions, coverage.solved), (true, 11, 11));
    assert_eq!(coverage.to_string(), "all 11 reachable positions");
}

#[test]
fn rules_that_answer_differently_when_asked_twice() {
    let twice = |method| format!("`{method}` answers differently when asked twice");
    for method in ["moves", "play", "bounds", "candidates", "key", "canonical"] {
        finds(Fickle(method), &twice(method), AT_FOUR);
    }
    finds(Fickle("score"), &twice("score"), "position: 0\n  after the moves: 2, 2, 2, 2, 2");
    finds(Fickle("start"), &twice("start"), "in the position: 10");
    finds(PlayReliesOnMoves, &twice("play"), AT_FOUR);
}

#[test]
fn equal_states_that_differ() {
    let equal = "`1` leads to a state that equals an earlier one but has";
    finds(EqualButOtherMoves, &format!("{equal} other moves"), AT_FIVE);
    finds(EqualButOtherHash, &format!("{equal} another hash"), AT_FIVE);
}

#[test]
fn bad_notation() {
    finds(OneName, "two moves have the name `some`", AT_FOUR);
    finds(Unreadable, "the move `1` does not read back", AT_FOUR);
    finds(Misread, "the move `2` does not read back", AT_FOUR);
}

#[test]
fn bad_keys() {
    finds(KeyCollides, "the key 9 collides with that of 9", AT_FOUR);
    finds(KeyExceedsWidth, "the key 16 exceeds the width of 4 bits", AT_FOUR);
    finds(WidthExceeds128, "`key_bits` is 129", "in the position: 10");
    finds(KeyMisdecodes, "the key 4 does not decode", AT_FOUR);
    finds(KeySometimesDecodes, "the key 4 does not decode", AT_FOUR);
}

#[test]
fn a_false_symmetry() {
    finds(ImageHasOtherValue, "`canonical` gives 3", AT_FOUR);
    finds(ImageHasOtherOptions, "`canonical` gives 1, which has other options", AT_FOUR);
}

#[test]
fn bounds_that_exclude_the_value() {
    let at_three = "in the position: 3\n  after the moves: 1, 2, 2, 2";
    finds(BoundsTooHigh, "the bounds 1 to 1 exclude the value, -1", at_three);
    finds(BoundsTooLow, "the bounds -1 to -1 exclude 1, which the bounds after `1`", AT_FOUR);
    finds(BoundsEmpty, "the bounds 1 to -1 exclude every value", AT_FOUR);
}

#[test]
fn bad_move_hints() {
    finds(DropsBest, "drops every best move, such as `1`", AT_FOUR);
    finds(OffersIllegal, "offers `3`, which is not a legal move", AT_FOUR);
}

#[test]
fn a_false_claim_that_play_never_repeats() {
    finds(Repeats, "never repeats a position, but it does", &format!("{AT_FOUR}\n  the cycle: 2"));
}

#[test]
fn games_without_a_value() {
    finds(RepeatsWithReward, "reward", "\n  the cycle: 2");
    finds(Overflows, "overflow", "");
}

#[test]
fn a_panic_is_a_flaw() {
    let message = flaw_of(&Stones::small(Panics));
    assert_eq!(message, format!("the game panics: four is unlucky{AT_FOUR}"));
}

#[test]
fn a_large_game_is_sampled_alike_each_time() {
    let coverage = check(&Stones::large(Sound)).unwrap();
    assert!(!coverage.complete && coverage.playouts > 1 && coverage.solved > 1000, "{coverage:?}");
    assert_eq!(check(&Stones::large(Sound)).unwrap(), coverage);
}

#[test]
fn a_flaw_deep_in_the_endgames_is_found() {
    for (fault, what, left) in [(BoundsTooHigh, "exclude the value", 3), (DropsBest, "drops", 4)] {
        let message = flaw_of(&Stones::large(fault));
        let place = format!("in the position: {left}\n  after the moves: ");
        assert!(message.contains(what) && message.contains(&place), "{message}");
    }
}

#[test]
fn a_sample_that_reaches_no_endgame_says_so() {
    let coverage =
        check(&from_fn(u32::MAX, |&n| 0..n.min(1), |n, _| Step::to(n - 1), |_| -1)).unwrap();
    assert_eq!(coverage.solved, 0);
    assert!(coverage.to_string().contains("check a smaller setup"), "{coverage}");
}

#[test]
fn closures_make_a_game() {
    let row = [1, 2, 5, 2];
    let cards = from_fn(
        (0, row.len()),
        |&(from, to)| if from < to { vec!['l', 'r'] } else { vec![] },
        |&(from, to), &end| match end {
            'l' => Step::to((from + 1, to)).reward(row[from]),
            _ => Step::to((from, to - 1)).reward(row[to - 1]),
        },
        |_| 0,
    );
    let solution = grundy::solve(&cards).unwrap();
    assert_eq!((solution.value(), solution.best_move()), (Some(2), Some(&'l')));
    assert_eq!(cards.show(&cards.start()), "(0, 4)");
    assert_eq!(cards.read_move(&cards.start(), "'r'"), Some('r'));
    assert!(check(&cards).unwrap().complete);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn sound_hints_raise_no_alarm(
        game in prop_oneof![games(false, false), games(false, true), games(true, false)],
    ) {
        let coverage = check(&game);
        prop_assert!(coverage.as_ref().is_ok_and(|it| it.complete), "{coverage:?}");
    }

    #[test]
    fn rewards_on_no_cycle_raise_no_alarm(game in rewards_between_cycles()) {
        let coverage = check(&game);
        prop_assert!(coverage.as_ref().is_ok_and(|it| it.complete), "{coverage:?}");
    }
}
