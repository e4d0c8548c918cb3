//! Reads an edge list that has one edge a row, under a contest's counts or column names if any.

use super::edges::{MISSING, Third, out_of_range};
use super::first_line::{self, Columns};
use super::numbers::{is_number, printed_whole};
use super::pieces::{entries, is_tuple};
use super::rows::{Form, Row, Rows};
use super::{EdgeList, FirstLine, Numbers};
use crate::base::text::{is_space, quote};
use crate::{Result, Score};

/// What people put between an edge's ends. `1 -> 2` is no edge to `->` with a reward of 2.
const ARROWS: &[&str] = &["->", "-->", "=>", "<-", "<->", "--", "-", "–", "—", "→", "↔", "|", ":"];

/// Its ends, and its reward or colour.
type Edge = ([u32; 2], Option<Score>);

impl EdgeList {
    pub(super) fn read_rows(&mut self, text: &str, reading: FirstLine) -> Result<()> {
        let (rows, origin) = (self.choose_form(Rows::new(text)), self.origin.clone());
        let Some(top) = rows.iter().next() else { return Ok(()) };
        let at_top = |cause| origin.error(top.line, cause);
        let is_guessed = reading == FirstLine::Auto;
        let reading = if is_guessed { self.guess(&top, rows).map_err(at_top)? } else { reading };
        let counts = (reading == FirstLine::Counts).then(|| read_counts(&top));
        let counts = counts.transpose().map_err(at_top)?;
        let columns = (reading == FirstLine::Names).then(|| self.columns(&top, rows));
        for row in rows.iter().skip(usize::from(reading != FirstLine::Edge && top.fault.is_none()))
        {
            let edge = self.read_edge(&row, columns.as_ref(), counts.map(|it| it.0));
            let Some((ends, value)) = edge.map_err(|e| origin.error(row.line, e))? else {
                continue;
            };
            if let Some((_, Some(edges))) = counts.filter(|it| it.1 == Some(self.ends.len())) {
                let cause = format!("expected the end after {edges} edges, found more");
                return Err(origin.error(row.line, cause));
            }
            self.push(ends, value, row.line)?;
        }
        match counts {
            Some(counts) => self.apply_counts(counts, top.line),
            None if is_guessed => self.find_stray_names(reading),
            None => Ok(()),
        }
    }

    /// Where every row has a tab, spaces and commas may be part of the labels. They are taken so if
    /// the file shows that it is a table, or makes no sense otherwise.
    fn choose_form<'t>(&mut self, mut rows: Rows<'t>) -> Rows<'t> {
        if let Some(tabbed) = rows.by_tabs() {
            let (mut count, mut with_gap, mut is_table, mut spaced) = (0, 0, false, None);
            for row in tabbed.iter().filter(|row| !row.cells.is_empty()) {
                is_table |=
                    row.text.contains('#') || count == 0 && first_line::ends(&row).is_some();
                count += 1;
                with_gap += usize::from(row.cells.iter().any(|it| it.is_empty()));
                let is_split =
                    |it: &&str| it.contains(is_space) && !it.starts_with(['"', '(', '{']);
                let mut cells = row.text.split('\t').map(str::trim);
                spaced = spaced.or_else(|| Some((row.line, cells.find(is_split)?)));
            }
            let is_edge = |row: Row| {
                let fits = match &row.cells[..] {
                    [_, _, value] => match self.third {
                        Third::Weight => is_number(value),
                        _ => self.value(value).is_ok(),
                    },
                    cells => cells.len() == 2,
                };
                fits && row.fault.is_none() && !row.cells.iter().any(|it| it.contains('\t'))
            };
            if is_table || (1..count).contains(&with_gap) || !rows.iter().all(is_edge) {
                rows = tabbed;
            } else if let Some((line, cell)) = spaced {
                self.say(line, cell, "is read as two fields; if it is one label, put it in quotes");
            }
        }
        // Elsewhere two tuples on a line are what networkx writes, and no list that people type.
        let may_be_list = || rows.form == Form::Table(b',') || rows.iter().nth(1).is_none();
        if let Some(top) = rows.iter().next().filter(|_| rows.form != Form::List)
            && is_tuple(top.text)
            && top.cells.iter().all(|it| is_tuple(it))
            && may_be_list()
        {
            let what = "is read as one edge; if it is two, put all the edges in one [list]";
            self.say(top.line, top.text, what);
        }
        if let Form::Table(separator) = rows.form {
            let may_be_row = |it: &str| it.contains(char::from(separator)) && !it.starts_with("# ");
            let comments = (1..).zip(rows.head.lines()).filter(|it| it.1.starts_with('#'));
            for (line, text) in comments.filter(|it| may_be_row(it.1)) {
                self.say(line, text, "is read as a comment; if it is a row, put its `#` in quotes");
            }
        }
        rows
    }

    /// The edge that `row` is, if any. With a count of `vertices`, its ends are the file's numbers.
    fn read_edge(
        &mut self,
        row: &Row,
        columns: Option<&Columns>,
        vertices: Option<usize>,
    ) -> Result<Option<Edge>, String> {
        row.fault.map_or(Ok(()), Err)?;
        if let Some(doubt) = row.doubt {
            self.say(row.line, row.text, doubt);
        }
        let cell = |at: usize| row.cells.get(at).map(|it| &it[..]).filter(|it| !it.is_empty());
        let &Columns { ends, value, width, is_weight } = columns.unwrap_or(&Columns::UNNAMED);
        let (ends, value) = match (ends.map(cell), value.and_then(cell)) {
            _ if row.cells.is_empty() => return Ok(None),
            ([Some(from), Some(to)], value) if columns.is_some() || row.cells.len() <= width => {
                ([from, to], value)
            }
            ([Some(lone), None] | [None, Some(lone)], None)
                if columns.is_some() && row.doubt.is_none() =>
            {
                self.say(row.line, row.text, "has one end, and is read as a vertex with no edge");
                return self.vertex(lone, row.line, None).map(|_| None);
            }
            _ => {
                let (third, found) = (self.third.name(), quote(&row.cells.join(" ")));
                let why = row.doubt.map_or(String::new(), |it| format!("; it {it}"));
                return Err(format!("expected `from to [{third}]`, found {found}{why}"));
            }
        };
        if row.cells.len() > width {
            self.say(row.line, &row.cells[width], "is ignored, as are all cells beyond the names");
        }
        let is_arrow = || ARROWS.contains(&ends[1]) && !row.text.contains(['"', '\'']);
        if columns.is_none() && value.is_some() && is_arrow() {
            let fix = "leave it out, or put it in quotes if it is a label";
            return Err(format!("expected a vertex, found {}: {fix}", quote(ends[1])));
        }
        let [from, to] = ends.map(|label| self.vertex(label, row.line, vertices));
        let ends = [from?, to?];
        Ok(Some((ends, value.map_or(Ok(None), |it| self.third_cell(it, is_weight, row.line))?)))
    }

    fn vertex(&mut self, label: &str, line: usize, count: Option<usize>) -> Result<u32, String> {
        if let Some(count) = count {
            let number = printed_whole(label).map_err(|it| format!("expected a vertex, {it}"))?;
            let vertex = u32::try_from(number).ok().filter(|&it| it as usize <= count);
            return vertex.ok_or_else(|| out_of_range(number, 1, count));
        } else if entries(label).is_some_and(|it| !it.is_empty()) {
            return Err(format!("expected a vertex, found the dictionary {}", quote(label)));
        } else if MISSING.contains(&label) {
            self.say(line, label, "is read as a vertex, not as a missing value");
        } else if label.contains('\n') && !is_tuple(label) {
            self.say(line, label, "is one label, since its quotes span lines");
        }
        // A data frame writes `2.0` in a column that has a gap, and R writes `1e+05`.
        let usual = match label {
            _ if is_tuple(label) => Some(label.replace(", ", ",")),
            _ if label.contains(['.', '+']) && !label.starts_with('+') => {
                printed_whole(label).ok().map(|number| number.to_string())
            }
            _ => None,
        };
        let vertex = self.labels.add(label, usual.as_deref());
        if self.labels.has_spellings()
            && let first = self.labels.name(vertex as usize)
            && first != label
            && label.is_ascii()
            && first.is_ascii()
        {
            let both = format!("{} and {}", quote(&first), quote(label));
            self.add_note(line, || both, "are read as one vertex, as are others that differ so");
        }
        Ok(vertex)
    }

    /// A reward or a colour, alone or in a dictionary of attributes as networkx writes them.
    fn third_cell(
        &mut self,
        cell: &str,
        is_weight: bool,
        line: usize,
    ) -> Result<Option<Score>, String> {
        if let Some(entries) = entries(cell) {
            let keys: Vec<_> = entries.iter().map(|[key, _]| &key[..]).collect();
            let found = self.value_column(&keys);
            let others = keys.iter().enumerate().filter(|it| Some(it.0) != found.map(|it| it.0));
            others.for_each(|(_, key)| self.ignore("attribute", key));
            return found
                .map_or(Ok(None), |(at, is_weight)| self.weigh(&entries[at][1], is_weight, line));
        }
        self.weigh(cell, is_weight, line)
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

fn read_counts(top: &Row) -> Result<(usize, Option<usize>), String> {
    let count = |text: &str| text.parse().ok().filter(|&count| count <= Numbers::MOST);
    let counts = match &top.cells[..] {
        [n] => count(n).map(|n| (n, None)),
        [n, m] => count(n).zip(count(m).map(Some)),
        _ => None,
    };
    let found = quote(&top.cells.join(" "));
    counts.ok_or_else(|| {
        format!("expected the counts `N` or `N M`, at most {}, found {found}", Numbers::MOST)
    })
}
