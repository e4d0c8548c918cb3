//! A game's reachable states as a graph.

use petgraph::graph::{DiGraph, NodeIndex};

use crate::base::error::catch;
use crate::base::halt::Halt;
use crate::base::limits::{Budget, Lease, heap_bytes};
use crate::engine::table::Interner;
use crate::{Game, Options, Result, Score, Solver};

/// A solved state.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Node<S> {
    /// The state.
    pub state: S,
    /// Its value for the player to move.
    pub value: Score,
}

/// A move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edge<M> {
    /// The move, in the state that the edge leaves.
    pub mv: M,
    /// The points that it wins.
    pub reward: Score,
    /// Whether the mover moves again.
    pub again: bool,
}

type Graph<G> = DiGraph<Node<<G as Game>::State>, Edge<<G as Game>::Move>>;

/// Every state that can be reached from the start, with its value, and every move. Node 0 is the
/// start. Mirror images share a node, unless [`Options::symmetry`] is off.
///
/// ```
/// let game = grundy::from_fn(3_u32, |&n| 0..n, |_, &left| grundy::Step::to(left), |_| -1);
/// let graph = grundy::graph::export(&game, &grundy::Options::new())?;
/// assert_eq!((graph.node_count(), graph.edge_count()), (4, 6));
/// # Ok::<(), grundy::Error>(())
/// ```
///
/// # Errors
/// As for [`Solver::values`].
#[expect(clippy::type_complexity, reason = "a private alias would hide the type from the docs")]
pub fn export<G: Game>(
    game: &G,
    options: &Options,
) -> Result<DiGraph<Node<G::State>, Edge<G::Move>>> {
    let mut budget = Budget::new(&options.limits);
    let mut graph = catch(|| explore(game, options, &mut budget))?.map_err(Halt::limit)?;
    let mut options = options.clone();
    options.limits.time = options.limits.time.map(|time| time.saturating_sub(budget.elapsed()));
    let values =
        Solver::new(game, options).values(graph.node_weights().map(|n| n.state.clone()))?;
    graph.node_weights_mut().zip(values).for_each(|(node, value)| node.value = value);
    Ok(graph)
}

fn explore<G: Game>(game: &G, options: &Options, budget: &mut Budget) -> Result<Graph<G>, Halt> {
    // What petgraph adds to a node or an edge, at most.
    const LINKS: usize = 16;
    let settings = options.settings();
    let canonical = |state| if settings.symmetry { game.canonical(state) } else { state };
    let mut lease = Lease::new(&budget.ledger);
    let mut states = Interner::new(&budget.ledger);
    let mut graph = DiGraph::new();
    let mut reach = |graph: &mut Graph<G>, lease: &mut Lease, state: G::State| {
        let number = states.intern(&state)?;
        if number == graph.node_count() {
            lease.take(size_of::<Node<G::State>>() + heap_bytes(&state) + LINKS)?;
            graph.try_add_node(Node { state, value: 0 }).map_err(|_| Halt::MEMORY)?;
        }
        Ok(NodeIndex::new(number))
    };
    let mut from = reach(&mut graph, &mut lease, canonical(game.start()))?;
    while let Some(state) = graph.node_weight(from).map(|node| node.state.clone()) {
        for mv in game.moves(&state) {
            budget.tick()?;
            let step = settings.allow(game.play(&state, &mv)).map(canonical);
            let to = reach(&mut graph, &mut lease, step.next)?;
            lease.take(size_of::<Edge<G::Move>>() + LINKS)?;
            let edge = Edge { mv, reward: step.reward, again: step.again };
            graph.try_add_edge(from, to, edge).map_err(|_| Halt::MEMORY)?;
        }
        from = NodeIndex::new(from.index() + 1);
    }
    Ok(graph)
}
