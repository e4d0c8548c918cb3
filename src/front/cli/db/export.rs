//! `grundy db export`

use std::path::PathBuf;

use clap::{Args, Command};
use serde_json::json;

use super::super::Status;
use super::super::grammar::{self, Call};
use super::super::open::{Opener, call_of};
use super::super::terminal::Terminal;
use crate::base::limits::Ledger;
use crate::base::text::printable;
use crate::front::plugin::{Registry, Setup};
use crate::store::db::{Database, Record};
use crate::{Error, Options, Outcome, Result};

#[derive(Args)]
struct Export {
    /// The database's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

pub(in super::super) fn command() -> Command {
    Export::augment_args(Command::new("export"))
        .about("Write every position as CSV: position, outcome, value, remoteness, key, best move")
        .after_help(grammar::sample("db export", &["quixo > quixo.csv"]))
}

pub(in super::super) fn run(
    registry: &Registry,
    call: &Call,
    terminal: &mut Terminal,
) -> Result<Status> {
    let Export { folder, json } = call.options()?;
    // Best moves look up every position's options, which lie in a few other layers.
    let room = Ledger::new(call.allowance().memory).limit().min(4 << 30) / 2;
    let database = Database::open(&folder)?.with_cache(room);
    let options = Options::new().misere(database.origin().misere);
    // So that damage gives an error alone, and no table that looks whole.
    database.verify()?;
    let blank = if database.has_keys() { "positions and best moves" } else { "best moves" };
    let note = |error: &Error| {
        terminal.say(
            "note",
            format_args!("the {blank} are left blank, since their game cannot be opened: {error}"),
        )
    };
    let setup = reopen(registry, &database, &options).inspect_err(note).ok();
    let named =
        setup.as_ref().map(|it| it.session.named_states(&options)).transpose()?.unwrap_or_default();
    if !json {
        terminal.print("position,outcome,value,remoteness,key,best_move")?;
    }
    database.for_each_block(|records| {
        let mut table = csv::Writer::from_writer(Vec::new());
        for record @ Record { key, worth, name } in records {
            let [shown, best] = setup
                .as_ref()
                .map_or(Ok([None, None]), |it| it.session.describe(record, &named, &options))?;
            let position = name.as_deref().or(shown.as_deref());
            let outcome = Outcome::from(worth.value).to_string();
            let remoteness = database.remoteness(*worth);
            let key = name.is_none().then(|| key.to_string());
            if json {
                terminal.print(json!({
                    "position": position,
                    "outcome": outcome,
                    "value": worth.value,
                    "remoteness": remoteness,
                    "key": key,
                    "best_move": best,
                }))?;
            } else {
                let row = [
                    position.map(inert),
                    Some(outcome),
                    Some(worth.value.to_string()),
                    remoteness.map(|plies| plies.to_string()),
                    key,
                    best.as_deref().map(inert),
                ];
                table.write_record(row.map(Option::unwrap_or_default)).map_err(Error::input)?;
            }
        }
        let bytes = table.into_inner().map_err(Error::input)?;
        terminal.write(|out| out.write_all(&bytes))
    })?;
    Ok(Status::Done)
}

/// The game that a database was built of, which can write its keys as positions.
fn reopen(registry: &Registry, database: &Database, options: &Options) -> Result<Setup> {
    let origin = database.origin();
    if origin.words.iter().any(|word| word == "-") {
        return Err(Error::input("it was read from standard input"));
    }
    let call = call_of(registry, origin)?;
    let mut opener = Opener::new(registry, &call, options)?.reading(database);
    opener.open("")
}

/// Keeps a spreadsheet from taking text for a formula.
fn inert(text: &str) -> String {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) && text.parse::<i64>().is_err();
    format!("{}{}", if is_formula { "'" } else { "" }, printable(text))
}
