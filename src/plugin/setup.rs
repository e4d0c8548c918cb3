//! A game and its position, as a plugin hands them to the commands.

use std::fmt;

use super::report::{Appraisal, Report};
use super::sum::{self, Addend, AnyState, Kind, Sided};
use super::typed::{Erased, Starts, Typed};
use crate::base::error::catch;
use crate::base::text::quote;
use crate::partizan::{PartizanNotation, Side, Turns};
use crate::{Error, Game, Notation, Options, Position, Result};

/// A game and the position to solve, as a [`Plugin`](super::Plugin) opens it.
#[must_use]
pub struct Setup {
    game: Box<dyn Erased>,
    name: Option<String>,
    pub(crate) notes: Vec<String>,
}

impl Setup {
    /// The game at its start. A partizan game needs [`partizan`](Self::partizan) to be a term of a
    /// sum.
    pub fn new<G: Notation + Send + 'static>(game: G) -> Self {
        let start = Starts::At(Position::new(game.start()));
        Self::erase(Typed::new(game, start))
    }

    /// The game after `moves`, in its own notation.
    ///
    /// # Errors
    /// For a move that is not legal, with its place.
    pub fn after<G: Notation + Send + 'static>(game: G, moves: &[impl AsRef<str>]) -> Result<Self> {
        let position = catch(|| follow(&game, moves))??;
        Ok(Self::erase(Typed::new(game, Starts::At(position))))
    }

    /// The game from each of `states`, with a result for each.
    pub fn each<G: Notation + Send + 'static>(game: G, states: Vec<G::State>) -> Self {
        Self::erase(Typed::new(game, Starts::Each(states)))
    }

    /// A partizan game at its start. Left moves first, unless `--first` says otherwise.
    pub fn partizan<P: PartizanNotation>(game: P) -> Self {
        let game = Turns::new(game, Side::Left);
        let start = Starts::At(Position::new(game.start()));
        let into_term = |turns: Turns<P>, (state, _): (P::State, Side)| {
            Ok(Addend {
                game: Kind::Partizan(Box::new(Sided(turns.game))),
                start: AnyState::new(state),
            })
        };
        Self::erase(Typed { into_term, ..Typed::new(game, start) })
    }

    /// The game at its start, as one of these `states`. A drawing shows them all, whether play
    /// reaches them or not.
    pub fn among<G: Notation + Send + 'static>(game: G, states: Vec<G::State>) -> Self {
        let start = Starts::At(Position::new(game.start()));
        Self::erase(Typed { others: states, ..Typed::new(game, start) })
    }

    /// An impartial game at its start, with a version of it in which whoever cannot move wins.
    /// `--misere` needs none, but without one it must search.
    pub fn normal_and_misere<G: Notation + Send + 'static>(game: G, misere: G) -> Self {
        let start = Starts::At(Position::new(game.start()));
        Self::erase(Typed { misere: Some(misere), ..Typed::new(game, start) })
    }

    /// Calls the position `name` in results, rather than by what [`Notation::show`] gives.
    pub fn named(self, name: impl Into<String>) -> Self {
        Setup { name: Some(name.into()), ..self }
    }

    /// Tells the user things about the setup, such as how a doubtful file was read.
    pub fn notes(mut self, notes: impl IntoIterator<Item: Into<String>>) -> Self {
        self.notes.extend(notes.into_iter().map(Into::into));
        self
    }

    /// The sum of games, each with its name.
    pub(crate) fn sum(terms: Vec<(String, Setup)>, options: &Options) -> Result<Self> {
        let (mut addends, mut notes) = (Vec::new(), Vec::new());
        for (name, setup) in terms {
            addends.push((setup.game.into_term().map_err(|error| error.at(&name))?, name));
            notes.extend(setup.notes);
        }
        Ok(Setup { notes, ..sum::sum(addends, options) })
    }

    pub(super) fn erase(game: impl Erased) -> Self {
        Setup { game: Box::new(game), name: None, notes: Vec::new() }
    }

    /// What can be asked without running the game's rules.
    pub(crate) fn game(&self) -> &dyn Erased {
        self.game.as_ref()
    }

    /// Asks the game a question, and catches what its rules raise.
    pub(crate) fn ask<T>(
        &mut self,
        question: impl FnOnce(&mut dyn Erased) -> Result<T>,
    ) -> Result<T> {
        catch(|| question(self.game.as_mut()))?
    }

    /// Takes over the tables of `earlier`, if its rules are the same.
    pub(crate) fn inherit(&mut self, mut earlier: Setup) {
        self.game.inherit(earlier.game.as_mut());
    }

    pub(crate) fn solve(
        &mut self,
        options: &Options,
        mut report: impl FnMut(Report) -> Result<()>,
    ) -> Result<()> {
        let name = self.name.clone();
        let mut named =
            |it: Report| report(Report { position: name.clone().unwrap_or(it.position), ..it });
        self.ask(|game| game.solve(options, &mut named))
    }

    pub(crate) fn appraise(
        &mut self,
        options: &Options,
        mut report: impl FnMut(Appraisal) -> Result<()>,
    ) -> Result<()> {
        let name = self.name.clone();
        let mut named = |it: Appraisal| {
            report(Appraisal { position: name.clone().unwrap_or(it.position), ..it })
        };
        self.ask(|game| game.appraise(options, &mut named))
    }
}

impl fmt::Debug for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Setup").finish_non_exhaustive()
    }
}

fn follow<G: Notation>(game: &G, moves: &[impl AsRef<str>]) -> Result<Position<G::State>> {
    let mut position = Position::new(game.start());
    for (place, text) in moves.iter().enumerate() {
        let (text, state) = (text.as_ref(), position.state());
        let illegal =
            || why_illegal(game, state).at(format_args!("move {}, {}", place + 1, quote(text)));
        position = position.play(game, &game.read_move(state, text).ok_or_else(illegal)?)?;
    }
    Ok(position)
}

pub(super) fn why_illegal<G: Notation>(game: &G, state: &G::State) -> Error {
    const SHOWN: usize = 24;
    let mut legal: Vec<_> =
        game.moves(state).take(SHOWN + 1).map(|mv| game.show_move(state, &mv)).collect();
    if let Some(last) = legal.get_mut(SHOWN) {
        *last = "...".to_owned();
    }
    Error::input(match legal[..] {
        [] => "the game is already over".to_owned(),
        _ => format!("not a legal move; those are {}", legal.join(", ")),
    })
}
