//! `grundy prove` and `grundy verify`

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use indicatif::HumanCount;
use serde_json::json;

use super::grammar::examples;
use super::{Call, Status, Terminal, file};
use crate::base::file::{has_extension, is_standard_output};
use crate::base::text::{printable, printable_lines};
use crate::front::json;
use crate::store::proof::Summary;
use crate::{Error, ErrorKind, Outcome, Result};

/// Write the winner's strategy, as a proof that the rules alone can check
#[derive(Args)]
#[command(after_help = examples("prove", &[
    "tictactoe -o draw.proof",
    "my-game.lua 10 -o strategy.json",
]))]
pub(crate) struct Prove {
    /// The file to write, which is required. FILE.json gets the strategy as data, from position to move
    #[arg(short, long = "out", value_name = "FILE")]
    output: Option<PathBuf>,
}

/// Check a proof, with no solver and no hint
#[derive(Args)]
#[command(after_help = examples("verify", &["tictactoe --proof draw.proof"]))]
pub(crate) struct Verify {
    /// The proof, which is required
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
}

fn claim(Summary { outcome, positions, .. }: Summary) -> String {
    let result = match outcome {
        Outcome::Win => "the player to move wins",
        Outcome::Loss => "the player to move loses",
        _ => "the game is a draw",
    };
    format!("{result}, in {} positions", HumanCount(positions))
}

pub(super) fn prove(call: &Call, terminal: &mut Terminal) -> Result<Status> {
    let Prove { output: path } = call.arguments()?;
    let path = path.ok_or_else(|| Error::input("name the file to write, with -o FILE"))?;
    file::prepare(&path)?;
    let options = call.options();
    let game = call.game_name();
    let started = Instant::now();
    terminal.fall_back_on(json!({"game": game, "outcome": "unknown"}));
    let setup = call.open(&options, terminal)?;
    let summary = setup.session.prove(&call.shared.title(&call.words()), &path, &options)?;
    // Anything after the proof would spoil it.
    if is_standard_output(&path) {
        return Ok(Status::Done);
    }
    let Summary { outcome, positions, bytes } = summary;
    let name = path.display().to_string();
    let seconds = json::seconds(started.elapsed());
    terminal.tell(
format_args!("Wrote {}: {} and {} bytes.", printable(&name), claim(summary), HumanCount(bytes)),
json!({"game": game, "outcome": outcome.to_string(), "positions": positions, "bytes": bytes, "file": name, "seconds": seconds}),
)?;
    Ok(Status::Done)
}

pub(super) fn verify(call: &Call, terminal: &mut Terminal) -> Result<Status> {
    let Verify { proof } = call.arguments()?;
    let path = proof.ok_or_else(|| Error::input("name the proof, with --proof FILE"))?;
    let options = call.options();
    let game = call.game_name();
    let started = Instant::now();
    terminal.fall_back_on(json!({"game": game, "verified": null}));
    let setup = call.open(&options, terminal)?;
    let verdict = setup.session.verify(&path, &options);
    let seconds = json::seconds(started.elapsed());
    let (object, page, status) = match verdict {
        Ok(summary @ Summary { outcome, positions, .. }) => (
            json!({"game": game, "verified": true, "outcome": outcome.to_string(), "positions": positions, "seconds": seconds}),
            format!("Verified: {}.", claim(summary)),
            Status::Done,
        ),
        Err(flaw) if flaw.kind() == ErrorKind::Flaw => (
            json!({"game": game, "verified": false, "error": flaw.to_string()}),
            format!("The proof is wrong: {}", printable_lines(&flaw.to_string())),
            Status::Failed,
        ),
        Err(error) if error.kind() == ErrorKind::Input && has_extension(&path, "json") => {
            return Err(Error::input(format!(
                "{error}; a strategy in JSON is for apps, and cannot be verified"
            )));
        }
        Err(error) => return Err(error),
    };
    terminal.tell(page, object).map(|()| status)
}
