//! Tells which format a graph's file has, and reads it.

use super::edges::Third;
use super::{EdgeList, FirstLine, Graph6, Source, dot};
use crate::Result;

/// How the files of other formats begin. Some would pass for an edge list.
const OTHER_FORMATS: &[(&str, &str)] = &[
    ("<?xml", "XML"),
    ("graph [\n", "GML"),
    ("*vertices ", "Pajek's format"),
    ("%%MatrixMarket", "a matrix"),
];

impl EdgeList {
    /// Reads DOT or one [`Graph6`], or else one edge a row: `from to [reward]`.
    ///
    /// # Errors
    /// When the text is none of these, has two readings, or has no vertex.
    pub fn read(source: Source, first_line: FirstLine) -> Result<Self> {
        Self::read_with(source, first_line, Third::Reward)
    }

    /// As [`read`](Self::read), for a game in which weights play no part. They may be any number.
    ///
    /// # Errors
    /// As for `read`.
    pub fn read_unweighted(source: Source, first_line: FirstLine) -> Result<Self> {
        Self::read_with(source, first_line, Third::Weight)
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
        let mut list = Self::read_with(source, first_line, Third::Colour(palette))?;
        let places = std::mem::take(&mut list.rewards).into_iter();
        let mut colours: Vec<_> = places.map(|place| place as usize).collect();
        colours.resize(list.ends.len(), 0);
        Ok((list, colours))
    }

    fn read_with(source: Source, first_line: FirstLine, third: Third) -> Result<Self> {
        let mut list = EdgeList::new(source.origin.clone(), third);
        let text = source.text()?;
        // networkx puts the time on the second line of an adjacency list.
        let is_adjacency = text.lines().nth(1).is_some_and(|it| it.starts_with("# GMT "));
        let other = OTHER_FORMATS.iter().find(|it| text.starts_with(it.0)).map(|it| it.1);
        let other = other.or(is_adjacency.then_some("an adjacency list"));
        if dot::is_dot(&text) {
            dot::read(&text, &mut list)?;
        } else if first_line != FirstLine::Auto {
            list.read_rows(&text, first_line)?;
        } else if let Some(other) = other {
            let cause = format!("expected an edge list, CSV, DOT or graph6, found {other}");
            return Err(list.origin.error(1, cause));
        } else if !Graph6::read_into(&text, &mut list)? {
            list.read_rows(&text, first_line)?;
        }
        if list.labels.count() == 0 {
            return Err(list.origin.error(1, "expected a graph, found no vertex"));
        }
        if !list.ignored.is_empty() {
            let mut names: Vec<_> = list.ignored.iter().map(String::as_str).take(21).collect();
            names.iter_mut().skip(20).for_each(|it| *it = "and more");
            list.notes += &format!("{}: ignored: {}\n", list.origin.name, names.join(", "));
        }
        Ok(list)
    }
}
