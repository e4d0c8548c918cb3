//! `grundy check`

use clap::{Args, Command};
use serde_json::json;

use super::grammar::{self, Call};
use super::open::Opener;
use super::options::Shared;
use super::terminal::Terminal;
use super::{Status, output};
use crate::base::text::{json_text, printable_lines};
use crate::front::plugin::Registry;
use crate::{ErrorKind, Result};

#[derive(Args)]
struct Check {
    /// The seed of the random games that sample a large game
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    #[command(flatten)]
    shared: Shared,
}

pub(super) fn command(registry: &Registry) -> Command {
    let command = Check::augment_args(Command::new("check"))
        .about("Test a game's rules, notation and hints")
        .after_help(grammar::examples("check", registry));
    grammar::on_any_game("check", command, registry)
}

pub(super) fn run(registry: &Registry, call: &Call, terminal: &mut Terminal) -> Result<Status> {
    let Check { seed, shared } = call.options()?;
    let options = shared.options(terminal);
    let game = call.game_name();
    if shared.json {
        let unknown = json!({"game": game, "passed": null});
        output::set_fallback(move |out, _| writeln!(out, "{}", json_text(unknown)));
    }
    let setup = Opener::new(registry, call, &options)?.open("")?;
    terminal.notes(&setup);
    let (coverage, limit) = match setup.session.check(&options, seed) {
        Err(flaw) if flaw.kind() == ErrorKind::Flaw => {
            if shared.json {
                terminal
                    .print(json!({"game": game, "passed": false, "error": flaw.to_string()}))?;
            } else {
                terminal.print(format_args!("Failed: {}", printable_lines(&flaw.to_string())))?;
            }
            return Ok(Status::Failed);
        }
        result => result?,
    };
    let warnings = if limit.is_none() { coverage.warnings() } else { Vec::new() };
    warnings.iter().for_each(|warning| terminal.say("warning", warning));
    if shared.json {
        let mut object = json!({
            "game": game,
            "passed": limit.is_none().then_some(true),
            "complete": coverage.complete,
            "positions": coverage.positions,
            "solved": coverage.solved,
            "playouts": coverage.playouts,
        });
        if !warnings.is_empty() {
            object["warnings"] = warnings.into();
        }
        terminal.print(object)?;
    } else {
        let verdict = limit.map_or("Passed".to_owned(), |limit| format!("Stopped ({limit})"));
        terminal.print(format_args!("{verdict}: no fault in {coverage}."))?;
    }
    terminal.conclude(limit)
}
