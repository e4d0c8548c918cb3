//! The dense solver on random rule sets, beside brute force and the analysis that lists every move.

use std::collections::HashSet;

use grundy::db::{self, Database};
use grundy::script::{Board, BoardState};
use grundy::{Algorithm, Game, Options, Position, Solver};

use super::{for_rule_sets, generate};
use crate::brute_force::Graph;
use crate::plain::Plain;

/// Every state that play reaches, unless there are more than `most`.
fn states(board: &Board, most: usize) -> Option<Vec<BoardState>> {
    let mut all = vec![board.start()];
    let mut seen: HashSet<_> = all.iter().cloned().collect();
    let mut next = 0;
    while let Some(state) = all.get(next).cloned() {
        let children = board.moves(&state).map(|mv| board.play(&state, &mv).state().clone());
        all.extend(children.filter(|child| seen.insert(child.clone())));
        next += 1;
        if all.len() > most {
            return None;
        }
    }
    Some(all)
}

/// Both must give about 150 of the `states` the same value and remoteness.
fn assert_agrees<'b>(board: &'b Board, solver: &mut Solver<'b, Board>, states: &[BoardState]) {
    let mut plain =
        Solver::new(board, Options::new().algorithm(Algorithm::Retrograde).hints(false));
    for state in states.iter().step_by(1 + states.len() / 150) {
        let position = Position::new(state.clone());
        let [found, expected] =
            [&mut *solver, &mut plain].map(|it| it.solve_from(&position).unwrap());
        assert_eq!((found.value(), found.remoteness()), (expected.value(), expected.remoteness()));
    }
}

#[test]
fn databases_hold_every_position_with_its_value_and_remoteness() {
    let [dense, folded, cyclic] = for_rule_sets(250, generate::tiny_shape, |rules, board, rng| {
        let Some(states) = states(board, 2000) else { return [false; 3] };
        let symmetry = rng.below(3) > 0;
        let options = Options::new().symmetry(symmetry).threads(1 + rng.below(2));
        let folder = tempfile::tempdir().unwrap();
        let summary =
            db::build(board, "random", &folder, &options).unwrap_or_else(|it| panic!("{it}"));
        let database = Database::open(&folder).unwrap();
        database.verify().unwrap();
        assert!(symmetry || summary.positions == states.len() as u64, "the count");
        // It is not trusted, so each of its positions is tested against the rules too.
        let mut solver = Solver::new(board, options).database(&database, "random").unwrap();
        assert_agrees(board, &mut solver, &states);
        let graph = Graph::explore(rules, vec![rules.start()], 500);
        if let Some(graph) = &graph {
            assert_eq!(solver.solve().unwrap().value(), Some(graph.values()[0]), "the value");
        }
        let manifest = std::fs::read_to_string(folder.path().join("manifest.json")).unwrap();
        let has = |text| manifest.contains(text);
        [has("\"slices\""), has("\"folds_colours\": true"), graph.is_some_and(|it| it.has_cycle())]
    });
    assert!(dense >= 55 && folded >= 3 && cyclic >= 10, "{dense}, {folded}, {cyclic}");
}

/// Later positions come first, so that the solver must take in new ones again and again.
#[test]
fn a_solver_goes_on_from_what_it_has_solved() {
    let [large] = for_rule_sets(400, generate::tiny_shape, |_, board, _| {
        let Some(mut states) = states(board, 12_000).filter(|it| it.len() > 2500) else {
            return [false];
        };
        states.reverse();
        let mut solver =
            Solver::new(board, Options::new().algorithm(Algorithm::Retrograde).threads(2));
        assert_agrees(board, &mut solver, &states);
        [true]
    });
    assert!(large >= 1, "{large}");
}
