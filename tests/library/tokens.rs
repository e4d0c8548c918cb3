//! Genera, loopy nimbers and partizan games made impartial, on random graphs against brute force.

use std::collections::HashMap;

use grundy::partizan::{Impartial, Partizan, PartizanNotation, Side};
use grundy::{Game, Nimber, Notation, Options, Outcome, Position, Score, Solver, Step, Sum};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::seeded;

/// Each vertex's targets.
type Graph = Vec<Vec<usize>>;

const SIZE: usize = 7;

fn graphs() -> impl Strategy<Value = Graph> {
    vec(vec(0..SIZE, 0..4), SIZE)
}

fn acyclic_graphs() -> impl Strategy<Value = Graph> {
    let downwards = |(from, targets): (usize, Vec<usize>)| {
        targets.into_iter().filter_map(|to| to.checked_rem(from)).collect()
    };
    graphs().prop_map(move |graph| graph.into_iter().enumerate().map(downwards).collect())
}

fn mex(values: Vec<Nimber>) -> Nimber {
    (0..).find(|it| !values.contains(it)).unwrap()
}

#[derive(Clone)]
struct Token {
    graph: Graph,
    start: usize,
    loopy: bool,
}

impl Game for Token {
    type State = usize;
    type Move = usize;

    fn start(&self) -> usize {
        self.start
    }
    fn moves(&self, &vertex: &usize) -> impl Iterator<Item = usize> {
        (0..SIZE).filter(move |to| self.graph[vertex].contains(to))
    }
    fn play(&self, _: &usize, &to: &usize) -> Step<usize> {
        Step::to(to)
    }
    fn score(&self, _: &usize) -> Score {
        -1
    }
    fn impartial(&self) -> bool {
        !self.loopy
    }
    fn loopy(&self) -> bool {
        self.loopy
    }
}

impl Notation for Token {
    fn show(&self, vertex: &usize) -> String {
        vertex.to_string()
    }
    fn show_move(&self, _: &usize, to: &usize) -> String {
        to.to_string()
    }
}

/// A token with Left's graph and Right's.
struct TwoColours([Graph; 2]);

impl Partizan for TwoColours {
    type State = usize;
    type Move = usize;

    fn start(&self) -> usize {
        SIZE - 1
    }
    fn moves(&self, &vertex: &usize, side: Side) -> impl Iterator<Item = usize> {
        (0..SIZE).filter(move |to| self.0[side as usize][vertex].contains(to))
    }
    fn play(&self, _: &usize, _: Side, &to: &usize) -> usize {
        to
    }
}

impl PartizanNotation for TwoColours {
    fn show(&self, vertex: &usize) -> String {
        vertex.to_string()
    }
    fn show_move(&self, _: &usize, _: Side, to: &usize) -> String {
        to.to_string()
    }
}

fn nimber(graph: &Graph, vertex: usize) -> Nimber {
    mex(graph[vertex].iter().map(|&to| nimber(graph, to)).collect())
}

/// Of a token beside Nim heaps of two and of one.
fn misere_nimber(graph: &Graph, at: [usize; 3], known: &mut HashMap<[usize; 3], Nimber>) -> Nimber {
    if !known.contains_key(&at) {
        let [vertex, twos, ones] = at;
        let mut options: Vec<_> = graph[vertex].iter().map(|&to| [to, twos, ones]).collect();
        if twos > 0 {
            options.extend([[vertex, twos - 1, ones], [vertex, twos - 1, ones + 1]]);
        }
        options.extend(ones.checked_sub(1).map(|ones| [vertex, twos, ones]));
        let values: Vec<_> = options.iter().map(|&it| misere_nimber(graph, it, known)).collect();
        known.insert(at, if values.is_empty() { 1 } else { mex(values) });
    }
    known[&at]
}

/// Who wins three tokens, wherever that is not a draw.
fn outcomes(graph: &Graph) -> HashMap<[usize; 3], Outcome> {
    let mut known = HashMap::new();
    loop {
        let before = known.len();
        for at in (0..SIZE.pow(3)).map(|it| [it % SIZE, it / SIZE % SIZE, it / SIZE / SIZE]) {
            let moved = |token, to| std::array::from_fn(|it| if it == token { to } else { at[it] });
            let after: Vec<Option<Outcome>> = (0..3)
                .flat_map(|token| graph[at[token]].iter().map(move |&to| moved(token, to)))
                .map(|it: [usize; 3]| known.get(&it).copied())
                .collect();
            if after.contains(&Some(Outcome::Loss)) {
                known.insert(at, Outcome::Win);
            } else if after.iter().all(|it| *it == Some(Outcome::Win)) {
                known.insert(at, Outcome::Loss);
            }
        }
        if known.len() == before {
            return known;
        }
    }
}

fn tokens(graph: &Graph, starts: [usize; 3]) -> Sum {
    let token = |start| Token { graph: graph.clone(), start, loopy: true };
    starts.into_iter().fold(Sum::new(), |sum, start| sum.plus("token", token(start)).unwrap())
}

/// Follows the winner's best moves against every defence. `line` has the states on the way here.
fn assert_progress(
    sum: &Sum,
    solver: &mut Solver<Sum>,
    state: <Sum as Game>::State,
    line: &mut Vec<<Sum as Game>::State>,
    done: &mut Vec<<Sum as Game>::State>,
) {
    assert!(!line.contains(&state), "the winner goes round");
    if !done.contains(&state) {
        let solution = solver.solve_from(&Position::new(state.clone())).unwrap();
        assert_eq!(solution.outcome(), Outcome::Win);
        let after = sum.play(&state, solution.best_move().unwrap()).state().clone();
        line.push(state);
        for reply in sum.moves(&after) {
            assert_progress(sum, solver, sum.play(&after, &reply).state().clone(), line, done);
        }
        done.extend(line.pop());
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_genus_has_the_misere_nimbers_beside_heaps_of_two(graph in acyclic_graphs()) {
        let game = Token { graph: graph.clone(), start: 0, loopy: false };
        let (mut solver, mut known) = (Solver::new(&game, Options::default()), HashMap::new());
        for vertex in 0..SIZE {
            let genus = solver.genus(&vertex)?;
            prop_assert_eq!(genus.nimber(), nimber(&graph, vertex));
            for twos in 0..8 {
                let expected = misere_nimber(&graph, [vertex, twos, 0], &mut known);
                prop_assert_eq!(genus.misere_nimber(twos), expected);
            }
        }
    }

    #[test]
    fn tokens_on_cycles_add_up_and_the_winner_makes_progress(
        graph in graphs(),
        starts in vec([0..SIZE, 0..SIZE, 0..SIZE], 6),
    ) {
        let known = outcomes(&graph);
        for at in starts {
            let (sum, expected) = (tokens(&graph, at), *known.get(&at).unwrap_or(&Outcome::Draw));
            let mut solver = Solver::new(&sum, Options::default());
            prop_assert_eq!(solver.solve()?.outcome(), expected);
            prop_assert_eq!(solver.loopy_nimber(&sum.start())?.outcome(), expected);
            if expected == Outcome::Win {
                assert_progress(&sum, &mut solver, sum.start(), &mut Vec::new(), &mut Vec::new());
            }
        }
    }

    #[test]
    fn an_impartial_version_has_both_sides_moves(left in acyclic_graphs(), right in acyclic_graphs()) {
        let both: Graph = left.iter().zip(&right).map(|(a, b)| [&a[..], &b[..]].concat()).collect();
        let game = Impartial::new(TwoColours([left, right]));
        prop_assert_eq!(grundy::nimber(&game)?, nimber(&both, SIZE - 1));
    }
}
