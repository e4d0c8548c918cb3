//! A game's setup as clap reads it, and as help shows it.

use std::sync::LazyLock;

use clap::{ArgMatches, Command};

use crate::front::plugin::Entry;
use crate::{Error, Result};

/// The name that the program was run by, which is the plugin crate's when it is one.
pub(crate) fn program() -> &'static str {
    // Asked once, since `args_os` copies the whole command line.
    static NAME: LazyLock<String> = LazyLock::new(|| {
        let path = std::env::args_os().next().map(std::path::PathBuf::from);
        let name = path.as_deref().and_then(|path| path.file_stem()?.to_str());
        name.unwrap_or("grundy").to_owned()
    });
    &NAME
}

pub(crate) fn example(command: &str, game: &Entry) -> String {
    format!("{} {command} {} {}", program(), game.name, game.example).trim_end().to_owned()
}

/// The setup of one game, under `command`.
pub(crate) fn setup(command: &str, game: &Entry) -> Command {
    (game.arguments)(Command::new(game.name))
        .about(game.about)
        .allow_negative_numbers(true)
        .after_help(format!("Example:\n  {}", example(command, game)))
}

/// Parses a game's name and the setup that `grammar` declares. An error points to the help of `command`.
pub(crate) fn parse_setup(
    command: &str,
    grammar: &mut Command,
    words: &[&str],
) -> Result<ArgMatches> {
    grammar.try_get_matches_from_mut(words).map_err(|error| {
        let text = error.to_string();
        let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
        let cause = cause.split_whitespace().collect::<Vec<_>>().join(" ");
        let is_word = cause.starts_with("unexpected argument") && !cause.contains("'-");
        let advice = if is_word { "; moves go in --after" } else { "" };
        let help = format!("{} {command} {} --help", program(), words[0]);
        Error::input(format!("{cause}{advice}; see `{help}`"))
    })
}
