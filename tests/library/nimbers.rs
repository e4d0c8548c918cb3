//! Nimbers of random games against their definition.

use std::collections::HashMap;
use std::time::Duration;

use grundy::heaps::{HeapGame, HeapRules};
use grundy::{
    Algorithm, ErrorKind, Game, Limit, Nimber, Notation, Options, Position, Score, Solver, Step,
};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;

use crate::{ALGORITHMS, seeded};

/// Knuth's MMIX generator.
struct Random(u64);

impl Random {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % end
    }
}

fn mex(values: &[Nimber]) -> Nimber {
    let mut seen = vec![false; values.len() + 1];
    values.iter().for_each(|&value| seen[values.len().min(value as usize)] = true);
    seen.iter().take_while(|&&seen| seen).count() as Nimber
}

#[derive(Clone, Copy, PartialEq)]
enum Lie {
    Parts,
    Nimber,
    WrongMove,
    IllegalMove,
}

/// Tokens on a graph without cycles. A move replaces one token with those of an option of its
/// vertex, and is the token's place and the option's.
#[derive(Clone)]
struct Tokens {
    options: Vec<Vec<Vec<usize>>>,
    nimbers: Vec<Nimber>,
    start: Vec<usize>,
    /// Only single tokens have keys, so this suits only a search by parts.
    key_bits: Option<u32>,
    formulas: bool,
    lie: Option<Lie>,
}

impl Tokens {
    /// Each vertex has up to `width` options among the `reach` before it, of up to `most` tokens.
    fn random(seed: u64, vertices: usize, width: usize, reach: usize, most: usize) -> Self {
        let (mut random, mut options) = (Random(seed), vec![vec![]]);
        for vertex in 1..vertices {
            let count = random.below(width + 1);
            let option = |_| {
                let tokens = 0..=random.below(most);
                tokens.map(|_| vertex - 1 - random.below(reach.min(vertex))).collect()
            };
            options.push((0..count).map(option).collect());
        }
        Self::new(options)
    }

    fn new(options: Vec<Vec<Vec<usize>>>) -> Self {
        let (nimbers, start) = (Vec::new(), vec![options.len() - 1]);
        let mut game =
            Tokens { options, nimbers, start, key_bits: None, formulas: false, lie: None };
        for options in &game.options {
            let seen: Vec<_> = options.iter().map(|option| game.xor(option)).collect();
            game.nimbers.push(mex(&seen));
        }
        game
    }

    fn xor(&self, tokens: &[usize]) -> Nimber {
        tokens.iter().fold(0, |sum, &token| sum ^ self.nimbers[token])
    }

    /// By a search of the whole position, which adds nothing up.
    fn whole(&self, state: &State, misere: bool, known: &mut HashMap<State, Nimber>) -> Nimber {
        if let Some(&nimber) = known.get(state) {
            return nimber;
        }
        let next = |mv| self.whole(self.play(state, &mv).state(), misere, known);
        let seen: Vec<_> = self.moves(state).map(next).collect();
        let nimber = if seen.is_empty() { misere.into() } else { mex(&seen) };
        known.insert(state.clone(), nimber);
        nimber
    }

    /// States of one to three tokens, the first of them the start.
    fn sample(&self, seed: u64, count: usize) -> Vec<State> {
        let (mut random, vertices) = (Random(seed), self.options.len());
        let state = |_| (0..=random.below(3)).map(|_| random.below(vertices)).collect();
        [self.start()].into_iter().chain((0..count).map(state)).collect()
    }
}

type State = Vec<usize>;

impl Game for Tokens {
    type State = State;
    type Move = (usize, usize);

    fn start(&self) -> State {
        self.start.clone()
    }

    fn moves(&self, tokens: &State) -> impl Iterator<Item = (usize, usize)> {
        let own =
            move |place: usize| (0..self.options[tokens[place]].len()).map(move |it| (place, it));
        (0..tokens.len()).flat_map(own)
    }

    fn play(&self, tokens: &State, &(place, option): &(usize, usize)) -> Step<State> {
        let mut next = tokens.clone();
        let vertex = next.remove(place);
        next.extend(&self.options[vertex][option]);
        next.retain(|&token| !self.options[token].is_empty());
        next.sort_unstable();
        Step::to(next)
    }

    fn score(&self, _: &State) -> Score {
        -1
    }

    fn key_bits(&self) -> Option<u32> {
        self.key_bits
    }

    /// An odd factor spreads the vertices over all the bits.
    fn key(&self, tokens: &State) -> u128 {
        assert!(tokens.len() < 2, "only parts have keys");
        let number = tokens.first().map_or(0, |&token| token as u128 + 1);
        number.wrapping_mul(0x9e37_79b9_7f4a_7c15) % (1 << self.key_bits.unwrap())
    }

    fn impartial(&self) -> bool {
        true
    }

    fn parts(&self, tokens: &State) -> impl Iterator<Item = State> {
        let kept = if self.lie == Some(Lie::Parts) { 1 } else { tokens.len() };
        tokens.iter().take(kept).map(|&token| vec![token])
    }

    fn nimber(&self, tokens: &State) -> Option<Nimber> {
        let error = Nimber::from(self.lie == Some(Lie::Nimber) && tokens == &[2]);
        (self.formulas && tokens.iter().all(|token| token % 5 == 2))
            .then(|| self.xor(tokens) + error)
    }

    fn move_to_nimber(&self, tokens: &State, target: Nimber) -> Option<(usize, usize)> {
        let reaches = |mv: &_| self.xor(self.play(tokens, mv).state()) == target;
        match self.lie {
            Some(Lie::WrongMove) => self.moves(tokens).next(),
            Some(Lie::IllegalMove) => Some((9, 9)),
            _ => self.moves(tokens).find(|mv| self.formulas && reaches(mv)),
        }
    }
}

impl Notation for Tokens {
    fn show(&self, tokens: &State) -> String {
        format!("{tokens:?}")
    }

    fn show_move(&self, _: &State, mv: &(usize, usize)) -> String {
        format!("{mv:?}")
    }
}

/// Asks one solver about all the states, in turn for the nimber or for the outcome first.
fn assert_agrees(
    game: &Tokens,
    options: Options,
    states: &[State],
    mut truth: impl FnMut(&State) -> Nimber,
) {
    let mut solver = Solver::new(game, options);
    for (turn, state) in states.iter().enumerate() {
        let nimber = truth(state);
        if turn % 2 == 1 {
            assert_eq!(solver.nimber(state).unwrap(), nimber, "{state:?}");
        }
        let solution = solver.solve_from(&Position::new(state.clone())).unwrap();
        assert_eq!(solution.value(), Some(if nimber == 0 { -1 } else { 1 }), "{state:?}");
        assert_eq!(solution.best_move().is_some(), game.moves(state).next().is_some());
        if let Some(mv) = solution.best_move().filter(|_| nimber != 0) {
            assert_eq!(truth(game.play(state, mv).state()), 0, "{state:?}: {mv:?} does not win");
        }
        assert_eq!(solver.nimber(state).unwrap(), nimber, "{state:?}");
    }
}

/// No key; one that leaves room beside it; one that leaves little; one that is too long to pack.
const KEYS: [Option<u32>; 4] = [None, Some(16), Some(56), Some(100)];

fn assert_agrees_with_any_key(game: Tokens, seed: u64) {
    for key_bits in KEYS {
        let game = Tokens { key_bits, ..game.clone() };
        assert_agrees(&game, Options::new(), &game.sample(seed, 30), |state| game.xor(state));
    }
}

/// The nimbers of the heaps below `count`. The kth digit is about taking k stones, from 0.
fn naive(digits: &[u8], unequal: bool, count: usize) -> Vec<u16> {
    let (mut nimbers, mut span) = (Vec::<u16>::new(), 1);
    for heap in 0..count {
        let mut seen = vec![false; span + 1];
        for (take, digit) in digits.iter().enumerate().take(heap + 1) {
            let rest = heap - take;
            if digit & 1 != 0 && rest == 0 {
                seen[0] = true;
            }
            if digit & 2 != 0 && rest > 0 {
                seen[usize::from(nimbers[rest])] = true;
            }
            if digit & 4 != 0 {
                let (seen, nimbers, mut small) = (&mut seen[..], &nimbers[..], 1);
                while 2 * small + (unequal as usize) <= rest {
                    seen[(nimbers[small] ^ nimbers[rest - small]) as usize] = true;
                    small += 1;
                }
            }
        }
        let nimber = seen.iter().take_while(|&&seen| seen).count();
        span = span.max((nimber + 1).next_power_of_two());
        nimbers.push(nimber as u16);
    }
    nimbers
}

fn octal(digits: &[u8], unequal: bool) -> HeapRules {
    let rest: String = digits[1..].iter().map(u8::to_string).collect();
    let rules = HeapRules::octal(&format!("{}.{rest}", digits[0])).unwrap();
    if unequal { rules.unequal() } else { rules }
}

/// Every heap's nimber, and legal winning moves from some pairs of heaps.
fn assert_heaps(rules: HeapRules, expected: &[u16]) {
    let game = HeapGame::new(rules, Vec::new());
    let mut solver = Solver::new(&game, Options::new());
    for (heap, &nimber) in (0..).zip(expected) {
        assert_eq!(solver.nimber(&vec![heap]).unwrap(), Nimber::from(nimber), "heap {heap}");
    }
    let xor = |heaps: &[u64]| heaps.iter().fold(0, |sum, &heap| sum ^ expected[heap as usize]);
    let mut random = Random(1);
    for _ in 0..10 {
        let heaps = [(); 2].map(|()| random.below(expected.len()) as u64).to_vec();
        let solution = solver.solve_from(&Position::new(heaps.clone())).unwrap();
        assert_eq!(solution.value() == Some(1), xor(&heaps) != 0, "{heaps:?}");
        if xor(&heaps) != 0 {
            let best = solution.best_move().unwrap();
            assert!(game.moves(&heaps).any(|mv| mv == *best), "{heaps:?}: {best:?}");
            assert_eq!(xor(game.play(&heaps, best).state()), 0, "{heaps:?}: {best:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn small_sums_agree_with_a_search_of_the_whole(seed: u64, formulas: bool, misere: bool) {
        let game = Tokens { formulas, ..Tokens::random(seed, 7, 4, 7, 2) };
        let (options, mut known) = (Options::new().misere(misere), HashMap::new());
        let minimax = options.clone().algorithm(Algorithm::Minimax);
        for options in [options.clone(), options.hints(false), minimax] {
            let truth = |state: &_| game.whole(state, misere, &mut known);
            assert_agrees(&game, options, &game.sample(seed, 8), truth);
        }
    }

    #[test]
    fn every_algorithm_plays_misere(seed: u64) {
        let game = Tokens { formulas: true, ..Tokens::random(seed, 7, 4, 7, 2) };
        let mut known = HashMap::new();
        for &algorithm in ALGORITHMS {
            let mut solver = Solver::new(&game, Options::new().misere(true).algorithm(algorithm));
            for state in game.sample(seed, 4) {
                let solution = solver.solve_from(&Position::new(state.clone())).unwrap();
                let lost = game.whole(&state, true, &mut known) == 0;
                prop_assert_eq!(solution.outcome() == grundy::Outcome::Loss, lost, "{}", algorithm);
            }
        }
    }

    #[test]
    fn octal_games_agree_with_a_naive_mex(
        splits: bool,
        rest in vec(0..8_u8, 1..6),
        unequal in proptest::bool::weighted(0.3),
    ) {
        let digits = [vec![4 * u8::from(splits)], rest].concat();
        assert_heaps(octal(&digits, unequal), &naive(&digits, unequal, 3000));
    }

    #[test]
    fn subtraction_games_agree_with_a_naive_mex(takes in btree_set(1..90_u64, 1..8)) {
        let digits: Vec<_> = (0..90).map(|take| 3 * u8::from(takes.contains(&take))).collect();
        assert_heaps(HeapRules::subtraction(takes).unwrap(), &naive(&digits, false, 3000));
    }
}

// These games have far more moves than a search plays before it starts to prune.
proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn large_graphs(seed: u64, reach in 10..3000_usize) {
        assert_agrees_with_any_key(Tokens::random(seed, 20_000, 12, reach, 1), seed);
    }

    #[test]
    fn large_graphs_with_parts(seed: u64, reach in 10..3000_usize, formulas: bool) {
        let game = Tokens { formulas, ..Tokens::random(seed, 15_000, 14, reach, 3) };
        assert_agrees_with_any_key(game, seed);
    }

    /// The first vertices are Nim heaps, and some later ones can move to most of them.
    #[test]
    fn large_graphs_with_large_nimbers(seed: u64, heaps in 60..300_usize, most in 1..3_usize) {
        let mut options = Tokens::random(seed, 10_000, 12, 500, most).options;
        for (vertex, options) in options.iter_mut().enumerate() {
            if vertex <= heaps {
                *options = (0..vertex).map(|heap| vec![heap]).collect();
            } else if vertex % 99 == 0 {
                options.extend((0..heaps + 1 - vertex % 7).map(|heap| vec![heap]));
            }
        }
        assert_agrees_with_any_key(Tokens::new(options), seed);
    }
}

#[test]
fn a_large_game_is_pruned() {
    let game = Tokens::random(5, 60_000, 12, 3000, 1);
    let nodes = |algorithm| {
        let mut solver = Solver::new(&game, Options::new().algorithm(algorithm));
        let start = (0..60_000).rfind(|&vertex| game.options[vertex].len() > 8).unwrap();
        solver.solve_from(&Position::new(vec![start])).unwrap().nodes()
    };
    assert!(nodes(Algorithm::Nimbers) < nodes(Algorithm::Minimax));
}

#[test]
fn games_with_rare_and_common_values_agree_with_a_naive_mex() {
    for digits in [&[0, 6][..], &[0, 1, 6], &[0, 5, 6], &[0, 1, 2, 7], &[0, 3, 7, 6]] {
        assert_heaps(octal(digits, false), &naive(digits, false, 60_000));
    }
}

#[test]
fn grundys_game_agrees_with_a_naive_mex() {
    assert_heaps(octal(&[4], true), &naive(&[4], true, 60_000));
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Flaw {
    None,
    Undeclared,
    Reward,
    ExtraTurn,
    Draw,
    Cycle,
}

/// Count down by one. A flaw shows at the last step.
struct Countdown(u64, Flaw);

impl Game for Countdown {
    type State = u64;
    type Move = ();

    fn start(&self) -> u64 {
        self.0
    }

    fn moves(&self, &left: &u64) -> impl Iterator<Item = ()> {
        (left > 0).then_some(()).into_iter()
    }

    fn play(&self, &left: &u64, (): &()) -> Step<u64> {
        match (left, self.1) {
            (1, Flaw::Reward) => Step::to(0).reward(5),
            (1, Flaw::ExtraTurn) => Step::to(0).again(),
            (1, Flaw::Cycle) => Step::to(2),
            _ => Step::to(left - 1),
        }
    }

    fn score(&self, _: &u64) -> Score {
        if self.1 == Flaw::Draw { 0 } else { -1 }
    }

    fn impartial(&self) -> bool {
        self.1 != Flaw::Undeclared
    }
}

impl Notation for Countdown {
    fn show(&self, left: &u64) -> String {
        left.to_string()
    }

    fn show_move(&self, _: &u64, (): &()) -> String {
        "down".to_owned()
    }
}

#[test]
fn a_game_of_a_million_moves_fits_a_small_stack() {
    let work = || {
        let game = Countdown(1_000_001, Flaw::None);
        assert_eq!(grundy::nimber(&game).unwrap(), 1);
        assert_eq!(grundy::solve(&game).unwrap().value(), Some(1));
        assert_eq!(Solver::new(&game, Options::new().misere(true)).nimber(&game.0).unwrap(), 0);
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap();
}

#[test]
fn a_limit_is_an_error_and_leaves_the_solver_usable() {
    let countdown = Countdown(u64::MAX, Flaw::None);
    let heaps = HeapGame::new(octal(&[0, 0, 0, 7], false), Vec::new());
    for (options, limit) in [
        (Options::new().time(Duration::from_millis(100)), Limit::Time),
        (Options::new().memory(1 << 18), Limit::Memory),
    ] {
        let mut solver = Solver::new(&countdown, options.clone());
        assert_eq!(solver.nimber(&u64::MAX).unwrap_err().kind(), ErrorKind::Limit(limit));
        assert_eq!(solver.nimber(&3).unwrap(), 1, "after {limit:?}");
        let mut solver = Solver::new(&heaps, options);
        assert_eq!(solver.nimber(&vec![1 << 60]).unwrap_err().kind(), ErrorKind::Limit(limit));
        assert_eq!(solver.nimber(&vec![6]).unwrap(), 2, "after {limit:?}");
    }
}

#[test]
fn a_game_that_is_not_impartial_has_a_value_but_no_nimber() {
    for (flaw, reason, value) in [
        (Flaw::Undeclared, "does not declare", 1),
        (Flaw::Reward, "reward", 6),
        (Flaw::ExtraTurn, "extra turn", -1),
        (Flaw::Draw, "draw", 0),
        (Flaw::Cycle, "repeat", 0),
    ] {
        for start in [3, 100_001] {
            let game = Countdown(start, flaw);
            let mut solver = Solver::new(&game, Options::new());
            for _ in 0..2 {
                let error = solver.nimber(&start).unwrap_err();
                assert_eq!(error.kind(), ErrorKind::Unsupported, "{flaw:?}");
                assert!(error.to_string().contains(reason), "{flaw:?}: {error}");
                assert_eq!(solver.solve().unwrap().value(), Some(value), "{flaw:?}");
            }
            assert_eq!(grundy::solve(&game).unwrap().value(), Some(value), "{flaw:?}");
        }
    }
}

#[track_caller]
fn assert_caught(game: &impl Notation, words: &str) {
    let error = grundy::check(game).expect_err(words);
    assert_eq!(error.kind(), ErrorKind::Flaw, "{error}");
    assert!(error.to_string().contains(words), "{words:?} is not in: {error}");
}

#[test]
fn check_catches_wrong_hints_on_nimbers() {
    let nim = (0..5).map(|heap| (0..heap).map(|left| vec![left]).collect()).collect();
    let honest = Tokens { start: vec![3, 4], formulas: true, ..Tokens::new(nim) };
    grundy::check(&honest).unwrap();
    for (lie, words) in [
        (Lie::Parts, "the parts add up to"),
        (Lie::Nimber, "`nimber` gives 3 for [2], but it is 2"),
        (Lie::WrongMove, "`move_to_nimber`"),
        (Lie::IllegalMove, "no legal move"),
    ] {
        assert_caught(&Tokens { lie: Some(lie), ..honest.clone() }, words);
    }
}

#[test]
fn check_catches_a_false_claim_to_be_impartial() {
    grundy::check(&Countdown(4, Flaw::None)).unwrap();
    for flaw in [Flaw::Reward, Flaw::ExtraTurn, Flaw::Draw, Flaw::Cycle] {
        assert_caught(&Countdown(4, flaw), "says it is impartial");
    }
}
