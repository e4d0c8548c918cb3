//! `grundy db export`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use crate::base::limits::Ledger;
use crate::base::text::printable;
use crate::front::cli::grammar::examples;
use crate::front::cli::options::Allowance;
use crate::front::cli::terminal::say;
use crate::front::cli::{Call, Status, Terminal};
use crate::front::open::words::{as_typed, without_impartial};
use crate::front::open::{Opener, Request};
use crate::front::plugin::{Registry, Setup};
use crate::store::db::{Database, Record};
use crate::{Error, Options, Outcome, Result};

/// Write every position as CSV: position, outcome, value, remoteness, key, best move
#[derive(Args)]
#[command(after_help = examples("db export", &["quixo > quixo.csv"]))]
pub(crate) struct Export {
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
    let Export { folder, json, allowance } = call.arguments()?;
    // Best moves look up every position's options, which lie in a few other layers.
    let room = Ledger::new(allowance.memory).limit().min(4 << 30) / 2;
    let database = Database::open(&folder)?.with_cache(room);
    let options = Options::new().misere(database.origin().misere);
    // So that damage gives an error alone, and no table that looks whole.
    database.verify()?;
    let blank = if database.has_keys() { "positions and best moves" } else { "best moves" };
    let note = |error: &Error| {
        let blank = format!("the {blank} are left blank, since their game cannot be opened");
        say("note", format_args!("{blank}: {error}"))
    };
    let setup = reopen(call.registry, &database, &options).inspect_err(note).ok();
    let named =
        setup.as_ref().map(|it| it.session.named_states(&options)).transpose()?.unwrap_or_default();
    if !json {
        terminal.print("position,outcome,value,remoteness,key,best_move")?;
    }
    database.for_each_block(|records| {
        let mut table = csv::Writer::from_writer(Vec::new());
        for record @ Record { key, worth, name } in records {
            let [shown, best, own_key] = setup.as_ref().map_or(Ok([None, None, None]), |it| {
                it.session.describe(record, &named, &options)
            })?;
            let position = name.as_deref().or(shown.as_deref());
            let outcome = Outcome::from(worth.value).to_string();
            let remoteness = database.remoteness(*worth);
            let key =
                if database.is_dense() { own_key } else { name.is_none().then(|| key.to_string()) };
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
    let (words, impartial) = without_impartial(&origin.words);
    let words = as_typed(registry, words);
    let mut request = Request::new(registry, &words);
    request.start.impartial = impartial;
    request.database = Some(database.clone());
    Opener::new(request, options)?.open("")
}

/// Keeps a spreadsheet from taking text for a formula.
fn inert(text: &str) -> String {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) && text.parse::<i64>().is_err();
    format!("{}{}", if is_formula { "'" } else { "" }, printable(text))
}
