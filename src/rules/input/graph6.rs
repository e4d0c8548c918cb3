//! Reads graph6, sparse6 and digraph6, in which nauty and the collections give one graph a line.

use super::{EdgeList, Source, dot};
use crate::base::text::{is_space, quote};
use crate::{Error, Result};

const HEADERS: [&str; 3] = [">>graph6<<", ">>sparse6<<", ">>digraph6<<"];
/// A character stands for six bits, counted from this one.
const ZERO: u8 = b'?';

/// A graph in graph6, sparse6 or digraph6, checked so that decoding cannot fail.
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
    /// Whether `text` is meant as graph6, rather than as an edge list or DOT. It may still be faulty.
    pub fn resembles(text: &str) -> bool {
        let Some((_, first)) = lines(text).next() else { return false };
        if first.starts_with(">>") && first.contains("6<<") {
            return true;
        }
        // The alphabet has no digit, space or comma, so no edge or count is written in it. But
        // `graph{` and a typed list's `[` are.
        let other = || dot::is_dot(text) || first.chars().all(|c| matches!(c, '[' | ']'));
        first.trim_start_matches([':', '&']).chars().all(in_alphabet)
            && (parts(first, usize::MAX).is_ok() || !other())
    }

    /// Reads one graph from each line that is not blank.
    ///
    /// # Errors
    /// As for [`Graph6::parse`], with the file and the line; and when there is no graph.
    pub fn read(source: Source, most_vertices: usize) -> Result<Vec<Self>> {
        let origin = source.origin.clone();
        let graphs: Vec<_> = lines(&source.text()?)
            .filter(|&(_, line)| !HEADERS.contains(&line))
            .map(|(at, line)| Self::parse(line, most_vertices).map_err(|e| e.at(origin.place(at))))
            .collect::<Result<_>>()?;
        if graphs.is_empty() {
            return Err(origin.error(1, "expected a graph in graph6, found none"));
        }
        Ok(graphs)
    }

    /// Reads `text` into `list` if it begins with a graph, and tells whether it does.
    pub(super) fn read_into(text: &str, list: &mut EdgeList) -> Result<bool> {
        let mut lines = lines(text).filter(|it| !HEADERS.contains(&it.1));
        let first = lines.next().map(|(at, line)| (at, Self::parse(line, usize::MAX)));
        let Some((line, Ok(graph))) = first else { return Ok(false) };
        if let Some((line, _)) = lines.next() {
            return Err(list.origin.error(line, "expected one graph in graph6, found more lines"));
        }
        list.undirected = !graph.text.starts_with('&');
        for (from, to) in graph.arcs() {
            list.push([from as u32, to as u32], None, line)?;
        }
        list.number_vertices(0, graph.vertices, line).map(|()| true)
    }

    /// Reads one graph, with or without a header such as `>>graph6<<`.
    ///
    /// # Errors
    /// When `line` is not graph6, or has more than `most_vertices`.
    pub fn parse(line: &str, most_vertices: usize) -> Result<Self> {
        let bare = HEADERS.iter().find_map(|header| line.strip_prefix(header));
        let text = bare.unwrap_or(line).trim_matches(is_space);
        let (vertices, _) = parts(text, most_vertices)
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
        self.arcs().into_iter().map(|(from, to)| (from.min(to), from.max(to))).collect()
    }

    fn arcs(&self) -> Vec<(usize, usize)> {
        let (count, data) = parts(&self.text, usize::MAX).expect("it was parsed");
        let mut bits =
            data.iter().flat_map(|it| (0..6).rev().map(move |at| usize::from(it - ZERO) >> at & 1));
        let is_set = |_: &_| bits.next() == Some(1);
        if self.text.starts_with('&') {
            return (0..count * count).map(|at| (at / count, at % count)).filter(is_set).collect();
        } else if !self.text.starts_with(':') {
            return (0..count)
                .flat_map(|to| (0..to).map(move |from| (from, to)))
                .filter(is_set)
                .collect();
        }
        // Each step is a bit that moves on to the next vertex, and a number: a later vertex to skip
        // to, or the other end of an edge. Padding leads past the last vertex, or is cut short.
        let width = count.next_power_of_two().ilog2();
        let mut to = 0;
        let mut arcs = Vec::new();
        while let Some(step) = bits.next()
            && let Some(from) = (0..width).try_fold(0, |it, _| Some(it << 1 | bits.next()?))
        {
            arcs.extend((from <= to + step && to + step < count).then_some((from, to + step)));
            to = from.max(to + step);
        }
        arcs
    }
}

fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(|line| line.trim_matches(is_space))).filter(|it| !it.1.is_empty())
}

fn in_alphabet(c: char) -> bool {
    matches!(c, '?'..='~')
}

/// The number of vertices and the characters that hold the edges, if all of `text` is sound.
fn parts(text: &str, most: usize) -> Result<(usize, &[u8]), String> {
    let mark = usize::from(text.starts_with([':', '&']));
    if let Some((place, c)) = (1..).zip(text.chars()).skip(mark).find(|&(_, c)| !in_alphabet(c)) {
        return Err(format!("expected `?` to `~` at character {place}, found {c:?}"));
    }
    let (size, matrix) = match &text.as_bytes()[mark..] {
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
    let pairs = match text.as_bytes()[0] {
        b':' => return Ok((count, matrix)),
        b'&' => count as u64 * count as u64,
        _ => count as u64 * count.saturating_sub(1) as u64 / 2,
    };
    if matrix.len() as u64 != pairs.div_ceil(6) {
        let needed = text.len() as u64 - matrix.len() as u64 + pairs.div_ceil(6);
        let found = text.len();
        return Err(format!("expected a length of {needed} for {count} vertices, found {found}"));
    }
    let padding = (1 << (pairs.next_multiple_of(6) - pairs)) - 1;
    if matrix.last().is_some_and(|byte| (byte - ZERO) & padding != 0) {
        return Err("the last character has bits set beyond the last pair of vertices".to_owned());
    }
    Ok((count, matrix))
}
