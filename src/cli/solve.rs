//! `grundy solve`

use std::path::{Path, PathBuf};

use clap::{Args, Command};
use serde_json::json;

use super::grammar::{self, Call, on_games, program};
use super::options::Shared;
use super::terminal::{Terminal, printable};
use super::{Status, report};
use crate::input::{Source, is_space};
use crate::plugin::{Entry, Registry, Setup};
use crate::{Error, ErrorKind, Limit, Options, Result};

#[derive(Args)]
struct Solve {
    /// Find only who wins, which can be much quicker
    #[arg(long)]
    outcome: bool,
    /// Show every move's value
    #[arg(long)]
    moves: bool,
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
    let example = registry.games.first().map_or(program(), |game| grammar::example("solve", game));
    let command = Solve::augment_args(Command::new("solve"))
        .about("Find who wins, by how much, and a best move")
        .after_help(format!("Example:\n  {example} --moves"));
    on_games(command, registry.games.iter().map(|game| grammar::setup("solve", game)))
}

pub(super) fn run(registry: &Registry, call: &Call, terminal: &mut Terminal) -> Result<Status> {
    let Solve { outcome, moves, line, batch, shared } = call.options()?;
    let game = call.game(registry)?;
    let options = shared.options(terminal).outcome_only(outcome).every_move(moves).line(line);
    let mut run = Run { call, game, options, terminal, json: shared.json, said: Vec::new() };
    if let Some(file) = batch {
        return run.batch(&file);
    }
    let mut setup = run.open(&mut grammar::setup("solve", &game), "")?;
    let status = run.solve(&mut setup, false);
    // The system frees large tables faster than their destructors do.
    std::mem::forget(setup);
    status
}

struct Run<'a> {
    call: &'a Call,
    game: Entry,
    options: Options,
    terminal: &'a mut Terminal,
    json: bool,
    /// The notes already given, so that a batch gives each once.
    said: Vec<String>,
}

impl Run<'_> {
    /// Opens the setup of the command line, with the words of `line` after it.
    fn open(&self, grammar: &mut Command, line: &str) -> Result<Setup> {
        let more = line.split(is_space).filter(|word| !word.is_empty());
        let words = self.call.setup_words().iter().map(String::as_str).chain(more);
        (self.game.parse)(&self.call.parse_setup(grammar, words)?)?.open()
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
        setup.solve(&self.options, &mut |report| {
            reached = reached.or(report.solution.limit());
            self.terminal.write(|out| match (self.json, brief) {
                (true, _) => report::json(out, self.call.game_name(), &report),
                (false, true) => report::row(out, &report),
                (false, false) => report::page(out, &report),
            })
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
        let mut grammar = grammar::setup("solve", &self.game);
        // The position is yet to come, so the command line may lack it.
        let mut lenient = grammar
            .clone()
            .mut_args(|arg| if arg.is_positional() { arg.required(false) } else { arg });
        let rules = self
            .call
            .parse_setup(&mut lenient, self.call.setup_words().iter().map(String::as_str))?;
        let rules = (self.game.parse)(&rules).ok();
        let source = Source::open(file)?;
        let name = source.name().to_owned();
        let (mut status, mut earlier) = (Status::Done, None);
        for (number, line) in
            (1..).zip(source.text()?.lines().map(|line| line.trim_matches(is_space)))
        {
            if line.is_empty() {
                continue;
            }
            let own = rules.as_ref().and_then(|rules| rules.open_line(line));
            let result =
                own.unwrap_or_else(|| self.open(&mut grammar, line)).and_then(|mut setup| {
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
        if error.kind() == ErrorKind::System {
            return Err(error);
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
