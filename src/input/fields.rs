//! Splits an edge list into rows of fields, whether it is plain, CSV or a typed list of lists.

use std::borrow::Cow;

use crate::base::text::is_space;

pub(super) type Fields<'t> = Vec<Cow<'t, str>>;

/// Whether `field` was written without quotes.
#[allow(clippy::ptr_arg)]
pub(super) fn is_bare(field: &Cow<str>) -> bool {
    matches!(field, Cow::Borrowed(_))
}

/// The rows that are not blank, each with its line.
#[derive(Clone)]
pub(super) struct Rows<'t> {
    rest: &'t str,
    line: usize,
    /// Whether brackets end a row, as in `[[1, 2], [2, 3]]`.
    nested: bool,
    /// The separator of the first row that had one. In a row with two, the other is text.
    usual: Option<char>,
    /// Whether tabs alone separate fields.
    tabbed: bool,
    /// Whether several tabs count as one, because they only line the columns up.
    aligned: bool,
}

impl<'t> Rows<'t> {
    pub fn new(text: &'t str) -> Self {
        Rows {
            rest: text,
            line: 1,
            usual: None,
            tabbed: false,
            aligned: false,
            nested: text.trim_start_matches(is_space).starts_with(['[', '(']),
        }
    }

    /// The same rows with tabs as the only separator, if each then has two fields or more.
    pub fn by_tabs(&self) -> Option<Self> {
        if self.nested || !self.rest.contains('\t') {
            return None;
        }
        let is_row = |line: &&str| {
            line.contains('\t') && !line.starts_with('#') && !line.starts_with("sep=")
        };
        let mut widths = self.rest.lines().filter(is_row).map(|line| line.matches('\t').count());
        let first = widths.next()?;
        let tabbed = Rows { tabbed: true, aligned: widths.any(|it| it != first), ..self.clone() };
        // A tab next to a comma is padding.
        let is_padded = |it: &Cow<str>| is_bare(it) && it.trim_matches([',', ';']).len() < it.len();
        let splits = |fields: &Fields| {
            fields.iter().filter(|it| !it.is_empty()).count() > 1 && !fields.iter().any(is_padded)
        };
        tabbed.clone().all(splits).then_some(tabbed)
    }

    /// Whether every row can be read, and passes `test`.
    pub fn all(mut self, mut test: impl FnMut(&Fields<'t>) -> bool) -> bool {
        let mut fields = Vec::new();
        loop {
            match self.next(&mut fields) {
                Ok(Some(_)) if test(&fields) => {}
                end => return end == Ok(None),
            }
        }
    }

    /// Fills `fields` with the next row, and gives its line. Empty fields at its end are dropped.
    pub fn next(
        &mut self,
        fields: &mut Fields<'t>,
    ) -> Result<Option<usize>, (usize, &'static str)> {
        while !self.rest.is_empty() {
            let line = self.line;
            fields.clear();
            self.row(fields).map_err(|cause| (line, cause))?;
            while fields.last().is_some_and(|field| field.is_empty()) {
                fields.pop();
            }
            // Spreadsheets name the separator on a first line of this form.
            if !fields.is_empty() && fields[..] != ["sep="] {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    fn ends_row(&self, c: char) -> bool {
        c == '\n' || (self.nested && matches!(c, '[' | ']' | '(' | ')'))
    }

    fn is_quote(&self, c: char) -> bool {
        c == '"' || (self.nested && c == '\'')
    }

    /// The character that separates this row's fields, if white space does not.
    fn separator(&self) -> Option<char> {
        let (mut open, mut found, mut last) = (None, None, ' ');
        for c in self.rest.chars() {
            // A quote within a field, as in `5" nail`, is text.
            let begins_field = is_space(last) || matches!(last, ',' | ';') || last == c;
            match c {
                _ if open.is_some() => open = open.filter(|&quote| quote != c),
                _ if self.is_quote(c) && begins_field => open = Some(c),
                _ if self.ends_row(c) => break,
                '#' if is_space(last) => break,
                _ if Some(c) == self.usual => return Some(c),
                ';' => found = Some(c),
                ',' => found = found.or(Some(c)),
                _ => {}
            }
            last = c;
        }
        found
    }

    fn row(&mut self, fields: &mut Fields<'t>) -> Result<(), &'static str> {
        let separator = if self.tabbed { Some('\t') } else { self.separator() };
        self.usual = self.usual.or(separator);
        let keeps_tabs = self.tabbed && !self.aligned;
        let blank = |c| c != '\n' && is_space(c) && !(c == '\t' && keeps_tabs);
        loop {
            let trimmed = self.rest.trim_start_matches(blank);
            let may_comment = fields.is_empty() || self.tabbed || trimmed.len() < self.rest.len();
            self.rest = trimmed;
            if may_comment && self.rest.starts_with('#') {
                self.rest = self.rest.trim_start_matches(|c| c != '\n');
            }
            let Some(first) = self.rest.chars().next() else { return Ok(()) };
            if self.ends_row(first) {
                self.line += usize::from(first == '\n');
                self.rest = &self.rest[1..];
                return Ok(());
            }
            fields.push(if self.is_quote(first) {
                self.quoted(first)?
            } else {
                self.bare(separator)
            });
            let after = self.rest.trim_start_matches(blank);
            self.rest = separator.and_then(|it| after.strip_prefix(it)).unwrap_or(self.rest);
        }
    }

    fn bare(&mut self, separator: Option<char>) -> Cow<'t, str> {
        let ends = |&(at, c): &(usize, char)| match separator {
            _ if self.ends_row(c) => true,
            Some(separator) => c == separator || (c == ' ' && self.rest[at + 1..].starts_with('#')),
            None => is_space(c),
        };
        let end = self.rest.char_indices().find(ends).map_or(self.rest.len(), |(at, _)| at);
        let (field, rest) = self.rest.split_at(end);
        self.rest = rest;
        field.trim_end_matches(is_space).into()
    }

    /// A field in quotes, within which a doubled quote is one.
    fn quoted(&mut self, quote: char) -> Result<Cow<'t, str>, &'static str> {
        let mut field = String::new();
        loop {
            let (part, rest) = self.rest[1..].split_once(quote).ok_or("a quote is never closed")?;
            field += part;
            self.line += part.matches('\n').count();
            self.rest = rest;
            if !rest.starts_with(quote) {
                return Ok(field.into());
            }
            field.push(quote);
        }
    }
}
