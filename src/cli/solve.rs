//! `grundy solve`

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, Command};

use super::grammar::{self, Call};
use super::options::Shared;
use super::positions::{self, Question, Style};
use super::terminal::Terminal;
use super::{Status, report};
use crate::plugin::{Registry, Setup};
use crate::session::Report;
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
    let Solve { outcome, moves, line, batch, shared } = call.options()?;
    let options = shared.options(terminal).outcome_only(outcome).moves(moves).line(line);
    let question = Arc::new(Solving(options.clone()));
    positions::ask(question, batch.as_deref(), registry, call, &options, terminal)
}

struct Solving(Options);

impl Question for Solving {
    fn answer(
        &self,
        game: &str,
        setup: &mut Setup,
        style: Style,
        terminal: &mut Terminal,
    ) -> Result<Option<Limit>> {
        let mut reached = None;
        setup.session.solve(&self.0, |report| {
            reached = reached.or(report.solution.limit());
            terminal.write(|out| print(game, &report, style, out))
        })?;
        Ok(reached)
    }

    fn give_up(
        &self,
        game: &str,
        position: String,
        limit: Limit,
        style: Style,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        print(game, &Report::unknown(position, limit), style, out)
    }
}

fn print(game: &str, report: &Report, style: Style, out: &mut dyn Write) -> io::Result<()> {
    match style {
        Style::Json => report::json(out, game, report),
        Style::Row => report::row(out, report),
        Style::Page => report::page(out, report),
    }
}
