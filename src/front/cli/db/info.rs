//! `grundy db info`

use std::path::PathBuf;

use clap::Args;

use crate::Result;
use crate::front::cli::grammar::examples;
use crate::front::cli::options::Allowance;
use crate::front::cli::{Call, Status, Terminal};
use crate::front::json;
use crate::front::open::words::as_typed;
use crate::store::db::Database;

/// Verify every checksum, and give the counts, the size and the longest win
#[derive(Args)]
#[command(after_help = examples("db info", &["quixo"]))]
pub(crate) struct Info {
    /// The database's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    allowance: Allowance,
}

pub(crate) fn run(call: &Call, terminal: &mut Terminal) -> Result<Status> {
    let Info { folder, .. } = call.arguments()?;
    let database = Database::open(folder)?;
    database.verify()?;
    let words = as_typed(call.registry, &database.origin().words);
    let summary = database.summary();
    let page = super::page(&words.join(" "), &summary) + "\nEvery checksum is right.";
    terminal.tell(page, json::database(&words, &summary)).map(|()| Status::Done)
}
