//! Tells what the first row of an edge list is: an edge, a contest's counts, or column names.

use std::borrow::Cow;

use super::edges::{MISSING, Third};
use super::numbers::is_number;
use super::pieces::is_tuple;
use super::rows::{Form, Row, Rows};
use super::{EdgeList, Numbers, quote};
use crate::Result;

/// How to read the first line of an edge list. Where it has two readings, an error tells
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

/// Short names of columns, in order. They are labels too, so they count only together.
const USUAL: &[[&str; 3]] = &[["u", "v", "w"], ["v1", "v2", "v3"], ["start", "end", "w"]];
/// Columns of numbers that are no reward.
const INDEX: &[&str] = &["", "#", "id", "index", "key"];

const EDGE_OR_NAMES: &str = "may be an edge, or the names of columns in the order from, to, value: \
                             choose with `--first-line edge` or `--first-line names`";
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

/// Whether `top` has only names that tables of edges usually have in this order.
fn is_usual(top: &Row) -> bool {
    let names = top.cells.strip_prefix(&["".into()]).unwrap_or(&top.cells);
    let fits = |usual: &[&str; 3]| {
        names.iter().zip(usual).enumerate().all(|(at, (name, usual))| {
            name.eq_ignore_ascii_case(usual) || (at == 2 && is_among(&[REWARD, COLOUR], name))
        })
    };
    // pandas numbers the columns when they have no names.
    let is_numbered = names.len() < top.cells.len() && fits(&["0", "1", "2"]);
    matches!(names.len(), 2 | 3) && (is_numbered || USUAL.iter().any(fits))
}

fn below(rows: Rows<'_>) -> impl Iterator<Item = Row<'_>> {
    rows.iter().skip(1)
}

/// Whether the column `at` has numbers, and nothing else.
fn has_numbers(rows: Rows, at: usize) -> bool {
    let cells = below(rows).filter_map(|row| row.cells.into_iter().nth(at));
    let mut cells = cells.filter(|it| !it.is_empty() && !MISSING.contains(&&it[..])).peekable();
    cells.peek().is_some() && cells.all(|it| is_number(&it))
}

/// Whether each row surely begins with an index that has no name, as R and pandas write a table.
/// `1 2 3` under `from to` may as well end in a reward that has none.
fn has_row_names(top: &Row, rows: Rows) -> bool {
    let width = top.cells.len();
    let is_longer = |row: Row| {
        let ends_empty = row.text.ends_with([' ', '\t', ',', ';']);
        row.cells.len() == width + 1 || (row.cells.len() <= width && ends_empty)
    };
    if !below(rows).all(is_longer) || below(rows).all(|row| row.cells.len() <= width) {
        return false;
    }
    let counts_from = |first: usize| {
        below(rows).zip(first..).all(|(row, number)| row.cells[0].parse() == Ok(number))
    };
    let has_words = |row: Row| row.cells.iter().skip(1).take(2).all(|it| !is_number(it));
    // R puts the index and the names in quotes, and pandas indents the names.
    let is_quoted = |row: Row| row.text.starts_with('"') && row.cells[0].parse::<u64>().is_ok();
    let is_by_r = top.text.starts_with('"') && below(rows).all(is_quoted);
    let is_by_pandas = top.text.starts_with(' ') && below(rows).all(|it| !it.text.starts_with(' '));
    (is_by_pandas && counts_from(0)) || (counts_from(1) && (is_by_r || below(rows).any(has_words)))
}

/// Whether either of the cells `ends` of `top` is a vertex further down, and so may be one here.
fn recurs(top: &Row, ends: [usize; 2], rows: Rows) -> bool {
    let is_end = |cell: &Cow<str>| ends.iter().any(|&at| top.cells[at] == *cell);
    below(rows).any(|row| row.cells != top.cells && row.cells.iter().take(2).any(is_end))
}

fn heads_matrix(top: &Row, rows: Rows) -> bool {
    let is_numeric = |row: Row| row.cells[1..].iter().all(|it| it.is_empty() || is_number(it));
    top.cells[0].is_empty()
        && below(rows).map(|row| row.cells[0].clone()).eq(top.cells[1..].iter().cloned())
        && below(rows).all(is_numeric)
}

impl EdgeList {
    /// Which of `names` has an edge's value, and whether that is a weight rather than a colour.
    pub(super) fn value_column(&self, names: &[impl AsRef<str>]) -> Option<(usize, bool)> {
        let colour = find(names, COLOUR).filter(|_| matches!(self.third, Third::Colour(_)));
        Some((colour.or(find(names, &["reward"])).or(find(names, REWARD))?, colour.is_none()))
    }

    /// Which of `names` may be the reward though it would not be read, if none is called `reward`.
    pub(super) fn rival_reward(
        &self,
        names: &[impl AsRef<str>],
        is_numeric: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        if !matches!(self.third, Third::Reward) || find(names, &["reward"]).is_some() {
            return None;
        }
        let chosen = find(names, REWARD);
        let may_be_reward = |name: &str| match chosen {
            Some(_) => is_among(&[REWARD], name),
            None => !is_among(&[FROM, TO, INDEX], name),
        };
        (0..names.len())
            .find(|&at| chosen != Some(at) && may_be_reward(names[at].as_ref()) && is_numeric(at))
    }

    /// The columns that `top` names. Unless it names both ends, they are taken in order.
    pub(super) fn columns(&mut self, top: &Row, rows: Rows) -> Columns {
        let names = &top.cells;
        let shift = usize::from(has_row_names(top, rows));
        // A data frame puts its index in a first column that has no name.
        let mut named = (0..).filter(|&at| names.get(at).is_none_or(|it| !it.is_empty()));
        let [from, to, third] = std::array::from_fn(|_| named.next().unwrap_or_default());
        let is_weight = !names.get(third).is_some_and(|it| is_among(&[COLOUR], it));
        let (ends, value) = match ends(top) {
            Some(ends) => (ends, self.value_column(names)),
            None => ([from, to], Some((third, is_weight))),
        };
        let is_weight = value.is_some_and(|it| it.1);
        let value = value.map(|it| it.0);
        for (at, name) in names.iter().enumerate() {
            if !ends.contains(&at) && value != Some(at) {
                self.ignore("column", name);
            }
        }
        // Unknown names may be a title, which says nothing of the columns.
        let least = if is_usual(top) { 0 } else { value.map_or(0, |it| it + 1) };
        let width = names.len().max(least) + shift;
        Columns {
            ends: ends.map(|it| it + shift),
            value: value.map(|it| it + shift),
            width,
            is_weight,
        }
    }

    /// The reading of `top`, or the question to ask if it has two.
    pub(super) fn guess(&self, top: &Row, rows: Rows) -> Result<FirstLine, String> {
        let names = &top.cells;
        let text = quote(&top.cells.join(" "));
        if let Some(ends) = ends(top) {
            return self.check_names(top, ends, rows).map(|()| FirstLine::Names);
        }
        let numbers: Vec<_> = names.iter().map(|cell| cell.parse::<u64>().ok()).collect();
        // Elsewhere two tuples on a line are what networkx writes, and no list that people type.
        let may_be_list = || rows.form == Form::Table(b',') || below(rows).next().is_none();
        let question = match numbers[..] {
            [Some(_)] => return Ok(FirstLine::Counts),
            [Some(n), Some(m)] if rows.form != Form::List => {
                return Self::counts_or_edge(n, m, rows);
            }
            [] | [_] => return Ok(FirstLine::Edge),
            _ if rows.form != Form::List
                && names.iter().all(|it| is_tuple(it))
                && is_tuple(top.text)
                && may_be_list() =>
            {
                "may be one edge or two: say `--first-line edge` for one, or put all the edges in one [list]"
            }
            _ if names.iter().all(|name| is_column_name(name)) => {
                "names columns, but not both ends of an edge, as `from` and `to` do; \
                 if it is an edge, say `--first-line edge`"
            }
            _ if heads_matrix(top, rows) => {
                "seems to head a matrix, where one edge a row is expected; \
                 if it names the columns of edges, say `--first-line names`"
            }
            _ if is_usual(top) && (names[0].is_empty() || !recurs(top, [0, 1], rows)) => {
                return Ok(FirstLine::Names);
            }
            _ if self.may_be_names(top, rows) => EDGE_OR_NAMES,
            _ => return Ok(FirstLine::Edge),
        };
        Err(format!("{text} {question}"))
    }

    /// Makes sure that a row which names both `ends` has one reading.
    fn check_names(&self, top: &Row, ends: [usize; 2], rows: Rows) -> Result<(), String> {
        let names = &top.cells;
        let text = quote(&top.cells.join(" "));
        let shift = usize::from(has_row_names(top, rows));
        let is_head_first = ends[1] < ends[0] && is_among(&[&["head"]], &names[ends[1]]);
        let may_be_edge = ends == [0, 1] && names.get(2).is_none_or(|it| self.value(it).is_ok());
        if may_be_edge && recurs(top, ends, rows) {
            Err(format!("{text} {EDGE_OR_NAMES}"))
        } else if is_head_first && matches!(self.third, Third::Reward) {
            Err(format!(
                "{text} may mean edges from head to tail, or from tail to head: call the columns `from` and `to`"
            ))
        } else if let Some(at) = self.rival_reward(names, |at| has_numbers(rows, at + shift)) {
            Err(format!(
                "the column {} may be the reward: call the reward `reward`, or say `--first-line names` to ignore this column",
                quote(&names[at])
            ))
        } else {
            Ok(())
        }
    }

    /// Whether `top` has words that stand over cells of another kind.
    fn may_be_names(&self, top: &Row, rows: Rows) -> bool {
        let names = &top.cells;
        let is_word = |it: &str| {
            it.starts_with(char::is_alphabetic) && self.value(it).is_err() && !MISSING.contains(&it)
        };
        let heads_values =
            |it: &str| is_among(&[REWARD, COLOUR], it) || (is_word(it) && has_numbers(rows, 2));
        let heads_numbers =
            || (has_numbers(rows, 0) && has_numbers(rows, 1)) || has_row_names(top, rows);
        names[0].is_empty()
            || names.get(2).is_some_and(|it| heads_values(it))
            || (!names.iter().any(|name| is_number(name)) && heads_numbers())
    }

    fn counts_or_edge(n: u64, m: u64, rows: Rows) -> Result<FirstLine, String> {
        let mut edges = 0;
        let mut lowest = u64::MAX;
        let mut highest = 0;
        let mut above = 0;
        for row in below(rows) {
            edges += 1;
            for cell in row.cells.iter().take(2) {
                let Ok(label) = cell.parse::<u64>() else { return Ok(FirstLine::Edge) };
                lowest = lowest.min(label);
                highest = highest.max(label);
                above += u64::from(label > n);
            }
        }
        let from_one = lowest >= 1 && highest <= n;
        let in_range = n > 0 && (from_one || highest < n);
        let why = match (in_range, edges == m) {
            (true, true) => String::new(),
            // A contest's file with a line too few or too many, or with one vertex mistyped.
            (true, false) if from_one && (edges > 0 || n.max(m) > Numbers::MOST as u64) => {
                format!(", but the edges that follow number {edges}")
            }
            (false, true) if n > 2 && above == 1 && lowest >= 1 => {
                format!(", but vertex {highest} is out of range")
            }
            _ => return Ok(FirstLine::Edge),
        };
        Err(format!(
            "`{n} {m}` may be an edge, or the counts of vertices and edges{why}; {HOW_TO_CHOOSE}"
        ))
    }

    /// A row of column names that was taken for an edge is one that no other edge touches. That
    /// happens under a title, in files that were joined, and with names that are not known.
    pub(super) fn find_stray_names(&self, reading: FirstLine, top: &Row, form: Form) -> Result<()> {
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
        let are_words = top.cells.len() == 2
            && top
                .cells
                .iter()
                .all(|it| it.contains(char::is_alphabetic) && !is_number(it) && !is_tuple(it));
        // pandas calls the columns 0 and 1 when they have no names.
        let are_numbered =
            form != Form::Words && top.cells.iter().zip(0..).all(|(it, at)| it.parse() == Ok(at));
        if reading == FirstLine::Edge
            && form != Form::List
            && (are_words || are_numbered)
            && is_alone([0, 1])
            && self.ends[0] == [0, 1]
        {
            let cause = format!("{} touches no other edge, and {EDGE_OR_NAMES}", quote(top.text));
            return Err(self.origin.error(top.line, cause));
        }
        Ok(())
    }
}
