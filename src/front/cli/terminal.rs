//! Results to standard output; messages and progress to standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use hashbrown::HashSet;
use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget};
use serde_json::Value;

use super::status::{Status, advice};
use super::wording::range;
use super::{backstop, output};
use crate::base::text::{json_text, printable_lines};
use crate::front::plugin::Setup;
use crate::{Error, ErrorKind, Limit, Options, Progress, Result};

#[derive(Default)]
pub(crate) struct Terminal {
    /// Whether results are wanted as JSON.
    pub json: bool,
    closed: bool,
    /// The notes already given, so that a batch gives each once.
    said: HashSet<String>,
    /// Why the latest result lacks something, though no limit has come.
    gap: Option<&'static str>,
}

impl Terminal {
    pub fn write(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        output::write(write).map_err(|error| self.failed(&error))
    }

    fn failed(&mut self, error: &io::Error) -> Error {
        self.closed |= error.kind() == io::ErrorKind::BrokenPipe;
        Error::new(ErrorKind::System, format!("cannot write the result: {error}"))
    }

    /// The line is JSON, or text that is printable already.
    pub fn print(&mut self, line: impl Display) -> Result<()> {
        self.write(|out| writeln!(out, "{}", json_text(line)))
    }

    /// Prints a result in the form that is wanted.
    pub fn tell(&mut self, text: impl Display, object: Value) -> Result<()> {
        if self.json { self.print(object) } else { self.print(text) }
    }

    /// Has `object` printed, where JSON is wanted, if a limit comes before any result.
    pub fn fall_back_on(&self, object: Value) {
        if self.json {
            output::set_fallback(move |out, _| writeln!(out, "{}", json_text(object)));
        }
    }

    pub fn flush(&mut self) -> Result<()> {
        self.write(|out| out.flush())
    }

    /// Whether the reader of the results has gone.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    fn note(&mut self, note: &str) {
        if !self.said.contains(note) {
            say("note", note);
            self.said.insert(note.to_owned());
        }
    }

    pub fn notes(&mut self, setup: &Setup) {
        setup.notes.iter().for_each(|note| self.note(note));
    }

    pub fn leave_open(&mut self, why: &'static str) {
        self.gap = Some(why);
    }

    /// Sends the results, and says what to do about the limit that was `reached`.
    pub fn conclude(&mut self, reached: Option<Limit>) -> Result<Status> {
        self.flush()?;
        match (reached, self.gap.take()) {
            (Some(limit), _) => self.give_up(limit.into()),
            (None, Some(why)) => {
                self.note(why);
                Ok(Status::Limit)
            }
            (None, None) => Ok(Status::Done),
        }
    }

    /// The same for an error that is a limit, which may have come before any result. Any other
    /// error is passed on.
    pub fn give_up(&mut self, error: Error) -> Result<Status> {
        let ErrorKind::Limit(limit) = error.kind() else { return Err(error) };
        output::give_up(limit).map_err(|error| self.failed(&error))?;
        self.note(&advice(&error));
        Ok(Status::of(&error))
    }

    pub fn is_on_screen(&self) -> bool {
        io::stdout().is_terminal()
    }

    pub fn has_colour(&self) -> bool {
        let set = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        self.is_on_screen()
            && set("NO_COLOR").is_none()
            && set("TERM").is_none_or(|it| it != "dumb")
    }

    /// Prints help, or what is wrong with the command line.
    pub fn usage(&mut self, error: &clap::Error) -> Result<Status> {
        let text = printable_lines(&error.to_string());
        if error.use_stderr() {
            let _ = writeln!(io::stderr(), "{text}");
            return Ok(Status::BadInput);
        }
        self.print(text).map(|()| Status::Done)
    }
}

/// Writes a note, a warning or an error.
pub(super) fn say(label: &str, message: impl Display) {
    output::hide_progress();
    let _ = writeln!(io::stderr(), "{label}: {}", printable_lines(&message.to_string()));
}

/// Makes Ctrl-C cancel the search, and shows its progress if there is someone to see it.
pub(super) fn watch(options: Options) -> Options {
    let mut options = options.cancel(backstop::interrupt().clone());
    options.limits.note = Some(|note| say("note", note));
    if !io::stderr().is_terminal() {
        return options;
    }
    options.progress(|progress| show(output::progress(), progress))
}

fn show(bar: &ProgressBar, progress: &Progress) {
    let seconds = progress.elapsed.as_secs_f64();
    if seconds < 1.0 {
        return;
    }
    if bar.is_hidden() {
        bar.set_draw_target(ProgressDrawTarget::stderr());
    }
    let nodes = HumanCount(progress.nodes);
    let rate = HumanCount((progress.nodes as f64 / seconds) as u64);
    let bounds =
        progress.bounds.as_ref().map_or(String::new(), |it| format!(", value {}", range(it)));
    bar.set_message(match &progress.status {
        Some(status) => format!("{seconds:.0} s, {status}{bounds}"),
        None => format!("{seconds:.0} s, {nodes} nodes, {rate} a second{bounds}"),
    });
    bar.tick();
}
