//! The shape of the command line: `grundy COMMAND GAME [SETUP…]`, with the command's options
//! anywhere.

use std::sync::LazyLock;

use clap::error::ErrorKind;
use clap::{ArgMatches, Command, FromArgMatches};

use super::commands;
use super::open::is_script;
use super::options::Allowance;
use crate::front::plugin::{Entry, Registry};
use crate::{Error, Result};

/// The name that the program was run by, which is the plugin crate's when it is one.
pub(super) fn program() -> &'static str {
    // Asked once, since `args_os` copies the whole command line.
    static NAME: LazyLock<String> = LazyLock::new(|| {
        let path = std::env::args_os().next().map(std::path::PathBuf::from);
        let name = path.as_deref().and_then(|path| path.file_stem()?.to_str());
        name.unwrap_or("grundy").to_owned()
    });
    &NAME
}

/// The commands, with the games under them if `games` is set.
pub(super) fn tree(registry: &Registry, games: bool) -> Command {
    let example = registry.games.first().map_or(String::new(), |game| example("solve", game));
    let none = Registry::new();
    let shown = if games { registry } else { &none };
    Command::new(program())
        .version(env!("CARGO_PKG_VERSION"))
        .about("An exact solver for two-player games")
        .after_help(format!("Example:\n  {example}"))
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(commands::grammars("", shown))
}

pub(super) fn example(command: &str, game: &Entry) -> String {
    format!("{} {command} {} {}", program(), game.name, game.example).trim_end().to_owned()
}

/// The end of a command's help.
pub(super) fn examples(command: &str, registry: &Registry) -> String {
    let game = registry.games.first().map(|game| example(command, game));
    let script = cfg!(feature = "lua").then(|| format!("{} {command} my-game.lua 10", program()));
    game.into_iter().chain(script).fold("Examples:".to_owned(), |text, line| text + "\n  " + &line)
}

/// The end of a command's help, from its own `setups`.
pub(super) fn sample(command: &str, setups: &[&str]) -> String {
    let line = |setup| format!("\n  {} {command} {setup}", program());
    "Examples:".to_owned() + &setups.iter().map(line).collect::<String>()
}

/// The games of a sum, each a name and its setup. A `+` after `--` belongs to the setup.
pub(super) fn terms<'w>(words: &'w [&'w str]) -> Result<Vec<&'w [&'w str]>> {
    let mut literal = false;
    let split = words.split(|&word| {
        literal |= word == "--";
        word == "+" && !literal
    });
    let missing = || Error::input("a `+` needs a game on each side");
    split.map(|term| Some(term).filter(|term| !term.is_empty()).ok_or_else(missing)).collect()
}

/// The name of the game, or of each game of a sum.
pub(super) fn game_name(words: &[impl AsRef<str>]) -> String {
    let words: Vec<_> = words.iter().map(AsRef::as_ref).collect();
    terms(&words)
        .unwrap_or_default()
        .into_iter()
        .map(|term| term[0])
        .collect::<Vec<_>>()
        .join(" + ")
}

/// A command that is followed by a game: its options hold after the setup too.
pub(super) fn on_games(
    name: &str,
    command: Command,
    games: impl Iterator<Item = Command>,
) -> Command {
    let heading = format!("Options of {name}");
    command
        .mut_args(|arg| {
            let heading = arg.get_help_heading().map_or_else(|| heading.clone(), str::to_owned);
            let hidden = commands::refusal(name, &arg).is_some();
            arg.global(true).help_heading(heading).hide(hidden)
        })
        .subcommands(games)
        .subcommand_value_name("GAME")
        .subcommand_help_heading("Games")
        .disable_help_subcommand(true)
}

/// A command that is followed by any game of the registry.
pub(super) fn on_any_game(name: &str, command: Command, registry: &Registry) -> Command {
    on_games(name, command, registry.games.iter().map(|game| setup(name, game)))
}

/// Whether the last game of `setup` has this option itself. Then it is that game's, so that no
/// option of a command, today's or a later one, can change what a plugin is told.
fn is_claimed(registry: &Registry, setup: &[String], word: &str) -> bool {
    let name = setup.rsplit(|word| word == "+").next().and_then(<[_]>::first);
    let game = registry.games.iter().find(|game| name.is_some_and(|name| name == game.name));
    game.is_some_and(|game| {
        let grammar = (game.arguments)(Command::new(game.name));
        grammar.get_arguments().any(|own| is_named(own, word))
    })
}

fn is_named(option: &clap::Arg, word: &str) -> bool {
    let long = word.strip_prefix("--").and_then(|long| long.split('=').next());
    let short = word.strip_prefix('-').and_then(|short| short.parse::<char>().ok());
    (long.is_some() && option.get_long() == long)
        || (short.is_some() && option.get_short() == short)
}

/// The setup of one game, under `command`.
pub(super) fn setup(command: &str, game: &Entry) -> Command {
    (game.arguments)(Command::new(game.name))
        .about(game.about)
        .allow_negative_numbers(true)
        .after_help(format!("Example:\n  {}", example(command, game)))
}

/// A command line, with the command's options taken out of the setup.
pub(super) struct Call {
    pub command: String,
    options: ArgMatches,
    /// The game's name and its setup.
    words: Vec<String>,
}

impl Call {
    pub fn parse(registry: &Registry, words: &[String]) -> Result<Self, clap::Error> {
        let bare = tree(registry, false);
        let (mut command, mut depth) = (&bare, 0);
        while let Some(inner) = words.get(depth).and_then(|name| command.find_subcommand(name)) {
            (command, depth) = (inner, depth + 1);
        }
        if let (0, Some(name)) = (depth, words.first())
            && (is_script(name) || registry.games.iter().any(|game| game.name == name))
        {
            let message = format!("name a command first, as in `{} solve {name}`\n", program());
            return Err(clap::Error::raw(ErrorKind::InvalidSubcommand, message));
        }
        if command.get_subcommand_value_name().is_none() {
            return Self::matched(tree(registry, true), words, Vec::new());
        }
        let (mut own, mut setup) = (words[..depth].to_vec(), Vec::new());
        let name = own.join(" ");
        let mut rest = words[depth..].iter().cloned();
        while let Some(word) = rest.next() {
            if word == "--" {
                setup.push(word);
                setup.extend(rest.by_ref());
            } else if word == "--help" || word == "-h" {
                let game = setup.first().cloned().filter(|name| !is_script(name));
                let help: Vec<_> = own.drain(..depth).chain(game).chain([word]).collect();
                return Self::matched(tree(registry, true), &help, Vec::new());
            } else if let Some(arg) = command.get_arguments().find(|arg| is_named(arg, &word))
                && !is_claimed(registry, &setup, &word)
            {
                if let Some(reason) = commands::refusal(&name, arg) {
                    let message = format!(
                        "`{name}` takes no --{}: {reason}\n",
                        arg.get_long().unwrap_or_default()
                    );
                    return Err(clap::Error::raw(ErrorKind::UnknownArgument, message));
                }

                let value =
                    (arg.get_action().takes_values() && !word.contains('=')).then(|| rest.next());
                own.push(value.flatten().map_or(word.clone(), |value| format!("{word}={value}")));
            } else {
                setup.push(word);
            }
        }
        if setup.is_empty() {
            let message = format!("name a game; `{} {name} --help` lists them\n", program());
            return Err(clap::Error::raw(ErrorKind::MissingSubcommand, message));
        }
        Self::matched(bare, &own, setup)
    }

    /// The call that solves a game with this setup.
    pub fn of_game(
        registry: &Registry,
        option: Option<&str>,
        words: &[String],
    ) -> Result<Self, clap::Error> {
        let own: Vec<_> = ["solve"].into_iter().chain(option).map(str::to_owned).collect();
        Self::matched(tree(registry, false), &own, words.to_vec())
    }

    fn matched(tree: Command, own: &[String], words: Vec<String>) -> Result<Self, clap::Error> {
        let mut matches = tree.try_get_matches_from([program().to_owned()].iter().chain(own))?;
        let (mut command, mut options) =
            matches.remove_subcommand().expect("a command is required");
        if let Some((inner, matches)) = options.remove_subcommand() {
            (command, options) = (format!("{command} {inner}"), matches);
        }
        Ok(Call { command, options, words })
    }

    pub fn options<T: FromArgMatches>(&self) -> Result<T> {
        T::from_arg_matches(&self.options).map_err(Error::input)
    }

    /// `--time` and `--memory`, where the command has them.
    pub fn allowance(&self) -> Allowance {
        Allowance {
            time: self.options.try_get_one("time").ok().flatten().copied(),
            memory: self.options.try_get_one("memory").ok().flatten().copied(),
        }
    }

    /// Whether it writes what only the same game, from the same files, may read.
    pub fn keeps_work(&self) -> bool {
        self.command == "db build" || self.options.try_contains_id("checkpoint").unwrap_or(false)
    }

    pub fn game_name(&self) -> String {
        game_name(&self.words())
    }

    pub fn words(&self) -> Vec<&str> {
        self.words.iter().map(String::as_str).collect()
    }

    pub fn wants_json(&self) -> bool {
        self.options.get_flag("json")
    }

    /// Parses a game's name and the setup that `grammar` declares.
    pub fn parse_setup(&self, grammar: &mut Command, words: &[&str]) -> Result<ArgMatches> {
        grammar.try_get_matches_from_mut(words).map_err(|error| {
            let text = error.to_string();
            let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
            let cause = cause.split_whitespace().collect::<Vec<_>>().join(" ");
            let takes_moves = self.options.try_contains_id("after").is_ok();
            let is_word = cause.starts_with("unexpected argument") && !cause.contains("'-");
            let advice = if takes_moves && is_word { "; moves go in --after" } else { "" };
            Error::input(format!(
                "{cause}{advice}; see `{} {} {} --help`",
                program(),
                self.command,
                words[0]
            ))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::front::plugin::{Plugin, Setup};

    #[derive(clap::Args)]
    struct Maze {
        #[arg(long)]
        depth: u32,
    }

    impl Plugin for Maze {
        const NAME: &str = "maze";
        const ABOUT: &str = "";
        const EXAMPLE: &str = "";

        fn open(&self) -> Result<Setup> {
            Err(Error::input(self.depth))
        }
    }

    #[test]
    fn after_its_name_a_game_has_its_own_options() {
        let words = ["draw", "--depth", "1", "maze", "--depth", "2", "--json"].map(String::from);
        let call = Call::parse(&Registry::new().with::<Maze>(), &words).unwrap();
        assert_eq!(call.words(), ["maze", "--depth", "2"]);
        assert_eq!((call.options.get_one("depth"), call.wants_json()), (Some(&1_usize), true));
    }
}
