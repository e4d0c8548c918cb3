//! Splits a command line, `grundy COMMAND GAME [SETUP…]`, which may have the command's options anywhere.

use clap::error::ErrorKind;
use clap::{ArgMatches, Command, FromArgMatches};

use super::backstop;
use super::grammar::{Syntax, tree};
use super::options::{Allowance, Shared};
use super::status::Status;
use super::terminal::{self, Terminal};
use crate::front::open::grammar::program;
use crate::front::open::words::{game_name, is_script};
use crate::front::open::{Opener, Request};
use crate::front::plugin::{Registry, Setup};
use crate::store::db::Database;
use crate::{Error, Options, Result};

/// A command, and the function that runs it.
pub(super) type Row = (Syntax, fn(&Call, &mut Terminal) -> Result<Status>);

/// A command line, with the command's options taken out of the setup.
pub(crate) struct Call<'r> {
    pub registry: &'r Registry,
    /// All the commands, for those that describe them.
    pub(super) commands: Vec<Syntax>,
    row: Row,
    matches: ArgMatches,
    /// The defaults, in a command that takes no game.
    pub(super) shared: Shared,
    /// The game's name and its setup.
    words: Vec<String>,
}

impl<'r> Call<'r> {
    pub(super) fn parse(
        registry: &'r Registry,
        rows: &[Row],
        words: &[String],
    ) -> Result<Self, clap::Error> {
        let commands: Vec<_> = rows.iter().map(|row| row.0).collect();
        let (mut top, words) = split(registry, &commands, words)?;
        let (mut name, mut matches) = top.remove_subcommand().expect("a command is required");
        if let Some((word, inner)) = matches.remove_subcommand() {
            name = format!("{name} {word}");
            matches = inner;
        }
        let unknown =
            || clap::Error::raw(ErrorKind::InvalidSubcommand, format!("`{name}` is not a command"));
        let row = *rows.iter().find(|row| row.0.name == name).ok_or_else(unknown)?;
        let shared = match row.0.games {
            Some(_) => Shared::from_arg_matches(&matches)?,
            None => Shared::default(),
        };
        Ok(Call { registry, commands, row, matches, shared, words })
    }

    pub(super) fn perform(&self, terminal: &mut Terminal) -> Result<Status> {
        (self.row.1)(self, terminal)
    }

    /// The command's own options.
    pub(super) fn arguments<T: FromArgMatches>(&self) -> Result<T> {
        T::from_arg_matches(&self.matches).map_err(Error::input)
    }

    fn get<T: Copy + Send + Sync + 'static>(&self, option: &str) -> Option<T> {
        self.matches.try_get_one(option).ok().flatten().copied()
    }

    /// `--time` and `--memory`, where the command has them.
    pub(super) fn allowance(&self) -> Allowance {
        Allowance { time: self.get("time"), memory: self.get("memory") }
    }

    pub(super) fn wants_json(&self) -> bool {
        self.get("json") == Some(true)
    }

    pub(super) fn game_name(&self) -> String {
        game_name(&self.words)
    }

    pub(super) fn words(&self) -> Vec<&str> {
        self.words.iter().map(String::as_str).collect()
    }

    pub(super) fn options(&self) -> Options {
        terminal::watch(self.shared.options())
    }

    /// `resumes` is for a command that stores its work, and tells whether there is some already.
    pub(super) fn opener(&self, options: &Options, resumes: Option<bool>) -> Result<Opener<'_>> {
        backstop::watch(&options.limits);
        let request = Request {
            registry: self.registry,
            words: &self.words,
            start: self.shared.start.clone(),
            database: self.shared.db.as_ref().map(Database::open).transpose()?,
            command: self.row.0.name,
            notes_inputs: resumes.is_some(),
            resumes: resumes == Some(true),
            on_opened: backstop::opened,
        };
        Opener::new(request, options)
    }

    /// Opens the game, and tells the user its notes.
    pub(super) fn open(&self, options: &Options, terminal: &mut Terminal) -> Result<Setup> {
        self.opener(options, None)?.open("").inspect(|setup| terminal.notes(setup))
    }
}

/// The command with its options, and the words of the game.
fn split(
    registry: &Registry,
    commands: &[Syntax],
    words: &[String],
) -> Result<(ArgMatches, Vec<String>), clap::Error> {
    let matched = |tree: Command, own: &[String]| {
        tree.try_get_matches_from([program().to_owned()].iter().chain(own))
    };
    let whole = |own: &[String]| Ok((matched(tree(commands, registry), own)?, Vec::new()));
    // The games' grammars are large, and only help needs them all.
    let bare = tree(commands, &Registry::new());
    let mut command = &bare;
    let mut depth = 0;
    while let Some(inner) = words.get(depth).and_then(|name| command.find_subcommand(name)) {
        command = inner;
        depth += 1;
    }
    if let (0, Some(name)) = (depth, words.first())
        && (is_script(name) || registry.games.iter().any(|game| game.name == name))
    {
        let message = format!("name a command first, as in `{} solve {name}`\n", program());
        return Err(clap::Error::raw(ErrorKind::InvalidSubcommand, message));
    }
    let mut own = words[..depth].to_vec();
    let name = own.join(" ");
    let Some(syntax) = commands.iter().find(|it| it.name == name && it.games.is_some()) else {
        return whole(words);
    };
    let mut setup = Vec::new();
    let mut rest = words[depth..].iter().cloned();
    while let Some(word) = rest.next() {
        if word == "--" {
            setup.push(word);
            setup.extend(rest.by_ref());
        } else if word == "--help" || word == "-h" {
            let game = setup.first().cloned().filter(|name| !is_script(name));
            let help: Vec<_> = own.drain(..depth).chain(game).chain([word]).collect();
            return whole(&help);
        } else if let Some(arg) = command.get_arguments().find(|arg| is_named(arg, &word))
            && !is_claimed(registry, &setup, &word)
        {
            if let Some(reason) = syntax.refusal(arg) {
                let long = arg.get_long().unwrap_or_default();
                let message = format!("`{name}` takes no --{long}: {reason}\n");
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
    Ok((matched(bare, &own)?, setup))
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
