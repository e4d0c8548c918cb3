//! A token on a directed graph.

use std::ops::RangeInclusive;

use petgraph::Directed;
use petgraph::visit::{EdgeRef, GraphProp, IntoEdgeReferences, NodeIndexable};

use crate::base::cpu::prefetch;
use crate::base::system::zeroed;
use crate::{Game, Score, Step};

/// The players take turns to move a token along an edge.
///
/// Without rewards, who cannot move loses. With rewards, the value is the difference in points
/// when the token stops. The state is the index of the token's vertex, as
/// [`NodeIndexable::to_index`] gives it. The game copies the edges, so it does not borrow the
/// graph; it holds up to 2³² − 1 vertices and as many edges, and its constructors panic beyond.
///
/// ```
/// use grundy::graph::TokenGame;
/// use grundy::petgraph::graph::DiGraph;
///
/// let graph = DiGraph::<(), i64>::from_edges([(0, 1, 5), (1, 2, 9), (0, 2, 1)]);
/// let game = TokenGame::with_rewards(&graph, 0.into(), |edge| *edge.weight());
/// let solution = grundy::solve(&game)?;
/// assert_eq!(solution.value(), Some(1));
/// assert_eq!(solution.best_move().map(|hop| hop.to()), Some(2));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TokenGame {
    /// The edges out of vertex `v` are `first[v]..first[v + 1]` of `targets` and `rewards`.
    pub(super) first: Vec<u32>,
    pub(super) targets: Vec<u32>,
    pub(super) rewards: Option<Vec<Score>>,
    pub(super) start: usize,
    /// For a tree, its vertices, each after its children.
    pub(super) leaves_first: Option<Vec<u32>>,
}

/// A move of a [`TokenGame`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Hop {
    to: u32,
    reward: Score,
}

impl Hop {
    /// The index of the vertex that the token goes to.
    pub fn to(self) -> usize {
        self.to as usize
    }

    /// The points that the mover wins.
    pub fn reward(self) -> Score {
        self.reward
    }
}

impl TokenGame {
    /// The game on `graph`, from `start`, in which who cannot move loses.
    pub fn new<G>(graph: G, start: G::NodeId) -> Self
    where
        G: IntoEdgeReferences + NodeIndexable + GraphProp<EdgeType = Directed>,
    {
        TokenGame { rewards: None, ..Self::with_rewards(graph, start, |_| 0) }
    }

    /// The game on `graph`, from `start`, in which each edge pays its `reward` to the mover.
    pub fn with_rewards<G>(
        graph: G,
        start: G::NodeId,
        mut reward: impl FnMut(G::EdgeRef) -> Score,
    ) -> Self
    where
        G: IntoEdgeReferences + NodeIndexable + GraphProp<EdgeType = Directed>,
    {
        let index = |vertex| narrow(graph.to_index(vertex));
        let edges = graph.edge_references();
        let mut edges: Vec<_> =
            edges.map(|edge| (index(edge.source()), index(edge.target()), reward(edge))).collect();
        // Equal edges are one move.
        edges.sort_unstable();
        edges.dedup();
        let mut first = ends(graph.node_bound(), edges.iter().map(|edge| edge.0));
        first.rotate_right(1);
        first[0] = 0;
        let (targets, rewards) = edges.iter().map(|&(_, to, reward)| (to, reward)).unzip();
        let start = graph.to_index(start);
        TokenGame { first, targets, rewards: Some(rewards), start, leaves_first: None }
    }

    /// The vertices, in the order in which they are quickest to solve: in a tree, children first.
    pub fn vertices(&self) -> impl Iterator<Item = usize> {
        let order = self.leaves_first.as_deref();
        (0..order.map_or(self.first.len() - 1, <[u32]>::len)).map(move |place| {
            let Some(order) = order else { return place };
            // The order jumps about in memory, but it is known ahead.
            if let Some(&[near, .., far]) = order.get(place + 4..place + 12) {
                prefetch(&self.first[far as usize]);
                self.targets.get(self.first[near as usize] as usize).inspect(|&it| prefetch(it));
            }
            order[place] as usize
        })
    }
}

pub(super) fn narrow(count: usize) -> u32 {
    u32::try_from(count).expect("a token game has fewer than 2^32 vertices and edges")
}

/// Where each vertex's edges end when they are grouped by source, and last the number of edges.
pub(super) fn ends(vertices: usize, sources: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut ends: Vec<u32> = zeroed(vertices + 1);
    sources.for_each(|source| ends[source as usize] += 1);
    let mut total = 0;
    for end in &mut ends {
        total += *end as usize;
        *end = narrow(total);
    }
    ends
}

impl Game for TokenGame {
    type State = usize;
    type Move = Hop;

    fn start(&self) -> usize {
        self.start
    }

    #[inline]
    fn moves(&self, &vertex: &usize) -> impl Iterator<Item = Hop> {
        (self.first[vertex] as usize..self.first[vertex + 1] as usize).map(|edge| Hop {
            to: self.targets[edge],
            reward: self.rewards.as_ref().map_or(0, |rewards| rewards[edge]),
        })
    }

    #[inline]
    fn play(&self, _: &usize, hop: &Hop) -> Step<usize> {
        Step::to(hop.to()).reward(hop.reward)
    }

    #[inline]
    fn score(&self, _: &usize) -> Score {
        if self.rewards.is_some() { 0 } else { -1 }
    }

    #[inline]
    fn bounds(&self, _: &usize) -> RangeInclusive<Score> {
        if self.rewards.is_some() { Score::MIN..=Score::MAX } else { -1..=1 }
    }

    fn key_bits(&self) -> Option<u32> {
        Some((self.first.len() - 1).next_power_of_two().ilog2())
    }

    #[inline]
    fn key(&self, &vertex: &usize) -> u128 {
        vertex as u128
    }

    fn decode(&self, key: u128) -> Option<usize> {
        usize::try_from(key).ok().filter(|&vertex| vertex < self.first.len() - 1)
    }

    fn acyclic(&self) -> bool {
        self.leaves_first.is_some()
    }
}
