//! The command line, for a `main` of your own. It needs the feature `cli`.

// One command a file, each of which parses, calls the library and prints. `commands.rs` lists them.

mod backstop;
mod batch_file;
mod call;
mod check;
mod commands;
mod completions;
mod db;
mod draw;
mod file;
mod grammar;
mod judge;
mod list;
mod new;
mod options;
mod output;
mod period;
mod play;
mod positions;
mod proof;
mod puzzles;
mod report;
mod solve;
mod status;
mod survey;
mod table;
mod terminal;
mod value;
mod wording;

use std::process::ExitCode;

use self::call::Call;
use self::status::Status;
use self::terminal::{Terminal, say};
use crate::front::plugin::Registry;
use crate::{Error, ErrorKind, Result};

/// Runs the command that the process was given, on the games of `registry`. It is all that a
/// `main` needs; see [`plugin`](crate::plugin).
pub fn run(registry: Registry) -> ExitCode {
    let mut terminal = Terminal::default();
    let result = dispatch(&registry, &mut terminal).or_else(|error| terminal.give_up(error));
    let flushed = terminal.flush();
    let status = match result.and_then(|status| flushed.map(|()| status)) {
        Ok(status) => status,
        Err(_) if terminal.is_closed() => Status::Done,
        Err(error) => {
            say("error", &error);
            Status::of(&error)
        }
    };
    ExitCode::from(status.code())
}

fn dispatch(registry: &Registry, terminal: &mut Terminal) -> Result<Status> {
    let words = std::env::args_os().skip(1).map(|word| {
        word.into_string().map_err(|word| Error::input(format!("{} is not UTF-8", word.display())))
    });
    let call = match Call::parse(registry, commands::COMMANDS, &words.collect::<Result<Vec<_>>>()?)
    {
        Ok(call) => call,
        Err(error) => return terminal.usage(&error),
    };
    backstop::start(call.allowance());
    terminal.json = call.wants_json();
    call.perform(terminal).map_err(|error| {
        let name = call.game_name();
        let is_named =
            name.split(" + ").any(|name| error.to_string().starts_with(&format!("{name}: ")));
        if error.kind() == ErrorKind::Unsupported && !name.is_empty() && !is_named {
            error.at(name)
        } else {
            error
        }
    })
}
