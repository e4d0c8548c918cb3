//! `grundy solve`

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::positions::{self, Answerer, Style};
use super::{Call, Status, Terminal, file, report};
use crate::base::text::json_text;
use crate::engine::solve::FARTHEST;
use crate::front::json::{self, Label};
use crate::front::plugin::Setup;
use crate::front::session::Report;
use crate::{Limit, Options, Result};

/// Find who wins, by how much, and a best move
#[derive(Args)]
pub(crate) struct Solve {
    /// Find only who wins, which can be much quicker
    #[arg(long)]
    outcome: bool,
    /// Show every move's value
    #[arg(long)]
    moves: bool,
    /// Show perfect play to the end
    #[arg(long)]
    line: bool,
    /// Ask only whether either side can force a win within N plies
    #[arg(long, value_name = "N", conflicts_with_all = ["moves", "checkpoint"])]
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(FARTHEST)))]
    within: Option<u32>,
    /// Solve one position for each line of FILE
    #[arg(long, value_name = "FILE")]
    batch: Option<PathBuf>,
    /// Save the search's work in FILE at a limit, at Ctrl-C, SIGTERM or SIGHUP and every few minutes, and go on from there
    #[arg(long, value_name = "FILE", conflicts_with = "batch")]
    checkpoint: Option<PathBuf>,
}

pub(super) fn run(call: &Call, terminal: &mut Terminal) -> Result<Status> {
    let Solve { outcome, moves, line, within, batch, checkpoint } = call.arguments()?;
    checkpoint.as_deref().map_or(Ok(()), file::prepare)?;
    let options =
        Options { within, ..call.options() }.outcome_only(outcome).moves(moves).line(line);
    let solving = Arc::new(Solving(options.clone()));
    positions::ask(solving, batch.as_deref(), checkpoint.as_deref(), call, &options, terminal)
}

struct Solving(Options);

impl Answerer for Solving {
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
        Style::Json => writeln!(out, "{}", json_text(json::report(label, report))),
        Style::Row => report::row(out, label, report),
        Style::Full => report::full(out, report),
    }
}
