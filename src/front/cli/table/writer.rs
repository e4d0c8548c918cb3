//! Writes a table, cell by cell as they are found.

use std::io::{Result, Write};
use std::ops::RangeInclusive;

use clap::ValueEnum;
use hashbrown::HashMap;
use serde_json::json;

use super::ranges::Sweep;
use crate::Outcome;
use crate::base::text::json_text;
use crate::values::heaps::period;

/// The cells in one line of a sequence.
const LINE: u64 = 10;
/// The most losing positions that are listed.
const LISTED: usize = 100;
/// The most terms that are kept to look for a period in.
const KEPT: usize = 1 << 21;
/// The most columns that get a heading each, which is written before any of them is solved.
const HEADED: u64 = 1 << 14;
/// What the numbers of the first and the second range are called.
const AXES: [&str; 2] = ["n", "m"];

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Show {
    Outcome,
    Value,
    Nimber,
    Form,
    AtomicWeight,
    Genus,
}

impl Show {
    /// Whether the cells are texts, and not integers.
    pub fn is_text(self) -> bool {
        matches!(self, Show::Form | Show::AtomicWeight | Show::Genus)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    /// A sequence or a grid, for people
    Text,
    /// A header, and a line for each position
    Csv,
    /// An object for each position
    Json,
    /// A b-file for the OEIS: each number of one range, and its term
    Bfile,
}

/// What is shown of one position.
pub(super) struct Cell {
    pub outcome: Outcome,
    /// The nimber, the value, or the sign of the outcome.
    pub number: i128,
    pub form: Option<String>,
}

pub(super) struct TableWriter {
    format: Format,
    game: String,
    rows: RangeInclusive<u64>,
    columns: Option<RangeInclusive<u64>>,
    colour: bool,
    /// What the cells show, once there is one.
    show: Option<Show>,
    /// The width of a cell. It grows when one needs more.
    width: usize,
    line_is_open: bool,
    terms: Vec<i128>,
    /// A number for each form, to stand for it among the terms.
    forms: HashMap<String, i128>,
    losing: Vec<u64>,
    losses: u64,
}

impl TableWriter {
    pub fn new(format: Format, game: String, sweeps: &[Sweep], colour: bool) -> Self {
        TableWriter {
            format,
            game,
            rows: sweeps[0].numbers.clone(),
            columns: sweeps.get(1).map(|it| it.numbers.clone()),
            colour,
            show: None,
            width: 0,
            line_is_open: false,
            terms: Vec::new(),
            forms: HashMap::new(),
            losing: Vec::new(),
            losses: 0,
        }
    }

    pub fn cell(
        &mut self,
        out: &mut dyn Write,
        show: Show,
        position: &str,
        numbers: &[u64],
        cell: Cell,
    ) -> Result<()> {
        let name = match show {
            Show::Outcome => "outcome",
            Show::Value => "value",
            Show::Nimber => "nimber",
            Show::Form => "form",
            Show::AtomicWeight => "atomic_weight",
            Show::Genus => "genus",
        };
        let first = self.show.replace(show).is_none();
        match self.format {
            // Forms differ too much in length for columns.
            Format::Text if show.is_text() => {
                let form = cell.form.unwrap_or_default();
                let place = self.forms.len();
                let number = *self.forms.entry_ref(&form).or_insert(place as i128);
                self.remember(numbers[0], &Cell { number, form: None, ..cell });
                writeln!(out, "{position}: {form}")
            }
            Format::Text => {
                if first {
                    self.head(out, show)?;
                }
                self.text(out, show, numbers, cell)
            }
            Format::Bfile => writeln!(out, "{} {}", numbers[0], cell.number),
            Format::Csv => {
                let mut table =
                    csv::WriterBuilder::new().buffer_capacity(128).from_writer(Vec::new());
                if first {
                    table.write_record(AXES[..numbers.len()].iter().chain([&name]))?;
                }
                let last = cell.form.unwrap_or_else(|| match show {
                    Show::Outcome => cell.outcome.to_string(),
                    _ => cell.number.to_string(),
                });
                table.write_record(numbers.iter().map(u64::to_string).chain([last]))?;
                // Not straight to `out`, which the writer would flush after each cell.
                out.write_all(&table.into_inner().map_err(|error| error.into_error())?)
            }
            Format::Json => {
                let mut object = json!({"game": self.game, "position": position});
                AXES.iter().zip(numbers).for_each(|(axis, number)| object[axis] = json!(number));
                object["outcome"] = json!(cell.outcome.to_string());
                if show != Show::Outcome {
                    object[name] = cell.form.map_or(json!(cell.number), |form| json!(form));
                }
                writeln!(out, "{}", json_text(object))
            }
        }
    }

    fn head(&mut self, out: &mut dyn Write, show: Show) -> Result<()> {
        self.width = match show {
            Show::Outcome => 1,
            Show::Nimber => 2,
            _ => 3,
        };
        let Some(mut columns) = self.columns.clone() else { return Ok(()) };
        if columns.end() - columns.start() >= HEADED {
            return writeln!(out, "The columns are {} to {}.", columns.start(), columns.end());
        }
        self.width = self.width.max(digits(*columns.end()));
        if show == Show::Nimber {
            self.width =
                self.width.max(digits(self.rows.end().saturating_add(*columns.end())).min(4));
        }
        write!(out, "{:1$} ", "", digits(*self.rows.end()))?;
        columns.try_for_each(|column| write!(out, " {column:0$}", self.width))?;
        writeln!(out)
    }

    fn text(&mut self, out: &mut dyn Write, show: Show, numbers: &[u64], cell: Cell) -> Result<()> {
        if !std::mem::replace(&mut self.line_is_open, true) {
            write!(out, "{:1$}:", numbers[0], digits(*self.rows.end()))?;
        }
        let text = match (show, cell.outcome) {
            (Show::Outcome, Outcome::Loss) => "L".to_owned(),
            (Show::Outcome, Outcome::Draw) => "D".to_owned(),
            (Show::Outcome, _) => ".".to_owned(),
            _ => cell.number.to_string(),
        };
        self.width = self.width.max(text.len());
        let (on, off) = match cell.outcome {
            _ if !self.colour => ("", ""),
            Outcome::Loss => ("\x1b[1;97;41m", "\x1b[0m"),
            Outcome::Draw => ("\x1b[33m", "\x1b[0m"),
            _ => ("\x1b[32m", "\x1b[0m"),
        };
        write!(out, " {on}{text:>0$}{off}", self.width)?;
        let ends_line = match &self.columns {
            Some(columns) => numbers[1] == *columns.end(),
            None => {
                self.remember(numbers[0], &cell);
                (numbers[0] - self.rows.start()) % LINE == LINE - 1
            }
        };
        if ends_line { self.end_line(out) } else { Ok(()) }
    }

    fn remember(&mut self, number: u64, cell: &Cell) {
        if self.terms.len() < KEPT {
            self.terms.push(cell.number);
        }
        if cell.outcome == Outcome::Loss {
            self.losses += 1;
            self.losing.extend((self.losing.len() < LISTED).then_some(number));
        }
    }

    pub fn end_line(&mut self, out: &mut dyn Write) -> Result<()> {
        if std::mem::take(&mut self.line_is_open) { writeln!(out) } else { Ok(()) }
    }

    /// Ends the text with what a reader would look for in it.
    pub fn finish(&mut self, out: &mut dyn Write) -> Result<()> {
        self.end_line(out)?;
        let Some(show) = self.show.filter(|_| self.format == Format::Text) else { return Ok(()) };
        let legend = match show {
            Show::Outcome => "For the player to move, L is a loss, D a draw and . a win.",
            Show::Form => "These are canonical forms.",
            Show::AtomicWeight => "These are atomic weights.",
            Show::Genus => {
                "These are genera: the nimber, and the misère nimbers beside heaps of two."
            }
            Show::Value => "These are values for the player to move.",
            Show::Nimber => "These are nimbers; the player to move loses at 0.",
        };
        writeln!(out, "\n{legend}")?;
        if self.columns.is_some() && show.is_text() {
            return Ok(());
        } else if self.columns.is_some() {
            return writeln!(out, "The first range runs down, and the second across.");
        }
        let listed: Vec<_> = self.losing.iter().map(u64::to_string).collect();
        match self.losses {
            0 => writeln!(out, "Losing positions: none")?,
            all if all > LISTED as u64 => {
                writeln!(out, "Losing positions: {} ... ({all} in all)", listed.join(" "))?
            }
            _ => writeln!(out, "Losing positions: {}", listed.join(" "))?,
        }
        let place = |term: usize| self.rows.start() + term as u64;
        match period::apparent(&self.terms) {
            Some(it) => writeln!(
                out,
                "Apparent period: {}, from {} on (seen up to {})",
                it.period,
                place(it.preperiod),
                place(self.terms.len() - 1)
            ),
            None => writeln!(out, "No period is apparent."),
        }
    }
}

fn digits(number: u64) -> usize {
    number.max(1).ilog10() as usize + 1
}
