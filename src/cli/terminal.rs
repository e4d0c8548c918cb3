//! Results to standard output; messages and progress to standard error; Ctrl-C.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget};

use super::{Status, report};
use crate::base::text::printable_lines;
use crate::plugin::Setup;
use crate::{Cancel, Error, ErrorKind, Limit, Options, Progress, Result};

/// How long a search has, after Ctrl-C, to print what it has learned.
pub(super) const GRACE: Duration = Duration::from_secs(1);

pub(super) struct Terminal {
    out: BufWriter<Stdout>,
    closed: bool,
    progress: Option<ProgressBar>,
    /// The notes already given, so that a batch gives each once.
    said: Vec<String>,
}

impl Terminal {
    pub fn new() -> Self {
        Terminal {
            out: BufWriter::with_capacity(1 << 16, io::stdout()),
            closed: false,
            progress: None,
            said: Vec::new(),
        }
    }

    /// Makes Ctrl-C cancel the search, and shows its progress if there is someone to see it.
    pub fn watch(&mut self, options: Options) -> Options {
        let cancel = Cancel::new();
        let options = options.cancel(cancel.clone());
        // Without a handler, Ctrl-C still ends the process.
        let _ = ctrlc::set_handler(move || {
            cancel.cancel();
            // Work that does not look at the switch, such as waiting for input.
            std::thread::sleep(GRACE);
            std::process::exit(Status::Interrupted.code().into());
        });
        if !io::stderr().is_terminal() {
            return options;
        }
        let bar = ProgressBar::new_spinner();
        bar.set_draw_target(ProgressDrawTarget::hidden());
        self.progress = Some(bar.clone());
        options.progress(move |progress| show(&bar, progress))
    }

    fn hide_progress(&self) {
        if let Some(bar) = self.progress.as_ref().filter(|bar| !bar.is_hidden()) {
            bar.finish_and_clear();
            bar.set_draw_target(ProgressDrawTarget::hidden());
            bar.reset();
        }
    }

    pub fn write(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.hide_progress();
        write(&mut self.out).map_err(|error| {
            self.closed |= error.kind() == io::ErrorKind::BrokenPipe;
            Error::new(ErrorKind::System, format!("cannot write the result: {error}"))
        })
    }

    pub fn print(&mut self, line: impl Display) -> Result<()> {
        self.write(|out| writeln!(out, "{line}"))
    }

    pub fn flush(&mut self) -> Result<()> {
        self.write(|out| out.flush())
    }

    /// Whether the reader of the results has gone.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    pub fn say(&mut self, label: &str, message: impl Display) {
        self.hide_progress();
        let _ = writeln!(io::stderr(), "{label}: {}", printable_lines(&message.to_string()));
    }

    fn note(&mut self, note: &str) {
        if !self.said.iter().any(|said| said == note) {
            self.say("note", note);
            self.said.push(note.to_owned());
        }
    }

    pub fn notes(&mut self, setup: &Setup) {
        setup.notes.iter().for_each(|note| self.note(note));
    }

    /// Sends the results, and says what to do about the limit that was `reached`.
    pub fn conclude(&mut self, reached: Option<Limit>) -> Result<Status> {
        self.flush()?;
        let Some(limit) = reached else { return Ok(Status::Done) };
        self.note(&match limit {
            Limit::Time => format!("{limit}; allow more with --time"),
            Limit::Memory => format!("{limit}; allow more with --memory"),
            Limit::Cancelled => limit.to_string(),
        });
        Ok(Status::of(&limit.into()))
    }

    pub fn is_on_screen(&self) -> bool {
        self.out.get_ref().is_terminal()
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
