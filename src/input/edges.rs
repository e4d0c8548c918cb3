//! A graph as a user wrote it: labelled vertices, and edges that remember their lines.

use std::fmt::Display;

use petgraph::EdgeType;
use petgraph::graph::Graph;

use super::fields::Rows;
use super::source::{Origin, Source};
use super::{FirstLine, Labels, Numbers, dot, numbers};
use crate::base::system::advise_huge_pages;
use crate::base::text::quote;
use crate::{Error, Result, Score};

/// The most vertices that a header may announce beyond those that its edges could name.
const MOST_WITHOUT_EDGES: usize = 1_000_000;

/// The names of each colour.
type Palette = &'static [&'static [&'static str]];

/// The edges of a graph, read from an edge list, CSV or DOT.
///
/// ```
/// use grundy::input::{EdgeList, FirstLine, Source};
///
/// let source = Source::new("sample", &b"from,to\nhome,\"the park\""[..])?;
/// let edges = EdgeList::read(source, FirstLine::Auto)?;
/// assert_eq!(edges.labels().name(1), "the park");
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct EdgeList {
    pub(super) origin: Origin,
    pub(super) labels: Labels,
    pub(super) ends: Vec<[u32; 2]>,
    /// Empty until an edge has a reward.
    rewards: Vec<Score>,
    /// The edges that are not on the line after their predecessor's, with their lines.
    jumps: Vec<(usize, usize)>,
    pub(super) next_line: usize,
    pub(super) undirected: bool,
    pub(super) note: Option<String>,
    /// With this, an edge has a colour in place of a reward.
    pub(super) palette: Option<Palette>,
}

impl EdgeList {
    fn new(origin: Origin) -> Self {
        let (labels, ends, rewards, jumps) = Default::default();
        EdgeList {
            origin,
            labels,
            ends,
            rewards,
            jumps,
            next_line: 0,
            undirected: false,
            note: None,
            palette: None,
        }
    }

    /// Reads DOT, or else one edge a row: `from to [reward]`.
    ///
    /// # Errors
    /// When the text is neither, or has no vertex.
    pub fn read(source: Source, first_line: FirstLine) -> Result<Self> {
        Self::read_with(source, first_line, None)
    }

    /// As [`read`](Self::read), where edges have colours and no rewards: a third column, a column
    /// named `color` or `colour`, or DOT's `color`.
    ///
    /// `palette` has the names of each colour, which match in any case. With the list comes each
    /// edge's colour as a place in it; an edge that names none has the first.
    ///
    /// # Errors
    /// As for `read`, and when a colour is unknown.
    pub fn read_coloured(
        source: Source,
        first_line: FirstLine,
        palette: &'static [&'static [&'static str]],
    ) -> Result<(Self, Vec<usize>)> {
        let mut list = Self::read_with(source, first_line, Some(palette))?;
        let places = std::mem::take(&mut list.rewards).into_iter();
        let mut colours: Vec<_> = places.map(|place| place as usize).collect();
        colours.resize(list.ends.len(), 0);
        Ok((list, colours))
    }

    fn read_with(source: Source, first_line: FirstLine, palette: Option<Palette>) -> Result<Self> {
        let mut list = EdgeList { palette, ..EdgeList::new(source.origin.clone()) };
        let text = source.text()?;
        if dot::is_dot(&text) {
            dot::read(&text, &mut list)?;
        } else {
            list.read_rows(Rows::new(&text), first_line)?;
        }
        if list.labels.count() == 0 {
            return Err(list.origin.error(1, "expected a graph, found no vertex"));
        }
        Ok(list)
    }

    /// Reads `edges` pairs of vertices that are numbered from 1 to `vertices`.
    ///
    /// # Errors
    /// When there are fewer, or a vertex is out of range.
    pub fn from_numbers(numbers: &mut Numbers, vertices: usize, edges: usize) -> Result<Self> {
        let mut list = EdgeList::new(numbers.origin());
        for edge in 1..=edges {
            let mut ends = [0; 2];
            for end in &mut ends {
                let vertex = numbers.number(format_args!("a vertex of edge {edge} of {edges}"))?;
                if vertex < 1 || vertex.unsigned_abs() > vertices as u64 {
                    return Err(numbers.error(out_of_range(vertex, 1, vertices)));
                }
                *end = (vertex - 1) as u32;
            }
            list.push(ends, None, numbers.latest_line())?;
        }
        list.number_vertices(1, vertices, 1)?;
        Ok(list)
    }

    /// The vertices' labels.
    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    /// The labels alone.
    pub fn into_labels(self) -> Labels {
        self.labels
    }

    /// Each edge's reward, if any edge has one. The others then have 0.
    pub fn rewards(&self) -> Option<&[Score]> {
        (!self.rewards.is_empty()).then_some(&self.rewards)
    }

    /// What the user should know about how the file was read, where it had two readings.
    pub fn note(&self) -> Option<&str> {
        self.note.as_deref()
    }

    /// The graph, with the vertices and edges in order, and each edge's reward as its weight. Where
    /// the file is an undirected DOT graph and a directed one is asked for, the reverse edges follow
    /// the others.
    pub fn graph<Direction: EdgeType>(&self) -> Graph<(), Score, Direction> {
        let mut graph = Graph::with_capacity(self.labels.count(), self.ends.len());
        for _ in 0..self.labels.count() {
            graph.add_node(());
        }
        let rewards = self.rewards.iter().copied().chain(std::iter::repeat(0));
        let edges = self.ends.iter().zip(rewards).map(|(&[from, to], reward)| (from, to, reward));
        graph.extend_with_edges(edges.clone());
        if self.undirected && Direction::is_directed() {
            graph.extend_with_edges(edges.map(|(from, to, reward)| (to, from, reward)));
        }
        graph
    }

    /// The line on which an edge stands.
    pub fn line(&self, edge: usize) -> usize {
        let jump = self.jumps[..self.jumps.partition_point(|jump| jump.0 <= edge)].last();
        jump.map_or(1, |&(first, line)| line + edge - first)
    }

    /// An error that names the file, the line and the edge.
    ///
    /// # Panics
    /// When the file has no such edge.
    pub fn edge_error(&self, edge: usize, message: impl Display) -> Error {
        let [from, to] = self.ends[edge].map(|end| self.labels.name(end as usize));
        let ends = quote(&format!("{from} {to}"));
        self.origin.error(self.line(edge), format!("the edge {ends} {message}"))
    }

    /// An error that names the file, the vertex, and the line of its first edge.
    ///
    /// # Panics
    /// When there is no such vertex.
    pub fn vertex_error(&self, vertex: usize, message: impl Display) -> Error {
        let edge = self.ends.iter().position(|ends| ends.contains(&(vertex as u32)));
        let name = quote(&self.labels.name(vertex));
        self.origin
            .error(edge.map_or(1, |edge| self.line(edge)), format!("vertex {name} {message}"))
    }

    /// An edge's reward, or its colour's place in the palette.
    pub(super) fn value(&self, text: &str) -> Result<Score, String> {
        let Some(palette) = self.palette else { return numbers::reward(text) };
        let is_named = |names: &&[&str]| names.iter().any(|it| it.eq_ignore_ascii_case(text));
        palette.iter().position(is_named).map(|place| place as Score).ok_or_else(|| {
            let known: Vec<_> = palette.iter().filter_map(|it| it.first().copied()).collect();
            format!("expected a colour ({}), found {}", known.join(", "), quote(text))
        })
    }

    #[inline(always)]
    pub(super) fn push(
        &mut self,
        ends: [u32; 2],
        reward: Option<Score>,
        line: usize,
    ) -> Result<()> {
        if self.ends.len() == self.ends.capacity() {
            self.grow(line)?;
        }
        if line != self.next_line {
            self.jumps.push((self.ends.len(), line));
        }
        self.next_line = line + 1;
        if reward.is_some() || !self.rewards.is_empty() {
            self.rewards.resize(self.ends.len(), 0);
            self.rewards.push(reward.unwrap_or(0));
        }
        self.ends.push(ends);
        Ok(())
    }

    pub(super) fn set_reward(&mut self, edge: usize, reward: Score) {
        self.rewards.resize(self.ends.len(), 0);
        self.rewards[edge] = reward;
    }

    #[cold]
    fn grow(&mut self, line: usize) -> Result<()> {
        let more = (self.ends.len() * 3 + 64).min(Numbers::MOST - self.ends.len());
        if more == 0 {
            return Err(self.origin.error(line, format!("more than {} edges", Numbers::MOST)));
        }
        self.ends.try_reserve_exact(more).map_err(|_| crate::Limit::Memory)?;
        advise_huge_pages(&self.ends);
        Ok(())
    }

    pub(super) fn number_vertices(
        &mut self,
        first: usize,
        count: usize,
        line: usize,
    ) -> Result<()> {
        if count > 2 * self.ends.len() + MOST_WITHOUT_EDGES {
            return Err(self.origin.error(line, format!(
                "{count} vertices are announced, but at most {MOST_WITHOUT_EDGES} may be without an edge"
            )));
        }
        self.labels = Labels::numbered(first, count);
        Ok(())
    }
}

pub(super) fn out_of_range(vertex: i64, first: usize, last: usize) -> String {
    format!("vertex {vertex} is out of range: expected {first} to {last}")
}
