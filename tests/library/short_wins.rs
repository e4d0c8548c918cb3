//! The look for a short win, beside a table of what each side can force in each number of plies.

use grundy::{Options, Outcome, Position, Score, Solver, Step, from_fn};
use proptest::prelude::*;

/// For each state: its moves, each as a target and whether the mover moves again; and its score.
type Graph = Vec<(Vec<(usize, bool)>, Score)>;

/// The fewest plies in which the mover at state 0 forces a win, or the opponent does.
fn quickest(graph: &Graph, most: u32) -> Option<(Outcome, u64)> {
    // For each state, whether its mover can force a win, and whether the opponent can.
    let mut forced = vec![[false; 2]; graph.len()];
    for plies in 0..=most {
        let row = |(moves, score): &(Vec<(usize, bool)>, Score)| match moves.is_empty() {
            true => [*score > 0, *score < 0],
            false => [
                moves.iter().any(|&(to, again)| forced[to][usize::from(!again)]),
                moves.iter().all(|&(to, again)| forced[to][usize::from(again)]),
            ],
        };
        forced = graph.iter().map(row).collect();
        if let Some(side) = forced[0].iter().position(|&it| it) {
            return Some(([Outcome::Win, Outcome::Loss][side], plies.into()));
        }
    }
    None
}

fn graphs() -> impl Strategy<Value = Graph> {
    (2..60_usize).prop_flat_map(|size| {
        let moves = prop::collection::vec((0..size, prop::bool::weighted(0.15)), 0..4);
        prop::collection::vec((moves, -2..=1_i64), size)
    })
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn it_finds_the_quickest_win_or_says_that_there_is_none(graph in graphs(), most in 0..40_u32) {
        let play = |_: &usize, &(to, again): &(usize, bool)| if again { Step::to(to).again() } else { Step::to(to) };
        let game = from_fn(0_usize, |&at: &usize| graph[at].0.clone(), play, |&at| graph[at].1);
        let mut solver = Solver::new(&game, Options::new().within(most).line(true));
        let found = solver.solve_from(&Position::new(0)).unwrap();
        let expected = quickest(&graph, most);
        prop_assert_eq!(found.remoteness().map(|it| (found.outcome(), it)), expected);
        prop_assert_eq!(found.no_win_within(), expected.is_none().then_some(most));
        if let Some(line) = found.line() {
            prop_assert_eq!(Some(line.len() as u64), found.remoteness());
            prop_assert!(graph[line.last().map_or(0, |it| it.0)].0.is_empty());
        }
    }
}
