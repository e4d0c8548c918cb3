//! Gives a result for the position of the command line, or for each line of a batch.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use serde_json::json;

use super::grammar::Call;
use super::open::Opener;
use super::terminal::Terminal;
use super::{Status, backstop, batch_file, output};
use crate::base::text::{is_space, printable};
use crate::front::plugin::{Registry, Setup};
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

/// What a result is about, besides its position.
#[derive(Clone, Copy)]
pub(super) struct Label<'l> {
    pub game: &'l str,
    /// The line of a batch.
    pub input: Option<&'l str>,
    /// With a checkpoint, whether the search has gone on from it.
    pub resumed: Option<bool>,
}

impl Label<'_> {
    /// What a row begins with. Variants of the rules may have the same position, but not the same line.
    pub fn name(&self, position: &str) -> String {
        let input = self.input.map(|it| it.split_whitespace().collect::<Vec<_>>().join(" "));
        let input = input.filter(|input| input != position);
        input.map_or(String::new(), |it| format!("{} => ", printable(&it))) + &printable(position)
    }
}

/// What a command finds out about a position.
pub(super) trait Question: Send + Sync {
    /// Prints the results for a setup of `game`, and tells which limit was reached, if any.
    fn answer(
        &self,
        label: Label,
        setup: &mut Setup,
        style: Style,
        terminal: &mut Terminal,
    ) -> Result<Option<Limit>>;
    /// Prints the result for a position that a limit kept from being solved or shown.
    fn give_up(
        &self,
        label: Label,
        position: String,
        limit: Limit,
        style: Style,
        out: &mut dyn Write,
    ) -> io::Result<()>;
}

/// Answers `question` for the command line's position, or for each one in the file `batch`.
pub(super) fn ask(
    question: Arc<dyn Question>,
    [batch, checkpoint]: [Option<&Path>; 2],
    registry: &Registry,
    call: &Call,
    options: &Options,
    terminal: &mut Terminal,
) -> Result<Status> {
    let (game, setup) = (call.game_name().into(), call.words()[1..].join(" "));
    let mut positions = Positions { question, game, setup, terminal, json: call.wants_json() };
    if let Some(file) = batch {
        return positions.batch(Opener::new(registry, call, options)?, file);
    }
    positions.announce("");
    let resumes = checkpoint.is_some_and(Path::exists);
    let mut opener = Opener::new(registry, call, options)?.resuming(resumes);
    let mut setup = opener.open("")?;
    let mut kept = None;
    if let Some(path) = checkpoint {
        let origin = opener.checkpoint_origin(path, &mut setup);
        let note = |note: &str| Terminal::new().say("note", note);
        kept = Some(setup.session.checkpoint(path, &origin, opener.is_trusted(), options, note)?);
        // However long that has taken, the search must get on.
        backstop::restart();
        backstop::opened();
    }
    let reached = positions.answer(&mut setup, None, kept.as_ref().map(|it| it.resumed));
    // The system frees large tables faster than their destructors do.
    std::mem::forget(setup);
    let reached = reached?;
    if let Some(path) =
        checkpoint.filter(|_| reached.is_some() && kept.is_some_and(|it| it.has_saved()))
    {
        terminal.say(
            "note",
            format_args!(
                "the work is saved in {}; the same command goes on from it",
                path.display()
            ),
        );
    }
    terminal.conclude(reached)
}

struct Positions<'a> {
    question: Arc<dyn Question>,
    game: Arc<str>,
    /// The command line's words after the game's name.
    setup: String,
    terminal: &'a mut Terminal,
    json: bool,
}

impl Positions<'_> {
    /// A limit may come before the game can show its position. The user's words then stand for it.
    fn announce(&self, line: &str) {
        let (question, game) = (self.question.clone(), self.game.clone());
        let (position, line) = ([&self.setup, " ", line].concat(), line.to_owned());
        let style = if self.json { Style::Json } else { Style::Row };
        output::set_fallback(move |out, limit| {
            let label = Label {
                game: &game,
                input: Some(&line[..]).filter(|it| !it.is_empty()),
                resumed: None,
            };
            question.give_up(label, position.trim().to_owned(), limit, style, out)
        });
    }

    fn answer(
        &mut self,
        setup: &mut Setup,
        input: Option<&str>,
        resumed: Option<bool>,
    ) -> Result<Option<Limit>> {
        self.terminal.notes(setup);
        let style = match (self.json, input.is_some() || setup.session.is_many()) {
            (true, _) => Style::Json,
            (false, true) => Style::Row,
            (false, false) => Style::Page,
        };
        self.question.answer(
            Label { game: &self.game, input, resumed },
            setup,
            style,
            self.terminal,
        )
    }

    fn batch(&mut self, mut opener: Opener, file: &Path) -> Result<Status> {
        opener.prepare_batch()?;
        let source = batch_file::open(file)?;
        let name = source.name().to_owned();
        let (mut status, mut earlier) = (Status::Done, None::<Setup>);
        for (number, line) in
            (1..).zip(source.text()?.lines().map(|line| line.trim_matches(is_space)))
        {
            if line.is_empty() {
                continue;
            }
            self.announce(line);
            if backstop::interrupt().is_cancelled() {
                return Err(Limit::Cancelled.into());
            }
            backstop::restart();
            let reached = opener.open(line).and_then(|mut setup| {
                if let Some(earlier) = earlier.take() {
                    setup.session.inherit(earlier.session);
                }
                self.answer(earlier.insert(setup), Some(line), None)
            });
            // The time is each position's, and a reader that pauses is no fault of any.
            backstop::stop_clock();
            status = status.max(match reached {
                Ok(reached) => self.terminal.conclude(reached)?,
                Err(error) => self.bad_line(&name, number, error)?,
            });
            if status == Status::Interrupted {
                break;
            }
        }
        std::mem::forget(earlier);
        Ok(status)
    }

    fn bad_line(&mut self, file: &str, number: usize, error: Error) -> Result<Status> {
        match error.kind() {
            ErrorKind::System => return Err(error),
            ErrorKind::Limit(_) => return self.terminal.give_up(error),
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
