//! `grundy db`

pub(super) mod build;
pub(super) mod export;
pub(super) mod info;

use clap::Command;
use indicatif::HumanCount;
use serde_json::{Value, json};

use crate::base::text::printable;
use crate::store::db::Summary;

pub(super) fn command() -> Command {
    Command::new("db")
        .about("Solve every position once, into a database that --db reads")
        .subcommand_required(true)
        .arg_required_else_help(true)
}

fn object(words: &[impl AsRef<str>], summary: &Summary) -> Value {
    let Summary { positions, wins, losses, draws, longest_win, bytes, depth } = summary;
    let rules = words.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(" ");
    let mut object = json!({"game": super::grammar::game_name(words), "rules": rules, "positions": positions, "wins": wins, "losses": losses, "draws": draws, "longest_win": longest_win, "bytes": bytes});
    depth.inspect(|depth| object["depth"] = json!(depth));
    object
}

fn page(rules: &str, summary: &Summary) -> String {
    let [positions, wins, losses, draws, bytes] =
        [summary.positions, summary.wins, summary.losses, summary.draws, summary.bytes]
            .map(HumanCount);
    let longest =
        summary.longest_win.map(|it| format!("\nLongest win: {}", super::wording::moves(it)));
    format!(
        "Game: {}\nPositions: {positions} ({wins} won, {losses} lost and {draws} drawn for the player to move){}\nSize: {bytes} bytes, {:.2} a position",
        printable(rules),
        longest
            .or(summary.depth.map(|it| format!("\nAn opening book, to ply {it}")))
            .unwrap_or_default(),
        bytes.0 as f64 / positions.0.max(1) as f64,
    )
}
