//! `grundy play`

mod background;
mod console;
mod server;
mod web;

use std::time::Duration;

use clap::{Args, Command, ValueEnum};

use super::grammar::{self, Call};
use super::open::Opener;
use super::options::Shared;
use super::terminal::Terminal;
use super::{Status, backstop};
use crate::base::bounds::Bounds;
use crate::base::text::printable_lines;
use crate::front::plugin::Registry;
use crate::{Player, Result};

#[derive(Args)]
struct Play {
    /// The player that you are [default: the one to move; with --web, both]
    #[arg(long = "as", value_enum, value_name = "PLAYER")]
    seat: Option<Seat>,
    /// Play in a browser, on a page that is served to this machine alone
    #[arg(long)]
    web: bool,
    /// The port of that page [default: any that is free]
    #[arg(long, value_name = "N", requires = "web")]
    port: Option<u16>,
    #[command(flatten)]
    shared: Shared,
}

#[derive(Clone, Copy, ValueEnum)]
enum Seat {
    First,
    Second,
    Both,
}

impl Seat {
    /// The player that the solver is.
    fn opponent(self) -> Option<Player> {
        match self {
            Seat::First => Some(Player::Second),
            Seat::Second => Some(Player::First),
            Seat::Both => None,
        }
    }
}

pub(super) fn command(registry: &Registry) -> Command {
    let command = Play::augment_args(Command::new("play"))
        .about("Play against the solver, in the terminal or in a browser")
        .after_help(
            "The solver thinks about a position for up to 10 seconds, or 60 with --web; --time changes that.\n\n".to_owned()
                + &grammar::sample("play", &["nim 3 4 5", "tictactoe --as second", "connect4 --web", "my-game.lua 10"]),
        );
    grammar::on_any_game("play", command, registry)
}

pub(super) fn run(registry: &Registry, call: &Call, terminal: &mut Terminal) -> Result<Status> {
    let Play { seat, web, port, shared } = call.options()?;
    let mut options = shared.options(terminal);
    let time = *options.limits.time.get_or_insert(Duration::from_secs(if web { 60 } else { 10 }));
    options.limits.progress.take_if(|_| web);
    let setup = Opener::new(registry, call, &options)?.open("")?;
    terminal.notes(&setup);
    let (play, rules) = (setup.session.play(&options)?, setup.session.rules(&options));
    let start = play.scene(&[])?;
    // From here on the time is each search's, and the user may think for as long as they like.
    backstop::stop_clock();
    if web {
        let (game, solver) = (call.game_name(), seat.and_then(Seat::opponent));
        let page = web::Page { game, rules, players: play.players(), solver, time };
        return page.serve(&play, port.unwrap_or(0), &options.limits.cancel, shared.json, terminal);
    }
    let solver = seat.map_or(Some(start.to_move.other()), Seat::opponent);
    if !shared.json {
        let told: Vec<_> =
            [&rules].into_iter().chain(&play.about.scoring).map(|it| &it[..]).collect();
        terminal.print(printable_lines(&told.join(" ")))?;
    }
    console::play(&play, solver, time, shared.json, terminal)
}

/// A value as the keys of a JSON object.
fn verdict(bounds: Bounds) -> serde_json::Value {
    serde_json::json!({"outcome": bounds.outcome().to_string(), "value": bounds.exact()})
}
