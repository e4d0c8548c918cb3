//! `grundy db info`

use std::path::PathBuf;

use clap::{Args, Command};

use super::super::Status;
use super::super::grammar::{self, Call};
use super::super::stored_name;
use super::super::terminal::Terminal;
use crate::Result;
use crate::front::plugin::Registry;
use crate::store::db::Database;

#[derive(Args)]
struct Info {
    /// The database's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

pub(in super::super) fn command() -> Command {
    Info::augment_args(Command::new("info"))
        .about("Verify every checksum, and give the counts, the size and the longest win")
        .after_help(grammar::sample("db info", &["quixo"]))
}

pub(in super::super) fn run(
    registry: &Registry,
    call: &Call,
    terminal: &mut Terminal,
) -> Result<Status> {
    let Info { folder, json } = call.options()?;
    let database = Database::open(folder)?;
    database.verify()?;
    let words = stored_name::typed(registry, &database.origin().words);
    let summary = database.summary();
    match json {
        true => terminal.print(super::object(&words, &summary)),
        false => {
            terminal.print(super::page(&words.join(" "), &summary) + "\nEvery checksum is right.")
        }
    }
    .map(|()| Status::Done)
}
