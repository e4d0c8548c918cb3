//! `grundy solve`

use std::path::{Path, PathBuf};

use clap::{Args, Command};
use serde_json::json;

use super::grammar::{self, Call, on_games};
use super::open::Opener;
use super::options::Shared;
use super::terminal::Terminal;
use super::{Status, report};
use crate::input::{Source, is_space, printable};
use crate::plugin::{Registry, Report, Setup};
use crate::{Error, ErrorKind, Limit, Options, Result};

#[derive(Args)]
struct Solve {
    /// Find only who wins, which can be much quicker
    #[arg(long)]
    outcome: bool,
    /// Show every move's value
    #[arg(long = "moves")]
    every_move: bool,
    /// Show perfect play to the end
    #[arg(long)]
    line: bool,
    /// Solve one position for each line of FILE
    #[arg(long, value_name = "FILE")]
    batch: Option<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

pub(super) fn command(registry: &Registry) -> Command {
    let command = Solve::augment_args(Command::new("solve"))
        .about("Find who wins, by how much, and a best move")
        .after_help(grammar::examples("solve", registry));
    on_games(command, registry.games.iter().map(|game| grammar::setup("solve", game)))
}

pub(super) fn run(registry: &Registry, call: &Call, terminal: &mut Terminal) -> Result<Status> {
    let Solve { outcome, every_move, line, batch, shared } = call.options()?;
    let options = shared.options(terminal).outcome_only(outcome).every_move(every_move).line(line);
    let opener = Opener::new(registry, call, &options)?;
    let mut run = Run { call, opener, options, terminal, json: shared.json, said: Vec::new() };
    if let Some(file) = batch {
        return run.batch(&file);
    }
    let mut setup = run.open("")?;
    let status = run.solve(&mut setup, false);
    // The system frees large tables faster than their destructors do.
    std::mem::forget(setup);
    status
}

struct Run<'a> {
    call: &'a Call,
    opener: Opener<'a>,
    options: Options,
    terminal: &'a mut Terminal,
    json: bool,
    /// The notes already given, so that a batch gives each once.
    said: Vec<String>,
}

impl Run<'_> {
    /// A script can reach a limit before it has a position; that is a result too.
    fn open(&mut self, line: &str) -> Result<Setup> {
        self.opener.open(line).or_else(|error| {
            let ErrorKind::Limit(limit) = error.kind() else { return Err(error) };
            let position = format!("{} {line}", self.call.setup_words().join(" "));
            self.print(&Report::unknown(position.trim().to_owned(), limit), true)?;
            Err(error)
        })
    }

    fn print(&mut self, report: &Report, brief: bool) -> Result<()> {
        self.terminal.write(|out| match (self.json, brief) {
            (true, _) => report::json(out, self.call.game_name(), report),
            (false, true) => report::row(out, report),
            (false, false) => report::page(out, report),
        })
    }

    fn note(&mut self, note: String) {
        if !self.said.contains(&note) {
            self.terminal.say("note", &note);
            self.said.push(note);
        }
    }

    fn solve(&mut self, setup: &mut Setup, in_batch: bool) -> Result<Status> {
        setup.notes.drain(..).for_each(|note| self.note(note));
        let brief = in_batch || setup.is_many();
        let mut reached = None;
        setup.solve(&self.options.clone(), &mut |report| {
            reached = reached.or(report.solution.limit());
            self.print(&report, brief)
        })?;
        self.terminal.flush()?;
        let Some(limit) = reached else { return Ok(Status::Done) };
        self.note(match limit {
            Limit::Time => format!("{limit}; allow more with --time"),
            Limit::Memory => format!("{limit}; allow more with --memory"),
            Limit::Cancelled => limit.to_string(),
        });
        Ok(Status::of(&limit.into()))
    }

    fn batch(&mut self, file: &Path) -> Result<Status> {
        self.opener.prepare_batch()?;
        let source = Source::open(file)?;
        let name = source.name().to_owned();
        let (mut status, mut earlier) = (Status::Done, None);
        for (number, line) in
            (1..).zip(source.text()?.lines().map(|line| line.trim_matches(is_space)))
        {
            if line.is_empty() {
                continue;
            }
            let result = self.open(line).and_then(|mut setup| {
                if let Some(earlier) = earlier.take() {
                    setup.inherit(earlier);
                }
                self.solve(earlier.insert(setup), true)
            });
            status = status.max(result.or_else(|error| self.bad_line(&name, number, error))?);
            if status == Status::Interrupted {
                break;
            }
        }
        Ok(status)
    }

    fn bad_line(&mut self, file: &str, number: usize, error: Error) -> Result<Status> {
        match error.kind() {
            ErrorKind::System => return Err(error),
            ErrorKind::Limit(_) => return Ok(Status::of(&error)),
            _ => {}
        }
        let message = error.to_string();
        if self.json {
            self.terminal.print(json!({"input_line": number, "error": message}))?;
        } else {
            let cause = message.lines().next().unwrap_or_default();
            self.terminal.print(format_args!("line {number}: error: {}", printable(cause)))?;
        }
        self.terminal.say("error", format_args!("{file}, line {number}: {message}"));
        Ok(Status::of(&error))
    }
}
