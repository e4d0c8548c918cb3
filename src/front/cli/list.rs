//! `grundy list`

use clap::{Args, Command};
use serde_json::json;

use super::Status;
use super::grammar::{Call, example, program};
use super::terminal::Terminal;
use crate::Result;
use crate::front::plugin::Registry;

#[derive(Args)]
struct List {
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

pub(super) fn command() -> Command {
    List::augment_args(Command::new("list"))
        .about("List the games, with an example of each")
        .after_help(format!("Example:\n  {} list", program()))
}

pub(super) fn run(registry: &Registry, call: &Call, terminal: &mut Terminal) -> Result<Status> {
    let List { json } = call.options()?;
    let width = registry.games.iter().map(|game| game.name.len()).max().unwrap_or(0);
    for game in &registry.games {
        let example = example("solve", game);
        if json {
            terminal.print(json!({"game": game.name, "about": game.about, "example": example}))?;
        } else {
            terminal.print(format_args!(
                "{:width$}  {}\n{:width$}    {example}",
                game.name, game.about, ""
            ))?;
        }
    }
    Ok(Status::Done)
}
