//! Random partizan games against brute force.

use std::collections::HashMap;
use std::time::Duration;

use grundy::partizan::Side::{self, Left, Right};
use grundy::partizan::{Form, Forms, OutcomeClass, Partizan, PartizanNotation, Turns};
use grundy::{Algorithm, ErrorKind, Limit, Options, Outcome, Position, Solver, check};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::oracle::Table;
use crate::seeded;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Lie {
    Parts,
    Negative,
    Form,
    Advantage,
}

/// Tokens on a graph. A move replaces one token with those of an option of its vertex.
/// The vertex `v ^ 1` is the negative of `v`.
#[derive(Clone, Debug, Default)]
pub struct Tokens {
    /// Left's options and Right's, for each even vertex.
    options: Vec<[Vec<Vec<usize>>; 2]>,
    /// The even vertices, as bits, whose moves are listed so often that they count as large.
    large: u8,
    start: Vec<usize>,
    /// For each even vertex, the free moves that it is worth to each side.
    advantages: Vec<[Option<i64>; 2]>,
    lie: Option<Lie>,
}

/// The token's place, the option's, and which copy of the move it is.
type Move = [usize; 3];

impl Tokens {
    /// One token, on the first vertex.
    pub fn one(options: Vec<[Vec<Vec<usize>>; 2]>) -> Self {
        Tokens { options, start: vec![0], ..Tokens::default() }
    }

    /// The same game with each move listed once, and with no more than `count` of its tokens.
    pub fn trimmed(mut self, count: usize) -> Self {
        self.start.truncate(count);
        Tokens { large: 0, ..self }
    }
}

impl Partizan for Tokens {
    type State = Vec<usize>;
    type Move = Move;

    fn start(&self) -> Vec<usize> {
        self.start.clone()
    }

    fn moves(&self, tokens: &Vec<usize>, side: Side) -> impl Iterator<Item = Move> {
        tokens.iter().enumerate().flat_map(move |(place, &token)| {
            let copies = if self.large >> (token / 2) & 1 == 1 { 15 } else { 1 };
            let count = self.options[token / 2][side as usize ^ (token & 1)].len();
            (0..count * copies).map(move |it| [place, it / copies, it % copies])
        })
    }

    fn play(&self, tokens: &Vec<usize>, side: Side, &[place, option, _]: &Move) -> Vec<usize> {
        let mut next = tokens.clone();
        let token = next.remove(place);
        let option = &self.options[token / 2][side as usize ^ (token & 1)][option];
        next.extend(option.iter().map(|it| it ^ (token & 1)));
        next.sort_unstable();
        next
    }

    fn parts(&self, tokens: &Vec<usize>) -> impl Iterator<Item = Vec<usize>> {
        tokens.iter().skip((self.lie == Some(Lie::Parts)).into()).map(|&token| vec![token])
    }

    fn negative(&self, tokens: &Vec<usize>) -> Option<Vec<usize>> {
        Some(tokens.iter().map(|it| it ^ usize::from(self.lie != Some(Lie::Negative))).collect())
    }

    fn form(&self, tokens: &Vec<usize>, _: &mut Forms) -> Option<Form> {
        (tokens.is_empty() || self.lie == Some(Lie::Form)).then_some(Form::ZERO)
    }

    fn advantage(&self, tokens: &Vec<usize>, side: Side) -> Option<i64> {
        let own = |token: &usize| self.advantages.get(token / 2)?[side as usize ^ (token & 1)];
        let lies = self.lie == Some(Lie::Advantage) && side == Left && *tokens == self.start;
        if lies { Some(9) } else { tokens.iter().map(own).sum() }
    }
}

impl PartizanNotation for Tokens {
    fn show(&self, tokens: &Vec<usize>) -> String {
        format!("{tokens:?}")
    }

    fn show_move(&self, _: &Vec<usize>, _: Side, mv: &Move) -> String {
        format!("{mv:?}")
    }
}

struct Brute<'g> {
    game: &'g Tokens,
    misere: bool,
    known: HashMap<(Vec<usize>, i64, Side), bool>,
}

impl<'g> Brute<'g> {
    fn new(game: &'g Tokens, misere: bool) -> Self {
        Brute { game, misere, known: HashMap::new() }
    }

    /// Whether the mover wins, when Left has `spare` free moves too, or Right minus as many.
    fn wins(&mut self, tokens: Vec<usize>, spare: i64, side: Side) -> bool {
        let key = (tokens, spare, side);
        if let Some(&wins) = self.known.get(&key) {
            return wins;
        }
        let moves = self.game.moves(&key.0, side).filter(|mv| mv[2] == 0);
        let mut options: Vec<_> =
            moves.map(|mv| (self.game.play(&key.0, side, &mv), spare)).collect();
        options.extend((spare * sign(side) > 0).then(|| (key.0.clone(), spare - sign(side))));
        let wins = (self.misere && options.is_empty())
            || options.into_iter().any(|(next, spare)| !self.wins(next, spare, side.other()));
        self.known.insert(key, wins);
        wins
    }
}

fn sign(side: Side) -> i64 {
    if side == Left { 1 } else { -1 }
}

pub fn games() -> impl Strategy<Value = Tokens> {
    let side = |vertex: usize| vec(vec(0..(2 * vertex).max(1), 0..=vertex.min(2)), 0..3);
    let options: Vec<_> = (0..4).map(|vertex| [side(vertex), side(vertex)]).collect();
    let large = prop_oneof![Just(0), Just(15), 0..16_u8];
    (options, large, vec(0..8_usize, 1..4), any::<bool>()).prop_map(
        |(options, large, start, bounded)| {
            let game = Tokens { options, large, start, ..Tokens::default() };
            let mut brute = Brute::new(&game, false);
            let mut advantage = |token, side: Side| {
                (-3..=3).rev().find(|n| !brute.wins(vec![token], -n * sign(side), side.other()))
            };
            let vertices = if bounded { 0..4 } else { 0..0 };
            let advantages =
                vertices.map(|it| [Left, Right].map(|side| advantage(2 * it, side))).collect();
            Tokens { advantages, ..game }
        },
    )
}

/// Games in which a token may come back to a vertex. Half of them start with a token beside its
/// negative.
pub fn loopy_games() -> impl Strategy<Value = Tokens> {
    // A token splits only on its way from the upper four vertices to the lower, so states are few.
    let side = |vertex: usize| {
        let (one, two) = (vec(0..4 + vertex / 2 * 4, 0..=1), vec(0..4_usize, 1..=1 + vertex / 2));
        vec(prop_oneof![3 => one, 1 => two], 0..3)
    };
    let options: Vec<_> = (0..4).map(|vertex| [side(vertex), side(vertex)]).collect();
    let large = prop_oneof![3 => Just(0), 1 => 0..16_u8];
    (options, large, vec(0..8_usize, 1..3), any::<bool>()).prop_map(
        |(options, large, mut start, paired)| {
            start.extend(paired.then_some(start[0] ^ 1));
            Tokens { options, large, start, ..Tokens::default() }
        },
    )
}

fn outcome(wins: bool) -> Outcome {
    if wins { Outcome::Win } else { Outcome::Loss }
}

fn by(algorithm: Algorithm) -> Options {
    Options::new().algorithm(algorithm).threads(1)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn solvers_agree_with_brute_force(game in games()) {
        for (options, misere) in [
            (by(Algorithm::Sums), false),
            (by(Algorithm::Sums).symmetry(false), false),
            (by(Algorithm::Sums).hints(false), false),
            (by(Algorithm::Auto), false),
            (by(Algorithm::WinLose), false),
            (by(Algorithm::Auto), true),
        ] {
            let mut brute = Brute::new(&game, misere);
            for (side, moves) in [(Left, false), (Right, false), (Right, true)] {
                let turns = Turns::new(game.clone(), side);
                let options = options.clone().misere(misere).moves(moves);
                let solution = Solver::new(&turns, options).solve()?;
                let wins = brute.wins(game.start(), 0, side);
                prop_assert_eq!(solution.outcome(), outcome(wins));
                let mut is_winning =
                    |mv| !brute.wins(game.play(&game.start, side, mv), 0, side.other());
                let can_move = game.moves(&game.start, side).next().is_some();
                prop_assert_eq!(solution.best_move().map(&mut is_winning), can_move.then_some(wins));
                for choice in solution.moves().unwrap_or_default() {
                    prop_assert_eq!(choice.outcome(), outcome(is_winning(choice.mv())));
                }
            }
        }
    }

    #[test]
    fn a_games_form_tells_who_wins_beside_any_integer(game in games(), spare in -2..=2_i64) {
        let (mut forms, mut brute) = (Forms::new(), Brute::new(&game, false));
        let form = forms.of(&Turns::new(game.clone(), Left))?;
        let number = forms.number((spare as i32).into())?;
        let sum = forms.sum(form, number)?;
        let class = match [Left, Right].map(|side| brute.wins(game.start(), spare, side)) {
            [true, true] => OutcomeClass::Next,
            [true, false] => OutcomeClass::Left,
            [false, true] => OutcomeClass::Right,
            [false, false] => OutcomeClass::Previous,
        };
        prop_assert_eq!(forms.outcome_class(sum)?, class);
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn loopy_games_agree_with_brute_force(game in loopy_games()) {
        let starts = vec![(game.start(), Left), (game.start(), Right)];
        let turns = Turns::new(game, Left);
        let tables = [false, true].map(|misere| Table::of(&turns, starts.clone(), misere));
        for (algorithm, hints, misere) in [
            (Algorithm::Auto, true, false),
            (Algorithm::Auto, false, false),
            (Algorithm::Auto, true, true),
            (Algorithm::Retrograde, true, false),
            (Algorithm::Sums, true, false),
        ] {
            let table = &tables[usize::from(misere)];
            let solver = || Solver::new(&turns, by(algorithm).hints(hints).misere(misere));
            let (mut reused, mut chosen) = (solver(), HashMap::new());
            for (row, state) in table.states.iter().enumerate().take(24) {
                let at = format!("{algorithm}, hints {hints}, misere {misere}, at {state:?}");
                let value = table.truth.values[row];
                let may_refuse = algorithm == Algorithm::Sums && table.truth.meets_cycle[row];
                let refused = |error: grundy::Error| {
                    assert!(may_refuse && error.kind() == ErrorKind::Unsupported, "{at}: {error}");
                };
                if let Ok(found) = solver().values([state.clone()]).map_err(refused) {
                    prop_assert_eq!(found, [value], "{}", at);
                }
                if let Ok(found) = solver().outcomes([state.clone()]).map_err(refused) {
                    prop_assert_eq!(found, [value.into()], "{}", at);
                }
                let position = Position::new(state.clone());
                let Ok(solution) = reused.solve_from(&position).map_err(refused) else { continue };
                prop_assert_eq!(solution.outcome(), value.into(), "{}", at);
                prop_assert_eq!(solution.best_move().is_none(), table.moves[row].is_empty());
                if let Some(mv) = solution.best_move() {
                    let step = grundy::Game::play(&turns, state, mv);
                    prop_assert_eq!(table.edge(&step).worth(&table.truth.values), value, "{}", at);
                    chosen.extend(solution.makes_progress().then(|| (state.clone(), step)));
                }
            }
            prop_assert!(!table.goes_round(&chosen, |value| value > 0), "{algorithm}: {chosen:?}");
        }
    }
}

/// Left may pass for ever in `on`, and Right in its negative, `off`.
#[test]
fn on_and_off_do_not_cancel() {
    let on = Tokens::one(vec![[vec![vec![0]], vec![]]]);
    for start in [vec![0, 1], vec![0, 0, 1, 1], vec![0, 0, 1]] {
        for (side, large) in [(Left, 0), (Right, 0), (Left, 1)] {
            let game = Turns::new(Tokens { start: start.clone(), large, ..on.clone() }, side);
            let solver = || Solver::new(&game, Options::new());
            assert_eq!(solver().values([(start.clone(), side)]).unwrap(), [0], "{start:?}");
            assert_eq!(solver().outcomes([(start.clone(), side)]).unwrap(), [Outcome::Draw]);
            assert_eq!(solver().solve().unwrap().outcome(), Outcome::Draw, "{start:?}");
            assert!(Forms::new().of(&game).is_err(), "{start:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn check_passes_sound_hints(game in games()) {
        let start = game.start[..1].to_vec();
        check(&Turns::new(Tokens { large: 0, start, ..game }, Left))?;
    }
}

#[test]
fn check_names_each_wrong_hint() {
    let game = |lie| {
        let options = vec![[vec![vec![]], vec![]]];
        Turns::new(Tokens { options, start: vec![0, 0, 0, 1], lie, ..Tokens::default() }, Left)
    };
    assert!(check(&game(None)).unwrap().complete);
    for (lie, name) in [
        (Lie::Parts, "`parts`"),
        (Lie::Negative, "`negative`"),
        (Lie::Form, "`form`"),
        (Lie::Advantage, "`advantage`"),
    ] {
        let error = check(&game(Some(lie))).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Flaw);
        assert!(error.to_string().contains(name), "{lie:?}: {error}");
    }
}

#[test]
fn a_game_with_a_cycle_has_an_outcome_but_no_form() {
    let options = vec![[vec![vec![0]], vec![vec![0]]], [vec![vec![]], vec![]]];
    let game = Turns::new(Tokens { options, start: vec![0, 2], ..Tokens::default() }, Left);
    assert_eq!(grundy::solve(&game).unwrap().outcome(), Outcome::Draw);
    let refusal = Solver::new(&game, by(Algorithm::Sums)).solve().unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Unsupported);
    assert!(Forms::new().of(&game).unwrap_err().to_string().contains("repeat"));
}

/// Left takes one stone, and Right two. The multiples of three are worth 0.
struct Stones(u64);

impl Partizan for Stones {
    type State = u64;
    type Move = u64;

    fn start(&self) -> u64 {
        self.0
    }

    fn moves(&self, heap: &u64, side: Side) -> impl Iterator<Item = u64> {
        heap.checked_sub(1 + side as u64).into_iter()
    }

    fn play(&self, _: &u64, _: Side, next: &u64) -> u64 {
        *next
    }
}

#[test]
fn a_deep_game_fits_a_small_stack() {
    let work = || {
        let (mut forms, game) = (Forms::new(), Turns::new(Stones(100_002), Left));
        assert_eq!(forms.of(&game).unwrap(), Form::ZERO);
        for algorithm in [Algorithm::Sums, Algorithm::Auto, Algorithm::WinLose] {
            assert_eq!(Solver::new(&game, by(algorithm)).solve().unwrap().outcome(), Outcome::Loss);
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap();
}

#[test]
fn limits_end_the_search_without_a_guess() {
    let game = Turns::new(Stones(u64::MAX), Left);
    for (options, limit) in [
        (by(Algorithm::Auto).time(Duration::from_millis(20)), Limit::Time),
        (by(Algorithm::Auto).memory(4 << 20), Limit::Memory),
    ] {
        let error = Forms::with_options(options.clone()).of(&game).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit(limit));
        let solution = Solver::new(&game, options.algorithm(Algorithm::Sums)).solve().unwrap();
        assert_eq!((solution.outcome(), solution.limit()), (Outcome::Unknown, Some(limit)));
    }
}
