//! The command line, for a `main` of your own. It needs the feature `cli`.

// One command a file, each of which parses, calls the library and prints. `commands.rs` lists them.

mod backstop;
mod batch_file;
#[doc(hidden)]
pub mod bridge;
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
mod open;
mod options;
mod output;
mod period;
mod play;
mod positions;
mod proof;
mod puzzles;
mod report;
mod solve;
mod stored_name;
mod survey;
mod table;
mod terminal;
mod value;
mod wording;

use std::process::ExitCode;

use self::grammar::Call;
use self::terminal::Terminal;
use crate::front::plugin::Registry;
use crate::{Error, ErrorKind, Limit, Result};

/// Runs the command that the process was given, on the games of `registry`. It is all that a
/// `main` needs; see [`plugin`](crate::plugin).
pub fn run(registry: Registry) -> ExitCode {
    let mut terminal = Terminal::new();
    let result = dispatch(&registry, &mut terminal).or_else(|error| terminal.give_up(error));
    let flushed = terminal.flush();
    let status = match result.and_then(|status| flushed.map(|()| status)) {
        Ok(status) => status,
        Err(_) if terminal.is_closed() => Status::Done,
        Err(error) => {
            terminal.say("error", &error);
            Status::of(&error)
        }
    };
    ExitCode::from(status.code())
}

fn dispatch(registry: &Registry, terminal: &mut Terminal) -> Result<Status> {
    let words = std::env::args_os().skip(1).map(|word| {
        word.into_string().map_err(|word| Error::input(format!("{} is not UTF-8", word.display())))
    });
    let call = match Call::parse(registry, &words.collect::<Result<Vec<_>>>()?) {
        Ok(call) => call,
        Err(error) => return terminal.usage(&error),
    };
    backstop::start(call.allowance());
    commands::perform(registry, &call, terminal).map_err(|error| {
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

/// How a command ended. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Done,
    Limit,
    Failed,
    BadInput,
    Interrupted,
}

impl Status {
    fn of(error: &Error) -> Self {
        match error.kind() {
            ErrorKind::Limit(Limit::Cancelled) => Status::Interrupted,
            ErrorKind::Limit(_) => Status::Limit,
            ErrorKind::System => Status::Failed,
            _ => Status::BadInput,
        }
    }

    fn code(self) -> u8 {
        match self {
            Status::Done => 0,
            Status::Failed => 1,
            Status::BadInput => 2,
            Status::Limit => 3,
            Status::Interrupted => 130,
        }
    }
}
