//! Gives a result for the position of the command line, or for each line of a batch.

use std::path::Path;

use serde_json::json;

use super::Status;
use super::grammar::Call;
use super::open::Opener;
use super::terminal::Terminal;
use crate::base::text::{is_space, printable};
use crate::input::Source;
use crate::plugin::{Registry, Setup};
use crate::{Error, ErrorKind, Limit, Options, Result};

/// How results are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Json,
    /// One result among many, on one line.
    Row,
    /// The one result of a run.
    Page,
}

/// What a command finds out about a position.
pub(super) trait Question {
    /// Prints the results for a setup of `game`, and tells which limit was reached, if any.
    fn answer(
        &self,
        game: &str,
        setup: &mut Setup,
        style: Style,
        terminal: &mut Terminal,
    ) -> Result<Option<Limit>>;
    /// Prints the result for a position that a limit kept from being opened.
    fn give_up(
        &self,
        game: &str,
        position: String,
        limit: Limit,
        style: Style,
        terminal: &mut Terminal,
    ) -> Result<()>;
}

pub(super) struct Positions<'a> {
    call: &'a Call,
    opener: Opener<'a>,
    terminal: &'a mut Terminal,
    json: bool,
}

impl<'a> Positions<'a> {
    pub fn new(
        registry: &'a Registry,
        call: &'a Call,
        options: &Options,
        terminal: &'a mut Terminal,
    ) -> Result<Self> {
        Ok(Positions {
            call,
            opener: Opener::new(registry, call, options)?,
            terminal,
            json: call.wants_json(),
        })
    }

    pub fn ask(mut self, question: &dyn Question, batch: Option<&Path>) -> Result<Status> {
        if let Some(file) = batch {
            return self.batch(question, file);
        }
        let mut setup = self.open(question, "")?;
        let status = self.answer(question, &mut setup, false);
        // The system frees large tables faster than their destructors do.
        std::mem::forget(setup);
        status
    }

    /// A script can reach a limit before it has a position; that is a result too.
    fn open(&mut self, question: &dyn Question, line: &str) -> Result<Setup> {
        self.opener.open(line).or_else(|error| {
            let ErrorKind::Limit(limit) = error.kind() else { return Err(error) };
            let position = format!("{} {line}", self.call.words()[1..].join(" ")).trim().to_owned();
            let style = if self.json { Style::Json } else { Style::Row };
            question.give_up(&self.call.game_name(), position, limit, style, self.terminal)?;
            Err(error)
        })
    }

    fn answer(
        &mut self,
        question: &dyn Question,
        setup: &mut Setup,
        in_batch: bool,
    ) -> Result<Status> {
        self.terminal.notes(setup);
        let style = match (self.json, in_batch || setup.session.is_many()) {
            (true, _) => Style::Json,
            (false, true) => Style::Row,
            (false, false) => Style::Page,
        };
        let reached = question.answer(&self.call.game_name(), setup, style, self.terminal)?;
        self.terminal.conclude(reached)
    }

    fn batch(&mut self, question: &dyn Question, file: &Path) -> Result<Status> {
        self.opener.prepare_batch()?;
        let source = Source::open(file)?;
        let name = source.name().to_owned();
        let (mut status, mut earlier) = (Status::Done, None::<Setup>);
        for (number, line) in
            (1..).zip(source.text()?.lines().map(|line| line.trim_matches(is_space)))
        {
            if line.is_empty() {
                continue;
            }
            let result = self.open(question, line).and_then(|mut setup| {
                if let Some(earlier) = earlier.take() {
                    setup.session.inherit(earlier.session);
                }
                self.answer(question, earlier.insert(setup), true)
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
