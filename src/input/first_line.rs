//! Tells what the first row of an edge list is: an edge, a contest's counts, or column names.

use hashbrown::HashSet;

use super::edges::Third;
use super::numbers::is_number;
use super::rows::{Form, Row, Rows};
use super::{EdgeList, Numbers, quote};
use crate::Result;

/// How to read the first line of an edge list. Where it has two readings, a note or an error tells
/// the user of `--first-line`, so a plugin should offer this type under that name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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

const FROM: &[&str] = &["from", "source", "src", "parent", "tail", "node1", "vertex1", "origin"];
const TO: &[&str] =
    &["to", "target", "dst", "dest", "destination", "child", "head", "node2", "vertex2"];
const REWARD: &[&str] = &["reward", "weight", "points", "score", "value", "cost"];
const COLOUR: &[&str] = &["color", "colour"];

const HOW_TO_CHOOSE: &str = "choose with `--first-line edge` or `--first-line counts`";

/// Where a row has the parts of an edge.
pub(super) struct Columns {
    pub ends: [usize; 2],
    pub value: Option<usize>,
    pub width: usize,
    /// Whether the value's column has a name, and not that of a colour.
    pub is_weight: bool,
}

impl Columns {
    pub const UNNAMED: Self = Columns { ends: [0, 1], value: Some(2), width: 3, is_weight: false };
}

fn is_among(lists: &[&[&str]], name: &str) -> bool {
    lists.iter().copied().flatten().any(|it| name.eq_ignore_ascii_case(it))
}

fn is_column_name(name: &str) -> bool {
    is_among(&[FROM, TO, REWARD, COLOUR], name)
}

fn find(names: &[impl AsRef<str>], known: &[&str]) -> Option<usize> {
    names.iter().position(|name| is_among(&[known], name.as_ref()))
}

/// The columns of an edge's start and end, if `top` names both.
pub(super) fn ends(top: &Row) -> Option<[usize; 2]> {
    Some([find(&top.cells, FROM)?, find(&top.cells, TO)?])
}

fn below(rows: Rows<'_>) -> impl Iterator<Item = Row<'_>> {
    rows.iter().skip(1).filter(|row| !row.cells.is_empty())
}

/// Whether each row begins with a name of its own that has no column name, as R writes a table.
/// `a b 3` under `from to` does not.
fn has_row_names(top: &Row, rows: Rows) -> bool {
    let (width, mut seen) = (top.cells.len(), HashSet::new());
    let is_named = |row: Row| {
        let (cells, ends_empty) = (&row.cells, row.text.ends_with([' ', '\t', ',', ';']));
        let fits = match is_number(&cells[0]) {
            true => cells.len() == width + 1 || (cells.len() <= width && ends_empty),
            false => cells.len() == width + 1 && !cells.iter().any(|it| is_number(it)),
        };
        fits && seen.insert(cells[0].to_string())
    };
    below(rows).all(is_named) && below(rows).any(|row| row.cells.len() > width)
}

impl EdgeList {
    /// Which of `names` has an edge's value, and whether that is a weight rather than a colour.
    pub(super) fn value_column(&self, names: &[impl AsRef<str>]) -> Option<(usize, bool)> {
        let colour = find(names, COLOUR).filter(|_| matches!(self.third, Third::Colour(_)));
        Some((colour.or(find(names, &["reward"])).or(find(names, REWARD))?, colour.is_none()))
    }

    /// The columns that `top` names. Unless it names both ends, they are taken in order.
    pub(super) fn columns(&mut self, top: &Row, rows: Rows) -> Columns {
        let (names, shift) = (&top.cells, usize::from(has_row_names(top, rows)));
        if shift == 1 {
            self.say(top.line, top.text, "is a name short, so each row's first cell is ignored");
        }
        // A data frame puts its index in a first column that has no name.
        let mut named = (0..).filter(|&at| names.get(at).is_none_or(|it| !it.is_empty()));
        let [from, to, third] = std::array::from_fn(|_| named.next().unwrap_or_default());
        let is_weight = !names.get(third).is_some_and(|it| is_among(&[COLOUR], it));
        let (ends, value) = match ends(top) {
            Some(ends) => (ends, self.value_column(names)),
            None => ([from, to], Some((third, is_weight))),
        };
        let (value, is_weight) = (value.map(|it| it.0), value.is_some_and(|it| it.1));
        for (at, name) in names.iter().enumerate() {
            if !ends.contains(&at) && value != Some(at) {
                self.ignore("column", name);
            }
        }
        let width = names.len().max(value.map_or(0, |it| it + 1)) + shift;
        Columns {
            ends: ends.map(|it| it + shift),
            value: value.map(|it| it + shift),
            width,
            is_weight,
        }
    }

    /// The likeliest reading of `top`, with a note if another is possible, or why none can be chosen.
    pub(super) fn guess(&mut self, top: &Row, rows: Rows) -> Result<FirstLine, String> {
        let (names, text) = (&top.cells, quote(&top.cells.join(" ")));
        let numbers: Vec<_> = names.iter().map(|cell| cell.parse::<u64>().ok()).collect();
        let every = |test: &dyn Fn(&Row) -> bool| {
            below(rows).next().is_some() && below(rows).all(|row| test(&row))
        };
        let are_names = match numbers[..] {
            _ if ends(top).is_some() => return Ok(FirstLine::Names),
            [Some(_)] => return Ok(FirstLine::Counts),
            [Some(n), Some(m)] if rows.form != Form::List => {
                return self.counts_or_edge(n, m, top, rows);
            }
            [] | [_] => false,
            _ if names.iter().all(|name| is_column_name(name)) => {
                return Err(format!(
                    "{text} names columns, but not both ends of an edge, as `from` and `to` do; \
                     if it is an edge, say `--first-line edge`"
                ));
            }
            _ if names[0].is_empty() => {
                if below(rows).map(|row| row.cells[0].clone()).eq(names[1..].iter().cloned())
                    && every(&|row| row.cells[1..].iter().all(|it| it.is_empty() || is_number(it)))
                {
                    return Err(format!(
                        "{text} seems to head a matrix, where one edge a row is expected; \
                         if it names the columns of edges, say `--first-line names`"
                    ));
                }
                true
            }
            [None, None, None] if is_among(&[REWARD, COLOUR], &names[2]) => true,
            _ if names.iter().any(|name| is_number(name)) => false,
            // Names occur nowhere else, and stand over cells of another kind.
            _ => {
                let over_numbers = |at: usize| {
                    every(&|row| row.cells.get(at).is_none_or(|it| it.is_empty() || is_number(it)))
                };
                let heads_values = || {
                    let is_word =
                        |it: &str| it.starts_with(char::is_alphabetic) && self.value(it).is_err();
                    names.get(2).is_some_and(|it| is_word(it)) && over_numbers(2)
                };
                ((over_numbers(0) && over_numbers(1)) || heads_values() || has_row_names(top, rows))
                    && every(&|row| !row.cells.iter().any(|it| names[..2].contains(it)))
            }
        };
        if are_names {
            let how = "is read as column names, in the order from, to and value; \
                       if it is an edge, say `--first-line edge`";
            self.say(top.line, top.text, how);
        }
        Ok(if are_names { FirstLine::Names } else { FirstLine::Edge })
    }

    fn counts_or_edge(
        &mut self,
        n: u64,
        m: u64,
        top: &Row,
        rows: Rows,
    ) -> Result<FirstLine, String> {
        let (mut edges, mut lowest, mut highest, mut above) = (0, u64::MAX, 0, 0);
        for row in below(rows) {
            edges += 1;
            for cell in row.cells.iter().take(2) {
                let Ok(label) = cell.parse::<u64>() else { return Ok(FirstLine::Edge) };
                (lowest, highest) = (lowest.min(label), highest.max(label));
                above += u64::from(label > n);
            }
        }
        let from_one = lowest >= 1 && highest <= n;
        let in_range = n > 0 && (from_one || highest < n);
        let both = "may be an edge, or the counts of vertices and edges";
        let refuse = |why| Err(format!("`{n} {m}` {both}, but {why}; {HOW_TO_CHOOSE}"));
        let (reading, name) = match (in_range, edges == m) {
            (true, true) => (FirstLine::Counts, "counts"),
            // A contest's file with a line too few or too many, or with one vertex mistyped.
            (true, false) if from_one && (edges > 0 || n.max(m) > Numbers::MOST as u64) => {
                return refuse(format!("the edges that follow number {edges}"));
            }
            (false, true) if n > 2 && above == 1 && lowest >= 1 => {
                return refuse(format!("vertex {highest} is out of range"));
            }
            (false, true) if n > 2 => (FirstLine::Edge, "an edge"),
            _ => return Ok(FirstLine::Edge),
        };
        self.say(
            top.line,
            &format!("{n} {m}"),
            &format!("{both}. Read as {name}; {HOW_TO_CHOOSE}"),
        );
        Ok(reading)
    }

    /// A row of column names that was taken for an edge is one that no other edge touches. That
    /// happens under a title, in files that were joined, and with names that are not known.
    pub(super) fn find_stray_names(&mut self, reading: FirstLine) -> Result<()> {
        let label = |vertex: u32| self.labels.name(vertex as usize);
        let is_alone = |ends: [u32; 2]| {
            let mut others = self.ends.iter().filter(|&&it| it != ends).peekable();
            ends[0] != ends[1]
                && others.peek().is_some()
                && !others.flatten().any(|it| ends.contains(it))
        };
        // Labels are numbered as they come, so the ends of such an edge are neighbours.
        let is_name = |vertex| is_column_name(&label(vertex));
        let pairs = (1..self.labels.count() as u32).map(|second| [second - 1, second]);
        if let Some(edge) = pairs
            .filter(|&ends| ends.into_iter().all(is_name))
            .take(8)
            .filter(|&ends| is_alone(ends))
            .find_map(|ends| self.ends.iter().position(|&it| it == ends))
        {
            return Err(self.edge_error(
                edge,
                "looks like column names, which belong in the first row alone; \
                 if it is an edge, say how to read the first row with `--first-line`",
            ));
        }
        // pandas calls the columns 0 and 1 when they have no names.
        let may_be_name =
            |it: u32| label(it).contains(char::is_alphabetic) || label(it) == it.to_string();
        if reading == FirstLine::Edge
            && is_alone([0, 1])
            && self.ends[0] == [0, 1]
            && [0, 1].into_iter().all(may_be_name)
        {
            let cause =
                "touches no other edge; if it is a title or column names, say `--first-line names`";
            self.say(self.line(0), &format!("{} {}", label(0), label(1)), cause);
        }
        Ok(())
    }
}
