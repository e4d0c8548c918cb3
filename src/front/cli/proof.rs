//! `grundy prove` and `grundy verify`

use std::path::PathBuf;
use std::time::Instant;

use clap::{Args, Command};
use indicatif::HumanCount;
use serde_json::json;

use super::grammar::{self, Call};
use super::open::Opener;
use super::options::Shared;
use super::terminal::Terminal;
use super::{Status, file, output, report};
use crate::base::text::{json_text, printable, printable_lines};
use crate::front::plugin::Registry;
use crate::store::proof::Summary;
use crate::{Error, ErrorKind, Outcome, Result};

#[derive(Args)]
struct Prove {
    /// The file to write, which is required. FILE.json gets the strategy as data, from position to move
    #[arg(short, long = "out", value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

#[derive(Args)]
struct Verify {
    /// The proof, which is required
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

pub(super) fn prove_command(registry: &Registry) -> Command {
    let command = Prove::augment_args(Command::new("prove"))
        .about("Write the winner's strategy, as a proof that the rules alone can check")
        .after_help(grammar::sample(
            "prove",
            &["tictactoe -o draw.proof", "my-game.lua 10 -o strategy.json"],
        ));
    grammar::on_any_game("prove", command, registry)
}

pub(super) fn verify_command(registry: &Registry) -> Command {
    let command = Verify::augment_args(Command::new("verify"))
        .about("Check a proof, with no solver and no hint")
        .after_help(grammar::sample("verify", &["tictactoe --proof draw.proof"]));
    grammar::on_any_game("verify", command, registry)
}

fn claim(Summary { outcome, positions, .. }: Summary) -> String {
    let result = match outcome {
        Outcome::Win => "the player to move wins",
        Outcome::Loss => "the player to move loses",
        _ => "the game is a draw",
    };
    format!("{result}, in {} positions", HumanCount(positions))
}

pub(super) fn prove(registry: &Registry, call: &Call, terminal: &mut Terminal) -> Result<Status> {
    let Prove { output: path, shared } = call.options()?;
    let path = path.ok_or_else(|| Error::input("name the file to write, with -o FILE"))?;
    file::prepare(&path)?;
    let (options, game, started) = (shared.options(terminal), call.game_name(), Instant::now());
    if shared.json {
        let unknown = json!({"game": game, "outcome": "unknown"});
        output::set_fallback(move |out, _| writeln!(out, "{}", json_text(unknown)));
    }
    let setup = Opener::new(registry, call, &options)?.open("")?;
    terminal.notes(&setup);
    let summary = setup.session.prove(&shared.title(call), &path, &options)?;
    let (Summary { outcome, positions, bytes }, name) = (summary, path.display().to_string());
    let seconds = report::seconds(started.elapsed());
    match shared.json {
        // Anything after the proof would spoil it.
        _ if file::is_standard_output(&path) => Ok(()),
        true => terminal.print(json!({
            "game": game, "outcome": outcome.to_string(), "positions": positions, "bytes": bytes, "file": name, "seconds": seconds,
        })),
        false => terminal.print(format_args!("Wrote {}: {} and {} bytes.", printable(&name), claim(summary), HumanCount(bytes))),
    }?;
    Ok(Status::Done)
}

pub(super) fn verify(registry: &Registry, call: &Call, terminal: &mut Terminal) -> Result<Status> {
    let Verify { proof, shared } = call.options()?;
    let path = proof.ok_or_else(|| Error::input("name the proof, with --proof FILE"))?;
    let (options, game, started) = (shared.options(terminal), call.game_name(), Instant::now());
    if shared.json {
        let unknown = json!({"game": game, "verified": null});
        output::set_fallback(move |out, _| writeln!(out, "{}", json_text(unknown)));
    }
    let setup = Opener::new(registry, call, &options)?.open("")?;
    terminal.notes(&setup);
    let verdict = setup.session.verify(&path, &options);
    let seconds = report::seconds(started.elapsed());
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
        Err(error) if error.kind() == ErrorKind::Input && file::has_extension(&path, "json") => {
            return Err(Error::input(format!(
                "{error}; a strategy in JSON is for apps, and cannot be verified"
            )));
        }
        Err(error) => return Err(error),
    };
    if shared.json { terminal.print(object) } else { terminal.print(page) }.map(|()| status)
}
