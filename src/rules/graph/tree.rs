//! A token that moves away from the root of an undirected tree.

use petgraph::unionfind::UnionFind;
use petgraph::visit::{EdgeRef, IntoEdgeReferences, IntoNodeIdentifiers, NodeIndexable};

use super::TokenGame;
use super::token::{ends, narrow};
use crate::Error;
use crate::base::system::zeroed;

/// Why a graph is not a tree. Edges are counted from 0 in the order that the graph lists them,
/// and vertices are given by index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotATree {
    /// This edge joins a vertex to itself.
    #[error("edge {0} is a loop")]
    Loop(usize),
    /// The first edge joins the same vertices as the second, earlier one.
    #[error("edge {0} repeats edge {1}")]
    Repeated(usize, usize),
    /// This edge joins vertices that earlier edges already connect.
    #[error("edge {0} closes a cycle")]
    Cycle(usize),
    /// No path leads from the root to this vertex.
    #[error("vertex {0} cannot be reached from the root")]
    Unreachable(usize),
}

impl From<NotATree> for Error {
    fn from(fault: NotATree) -> Self {
        Error::input(format!("not a tree: {fault}"))
    }
}

impl TokenGame {
    /// The game in which the token starts on `root` and moves from a vertex to a child. The
    /// direction of the edges is ignored. It takes linear time.
    ///
    /// ```
    /// use grundy::graph::TokenGame;
    /// use grundy::petgraph::graph::UnGraph;
    ///
    /// let tree = UnGraph::<(), ()>::from_edges([(1, 0), (1, 2)]);
    /// assert_eq!(grundy::solve(&TokenGame::tree(&tree, 0.into())?)?.value(), Some(-1));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    /// When the graph is not a tree.
    pub fn tree<G>(graph: G, root: G::NodeId) -> Result<Self, NotATree>
    where
        G: IntoEdgeReferences + IntoNodeIdentifiers + NodeIndexable,
    {
        let index = move |vertex| graph.to_index(vertex);
        let edges = || graph.edge_references().map(|e| (index(e.source()), index(e.target())));
        let bound = graph.node_bound();
        let root = index(root);
        let links = peel(bound, root, edges());
        let count = edges().count();
        if links.len() != count || graph.node_identifiers().count() != count + 1 {
            return Err(diagnose(bound, root, edges, graph.node_identifiers().map(index)));
        }
        let mut first = ends(bound, links.iter().map(|link| link.0));
        let mut targets = zeroed(count);
        for &(parent, child) in links.iter().rev() {
            first[parent as usize] -= 1;
            targets[first[parent as usize] as usize] = child;
        }
        let leaves_first = Some(links.iter().map(|link| link.1).chain([narrow(root)]).collect());
        Ok(TokenGame { first, targets, rewards: None, start: root, leaves_first })
    }
}

/// Removes leaves other than `root` while there are any, and lists each as (parent, leaf).
fn peel(bound: usize, root: usize, edges: impl Iterator<Item = (usize, usize)>) -> Vec<(u32, u32)> {
    // Each vertex's degree, and the XOR of its neighbours: for a leaf, that is its parent.
    let mut vertices: Vec<[u32; 2]> = zeroed(bound);
    for (a, b) in edges {
        for (end, other) in [(a, b), (b, a)] {
            let [degree, neighbours] = &mut vertices[end];
            *degree += 1;
            *neighbours ^= narrow(other);
        }
    }
    // Leaves wait in a queue, so that the cache misses of successive leaves overlap. Each vertex
    // is written to its tail, which moves on only for a leaf: a branch would be mispredicted.
    let mut links: Vec<(u32, u32)> = zeroed(bound + 1);
    let (mut head, mut tail) = (0, 0);
    for (vertex, &[degree, parent]) in vertices.iter().enumerate() {
        links[tail] = (parent, vertex as u32);
        tail += usize::from((degree == 1) & (vertex != root));
    }
    while head < tail {
        let (parent, leaf) = links[head];
        if std::mem::take(&mut vertices[leaf as usize][0]) == 0 {
            // Its last neighbour went first: this piece does not hold the root.
            return Vec::new();
        }
        let [degree, neighbours] = &mut vertices[parent as usize];
        *degree -= 1;
        *neighbours ^= leaf;
        links[tail] = (*neighbours, parent);
        tail += usize::from((*degree == 1) & (parent as usize != root));
        head += 1;
    }
    links.truncate(tail);
    links
}

/// The first fault of a graph that is not a tree.
fn diagnose<E: Iterator<Item = (usize, usize)>>(
    bound: usize,
    root: usize,
    edges: impl Fn() -> E,
    mut vertices: impl Iterator<Item = usize>,
) -> NotATree {
    let mut pieces = UnionFind::<usize>::new(bound);
    for (edge, (a, b)) in edges().enumerate() {
        if a == b {
            return NotATree::Loop(edge);
        }
        if !pieces.union(a, b) {
            let earlier = edges().take(edge).position(|ends| ends == (a, b) || ends == (b, a));
            return earlier.map_or(NotATree::Cycle(edge), |at| NotATree::Repeated(edge, at));
        }
    }
    let root = pieces.find_mut(root);
    let apart = vertices.find(|&vertex| pieces.find_mut(vertex) != root);
    NotATree::Unreachable(apart.expect("a connected graph with no cycle is a tree"))
}
