//! Reads graph6, the format in which nauty and the graph collections give one graph a line.

use petgraph::graph6::from_graph6_representation;

use super::{Source, dot};
use crate::base::text::{is_space, quote};
use crate::{Error, Result};

const HEADER: &str = ">>graph6<<";
/// A character stands for six bits, counted from this one.
const ZERO: u8 = b'?';

/// An undirected graph in graph6, checked so that decoding cannot fail.
///
/// ```
/// let path = grundy::input::Graph6::parse(">>graph6<<Bg", 100)?;
/// assert_eq!((path.text(), path.vertex_count()), ("Bg", 3));
/// assert_eq!(path.edges(), [(0, 1), (1, 2)]);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Graph6 {
    text: Box<str>,
    vertices: usize,
}

impl Graph6 {
    /// Whether `text` is meant as graph6, rather than as anything that
    /// [`EdgeList`](super::EdgeList) reads. It may still be faulty.
    pub fn resembles(text: &str) -> bool {
        let Some((_, first)) = lines(text).next() else { return false };
        if first.starts_with(">>") && first.contains("6<<") {
            return true;
        }
        // The alphabet has no digit, space or comma, so no edge or count is written in it. But
        // `graph{` and a typed list's `[` are.
        let other = || dot::is_dot(text) || first.chars().all(|c| matches!(c, '[' | ']'));
        first.trim_start_matches([':', '&']).chars().all(in_alphabet)
            && (vertices(first, usize::MAX).is_ok() || !other())
    }

    /// Reads one graph from each line that is not blank.
    ///
    /// # Errors
    /// As for [`Graph6::parse`], with the file and the line; and when there is no graph.
    pub fn read(source: Source, most_vertices: usize) -> Result<Vec<Self>> {
        let origin = source.origin.clone();
        let graphs: Vec<_> = lines(&source.text()?)
            .filter(|&(_, line)| line != HEADER)
            .map(|(at, line)| Self::parse(line, most_vertices).map_err(|e| e.at(origin.place(at))))
            .collect::<Result<_>>()?;
        if graphs.is_empty() {
            return Err(origin.error(1, "expected a graph in graph6, found none"));
        }
        Ok(graphs)
    }

    /// Reads one graph, with or without the `>>graph6<<` header.
    ///
    /// # Errors
    /// When `line` is not graph6, or has more than `most_vertices`.
    pub fn parse(line: &str, most_vertices: usize) -> Result<Self> {
        let text = line.strip_prefix(HEADER).unwrap_or(line).trim_matches(is_space);
        let vertices = vertices(text, most_vertices)
            .map_err(|cause| Error::input(format!("{} as graph6: {cause}", quote(text))))?;
        Ok(Graph6 { text: text.into(), vertices })
    }

    /// The text, without a header.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// How many vertices there are. They are numbered from 0.
    pub fn vertex_count(&self) -> usize {
        self.vertices
    }

    /// The edges, each with its lower end first.
    pub fn edges(&self) -> Vec<(usize, usize)> {
        from_graph6_representation(self.text.to_string()).1
    }
}

fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(|line| line.trim_matches(is_space))).filter(|it| !it.1.is_empty())
}

fn in_alphabet(c: char) -> bool {
    matches!(c, '?'..='~')
}

/// The number of vertices, if all of `text` is sound. petgraph's decoder panics where it is not.
fn vertices(text: &str, most: usize) -> Result<usize, String> {
    for (name, mark) in [("sparse6", ':'), ("digraph6", '&')] {
        if text.starts_with(mark) || text.starts_with(&format!(">>{name}<<")) {
            return Err(format!("this is {name}, which is another format"));
        }
    }
    if let Some((place, c)) = (1..).zip(text.chars()).find(|&(_, c)| !in_alphabet(c)) {
        return Err(format!("expected `?` to `~` at character {place}, found {c:?}"));
    }
    let (size, matrix) = match text.as_bytes() {
        [b'~', b'~', ..] => {
            return Err(format!("expected at most {} vertices, found more", most.min(258_047)));
        }
        [b'~', rest @ ..] => rest.split_at_checked(3),
        all => all.split_at_checked(1),
    }
    .ok_or("the number of vertices is cut short")?;
    let count = size.iter().fold(0, |count, byte| count << 6 | usize::from(byte - ZERO));
    if count > most {
        return Err(format!("expected at most {most} vertices, found {count}"));
    }
    let pairs = count as u64 * count.saturating_sub(1) as u64 / 2;
    if matrix.len() as u64 != pairs.div_ceil(6) {
        let (needed, found) =
            (text.len() as u64 - matrix.len() as u64 + pairs.div_ceil(6), text.len());
        return Err(format!("expected a length of {needed} for {count} vertices, found {found}"));
    }
    let padding = (1 << (pairs.next_multiple_of(6) - pairs)) - 1;
    if matrix.last().is_some_and(|byte| (byte - ZERO) & padding != 0) {
        return Err("the last character has bits set beyond the last pair of vertices".to_owned());
    }
    Ok(count)
}
