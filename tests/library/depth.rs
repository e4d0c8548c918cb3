//! No solver's depth is bounded by the thread's stack.

use grundy::graph::TokenGame;
use grundy::petgraph::graph::DiGraph;
use grundy::{Algorithm, Options, Outcome, Solver};

use crate::ALGORITHMS;

const PLIES: u32 = 1_000_000;

fn on_a_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap();
}

fn path_and(more: &[(u32, u32)]) -> TokenGame {
    let edges = (0..PLIES).map(|vertex| (vertex, vertex + 1)).chain(more.iter().copied());
    TokenGame::new(&DiGraph::<(), ()>::from_edges(edges), 0.into())
}

#[test]
fn a_path_of_a_million_moves() {
    on_a_small_stack(|| {
        let game = path_and(&[]);
        for &algorithm in ALGORITHMS {
            let options = Options::new().algorithm(algorithm).line(algorithm == Algorithm::Auto);
            let solution = Solver::new(&game, options).solve().unwrap();
            assert_eq!(solution.outcome(), Outcome::Loss, "{algorithm}");
            assert!(solution.line().is_none_or(|line| line.len() == PLIES as usize));
            if algorithm == Algorithm::Retrograde {
                assert_eq!(solution.remoteness(), Some(PLIES.into()));
            }
        }
    });
}

#[test]
fn a_cycle_of_a_million_moves() {
    on_a_small_stack(|| {
        let solution = grundy::solve(&path_and(&[(PLIES, 0)])).unwrap();
        assert_eq!((solution.value(), solution.algorithm()), (Some(0), Algorithm::Retrograde));
    });
}
