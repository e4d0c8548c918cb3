//! Sums of different games against brute force.

use std::collections::BTreeMap;

use grundy::db::{self, Database};
use grundy::games::nim::Nim;
use grundy::heaps::{HeapGame, HeapRules};
use grundy::partizan::Side::{self, Left, Right};
use grundy::partizan::{Forms, OutcomeClass, Turns};
use grundy::{ErrorKind, Game, Notation, Options, Outcome, Position, Score, Solver, Step, Sum};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::oracle::Table;
use crate::partizan::{Tokens, games, loopy_games};
use crate::seeded;

const HUGE: u64 = 1_000_000_000_000_000_000;
const KAYLES: &str = "0.77";

#[derive(Clone, Debug)]
enum Term {
    /// An octal game's code, and its heap.
    Heap(&'static str, u64),
    Tokens(Tokens),
}

fn octal(code: &str, heap: u64) -> HeapGame {
    HeapGame::new(HeapRules::octal(code).unwrap(), vec![heap])
}

fn heaps() -> impl Strategy<Value = Term> {
    (select(&[KAYLES, "0.333", "0.137"][..]), 0..6_u64).prop_map(|(code, n)| Term::Heap(code, n))
}

fn tokens(games: impl Strategy<Value = Tokens>) -> impl Strategy<Value = Term> {
    games.prop_map(|game| Term::Tokens(game.trimmed(1)))
}

fn finite_terms() -> impl Strategy<Value = Vec<Term>> {
    vec(prop_oneof![heaps(), tokens(games())], 1..=3)
}

fn loopy_terms() -> impl Strategy<Value = Vec<Term>> {
    let others = vec(prop_oneof![heaps(), tokens(loopy_games())], 0..=2);
    (tokens(loopy_games()), others).prop_map(|(first, others)| [vec![first], others].concat())
}

fn sum(terms: &[Term]) -> Sum {
    let plus = |sum: Sum, term: &Term| match term {
        Term::Heap(code, heap) => sum.plus("octal", octal(code, *heap)),
        Term::Tokens(game) => sum.plus("tokens", Turns::new(game.clone(), Left)),
    };
    terms.iter().try_fold(Sum::new(), plus).unwrap()
}

/// The sum by its definition. A state has each term's heaps or tokens; a move is its name, the
/// term's place, and what is left there.
struct Plain<'t>(&'t [Term]);

type State = (Vec<Vec<u64>>, Side);
type Move = (String, usize, Vec<u64>);

/// Each move's name, and the state that it leads to.
fn options<G: Notation>(game: &G, state: &G::State) -> Vec<(String, G::State)> {
    let option = |mv| (game.show_move(state, &mv), game.play(state, &mv).state().clone());
    game.moves(state).map(option).collect()
}

fn widened(tokens: &[usize]) -> Vec<u64> {
    tokens.iter().map(|&token| token as u64).collect()
}

impl Game for Plain<'_> {
    type State = State;
    type Move = Move;

    fn start(&self) -> State {
        let start = |term: &Term| match term {
            Term::Heap(code, heap) => octal(code, *heap).start(),
            Term::Tokens(game) => widened(&Turns::new(game.clone(), Left).start().0),
        };
        (self.0.iter().map(start).collect(), Left)
    }

    fn moves(&self, (states, side): &State) -> impl Iterator<Item = Move> {
        self.0.iter().zip(states).enumerate().flat_map(|(place, (term, state))| {
            let (name, options) = match term {
                Term::Heap(code, heap) => ("octal", options(&octal(code, *heap), state)),
                Term::Tokens(game) => {
                    let state = (state.iter().map(|&token| token as usize).collect(), *side);
                    let options = options(&Turns::new(game.clone(), Left), &state).into_iter();
                    ("tokens", options.map(|(mv, next)| (mv, widened(&next.0))).collect())
                }
            };
            let named =
                move |(mv, next)| (format!("game {} ({name}): {mv}", place + 1), place, next);
            options.into_iter().map(named)
        })
    }

    fn play(&self, (states, side): &State, (_, place, next): &Move) -> Step<State> {
        let mut states = states.clone();
        states[*place] = next.clone();
        Step::to((states, side.other()))
    }

    fn score(&self, _: &State) -> Score {
        -1
    }
}

/// Row 0 is the start with Left to move, and row 1 with Right.
fn table(terms: &[Term], misere: bool) -> Table<State> {
    let starts = [Left, Right].map(|side| (Plain(terms).start().0, side));
    Table::of(&Plain(terms), starts.into(), misere)
}

/// Plays `game` and the plain sum side by side for a few plies, and compares every move's outcome.
fn compare(
    terms: &[Term],
    table: &Table<State>,
    mut row: usize,
    game: &Sum,
    mut solver: Solver<Sum>,
) {
    let (plain, values) = (Plain(terms), &table.truth.values);
    let mut position = Position::new(game.start());
    for ply in 0..4 {
        let (solution, state) = (solver.solve_from(&position).unwrap(), position.state());
        let at = game.show(state);
        assert_eq!(solution.outcome(), values[row].into(), "{at}");
        let names = plain.moves(&table.states[row]).map(|mv| mv.0);
        let edges: BTreeMap<_, _> = names.zip(&table.moves[row]).collect();
        let choices = solution.moves().unwrap();
        let mut found: Vec<_> =
            choices.iter().map(|it| (game.show_move(state, it.mv()), it.outcome())).collect();
        found.sort_by(|a, b| a.0.cmp(&b.0));
        let expected = edges.iter().map(|(name, edge)| (name.clone(), edge.worth(values).into()));
        assert_eq!(found, expected.collect::<Vec<_>>(), "{at}");

        let best = solution.best_move().map(|mv| edges[&game.show_move(state, mv)].worth(values));
        assert_eq!(best, (!edges.is_empty()).then_some(values[row]), "{at}");
        let Some((name, edge)) = edges.iter().cycle().nth(row + 3 * ply) else { return };
        position = position.play(game, &game.read_move(state, name).expect(name)).unwrap();
        row = edge.to;
    }
}

fn agrees(terms: &[Term]) {
    for misere in [false, true] {
        let table = table(terms, misere);
        for (row, game, hints) in [
            (0, sum(terms), true),
            (1, sum(terms).first(Right), true),
            (0, sum(terms).first(Left), false),
        ] {
            let options = Options::new().misere(misere).hints(hints).threads(1);
            let values = Solver::new(&game, options.clone()).values([game.start()]).unwrap();
            assert_eq!(values, [table.truth.values[row]], "misere {misere}, row {row}");
            compare(terms, &table, row, &game, Solver::new(&game, options.moves(true)));
        }
    }
}

fn outcomes(game: &Sum) -> [Outcome; 2] {
    [Left, Right].map(|side| grundy::solve(&game.clone().first(side)).unwrap().outcome())
}

fn true_outcomes(terms: &[Term]) -> [Outcome; 2] {
    let values = table(terms, false).truth.values;
    [values[0].into(), values[1].into()]
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn finite_sums(terms in finite_terms()) {
        agrees(&terms);
    }

    #[test]
    fn loopy_sums(terms in loopy_terms()) {
        agrees(&terms);
    }

    #[test]
    fn a_sum_may_be_a_term(terms in prop_oneof![finite_terms(), loopy_terms()], cut in 0..3_usize) {
        let (outer, inner) = terms.split_at(cut % terms.len());
        prop_assert_eq!(outcomes(&sum(outer).plus("inner", sum(inner))?), true_outcomes(&terms));
    }

    /// The nimber is the one Nim heap beside which the mover loses.
    #[test]
    fn impartial_terms_have_a_nimber(terms in vec(heaps(), 1..=3)) {
        let game = sum(&terms);
        prop_assert!(game.impartial());
        let nimber = grundy::nimber(&game)?;
        let mut forms = Forms::new();
        let form = forms.of_sum(&game)?;
        prop_assert_eq!(form, forms.nimber(nimber)?);
        let beside = [terms, vec![Term::Heap("0.3333333", nimber)]].concat();
        prop_assert!(nimber < 8);
        prop_assert_eq!(true_outcomes(&beside), [Outcome::Loss; 2]);
    }

    #[test]
    fn a_sums_form_is_the_sum_of_its_terms_forms(terms in finite_terms()) {
        let mut forms = Forms::new();
        let whole = forms.of_sum(&sum(&terms))?;
        let class = match true_outcomes(&terms).map(|it| it == Outcome::Win) {
            [true, true] => OutcomeClass::Next,
            [true, false] => OutcomeClass::Left,
            [false, true] => OutcomeClass::Right,
            [false, false] => OutcomeClass::Previous,
        };
        prop_assert_eq!(forms.outcome_class(whole)?, class);
        let mut total = forms.nimber(0)?;
        for term in terms {
            let form = match term {
                Term::Heap(code, heap) => forms.nimber(grundy::nimber(&octal(code, heap))?)?,
                Term::Tokens(game) => forms.of(&Turns::new(game, Left))?,
            };
            total = forms.sum(total, form)?;
        }
        prop_assert_eq!(whole, total);
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn a_sum_passes_check(terms in prop_oneof![finite_terms(), loopy_terms()]) {
        prop_assert!(grundy::check(&sum(&terms[..terms.len().min(2)]))?.complete);
    }

    #[test]
    fn a_sum_has_a_database(terms in prop_oneof![finite_terms(), loopy_terms()], misere: bool) {
        let (game, folder) = (sum(&terms), tempfile::tempdir()?);
        let options = Options::new().misere(misere).moves(true);
        db::build(&game, "sum", &folder, &options)?;
        let mut solver = Solver::new(&game, options).database(&Database::open(&folder)?, "sum")?;
        prop_assert_eq!(solver.solve()?.nodes(), 0);
        compare(&terms, &table(&terms, misere), 0, &game, solver);
    }

    /// Both the row of Kayles and the two heaps of Nim have the nimber 1, as one pin has.
    #[test]
    fn huge_heaps_beside_a_partizan_term(term in tokens(games())) {
        let expected = true_outcomes(&[term.clone(), Term::Heap(KAYLES, 1)]);
        let kayles = sum(&[Term::Heap(KAYLES, HUGE), term.clone()]);
        let nim = sum(&[term]).plus("nim", Nim::new(vec![HUGE, HUGE + 1]))?;
        for game in [kayles, nim] {
            prop_assert_eq!(outcomes(&game), expected);
            let mut solver = Solver::new(&game, Options::new());
            let solution = solver.solve()?;
            if solution.outcome() == Outcome::Win {
                let name = game.show_move(&game.start(), solution.best_move().unwrap());
                let mv = game.read_move(&game.start(), &name).expect(&name);
                let after = Position::new(game.start()).play(&game, &mv)?;
                prop_assert_eq!(solver.solve_from(&after)?.outcome(), Outcome::Loss, "{}", name);
            }
        }
    }
}

#[test]
fn a_move_names_its_game() {
    let game = Sum::new().plus("nim", Nim::new(vec![HUGE])).unwrap();
    let game = game.plus("kayles", octal(KAYLES, 1)).unwrap();
    assert_eq!(grundy::nimber(&game).unwrap(), HUGE + 1);
    let best = grundy::solve(&game).unwrap().best_move().cloned().unwrap();
    let names = [
        format!("game 1 (nim): take {} from heap 1", HUGE - 1),
        "game 2 (kayles): take 1 from heap 1".to_owned(),
    ];
    assert_eq!(game.show_move(&game.start(), &best), names[0]);
    for name in names {
        let mv = game.read_move(&game.start(), &name).expect(&name);
        assert_eq!(game.show_move(&game.start(), &mv), name);
    }
}

#[test]
fn the_empty_sum_is_zero() {
    assert_eq!(outcomes(&Sum::new()), [Outcome::Loss; 2]);
    assert_eq!(grundy::nimber(&Sum::new()).unwrap(), 0);
}

#[test]
fn on_plus_off_is_a_draw_with_no_form() {
    let on = Tokens::one(vec![[vec![vec![0]], vec![]]]);
    let off = Tokens::one(vec![[vec![], vec![vec![0]]]]);
    let game = sum(&[Term::Tokens(on), Term::Tokens(off)]);
    assert_eq!(outcomes(&game), [Outcome::Draw; 2]);
    assert_eq!(Forms::new().of_sum(&game).unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn a_partizan_term_leaves_no_nimber() {
    let one = Tokens::one(vec![[vec![vec![]], vec![]]]);
    let game = sum(&[Term::Heap(KAYLES, 2), Term::Tokens(one)]);
    assert!(!game.impartial());
    assert_eq!(grundy::nimber(&game).unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn a_game_that_is_neither_impartial_nor_partizan_is_no_term() {
    let refusal = Sum::new().plus("nim", Nim::misere(vec![1, 2])).err();
    assert_eq!(refusal.map(|error| error.kind()), Some(ErrorKind::Unsupported));
}
