//! `grundy list`

use clap::Args;
use serde_json::json;

use super::{Call, Status, Terminal};
use crate::Result;
use crate::front::open::grammar::{example, program};

/// List the games, with an example of each
#[derive(Args)]
#[command(after_help = format!("Example:\n  {} list", program()))]
pub(crate) struct List {
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

pub(super) fn run(call: &Call, terminal: &mut Terminal) -> Result<Status> {
    let width = call.registry.games.iter().map(|game| game.name.len()).max().unwrap_or(0);
    for game in &call.registry.games {
        let example = example("solve", game);
        terminal.tell(
            format_args!("{:width$}  {}\n{:width$}    {example}", game.name, game.about, ""),
            json!({"game": game.name, "about": game.about, "example": example}),
        )?;
    }
    Ok(Status::Done)
}
