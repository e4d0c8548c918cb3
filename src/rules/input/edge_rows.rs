//! Reads an edge list that has one edge a row, under a contest's counts or column names if any.

use super::edges::{MISSING, Third, out_of_range};
use super::first_line::{self, Columns};
use super::numbers::{is_number, printed_whole};
use super::pieces::{entries, is_tuple};
use super::rows::{Doubt, Form, Row, Rows};
use super::{EdgeList, FirstLine, Numbers};
use crate::base::text::{is_space, quote};
use crate::{Result, Score};

/// What people put between an edge's ends. `1 -> 2` is no edge to `->` with a reward of 2.
const ARROWS: &[&str] = &["->", "-->", "=>", "<-", "<->", "--", "-", "–", "—", "→", "↔", "|", ":"];

const ROW_OR_COMMENT: &str = "may have a label with `#`, or a comment: put a label in quotes, \
                              or a comment on a line of its own that begins with `# `";

/// Its ends, and its reward or colour.
type Edge = ([u32; 2], Option<Score>);

impl EdgeList {
    pub(super) fn read_rows(&mut self, text: &str, reading: FirstLine) -> Result<()> {
        let rows = self.choose_form(Rows::new(text))?;
        let origin = self.origin.clone();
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
        self.check_spellings()?;
        match counts {
            Some(counts) => self.apply_counts(counts, top.line),
            None if is_guessed => self.find_stray_names(reading, &top, rows.form),
            None => Ok(()),
        }
    }

    /// Where every row has a tab, spaces and commas may be part of the labels. They are taken so if
    /// the file shows that it is a table, or makes no sense otherwise.
    fn choose_form<'t>(&self, mut rows: Rows<'t>) -> Result<Rows<'t>> {
        if let Some(tabbed) = rows.by_tabs() {
            let mut count = 0;
            let mut with_gap = 0;
            let mut is_table = false;
            let mut spaced = None;
            for row in tabbed.iter() {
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
                let how = "may be one label or two cells: put one in quotes, or a tab between two";
                return Err(self.origin.error(line, format!("{} {how}", quote(cell))));
            }
        }
        if let Form::Table(separator) = rows.form {
            let may_be_row = |it: &str| it.contains(char::from(separator)) && !it.starts_with("# ");
            let mut comments = (1..).zip(rows.head.lines()).filter(|it| it.1.starts_with('#'));
            if let Some((line, text)) = comments.find(|it| may_be_row(it.1)) {
                return Err(self.origin.error(line, format!("{} {ROW_OR_COMMENT}", quote(text))));
            }
        }
        Ok(rows)
    }

    /// The question that must be answered before `row` can be read, if any.
    fn question(&self, row: &Row, columns: Option<&Columns>) -> Option<&'static str> {
        let width = columns.map(|it| it.width);
        match row.doubt {
            Some(Doubt::Words) => Some(
                "has no separator, as the table's rows do: add it, or begin a comment with `# `",
            ),
            // An earlier row may have shown that it is a label.
            Some(Doubt::Hash)
                if row
                    .cells
                    .iter()
                    .any(|it| it.contains('#') && self.labels.find(it).is_none()) =>
            {
                Some(ROW_OR_COMMENT)
            }
            Some(Doubt::Tabs) if width.is_some_and(|it| row.cells.len() < it) => {
                Some("may have an empty cell, or padding: give every row as many tabs")
            }
            _ if width.is_some_and(|it| row.cells.len() > it) => Some(
                "has more cells than the first row has names: name every column, \
                 as in `from to reward` or `id from to`",
            ),
            _ => None,
        }
    }

    /// The edge that `row` is, if any. With a count of `vertices`, its ends are the file's numbers.
    fn read_edge(
        &mut self,
        row: &Row,
        columns: Option<&Columns>,
        vertices: Option<usize>,
    ) -> Result<Option<Edge>, String> {
        row.fault.map_or(Ok(()), Err)?;
        if let Some(question) = self.question(row, columns) {
            return Err(format!("{} {question}", quote(row.text)));
        }
        let cell = |at: usize| row.cells.get(at).map(|it| &it[..]).filter(|it| !it.is_empty());
        let &Columns { ends, value, width, is_weight } = columns.unwrap_or(&Columns::UNNAMED);
        let (ends, value) = match (ends.map(cell), value.and_then(cell)) {
            ([Some(from), Some(to)], value) if row.cells.len() <= width => ([from, to], value),
            ([Some(lone), None] | [None, Some(lone)], None) if columns.is_some() => {
                self.say(row.line, row.text, "has one end, and is read as a vertex with no edge");
                return self.vertex(lone, row, None).map(|_| None);
            }
            _ => {
                let third = self.third.name();
                let found = quote(&row.cells.join(" "));
                return Err(format!("expected `from to [{third}]`, found {found}"));
            }
        };
        let is_arrow = || ARROWS.contains(&ends[1]) && !row.text.contains(['"', '\'']);
        if columns.is_none() && value.is_some() && is_arrow() {
            let fix = "leave it out, or put it in quotes if it is a label";
            return Err(format!("expected a vertex, found {}: {fix}", quote(ends[1])));
        }
        let [from, to] = ends.map(|label| self.vertex(label, row, vertices));
        let ends = [from?, to?];
        Ok(Some((ends, value.map_or(Ok(None), |it| self.third_cell(it, is_weight, row.line))?)))
    }

    fn vertex(&mut self, label: &str, row: &Row, count: Option<usize>) -> Result<u32, String> {
        if let Some(count) = count {
            let number = printed_whole(label).map_err(|it| format!("expected a vertex, {it}"))?;
            let vertex = u32::try_from(number).ok().filter(|&it| it as usize <= count);
            return vertex.ok_or_else(|| out_of_range(number, 1, count));
        } else if entries(label).is_some_and(|it| !it.is_empty()) {
            return Err(format!("expected a vertex, found the dictionary {}", quote(label)));
        } else if MISSING.contains(&label) && !row.quotes(label) {
            let how = "put a vertex in quotes, or leave the row out";
            return Err(format!("`{label}` may be a vertex or a missing value: {how}"));
        } else if label.contains('\n') && label.contains([',', ';', '\t']) && !is_tuple(label) {
            let how = "write a label on one line, and a quote within quotes as `\"\"`";
            return Err(format!("{} may be one label or several rows: {how}", quote(label)));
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
            && self.respelled.is_none()
            && is_number(label)
            && self.labels.name(vertex as usize) != label
        {
            self.respelled = Some((row.line, vertex, label.to_owned()));
        }
        Ok(vertex)
    }

    /// `2` and `2.0` are one vertex, but beside `2.1` they may be two, as versions or sections are.
    fn check_spellings(&self) -> Result<()> {
        let Some((line, vertex, label)) = &self.respelled else { return Ok(()) };
        let mut names = (0..self.labels.count()).map(|it| self.labels.name(it));
        if !names.any(|it| is_number(&it) && printed_whole(&it).is_err()) {
            return Ok(());
        }
        let both = format!("{} and {}", quote(&self.labels.name(*vertex as usize)), quote(label));
        let how = "spell one vertex alike, or put a letter before one of two";
        Err(self.origin.error(*line, format!("{both} may be one vertex or two: {how}")))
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
            if let Some(at) = self.rival_reward(&keys, |at| is_number(&entries[at][1])) {
                let how = "call the reward `reward`, or leave the attribute out";
                return Err(format!("{} may be the reward: {how}", quote(keys[at])));
            }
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
