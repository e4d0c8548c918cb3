//! Graphs as games, and games as graphs, through [`petgraph`].

mod export;
mod token;
mod tree;

pub use export::{Edge, Node, export};
pub use token::{Hop, TokenGame};
pub use tree::NotATree;
