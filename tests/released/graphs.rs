//! The module `graph`, and the re-export of petgraph.

use grundy::graph::{self, Edge, Hop, NotATree, TokenGame};
use grundy::petgraph::graph::{DiGraph, NodeIndex, UnGraph};
use grundy::petgraph::graphmap::DiGraphMap;
use grundy::petgraph::stable_graph::StableDiGraph;
use grundy::{Error, ErrorKind, Game, Options, Result};

#[test]
fn a_graph_is_a_game_and_a_game_is_a_graph() -> Result<()> {
    let path = DiGraph::<(), i64>::from_edges([(0, 1, 5)]);
    let game = TokenGame::with_rewards(&path, NodeIndex::new(0), |edge| *edge.weight());
    assert_eq!(game.vertices().collect::<Vec<usize>>(), [0, 1]);
    let hop: Hop = game.moves(&0_usize).next().unwrap();
    assert_eq!((hop.to(), hop.reward()), (1_usize, 5_i64));

    let solved: DiGraph<graph::Node<usize>, Edge<Hop>> = graph::export(&game, &Options::new())?;
    let graph::Node { state, value, .. } = solved[NodeIndex::new(0)];
    assert_eq!((state, Some(value)), (0, grundy::solve(&game)?.value()));
    let &Edge { mv, reward, again, .. } = solved.edge_weights().next().unwrap();
    assert_eq!((mv, reward, again), (hop, 5_i64, false));
    Ok(())
}

#[test]
fn petgraph_has_its_other_graphs() {
    let map = TokenGame::new(&DiGraphMap::<u8, ()>::from_edges([(0, 1)]), 0);
    let stable = TokenGame::new(&StableDiGraph::<(), ()>::from_edges([(0, 1)]), NodeIndex::new(0));
    assert_eq!(map, stable);
}

#[test]
fn what_is_not_a_tree_says_why() {
    let tree =
        |edges: &[(u32, u32)]| TokenGame::tree(&UnGraph::<(), ()>::from_edges(edges), 0.into());
    assert!(tree(&[(0, 1)]).is_ok());
    assert_eq!(tree(&[(0, 0)]), Err(NotATree::Loop(0_usize)));
    use NotATree::*;
    for fault in [Loop(1), Repeated(1, 0), Cycle(2), Unreachable(3)] {
        assert_eq!(Error::from(fault).kind(), ErrorKind::Input);
    }
}
