//! A graph as a user wrote it: labelled vertices, and edges that remember their lines.

use std::collections::BTreeSet;
use std::fmt::Display;

use petgraph::EdgeType;
use petgraph::graph::Graph;

use super::source::Origin;
use super::{Labels, Numbers, numbers};
use crate::base::system::advise_huge_pages;
use crate::base::text::quote;
use crate::{Error, Result, Score};

/// The most vertices that a header may announce beyond those that its edges could name.
const MOST_WITHOUT_EDGES: usize = 1_000_000;

/// What programs write for a value that is missing.
pub(super) const MISSING: &[&str] =
    &["NA", "N/A", "n/a", "NaN", "nan", "<NA>", "#N/A", "None", "null", "NULL"];

const NO_PART: &str = "is ignored: the edges' weights play no part in this game";

/// What an edge has besides its ends.
#[derive(Clone, Copy, Debug)]
pub(super) enum Third {
    Reward,
    /// The names of each colour.
    Colour(&'static [&'static [&'static str]]),
    /// A weight that plays no part.
    Weight,
}

impl Third {
    pub fn name(self) -> &'static str {
        match self {
            Third::Reward => "reward",
            Third::Colour(_) => "colour",
            Third::Weight => "weight",
        }
    }
}

/// The edges of a graph, read from an edge list, CSV, DOT or graph6.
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
    pub(super) rewards: Vec<Score>,
    /// The edges that are not on the line after their predecessor's, with their lines.
    jumps: Vec<(usize, usize)>,
    pub(super) next_line: usize,
    pub(super) undirected: bool,
    /// A line for each note.
    pub(super) notes: String,
    /// The columns and attributes that were not read.
    pub(super) ignored: BTreeSet<String>,
    pub(super) third: Third,
    /// The first line that spells a vertex's number anew, with the vertex and that spelling.
    pub(super) respelled: Option<(usize, u32, String)>,
}

impl EdgeList {
    pub(super) fn new(origin: Origin, third: Third) -> Self {
        EdgeList {
            origin,
            labels: Labels::default(),
            ends: Vec::new(),
            rewards: Vec::new(),
            jumps: Vec::new(),
            next_line: 0,
            undirected: false,
            notes: String::new(),
            ignored: BTreeSet::new(),
            third,
            respelled: None,
        }
    }

    /// Reads `edges` pairs of vertices that are numbered from 1 to `vertices`.
    ///
    /// # Errors
    /// When there are fewer, or a vertex is out of range.
    pub fn from_numbers(numbers: &mut Numbers, vertices: usize, edges: usize) -> Result<Self> {
        let mut list = EdgeList::new(numbers.source.origin.clone(), Third::Reward);
        for edge in 1..=edges {
            let mut ends = [0; 2];
            for end in &mut ends {
                let vertex = numbers.number(format_args!("a vertex of edge {edge} of {edges}"))?;
                if vertex < 1 || vertex.unsigned_abs() > vertices as u64 {
                    return Err(numbers.error(out_of_range(vertex, 1, vertices)));
                }
                *end = (vertex - 1) as u32;
            }
            list.push(ends, None, numbers.latest_line)?;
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

    /// A line for each thing in the file that was left out, or had no value.
    pub fn note(&self) -> Option<&str> {
        self.notes.strip_suffix('\n')
    }

    /// The graph, with the vertices and edges in order, and each edge's reward as its weight. Where
    /// the file is an undirected graph and a directed one is asked for, the reverse edges follow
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

    /// Notes `what` about `text` only once, or a large file would give a note for each row.
    pub(super) fn say(&mut self, line: usize, text: &str, what: &str) {
        if !self.notes.contains(what) {
            self.notes += &format!("{}: {} {what}\n", self.origin.place(line), quote(text));
        }
    }

    pub(super) fn ignore(&mut self, kind: &str, name: &str) {
        let name = if name.is_empty() { "without a name".into() } else { quote(name) };
        self.ignored.insert(format!("the {kind} {name}"));
    }

    /// An edge's value, if it has one that counts. `is_weight` tells that the file calls it one.
    pub(super) fn weigh(
        &mut self,
        text: &str,
        is_weight: bool,
        line: usize,
    ) -> Result<Option<Score>, String> {
        let what = match self.third {
            _ if MISSING.contains(&text) => "is read as no value",
            Third::Weight if is_weight || numbers::is_number(text) => NO_PART,
            Third::Colour(_) if is_weight && numbers::is_number(text) => NO_PART,
            _ => return self.value(text).map(Some),
        };
        self.say(line, text, what);
        Ok(None)
    }

    /// An edge's reward, or its colour's place in the palette.
    pub(super) fn value(&self, text: &str) -> Result<Score, String> {
        let Third::Colour(palette) = self.third else {
            return numbers::printed_whole(text)
                .map_err(|it| format!("expected a {}, {it}", self.third.name()));
        };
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
