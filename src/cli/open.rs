//! From the words after the command to a [`Setup`], for a built-in game or a script alike.

use clap::Command;

use super::grammar::{self, Call};
use crate::input::{is_space, quote};
use crate::plugin::{Entry, Parsed, Registry, Setup};
use crate::{Error, Options, Result};

pub(super) struct Opener<'c> {
    call: &'c Call,
    kind: Kind,
}

enum Kind {
    Plugin {
        game: Entry,
        grammar: Box<Command>,
        /// The command line alone, for a plugin that reads the lines of a batch itself.
        rules: Option<Box<dyn Parsed>>,
    },
    #[cfg(feature = "lua")]
    Script { text: std::sync::Arc<str>, options: Options },
}

pub(super) fn is_script(name: &str) -> bool {
    std::path::Path::new(name).extension().is_some_and(|it| it.eq_ignore_ascii_case("lua"))
}

impl<'c> Opener<'c> {
    pub fn new(registry: &Registry, call: &'c Call, options: &Options) -> Result<Self> {
        let name = call.game_name();
        if is_script(name) {
            return Ok(Opener { call, kind: script(call, options)? });
        }
        let Some(&game) = registry.games.iter().find(|game| game.name == name) else {
            let names = registry.games.iter().map(|game| game.name).collect::<Vec<_>>().join(", ");
            let scripts = if cfg!(feature = "lua") { ", or the path of a .lua file" } else { "" };
            return Err(Error::input(format!(
                "there is no game {}; expected one of {names}{scripts}",
                quote(name)
            )));
        };
        let grammar = Box::new(grammar::setup(&call.command, &game));
        Ok(Opener { call, kind: Kind::Plugin { game, grammar, rules: None } })
    }

    /// Makes sure, once and not for each line of a batch, that the command line is right.
    pub fn prepare_batch(&mut self) -> Result<()> {
        match &mut self.kind {
            Kind::Plugin { game, grammar, rules } => {
                // The position is yet to come, so the command line may lack it.
                let optional =
                    |arg: clap::Arg| if arg.is_positional() { arg.required(false) } else { arg };
                let words = self.call.setup_words().iter().map(String::as_str);
                let matches =
                    self.call.parse_setup(&mut grammar.clone().mut_args(optional), words)?;
                *rules = (game.parse)(&matches).ok();
            }
            #[cfg(feature = "lua")]
            Kind::Script { .. } => {}
        }
        Ok(())
    }

    /// Opens the setup of the command line, with a batch's `line` after it.
    pub fn open(&mut self, line: &str) -> Result<Setup> {
        let more = line.split(is_space).filter(|word| !word.is_empty());
        let words = self.call.setup_words().iter().map(String::as_str).chain(more);
        match &mut self.kind {
            Kind::Plugin { game, grammar, rules } => {
                let own = rules.as_ref().and_then(|rules| rules.open_line(line));
                own.unwrap_or_else(|| (game.parse)(&self.call.parse_setup(grammar, words)?)?.open())
            }
            #[cfg(feature = "lua")]
            Kind::Script { text, options } => {
                let words: Vec<_> = words.filter(|&word| word != "--").collect();
                let name = self.call.game_name().to_owned();
                crate::script::Script::from_text(name, text.clone(), &words, options)
                    .map(Setup::new)
            }
        }
    }
}

#[cfg(feature = "lua")]
fn script(call: &Call, options: &Options) -> Result<Kind> {
    let mut words = call.setup_words().iter().take_while(|&word| word != "--");
    if let Some(word) =
        words.find(|word| word.starts_with("--") && word.contains(char::is_alphabetic))
    {
        return Err(Error::input(format!(
            "unknown option {}; to give it to the script, put `--` first",
            quote(word)
        )));
    }
    let text = crate::input::Source::open(call.game_name())?.text()?.into();
    super::backstop::arm(call, options);
    Ok(Kind::Script { text, options: options.clone() })
}

#[cfg(not(feature = "lua"))]
fn script(_: &Call, _: &Options) -> Result<Kind> {
    Err(Error::unsupported("this program was built without grundy's `lua` feature"))
}
