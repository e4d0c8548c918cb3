//! A graph that stands on the ground, and what falls when an edge is cut. Colours play no part.

use std::collections::HashMap;
use std::sync::OnceLock;

use grundy::input::{EdgeList, Labels, quote};
use grundy::petgraph::graph::{NodeIndex, UnGraph};
use grundy::petgraph::visit::EdgeRef;
use grundy::{Cell, Picture, Result};

use super::super::shared::bits::places;

/// A set of a drawing's edges, a bit each.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Edges(Box<[u64]>);

impl Edges {
    /// The edges that `contains` accepts, out of `count`.
    pub fn from_fn(count: usize, contains: impl Fn(usize) -> bool) -> Self {
        let mut set = Edges(vec![0; count.div_ceil(64)].into());
        (0..count).filter(|&edge| contains(edge)).for_each(|edge| set.insert(edge));
        set
    }

    pub fn contains(&self, edge: usize) -> bool {
        self.0[edge / 64] >> (edge % 64) & 1 != 0
    }

    fn insert(&mut self, edge: usize) {
        self.0[edge / 64] |= 1 << (edge % 64);
    }

    pub fn key(&self) -> u128 {
        self.iter().map(|edge| 1 << edge).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let word = |(at, &word)| places(word).map(move |bit| at * 64_usize + bit);
        self.0.iter().enumerate().flat_map(word)
    }
}

pub(super) struct Drawing {
    graph: UnGraph<(), grundy::Score>,
    /// The vertex that is the ground.
    pub root: usize,
    labels: Labels,
    /// Each edge's place, from 1, among those between the same two vertices.
    copies: OnceLock<Vec<u32>>,
}

impl Drawing {
    /// Refuses an edge that would fall before the first move.
    pub fn new(edges: &EdgeList, root: usize) -> Result<Self> {
        let labels = edges.labels().clone();
        let drawing = Drawing { graph: edges.graph(), root, labels, copies: OnceLock::new() };
        let standing = drawing.grounded(|_| true);
        let Some(edge) = (0..drawing.edge_count()).find(|&edge| !standing.contains(edge)) else {
            return Ok(drawing);
        };
        let root = quote(&drawing.labels.name(root));
        Err(edges.edge_error(edge, format!("is not connected to the root, {root}")))
    }

    pub fn vertex_count(&self) -> usize {
        self.graph.node_count()
    }

    pub fn edge_count(&self) -> usize {
        self.graph.edge_count()
    }

    fn ends(&self, edge: usize) -> [usize; 2] {
        let edge = &self.graph.raw_edges()[edge];
        [edge.source().index(), edge.target().index()]
    }

    /// The edges at a vertex, each with its other end. A loop comes once.
    pub fn around(&self, vertex: usize) -> impl Iterator<Item = (usize, usize)> {
        self.graph.edges(NodeIndex::new(vertex)).map(|it| (it.id().index(), it.target().index()))
    }

    /// The edges that are `uncut`, and joined to the ground by such edges.
    pub fn grounded(&self, uncut: impl Fn(usize) -> bool) -> Edges {
        let mut standing = Edges(vec![0; self.edge_count().div_ceil(64)].into());
        let (mut seen, mut stack) = (vec![false; self.vertex_count()], vec![self.root]);
        seen[self.root] = true;
        while let Some(vertex) = stack.pop() {
            for (edge, other) in self.around(vertex).filter(|&(edge, _)| uncut(edge)) {
                standing.insert(edge);
                if !std::mem::replace(&mut seen[other], true) {
                    stack.push(other);
                }
            }
        }
        standing
    }

    /// The sets of `standing` edges that meet only at the ground.
    pub fn branches(&self, standing: &Edges) -> impl Iterator<Item = Edges> {
        let mut seen = vec![false; self.vertex_count()];
        let stems = self.around(self.root).filter(|&(edge, _)| standing.contains(edge));
        stems.filter_map(move |(stem, top)| {
            let mut stack = Vec::from_iter(Some(top).filter(|&top| top != self.root));
            if stack.iter().any(|&top| std::mem::replace(&mut seen[top], true)) {
                return None;
            }
            let mut branch = Edges(vec![0; standing.0.len()].into());
            branch.insert(stem);
            while let Some(vertex) = stack.pop() {
                for (edge, other) in self.around(vertex).filter(|it| standing.contains(it.0)) {
                    branch.insert(edge);
                    if other != self.root && !std::mem::replace(&mut seen[other], true) {
                        stack.push(other);
                    }
                }
            }
            Some(branch)
        })
    }

    pub fn key_bits(&self) -> Option<u32> {
        u32::try_from(self.edge_count()).ok().filter(|&bits| bits <= u128::BITS)
    }

    /// A set of edges of which some would fall is no state.
    pub fn decode(&self, key: u128) -> Option<Edges> {
        Some(self.grounded(|edge| key >> edge & 1 != 0)).filter(|standing| standing.key() == key)
    }

    pub fn show(&self, standing: &Edges) -> String {
        const SHOWN: usize = 16;
        let names: Vec<_> = standing.iter().take(SHOWN).map(|it| self.name(it)).collect();
        match standing.iter().count() {
            0 => "no edges".to_owned(),
            1..=SHOWN => names.join(", "),
            count => format!("{}, ... ({count} edges)", names.join(", ")),
        }
    }

    /// The edges that are `standing`, each as `cell` has it. Their cells follow the vertices'.
    pub fn picture(&self, standing: &Edges, cell: impl Fn(usize) -> Cell) -> Option<Picture> {
        let is_held = |vertex| {
            vertex == self.root || self.around(vertex).any(|(edge, _)| standing.contains(edge))
        };
        let vertex = |it| if is_held(it) { Cell::new(self.labels.name(it)) } else { ' '.into() };
        let edge = |it| {
            let [from, to] = self.ends(it);
            (from, to, if standing.contains(it) { cell(it) } else { ' '.into() })
        };
        let vertices = (0..self.vertex_count()).map(vertex);
        Some(Picture::graph(vertices, (0..self.edge_count()).map(edge))?.standing_on(self.root))
    }

    /// An edge's name, which no other has: `1-2`, and `1-2 (2)` for the next between those two.
    pub fn name(&self, edge: usize) -> String {
        // Without the quotes, the edges `a-b c` and `a b-c` would have one name.
        let [from, to] = self.ends(edge).map(|end| match self.labels.name(end) {
            label if label.contains(['-', '(', '"']) => format!("{label:?}"),
            label => label.into_owned(),
        });
        match self.copies.get_or_init(|| self.number_copies())[edge] {
            1 => format!("{from}-{to}"),
            copy => format!("{from}-{to} ({copy})"),
        }
    }

    fn number_copies(&self) -> Vec<u32> {
        let mut counts = HashMap::with_capacity(self.edge_count());
        let number = |[a, b]: [u32; 2]| {
            *counts.entry((a.min(b), a.max(b))).and_modify(|count| *count += 1).or_insert(1)
        };
        (0..self.edge_count())
            .map(|edge| self.ends(edge).map(|end| end as u32))
            .map(number)
            .collect()
    }
}
