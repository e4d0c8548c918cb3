//! Splits an edge list into rows of cells, whether it is plain, CSV, TSV or a printed list.

use std::borrow::Cow;
use std::io::Read;

use smallvec::SmallVec;

use super::pieces::{inside, is_tuple, items, pieces, unquoted};
use crate::base::text::is_space;

/// A row that is not blank. Empty cells at its end are dropped.
#[derive(Default)]
pub(super) struct Row<'t> {
    pub text: &'t str,
    pub line: usize,
    pub cells: SmallVec<[Cow<'t, str>; 3]>,
    /// Why it cannot be read.
    pub fault: Option<&'static str>,
    pub doubt: Option<Doubt>,
}

/// Why a row of a table may have two readings.
#[derive(Clone, Copy)]
pub(super) enum Doubt {
    /// It has no separator, and was split at its spaces.
    Words,
    /// It has a `#` that may begin a comment.
    Hash,
    /// It has several tabs together, which were taken as one.
    Tabs,
}

const OPEN_QUOTE: &str = "a quote is never closed";

impl<'t> Row<'t> {
    fn new(text: &'t str, pieces: impl Iterator<Item = &'t str>, in_list: bool) -> Self {
        let mut row = Row { text, ..Row::default() };
        for piece in pieces {
            let cell = unquoted(piece, in_list);
            row.fault = row.fault.or(cell.is_none().then_some(OPEN_QUOTE));
            row.cells.push(cell.unwrap_or(piece.into()));
        }
        row
    }

    /// Whether the cell that reads `label` stands in quotes.
    pub fn quotes(&self, label: &str) -> bool {
        ['"', '\''].iter().any(|mark| self.text.contains(&format!("{mark}{label}{mark}")))
    }

    fn drop_empty_end(&mut self) {
        while self.cells.last().is_some_and(|cell| cell.is_empty()) {
            self.cells.pop();
        }
    }

    fn of_words(text: &'t str) -> Self {
        let words = pieces(text, None).filter(|word| !word.is_empty());
        Row::new(text, words.take_while(|word| !word.starts_with('#')), false)
    }

    fn of_item(text: &'t str) -> Self {
        let fault = inside(text).is_none().then_some("expected an edge in brackets that close");
        Row { fault, ..Row::new(text, items(inside(text).unwrap_or(text)), true) }
    }

    fn of_record(text: &'t str, record: &csv::StringRecord, separator: char) -> Self {
        let cells = record.iter().map(|cell| cell.trim_matches(is_space).to_owned().into());
        let mut row = Row { text, cells: cells.collect(), ..Row::default() };
        if record.as_slice().ends_with('\0') {
            return Row { fault: Some(OPEN_QUOTE), ..row };
        } else if text.starts_with("# ") {
            return Row { text, ..Row::default() };
        } else if record.len() == 1 {
            return Row { doubt: Some(Doubt::Words), ..Row::of_words(text) };
        }
        // CSV has neither `a, "b, c"`, which people type, nor `(0, 1),b`, which networkx writes.
        let is_padded = record.iter().zip(&row.cells).any(|(cell, bare)| cell.len() > bare.len());
        let is_cut = |cell: &Cow<str>| cell.starts_with(['(', '[', '{']) && inside(cell).is_none();
        if (is_padded && text.contains('"')) || row.cells.iter().any(is_cut) {
            let typed = Row::new(text, pieces(text, Some(separator)), false);
            row = if typed.cells.len() > 1 { typed } else { row };
        }
        let may_be_comment = |cell: &Cow<str>| {
            cell.contains("# ") && !cell.starts_with('{') && !text.contains(&format!("\"{cell}"))
        };
        if text.starts_with('#') || row.cells.iter().any(may_be_comment) {
            row.doubt = Some(Doubt::Hash);
        }
        row
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Words,
    Table(u8),
    /// Several tabs count as one, because they only line the columns up.
    Aligned,
    List,
}

#[derive(Clone, Copy)]
pub(super) struct Rows<'t> {
    /// The comments above the first row.
    pub head: &'t str,
    body: &'t str,
    pub form: Form,
}

impl<'t> Rows<'t> {
    /// The rows as they are if tabs are white space.
    pub fn new(text: &'t str) -> Self {
        let is_head = |line: &&str| match line.trim_matches(is_space).as_bytes() {
            [b'#', b',' | b';', ..] => false,
            bare => matches!(bare, [] | [b'#', ..] | [b's', b'e', b'p', b'=', _] | b"sep="),
        };
        let (head, body) =
            text.split_at(text.split_inclusive('\n').take_while(is_head).map(str::len).sum());
        // Spreadsheets name the separator on a line of its own.
        let named = head.lines().find_map(|line| line.strip_prefix("sep=")?.bytes().next());
        let form = match named.filter(u8::is_ascii_punctuation) {
            None if is_list(body) => Form::List,
            named => named.or_else(|| separator(body)).map_or(Form::Words, Form::Table),
        };
        Rows { head, body, form }
    }

    /// The same rows with tabs as the only separator, if each has one and that may matter.
    pub fn by_tabs(self) -> Option<Self> {
        let tabbed = Rows { form: Form::Table(b'\t'), ..self };
        let filled = |row: Row| row.cells.iter().filter(|cell| !cell.is_empty()).count();
        let is_bare =
            |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'\t' | b'\n' | b'-');
        let reads_alike = || {
            self.body.bytes().all(is_bare)
                && !self.body.starts_with('\t')
                && !["\t\t", "\n\t"].iter().any(|gap| self.body.contains(gap))
        };
        if self.form == Form::List || reads_alike() || filled(tabbed.iter().next()?) < 2 {
            return None;
        }
        // A tab next to a comma is padding.
        let is_padded =
            |row: &Row| [",\t", ";\t", "\t,", "\t;"].iter().any(|it| row.text.contains(it));
        let mut first = None;
        let mut form = tabbed.form;
        for row in tabbed.iter() {
            let tabs = row.text.matches('\t').count();
            if tabs == 0 || (first.is_none() && is_padded(&row)) {
                return None;
            } else if tabs != *first.get_or_insert(tabs) {
                form = Form::Aligned;
            }
        }
        Some(Rows { form, ..self })
    }

    pub fn iter(self) -> Box<dyn Iterator<Item = Row<'t>> + 't> {
        let mut counted = 0;
        let mut line = 1 + self.head.lines().count();
        let rows: Box<dyn Iterator<Item = Row>> = match self.form {
            Form::Words => return Box::new(plain(self.body, line)),
            Form::Table(separator) => Box::new(table(self.body, separator)),
            Form::Aligned => Box::new(table(self.body, b'\t').map(|mut row| {
                if row.text.trim_end().contains("\t\t") {
                    row.doubt = row.doubt.or(Some(Doubt::Tabs));
                }
                row.cells.retain(|cell| !cell.is_empty());
                row
            })),
            Form::List => Box::new(list(self.body).map(Row::of_item)),
        };
        Box::new(rows.filter_map(move |mut row| {
            let start = row.text.as_ptr().addr() - self.body.as_ptr().addr();
            line += self.body[counted..start].bytes().filter(|&byte| byte == b'\n').count();
            counted = start;
            row.line = line;
            row.drop_empty_end();
            (!row.cells.is_empty()).then_some(row)
        }))
    }
}

/// The separator of the first row that has one. In a row with two, the comma is text.
fn separator(body: &str) -> Option<u8> {
    memchr::memchr2(b',', b';', body.as_bytes())?;
    let has_comment = |line: &str| line.starts_with('#') || line.contains(" #");
    let mut lines = body.lines().take(1).chain(body.lines().filter(|line| !has_comment(line)));
    lines.find_map(|line| {
        [b';', b','].into_iter().find(|&it| pieces(line, Some(it.into())).nth(1).is_some())
    })
}

fn plain(mut rest: &str, mut line: usize) -> impl Iterator<Item = Row<'_>> {
    std::iter::from_fn(move || {
        let mut row = Row::default();
        while row.cells.is_empty() && !rest.is_empty() {
            // A contest's million rows have only bare words, and are split as their ends are found.
            let (mut start, mut end) = (0, 0);
            let is_bare = loop {
                let byte = rest.as_bytes().get(end).copied().unwrap_or(b'\n');
                if matches!(byte, b' ' | b'\t' | b'\n') {
                    if start < end {
                        row.cells.push(rest[start..end].into());
                    }
                    start = end + 1;
                }
                if !matches!(byte, b'-'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'_' | b' ' | b'\t') {
                    break byte == b'\n';
                }
                end += 1;
            };
            if !is_bare {
                end = rest.find('\n').unwrap_or(rest.len());
                row = Row::of_words(&rest[..end]);
                row.drop_empty_end();
            }
            row.text = &rest[..end];
            row.line = line;
            rest = rest.get(end + 1..).unwrap_or_default();
            line += 1;
        }
        (!row.cells.is_empty()).then_some(row)
    })
}

fn table(body: &str, separator: u8) -> impl Iterator<Item = Row<'_>> {
    // `csv` lets the end of the file close a quote. Text has no NUL, so one after the end is a
    // record of its own unless a quote is open.
    let mut reader = (csv::ReaderBuilder::new().has_headers(false).flexible(true))
        .delimiter(separator)
        .from_reader(body.as_bytes().chain(&b"\n\0"[..]));
    let mut record = csv::StringRecord::new();
    let mut end = 0;
    std::iter::from_fn(move || {
        let more = reader.read_record(&mut record).expect("it is UTF-8, in memory");
        let start = std::mem::replace(&mut end, body.len().min(reader.position().byte() as usize));
        let text = body[start..end].trim_matches('\n');
        (more && &record[0] != "\0").then(|| Row::of_record(text, &record, separator.into()))
    })
}

/// Whether brackets hold edges. Two pairs on a line, as in `(0, 0) (0, 1)`, are an edge's ends.
fn is_list(body: &str) -> bool {
    let first = body.lines().next().unwrap_or_default().trim_matches(is_space);
    let is_one_line = first.len() == body.trim_matches(is_space).len();
    let goes_on = first.ends_with(',') || (is_one_line && pieces(first, Some(',')).count() > 1);
    !first.starts_with('#')
        && items(first).all(|item| is_tuple(item) || item.contains("View(["))
        && (goes_on || items(first).count() != 2)
}

/// The edges of a printed list, or of several, or edges printed one by one.
fn list(body: &str) -> impl Iterator<Item = &str> {
    let is_alone = items(body).nth(1).is_none();
    items(body).flat_map(move |item| {
        // networkx prints `EdgeView([...])`.
        let item = item.split_once("View(").and_then(|it| it.1.strip_suffix(')')).unwrap_or(item);
        let holds_edges = |it: &&str| items(it).next().is_none_or(is_tuple);
        let edges =
            inside(item).filter(|it| (is_alone || item.starts_with('[')) && holds_edges(it));
        items(edges.unwrap_or(item))
    })
}
