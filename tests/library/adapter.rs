//! Graphs as games, and games as graphs.

use grundy::graph::{NotATree, TokenGame, export};
use grundy::petgraph::graph::{DiGraph, NodeIndex, UnGraph};
use grundy::petgraph::visit::{EdgeRef, NodeFiltered, Reversed};
use grundy::{Game, Options, Score, Solver};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::oracle::{Edge, Truth};
use crate::random_game::{games, rewards_between_cycles};
use crate::seeded;

fn values(game: &TokenGame, count: usize) -> Vec<Score> {
    Solver::new(game, Options::new()).values(0..count).unwrap()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_directed_graph_is_a_game(table in prop_oneof![games(true, false), games(false, true)]) {
        let (count, mut moves) = (table.rows(), table.moves);
        let mut graph = DiGraph::new();
        let nodes: Vec<_> = (0..count).map(|_| graph.add_node(())).collect();
        for (from, edges) in moves.iter_mut().enumerate() {
            for edge in edges {
                edge.again = false;
                graph.add_edge(nodes[from], nodes[edge.to], edge.reward);
            }
        }
        let paid = TokenGame::with_rewards(&graph, nodes[0], |edge| *edge.weight());
        prop_assert_eq!(values(&paid, count), Truth::of(&moves, &vec![0; count]).values);
        moves.iter_mut().flatten().for_each(|edge| edge.reward = 0);
        let unpaid = TokenGame::new(&graph, nodes[0]);
        prop_assert_eq!(values(&unpaid, count), Truth::of(&moves, &vec![-1; count]).values);
    }

    #[test]
    fn a_tree_is_played_away_from_its_root(
        names in Just((0..20_u32).collect::<Vec<_>>()).prop_shuffle(),
        links in vec(any::<(usize, bool)>(), 19),
    ) {
        let (mut moves, mut edges) = (vec![Vec::new(); 20], Vec::new());
        for (place, (pick, flip)) in (1..).zip(links) {
            let (parent, child) = (names[pick % place], names[place]);
            moves[parent as usize].push(Edge { to: child as usize, reward: 0, again: false });
            edges.push(if flip { (child, parent) } else { (parent, child) });
        }
        let game = TokenGame::tree(&UnGraph::<(), ()>::from_edges(edges), names[0].into()).unwrap();
        prop_assert_eq!(game.start(), names[0] as usize);
        prop_assert_eq!(values(&game, 20), Truth::of(&moves, &[-1; 20]).values);
    }

    #[test]
    fn a_game_is_a_graph(
        game in prop_oneof![games(true, false), games(false, true), rewards_between_cycles()],
    ) {
        let graph = export(&game, &Options::new().symmetry(false)).unwrap();
        prop_assert_eq!(graph.node_weights().next().unwrap().state, game.start());
        for index in graph.node_indices() {
            let node = &graph[index];
            prop_assert_eq!(node.value, game.truth.values[node.state.row]);
            prop_assert_eq!(graph.edges(index).count(), game.moves(&node.state).count());
            for edge in graph.edges(index) {
                let (mv, step) = (edge.weight(), game.play(&node.state, &edge.weight().mv));
                prop_assert_eq!(step.state(), &graph[edge.target()].state);
                prop_assert_eq!((step.points(), step.is_again()), (mv.reward, mv.again));
            }
        }
    }
}

#[test]
fn other_kinds_of_graph_serve_too() {
    let path = DiGraph::<(), ()>::from_edges([(0, 1), (1, 2), (2, 3)]);
    let solution = grundy::solve(&TokenGame::new(Reversed(&path), 3.into())).unwrap();
    assert_eq!((solution.value(), solution.best_move().unwrap().to()), (Some(1), 2));

    let holed = NodeFiltered::from_fn(&path, |vertex: NodeIndex| vertex.index() > 0);
    for game in [TokenGame::new(&holed, 1.into()), TokenGame::tree(&holed, 1.into()).unwrap()] {
        assert_eq!(grundy::solve(&game).unwrap().value(), Some(-1));
    }
}

#[test]
fn what_is_not_a_tree_says_why() {
    let fault = |edges: &[(u32, u32)]| {
        TokenGame::tree(&UnGraph::<(), ()>::from_edges(edges), 0.into()).unwrap_err()
    };
    assert_eq!(fault(&[(0, 1), (2, 2)]), NotATree::Loop(1));
    assert_eq!(fault(&[(0, 3), (1, 2), (2, 1)]), NotATree::Repeated(2, 1));
    assert_eq!(fault(&[(0, 1), (1, 2), (2, 0)]), NotATree::Cycle(2));
    assert_eq!(fault(&[(0, 1), (2, 3)]), NotATree::Unreachable(2));
}
