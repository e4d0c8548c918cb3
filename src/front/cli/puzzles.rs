//! `grundy puzzles`

use clap::Args;
use serde_json::json;

use super::grammar::examples;
use super::options::shell_word;
use super::terminal::say;
use super::{Call, Status, Terminal, wording};
use crate::base::text::{printable, printable_lines};
use crate::front::session::{Puzzle, Sampling};
use crate::tools::render::text;
use crate::{Error, Result};

/// Find positions that just one move wins, in exactly so many moves by both players
#[derive(Args)]
#[command(after_help = examples("puzzles", &["connect4 --plies 5 --count 3"]))]
pub(crate) struct Puzzles {
    /// How long each win is, with both players' moves counted. It is required
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    plies: Option<u32>,
    /// How many to find
    #[arg(long, value_name = "K", default_value = "5", value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    #[command(flatten)]
    sampling: Sampling,
}

pub(super) fn run(call: &Call, terminal: &mut Terminal) -> Result<Status> {
    let Puzzles { plies, count, sampling } = call.arguments()?;
    let plies =
        plies.ok_or_else(|| Error::input("say how long the wins are to be, as in --plies 3"))?;
    let options = call.options();
    let setup = call.open(&options, terminal)?;
    let length = wording::moves(plies);
    let mut found = 0;
    let print = |Puzzle { after, position, picture, to_move, mv }| {
        found += 1;
        let board = picture.filter(|it| it.is_board()).map(|it| text::draw(&it));
        let board = board.unwrap_or_else(|| printable_lines(&position));
        let words: String =
            after.iter().map(|name| format!(" --after {}", shell_word(name))).collect();
        let setup = call.shared.title(&call.words()) + &words;
        let [setup, answer] = [&setup, &mv].map(|it| printable(it));
        let gap = if found > 1 { "\n" } else { "" };
        let after = [&call.shared.start.after[..], &after[..]].concat();
        terminal.tell(
format_args!("{gap}{board}\n{to_move} wins in {length}.\nSetup: {setup}\nAnswer: {answer}"),
json!({"game": call.game_name(), "after": after, "position": position, "move": mv, "plies": plies}),
)?;
        terminal.flush()
    };
    let has_seen_all = setup.session.puzzles(&options, sampling, plies, count as usize, print)?;
    if found < count {
        let parity = if found == 0 && plies % 2 == 0 {
            "; where turns alternate, a win mostly takes an odd number"
        } else {
            ""
        };
        let note = match has_seen_all {
            true => format!("the game has {found} such puzzles of {length}"),
            false => format!("random games gave {found}; try another --seed, or --effort 10"),
        };
        say("note", note + parity);
    }
    Ok(Status::Done)
}
