//! Reads an edge list that has one edge a row, under a contest's counts or column names if any.

use super::edges::out_of_range;
use super::fields::{Fields, Rows, is_bare};
use super::numbers::whole_number;
use super::{EdgeList, FirstLine, Numbers, first_line};
use crate::base::text::{is_space, quote};
use crate::{Result, Score};

/// What people put between an edge's ends. `1 -> 2` is no edge to `->` with a reward of 2.
const ARROWS: &[&str] = &["->", "-->", "=>", "<-", "<->", "--", "-", "–", "—", "→", "↔", "|", ":"];

impl EdgeList {
    pub(super) fn read_rows(&mut self, mut rows: Rows, mut reading: FirstLine) -> Result<()> {
        rows = self.choose_separator(rows);
        let origin = self.origin.clone();
        let broken = |(line, cause)| origin.error(line, cause);
        let (all_rows, mut fields) = (rows.clone(), Vec::new());
        let Some(top) = rows.next(&mut fields).map_err(broken)? else { return Ok(()) };
        let is_guessed = reading == FirstLine::Auto;
        if is_guessed {
            let guess =
                first_line::guess(&fields, rows.clone()).map_err(|e| origin.error(top, e))?;
            reading = guess.0;
            let note = guess.1.map(|note| format!("{}: {note}", origin.place(top)));
            self.note = note.or(self.note.take());
        }
        let (mut counts, mut columns) = (None, None);
        match reading {
            FirstLine::Counts => {
                counts = Some(read_counts(&fields).map_err(|e| origin.error(top, e))?)
            }
            FirstLine::Names => {
                columns = first_line::columns(&fields, self.palette.is_some())
                    .or(first_line::named_columns(&fields))
            }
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
        match counts {
            Some(counts) => self.apply_counts(counts, top),
            None if is_guessed => self.find_stray_names(reading),
            None => Ok(()),
        }
    }

    /// A row of column names that was taken for an edge is one that no other edge touches. That
    /// happens under a title, in files that were joined, and with names that are not known.
    fn find_stray_names(&mut self, reading: FirstLine) -> Result<()> {
        let label = |vertex: u32| self.labels.name(vertex as usize);
        let is_alone = |ends: [u32; 2]| {
            let mut others = self.ends.iter().filter(|&&it| it != ends).peekable();
            ends[0] != ends[1]
                && others.peek().is_some()
                && !others.flatten().any(|it| ends.contains(it))
        };
        // Labels are numbered as they come, so the ends of such an edge are neighbours.
        let is_name = |vertex| first_line::is_column_name(&label(vertex));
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
        let is_word = |vertex| label(vertex).contains(char::is_alphabetic);
        if reading == FirstLine::Edge
            && is_alone([0, 1])
            && self.ends[0] == [0, 1]
            && is_word(0)
            && is_word(1)
        {
            let cause =
                "touches no other; if it is a title or column names, say `--first-line names`";
            self.note = Some(self.edge_error(0, cause).to_string());
        }
        Ok(())
    }

    /// Where every row has a tab, spaces and commas may be part of the labels. They are taken so if
    /// the file shows that it is a table, or makes no sense otherwise.
    fn choose_separator<'t>(&mut self, plain: Rows<'t>) -> Rows<'t> {
        let Some(tabbed) = plain.by_tabs() else { return plain };
        let (mut rows, mut with_gap, mut is_named, mut spaced) = (0, 0, false, None);
        tabbed.clone().all(|fields| {
            is_named |= rows == 0 && first_line::columns(fields, false).is_some();
            rows += 1;
            with_gap += usize::from(fields.iter().any(|it| it.is_empty()));
            if spaced.is_none() {
                spaced = fields.iter().find(|it| is_bare(it) && it.contains(is_space)).cloned();
            }
            true
        });
        let is_edge = |fields: &Fields| {
            let fits = match &fields[..] {
                [_, _] => true,
                [_, _, value] => self.value(value).is_ok(),
                _ => false,
            };
            fits && !fields.iter().any(|it| is_bare(it) && it.contains('\t'))
        };
        if is_named || (1..rows).contains(&with_gap) || !plain.clone().all(is_edge) {
            return tabbed;
        }
        self.note = spaced.map(|field| {
            let (place, field) = (self.origin.name(), quote(&field));
            format!("{place}: {field} is read as two fields; if it is one label, put it in quotes")
        });
        plain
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
            let third = if self.palette.is_some() { "colour" } else { "reward" };
            return Err(format!(
                "expected `from to [{third}]`, found {}",
                quote(&fields.join(" "))
            ));
        };
        if columns.is_none() && is_bare(to) && ARROWS.contains(&&to[..]) && reward.is_some() {
            return Err(format!(
                "expected a vertex, found {}: leave it out, or put it in quotes if it is a label",
                quote(to)
            ));
        }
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
        Ok((ends, reward.map(|text| self.value(text)).transpose()?))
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
