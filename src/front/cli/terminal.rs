//! Results to standard output; messages and progress to standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use hashbrown::HashSet;
use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget};

use super::{Status, backstop, output, report};
use crate::base::text::{json_text, printable_lines};
use crate::front::plugin::Setup;
use crate::{Error, ErrorKind, Limit, Options, Progress, Result};

pub(super) struct Terminal {
    closed: bool,
    /// The notes already given, so that a batch gives each once.
    said: HashSet<String>,
    /// Why the latest result lacks something, though no limit has come.
    open: Option<&'static str>,
}

impl Terminal {
    pub fn new() -> Self {
        Terminal { closed: false, said: HashSet::new(), open: None }
    }

    /// Makes Ctrl-C cancel the search, and shows its progress if there is someone to see it.
    pub fn watch(&mut self, options: Options) -> Options {
        let options = options.cancel(backstop::interrupt().clone());
        if !io::stderr().is_terminal() {
            return options;
        }
        options.progress(|progress| show(output::progress(), progress))
    }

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

    pub fn flush(&mut self) -> Result<()> {
        self.write(|out| out.flush())
    }

    /// Whether the reader of the results has gone.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    pub fn say(&mut self, label: &str, message: impl Display) {
        output::hide_progress();
        let _ = writeln!(io::stderr(), "{label}: {}", printable_lines(&message.to_string()));
    }

    fn note(&mut self, note: &str) {
        if !self.said.contains(note) {
            self.say("note", note);
            self.said.insert(note.to_owned());
        }
    }

    pub fn notes(&mut self, setup: &Setup) {
        setup.notes.iter().for_each(|note| self.note(note));
    }

    pub fn leave_open(&mut self, why: &'static str) {
        self.open = Some(why);
    }

    /// Sends the results, and says what to do about the limit that was `reached`.
    pub fn conclude(&mut self, reached: Option<Limit>) -> Result<Status> {
        self.flush()?;
        match (reached, self.open.take()) {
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

/// Which limit was reached, and what to do about it.
pub(super) fn advice(error: &Error) -> String {
    match error.kind() {
        ErrorKind::Limit(Limit::Time) => format!("{error}; allow more with --time"),
        ErrorKind::Limit(Limit::Memory) => {
            format!("{error}; allow more with --memory, if the system has more")
        }
        _ => error.to_string(),
    }
}

fn show(bar: &ProgressBar, progress: &Progress) {
    let seconds = progress.elapsed.as_secs_f64();
    if seconds < 1.0 {
        return;
    }
    if bar.is_hidden() {
        bar.set_draw_target(ProgressDrawTarget::stderr());
    }
    let (nodes, rate) = (progress.nodes, progress.nodes as f64 / seconds);
    let bounds = progress
        .bounds
        .as_ref()
        .map_or(String::new(), |it| format!(", value {}", report::range(it)));
    bar.set_message(format!(
        "{seconds:.0} s, {} nodes, {} a second{bounds}",
        HumanCount(nodes),
        HumanCount(rate as u64)
    ));
    bar.tick();
}
