//! `grundy puzzles`

use clap::{Args, Command};
use serde_json::json;

use super::grammar::{self, Call};
use super::open::Opener;
use super::options::{SamplingOptions, Shared, shell_word};
use super::terminal::Terminal;
use super::{Status, wording};
use crate::base::text::{printable, printable_lines};
use crate::front::plugin::Registry;
use crate::front::session::Puzzle;
use crate::tools::render::text;
use crate::{Error, Result};

#[derive(Args)]
struct Puzzles {
    /// How long each win is, with both players' moves counted. It is required
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    plies: Option<u32>,
    /// How many to find
    #[arg(long, value_name = "K", default_value = "5", value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    #[command(flatten)]
    sampling: SamplingOptions,
    #[command(flatten)]
    shared: Shared,
}

pub(super) fn command(registry: &Registry) -> Command {
    let command = Puzzles::augment_args(Command::new("puzzles"))
        .about("Find positions that just one move wins, in exactly so many moves by both players")
        .after_help(grammar::sample("puzzles", &["connect4 --plies 5 --count 3"]));
    grammar::on_any_game("puzzles", command, registry)
}

pub(super) fn run(registry: &Registry, call: &Call, terminal: &mut Terminal) -> Result<Status> {
    let Puzzles { plies, count, sampling, shared } = call.options()?;
    let plies =
        plies.ok_or_else(|| Error::input("say how long the wins are to be, as in --plies 3"))?;
    let options = shared.options(terminal);
    let setup = Opener::new(registry, call, &options)?.open("")?;
    terminal.notes(&setup);
    let (length, mut found) = (wording::moves(plies), 0);
    let print = |Puzzle { after, position, picture, to_move, mv }| {
        found += 1;
        if shared.json {
            let after = [&shared.after[..], &after[..]].concat();
            terminal.print(json!({"game": call.game_name(), "after": after, "position": position, "move": mv, "plies": plies}))?;
        } else {
            let board = picture
                .filter(|it| it.is_board())
                .map_or(printable_lines(&position), |it| text::draw(&it));
            let after: String =
                after.iter().map(|name| format!(" --after {}", shell_word(name))).collect();
            let setup = printable(&(shared.title(call) + &after)).into_owned();
            let gap = if found > 1 { "\n" } else { "" };
            terminal.print(format_args!(
                "{gap}{board}\n{to_move} wins in {length}.\nSetup: {setup}\nAnswer: {}",
                printable(&mv)
            ))?;
        }
        terminal.flush()
    };
    let has_seen_all =
        setup.session.puzzles(&options, sampling.into(), plies, count as usize, print)?;
    if found < count {
        let parity = if found == 0 && plies % 2 == 0 {
            "; where turns alternate, a win mostly takes an odd number"
        } else {
            ""
        };
        match has_seen_all {
            true => terminal
                .say("note", format_args!("the game has {found} such puzzles of {length}{parity}")),
            false => terminal.say(
                "note",
                format_args!(
                    "random games gave {found}; try another --seed, or --effort 10{parity}"
                ),
            ),
        }
    }
    Ok(Status::Done)
}
