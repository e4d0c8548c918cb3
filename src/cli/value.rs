//! `grundy value`

use std::path::PathBuf;

use clap::{Args, Command};
use serde_json::json;

use super::grammar::{self, Call, on_games};
use super::options::Shared;
use super::positions::{Positions, Question, Style};
use super::terminal::Terminal;
use super::{Status, report};
use crate::input::printable;
use crate::plugin::{Appraisal, Registry, Setup};
use crate::{Limit, Nimber, Options, Result};

#[derive(Args)]
struct Value {
    /// Give a value for each line of FILE
    #[arg(long, value_name = "FILE")]
    batch: Option<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

pub(super) fn command(registry: &Registry) -> Command {
    let command = Value::augment_args(Command::new("value"))
        .about("Find the nimber of a game, or of a sum of games joined by a lone +")
        .after_help(grammar::sample("value", &["kayles 11", "nim 3 + cram 3x6", "my-game.lua 10"]));
    on_games(command, registry.games.iter().map(|game| grammar::setup("value", game)))
}

pub(super) fn run(registry: &Registry, call: &Call, terminal: &mut Terminal) -> Result<Status> {
    let Value { batch, shared } = call.options()?;
    let options = shared.options(terminal);
    Positions::new(registry, call, &options, terminal)?.ask(&Valuing(options), batch.as_deref())
}

struct Valuing(Options);

impl Question for Valuing {
    fn answer(
        &self,
        game: &str,
        setup: &mut Setup,
        style: Style,
        terminal: &mut Terminal,
    ) -> Result<Option<Limit>> {
        let mut reached = None;
        setup.appraise(&self.0, |appraisal| {
            reached = reached.or(appraisal.worth.err());
            self.print(game, &appraisal, style, terminal)
        })?;
        Ok(reached)
    }

    fn give_up(
        &self,
        game: &str,
        position: String,
        limit: Limit,
        style: Style,
        terminal: &mut Terminal,
    ) -> Result<()> {
        self.print(game, &Appraisal::unknown(position, limit), style, terminal)
    }
}

impl Valuing {
    fn print(
        &self,
        game: &str,
        it: &Appraisal,
        style: Style,
        terminal: &mut Terminal,
    ) -> Result<()> {
        let (nimber, misere, position) = (it.worth.ok(), self.0.misere, printable(&it.position));
        let class = nimber.map(|nimber| if nimber == 0 { "P" } else { "N" });
        // A misère nimber is no form: the position does not equal that heap in sums.
        let form = nimber.filter(|_| !misere).map(star);
        let value = match (nimber, &form) {
            (_, Some(form)) => form.clone(),
            (Some(nimber), _) => format!("misère nimber {nimber}"),
            _ => "unknown".to_owned(),
        };
        match style {
            Style::Json => terminal.print(json!({
                "game": game,
                "position": it.position,
                "form": form,
                "outcome_class": class,
                "nimber": nimber,
                "nodes": it.nodes,
                "seconds": report::seconds(it.elapsed),
            })),
            Style::Row => terminal.print(format_args!("{position}: {value}")),
            Style::Page => {
                terminal.print(format_args!("Position: {position}"))?;
                let detail = nimber.filter(|_| !misere).map(|nimber| format!(" (nimber {nimber})"));
                terminal.print(format_args!("Value: {value}{}", detail.unwrap_or_default()))?;
                if let Some(class) = class {
                    let verb = if class == "P" { "loses" } else { "wins" };
                    terminal.print(format_args!(
                        "Whoever moves first {verb} (outcome class {class})."
                    ))?;
                }
                terminal.print(format_args!("({})", report::effort(it.nodes, it.elapsed)))
            }
        }
    }
}

fn star(nimber: Nimber) -> String {
    match nimber {
        0 => "0".to_owned(),
        1 => "*".to_owned(),
        _ => format!("*{nimber}"),
    }
}
