//! `grundy solve`

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, Command};

use super::grammar::{self, Call};
use super::options::Shared;
use super::positions::{self, Label, Question, Style};
use super::terminal::Terminal;
use super::{Status, file, report};
use crate::front::plugin::{Registry, Setup};
use crate::front::session::Report;
use crate::{Limit, Options, Result};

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
    /// Save the search's work in FILE at a limit, at Ctrl-C, SIGTERM or SIGHUP and every few minutes, and go on from there
    #[arg(long, value_name = "FILE", conflicts_with = "batch")]
    checkpoint: Option<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

pub(super) fn command(registry: &Registry) -> Command {
    let command = Solve::augment_args(Command::new("solve"))
        .about("Find who wins, by how much, and a best move")
        .after_help(grammar::examples("solve", registry));
    grammar::on_any_game("solve", command, registry)
}

pub(super) fn run(registry: &Registry, call: &Call, terminal: &mut Terminal) -> Result<Status> {
    let Solve { outcome, moves, line, batch, checkpoint, shared } = call.options()?;
    checkpoint.as_deref().map_or(Ok(()), file::prepare)?;
    let options = shared.options(terminal).outcome_only(outcome).moves(moves).line(line);
    let question = Arc::new(Solving(options.clone()));
    positions::ask(
        question,
        [batch.as_deref(), checkpoint.as_deref()],
        registry,
        call,
        &options,
        terminal,
    )
}

struct Solving(Options);

impl Question for Solving {
    fn answer(
        &self,
        label: Label,
        setup: &mut Setup,
        style: Style,
        terminal: &mut Terminal,
    ) -> Result<Option<Limit>> {
        let mut reached = None;
        setup.session.solve(&self.0, |report| {
            reached = reached.or(report.solution.limit());
            if !report.solution.makes_progress() && !self.0.outcome_only {
                terminal.leave_open("no winning move is proved to make progress; declare `acyclic` if play never repeats, or use --solver retrograde");
            }
            terminal.write(|out| print(label, &report, style, out))
        })?;
        Ok(reached)
    }

    fn give_up(
        &self,
        label: Label,
        position: String,
        limit: Limit,
        style: Style,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        print(label, &Report::unknown(position, limit), style, out)
    }
}

fn print(label: Label, report: &Report, style: Style, out: &mut dyn Write) -> io::Result<()> {
    match style {
        Style::Json => report::json(out, label, report),
        Style::Row => report::row(out, label, report),
        Style::Page => report::page(out, report),
    }
}
