//! `grundy judge`

use clap::{Arg, Args, Command};

use super::grammar::{Call, on_games, program};
use super::options::Shared;
use super::terminal::Terminal;
use super::{Status, backstop};
use crate::front::plugin::{JudgeEntry, Registry};
use crate::rules::input::Source;
use crate::{Error, Result};

const FILE: &str = "contest-input";

pub(super) fn command(registry: &Registry) -> Command {
    let command = Shared::augment_args(Command::new("judge"))
        .about("Turn a contest problem's input into its exact output")
        .after_help(example(registry.judges.first().map_or("GAME", |judge| judge.name)));
    on_games("judge", command, registry.judges.iter().map(grammar))
}

fn example(game: &str) -> String {
    format!("Example:\n  {} judge {game} < input.txt", program())
}

fn grammar(judge: &JudgeEntry) -> Command {
    let file = Arg::new(FILE)
        .value_name("FILE")
        .default_value("-")
        .help("The input; `-` is standard input");
    (judge.arguments)(Command::new(judge.name).arg(file))
        .about(judge.about)
        .after_help(example(judge.name))
}

pub(super) fn run(registry: &Registry, call: &Call, terminal: &mut Terminal) -> Result<Status> {
    let Some(judge) = registry.judges.iter().find(|judge| judge.name == call.game_name()) else {
        let names: Vec<_> = registry.judges.iter().map(|judge| judge.name).collect();
        let names = if names.is_empty() { "no game".to_owned() } else { names.join(", ") };
        return Err(Error::unsupported(format!(
            "this game has no contest format; `judge` knows {names}"
        )));
    };
    let shared: Shared = call.options()?;
    let matches = call.parse_setup(&mut grammar(judge), &call.words())?;
    let mut options = shared.options(terminal);
    options.limits.share(options.limits.time);
    let input = Source::open(matches.get_one::<String>(FILE).expect("it has a default"))?;
    // A judge reads and solves by turns.
    backstop::opened();
    let answer = (judge.judge)(&matches, input, &options)?;
    terminal.write(answer.0).map(|()| Status::Done)
}
