//! A graph as a user wrote it: labelled vertices, and edges that remember their lines.

use std::borrow::Cow;
use std::fmt::Display;

use hashbrown::HashMap;
use petgraph::EdgeType;
use petgraph::graph::Graph;

use super::fields::{Fields, Rows};
use super::numbers::whole_number;
use super::source::{Origin, Source};
use super::{Numbers, dot, first_line, quote};
use crate::limits::advise_huge_pages;
use crate::{Error, Result, Score};

/// The most vertices that a header may announce beyond those that its edges could name.
const MOST_WITHOUT_EDGES: usize = 1_000_000;

/// How to read the first line of an edge list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum FirstLine {
    /// Tell from the rest of the file.
    #[default]
    Auto,
    /// An edge, like the others.
    Edge,
    /// A contest's `N` or `N M`: the vertices are 1 to N, or 0 to N − 1.
    Counts,
    /// The names of the columns.
    Names,
}

/// The names of a graph's vertices, by index.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    len: usize,
    /// The first vertex's number, when they are numbered and not named.
    first_number: Option<usize>,
    names: Vec<Box<str>>,
    indices: HashMap<String, u32>,
}

impl Labels {
    fn numbered(first: usize, len: usize) -> Self {
        Labels { len, first_number: Some(first), ..Labels::default() }
    }

    /// How many vertices there are.
    pub fn count(&self) -> usize {
        self.len
    }

    /// The label of the vertex at `index`.
    pub fn name(&self, index: usize) -> Cow<'_, str> {
        match self.first_number {
            Some(first) => (first + index).to_string().into(),
            None => Cow::Borrowed(&self.names[index]),
        }
    }

    /// The index of the vertex that has this label.
    pub fn find(&self, label: &str) -> Option<usize> {
        match self.first_number {
            Some(first) => {
                label.parse::<usize>().ok()?.checked_sub(first).filter(|&i| i < self.len)
            }
            None => self.indices.get(label).map(|&index| index as usize),
        }
    }

    pub(super) fn add(&mut self, label: &str) -> u32 {
        *self.indices.entry_ref(label).or_insert_with(|| {
            self.names.push(label.into());
            self.len += 1;
            (self.len - 1) as u32
        })
    }
}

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
    next_line: usize,
    pub(super) undirected: bool,
    note: Option<String>,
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
        }
    }

    /// Reads DOT, or else one edge a row: `from to [reward]`.
    ///
    /// # Errors
    /// When the text is neither, or has no vertex.
    pub fn read(source: Source, first_line: FirstLine) -> Result<Self> {
        let mut list = EdgeList::new(source.origin.clone());
        let text = source.text()?;
        if dot::is_dot(&text) {
            dot::read(&text, &mut list)?;
        } else {
            list.read_rows(Rows::new(&text), first_line)?;
        }
        if list.labels.len == 0 {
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

    /// The graph, with the vertices and edges in order. Where the file is an undirected DOT
    /// graph and a directed one is asked for, the reverse edges follow the others.
    pub fn graph<Direction: EdgeType>(&self) -> Graph<(), (), Direction> {
        let mut graph = Graph::with_capacity(self.labels.len, self.ends.len());
        for _ in 0..self.labels.len {
            graph.add_node(());
        }
        for &[from, to] in &self.ends {
            graph.add_edge(from.into(), to.into(), ());
        }
        if self.undirected && Direction::is_directed() {
            graph.extend_with_edges(self.ends.iter().map(|&[from, to]| (to, from)));
        }
        graph
    }

    /// The line on which an edge stands.
    pub fn line(&self, edge: usize) -> usize {
        let jump = self.jumps[..self.jumps.partition_point(|jump| jump.0 <= edge)].last();
        jump.map_or(1, |&(first, line)| line + edge - first)
    }

    /// An error that names the file, the line and the edge.
    pub fn edge_error(&self, edge: usize, message: impl Display) -> Error {
        let [from, to] = self.ends[edge].map(|end| self.labels.name(end as usize));
        let ends = quote(&format!("{from} {to}"));
        self.origin.error(self.line(edge), format!("the edge {ends} {message}"))
    }

    /// An error that names the file, the vertex, and the line of its first edge.
    pub fn vertex_error(&self, vertex: usize, message: impl Display) -> Error {
        let edge = self.ends.iter().position(|ends| ends.contains(&(vertex as u32)));
        let name = quote(&self.labels.name(vertex));
        self.origin
            .error(edge.map_or(1, |edge| self.line(edge)), format!("vertex {name} {message}"))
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

    fn number_vertices(&mut self, first: usize, count: usize, line: usize) -> Result<()> {
        if count > 2 * self.ends.len() + MOST_WITHOUT_EDGES {
            return Err(self.origin.error(line, format!(
                "{count} vertices are announced, but at most {MOST_WITHOUT_EDGES} may be without an edge"
            )));
        }
        self.labels = Labels::numbered(first, count);
        Ok(())
    }

    fn read_rows(&mut self, mut rows: Rows, mut reading: FirstLine) -> Result<()> {
        let origin = self.origin.clone();
        let broken = |(line, cause)| origin.error(line, cause);
        let (all_rows, mut fields) = (rows.clone(), Vec::new());
        let Some(top) = rows.next(&mut fields).map_err(broken)? else { return Ok(()) };
        if reading == FirstLine::Auto {
            let guess =
                first_line::guess(&fields, rows.clone()).map_err(|e| origin.error(top, e))?;
            reading = guess.0;
            self.note = guess.1.map(|note| format!("{}: {note}", origin.place(top)));
        }
        let (mut counts, mut columns) = (None, None);
        match reading {
            FirstLine::Counts => {
                counts = Some(read_counts(&fields).map_err(|e| origin.error(top, e))?)
            }
            FirstLine::Names => columns = first_line::columns(&fields),
            FirstLine::Edge | FirstLine::Auto => rows = all_rows,
        }
        while let Some(line) = rows.next(&mut fields).map_err(broken)? {
            let (ends, reward) = self
                .read_edge(&fields, columns, counts.map(|c| c.0))
                .map_err(|e| origin.error(line, e))?;
            if counts.is_some_and(|(_, edges)| edges == Some(self.ends.len())) {
                let edges = self.ends.len();
                return Err(
                    origin.error(line, format!("expected the end after {edges} edges, found more"))
                );
            }
            self.push(ends, reward, line)?;
        }
        counts.map_or(Ok(()), |counts| self.apply_counts(counts, top))
    }

    fn read_edge(
        &mut self,
        fields: &Fields,
        columns: Option<[Option<usize>; 3]>,
        vertices: Option<usize>,
    ) -> Result<([u32; 2], Option<Score>), String> {
        let field = |column: Option<usize>| fields.get(column?).filter(|field| !field.is_empty());
        let fits = columns.is_some() || fields.len() <= 3;
        let ([Some(from), Some(to), reward], true) =
            (columns.unwrap_or([0, 1, 2].map(Some)).map(field), fits)
        else {
            return Err(format!("expected `from to [reward]`, found {}", quote(&fields.join(" "))));
        };
        let mut vertex = |label: &str| {
            let Some(count) = vertices else { return Ok(self.labels.add(label)) };
            let number =
                whole_number(label).map_err(|found| format!("expected a vertex, {found}"))?;
            u32::try_from(number)
                .ok()
                .filter(|&it| it as usize <= count)
                .ok_or_else(|| out_of_range(number, 1, count))
        };
        let ends = [vertex(from)?, vertex(to)?];
        let reward = reward
            .map(|text| whole_number(text).map_err(|found| format!("expected a reward, {found}")));
        Ok((ends, reward.transpose()?))
    }

    /// Turns the numbers in the file into indices, now that it is known where they begin.
    fn apply_counts(
        &mut self,
        (vertices, edges): (usize, Option<usize>),
        top: usize,
    ) -> Result<()> {
        let found = self.ends.len();
        if let Some(edges) = edges.filter(|&edges| edges != found) {
            let message =
                format!("expected edge {} of {edges}, found the end of the input", found + 1);
            return Err(self.origin.error(self.next_line.max(top + 1) - 1, message));
        }
        let with =
            |number: usize| self.ends.iter().position(|ends| ends.contains(&(number as u32)));
        match (with(0), with(vertices)) {
            (Some(edge), Some(_)) => {
                Err(self.origin.error(self.line(edge), out_of_range(0, 1, vertices)))
            }
            (Some(_), None) => self.number_vertices(0, vertices, top),
            (None, _) => {
                self.ends.as_flattened_mut().iter_mut().for_each(|end| *end -= 1);
                self.number_vertices(1, vertices, top)
            }
        }
    }
}

fn read_counts(fields: &Fields) -> Result<(usize, Option<usize>), String> {
    let count = |text: &str| text.parse().ok().filter(|&count| count <= Numbers::MOST);
    let counts = match &fields[..] {
        [n] => count(n).map(|n| (n, None)),
        [n, m] => count(n).zip(count(m).map(Some)),
        _ => None,
    };
    let found = quote(&fields.join(" "));
    counts.ok_or_else(|| {
        format!("expected the counts `N` or `N M`, at most {}, found {found}", Numbers::MOST)
    })
}

fn out_of_range(vertex: i64, first: usize, last: usize) -> String {
    format!("vertex {vertex} is out of range: expected {first} to {last}")
}
