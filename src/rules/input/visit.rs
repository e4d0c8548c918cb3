//! An [`EdgeList`] as petgraph's `visit` traits see it, for algorithms that only list the edges
//! and so need no graph to be built.

use std::ops::Range;

use petgraph::visit::{Data, GraphBase, IntoEdgeReferences, IntoNodeIdentifiers, NodeIndexable};

use super::EdgeList;

impl GraphBase for EdgeList {
    type NodeId = usize;
    type EdgeId = (usize, usize);
}

impl Data for EdgeList {
    type NodeWeight = ();
    type EdgeWeight = ();
}

impl NodeIndexable for EdgeList {
    fn node_bound(&self) -> usize {
        self.labels().count()
    }

    #[inline]
    fn to_index(&self, vertex: usize) -> usize {
        vertex
    }

    #[inline]
    fn from_index(&self, index: usize) -> usize {
        index
    }
}

impl IntoNodeIdentifiers for &EdgeList {
    type NodeIdentifiers = Range<usize>;

    fn node_identifiers(self) -> Range<usize> {
        0..self.node_bound()
    }
}

impl<'a> IntoEdgeReferences for &'a EdgeList {
    type EdgeRef = (usize, usize, &'a ());
    type EdgeReferences = Edges<'a>;

    fn edge_references(self) -> Edges<'a> {
        Edges(self.ends.iter())
    }
}

#[derive(Debug)]
pub struct Edges<'a>(std::slice::Iter<'a, [u32; 2]>);

impl<'a> Iterator for Edges<'a> {
    type Item = (usize, usize, &'a ());

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().map(|&[from, to]| (from as usize, to as usize, &()))
    }
}
