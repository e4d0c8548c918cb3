//! Scripts that define `game.board`. They run once for each side, to describe the rules.

mod builder;
mod guard;
mod read;
mod wrapper;

use mlua::{Function, IntoLua, Lua, MultiValue, Table};

use self::builder::Builder;
pub use self::wrapper::Board;
use super::interpreter::{CHUNK, Interpreter};
use super::program::Program;
use super::value::integer_word;
use crate::engine::model::{About, Notated, State};
use crate::rules::board::Description;
use crate::rules::board::text::Typed;
use crate::{Error, Position, Result};

/// A game, and the position after all of its setup.
#[derive(Clone)]
pub(crate) struct Loaded {
    pub game: std::sync::Arc<dyn Notated + Send>,
    pub position: Position<State>,
    /// The positions that the setup's moves have passed through.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub earlier: Vec<Position<State>>,
    pub about: About,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub described: std::sync::Arc<Description>,
}

/// Loads the algebra, and gives it with the function of run.lua. `watch` is that of purity.lua.
fn library(lua: &Lua, watch: Function) -> mlua::Result<(Table, Function)> {
    let line = lua.create_function(|lua, ()| {
        let own = |it: &mlua::debug::Debug| {
            it.current_line().filter(|_| it.source().short_src.as_deref() == Some(CHUNK))
        };
        Ok((1..).map_while(|level| lua.inspect_stack(level, own)).flatten().next().unwrap_or(0))
    })?;
    let is_scripts = lua.create_function(|_, function: Function| {
        Ok(function.info().short_src.as_deref() == Some(CHUNK))
    })?;
    let new_builder = lua.create_function(|_, cells| Ok(Builder::new(cells)))?;
    let load = |text| lua.load(text).set_name("=board");
    let algebra: Table = load(include_str!("algebra.lua")).call(&line)?;
    load(include_str!("signatures.lua")).call::<()>(&algebra)?;
    lua.globals().raw_set(guard::TESTED, algebra.get::<Function>("tested")?)?;
    let shapes: Table = load(include_str!("shapes.lua")).call(&algebra)?;
    let rules: Table =
        load(include_str!("rules.lua")).call((&algebra, line, watch, is_scripts, new_builder))?;
    let conveniences: Table = load(include_str!("conveniences.lua")).call(())?;
    let run = load(include_str!("run.lua")).call((&algebra, shapes, rules, conveniences))?;
    Ok((algebra, run))
}

pub(super) fn load(program: &Program, words: &[&str]) -> Result<Loaded> {
    let (interpreter, _, watch) = Interpreter::bare(program)?;
    let lua = &interpreter.lua;
    let name = &program.name;
    let (algebra, run) = interpreter.protect(library(lua, watch))?;
    let is_known: Function = interpreter.protect(algebra.get("is_known"))?;
    let guarded = guard::guarded(program.code(), &|name| is_known.call(name).unwrap_or(false));
    interpreter.execute(&guarded.map_err(|line| {
        Error::rules(format!(
            "{name}:{line}: grundy cannot follow this syntax; write it more plainly"
        ))
    })?)?;
    let describe =
        interpreter.board().ok_or_else(|| Error::rules("game.board is missing").at(name))?;
    let info = describe.info();
    let line = info.line_defined.unwrap_or(1);
    let most = if info.is_vararg { usize::MAX } else { info.num_params.into() };
    let (arguments, typed) = Typed::new(words, most);
    let size = if most > 0 && arguments.is_empty() { typed.size()? } else { None };
    let missing = match arguments.len() {
        _ if program.code().contains("function game:board") => {
            "\n  write `function game.board`, with a dot".to_owned()
        }
        given if given < info.num_params.into() && size.is_none() => {
            format!(
                "\n  `game.board` has been given {given} of its {} arguments; they go after the game's name",
                info.num_params
            )
        }
        _ => String::new(),
    };
    let board = |side: usize, facing: usize| {
        let argument = |word: &&str| match integer_word(word) {
            Some(number) => number.into_lua(lua),
            None => word.into_lua(lua),
        };
        let call = || {
            let arguments: mlua::Result<MultiValue> = arguments.iter().map(argument).collect();
            run.call::<Table>((&describe, side, facing, size, arguments?))
        };
        interpreter.watched(call).map_err(|error| interpreter.explain(&error, line, &missing))
    };
    let description = read::description(&board, name, line, typed.has_board())?;
    let described = description.clone().into();
    let opened = description.open(&typed).map_err(|error| match error.kind() {
        crate::ErrorKind::Rules => error.at(format_args!("{name}:{line}")),
        _ => error,
    })?;
    let mut position = Position::at(opened.game.start(), opened.to_move, [0, 0])?;
    let mut earlier = Vec::new();
    for (place, name) in typed.moves.iter().enumerate() {
        let next = <dyn Notated>::play_named(&*opened.game, &position, place, name)?;
        earlier.push(std::mem::replace(&mut position, next));
    }
    let mut about = About { value_is_lead: opened.value_is_lead, ..interpreter.about()? };
    about.players.get_or_insert(["X", "O"].map(str::to_owned));
    Ok(Loaded { game: opened.game, position, earlier, about, described })
}
