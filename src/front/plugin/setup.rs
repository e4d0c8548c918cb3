//! A game and its position, as a plugin hands them to the commands.

use std::fmt;
use std::sync::Arc;

use crate::base::error::catch;
use crate::engine::model::{About, State};
use crate::engine::partizan::{PartizanNotation, Side, Turns};
use crate::front::session::Session;
#[cfg(feature = "lua")]
use crate::rules::board::Description;
#[cfg(feature = "lua")]
use crate::rules::script::Kind;
use crate::{Notation, Position, Result};

/// A game and the position to solve, as a [`Plugin`](super::Plugin) opens it.
#[must_use]
pub struct Setup {
    pub(crate) session: Session,
    pub(crate) notes: Vec<String>,
    pub(crate) question: Option<String>,
    /// A board script's rules, before they were compiled for this position.
    #[cfg(feature = "lua")]
    pub(crate) described: Option<Arc<Description>>,
}

impl Setup {
    /// The game at its start.
    pub fn new<G: Notation + Send + 'static>(game: G) -> Self {
        Self::of(Session::new(Arc::new(game)))
    }

    /// The game after `moves`, in its own notation.
    ///
    /// # Errors
    /// For a move that is not legal, with its place.
    pub fn after<G: Notation + Send + 'static>(game: G, moves: &[impl AsRef<str>]) -> Result<Self> {
        let start = Position::new(catch(|| game.start())?);
        Self::at(game, &start, moves)
    }

    /// The game at a `position`, such as a board that the user has typed, and then after `moves`.
    ///
    /// # Errors
    /// For a move that is not legal, with its place.
    pub fn at<G: Notation + Send + 'static>(
        game: G,
        position: &Position<G::State>,
        moves: &[impl AsRef<str>],
    ) -> Result<Self> {
        let moves: Vec<_> = moves.iter().map(AsRef::as_ref).collect();
        let position = position.with_state(State::new(position.state().clone()));
        catch(|| Session::at(Arc::new(game), position).after(&moves))?.map(Self::of)
    }

    /// The game from each of `states`, with a result for each.
    pub fn each<G: Notation + Send + 'static>(game: G, states: Vec<G::State>) -> Self {
        Self::of(Session::each(Arc::new(game), states.into_iter().map(State::new).collect()))
    }

    /// A partizan game at its start. Left moves first, unless `--first` says otherwise.
    pub fn partizan<P: PartizanNotation>(game: P) -> Self {
        Self::new(Turns::new(game, Side::Left))
    }

    /// The game at its start, as one of these `states`. A drawing shows them all, whether play
    /// reaches them or not.
    pub fn among<G: Notation + Send + 'static>(game: G, states: Vec<G::State>) -> Self {
        Self::of(Session::new(Arc::new(game)).among(states.into_iter().map(State::new).collect()))
    }

    /// An impartial game at its start, with a version of it in which whoever cannot move wins.
    /// `--misere` needs none, but without one it must search.
    pub fn normal_and_misere<G: Notation + Send + 'static>(game: G, misere: G) -> Self {
        Self::of(Session::new(Arc::new(game)).with_misere(Arc::new(misere)))
    }

    /// A Lua script of either kind, with the `words` of its setup. Errors call it `name`. It runs
    /// without limits until the game is open, so it should be the plugin's own.
    ///
    /// # Errors
    /// When the script is broken, or the words are wrong.
    #[cfg(feature = "lua")]
    pub fn script(name: &str, text: &str, words: &[impl AsRef<str>]) -> Result<Self> {
        let words: Vec<_> = words.iter().map(AsRef::as_ref).collect();
        let kind = Kind::load(name.to_owned(), text.into(), &words, &crate::Options::new())?;
        Ok(Self::of_script(&kind))
    }

    #[cfg(feature = "lua")]
    pub(crate) fn of_script(kind: &Kind) -> Self {
        match kind {
            Kind::Functions(script) => {
                let setup =
                    script.partizan().map_or_else(|| Setup::new(script.clone()), Setup::partizan);
                setup.about(script.about())
            }
            Kind::Board(it) => {
                let session = Session::at(it.game.clone(), it.position.clone());
                let setup = Self::of(session.through(it.earlier.clone())).about(it.about.clone());
                Setup { described: Some(it.described.clone()), ..setup }
            }
        }
    }

    /// Describes the game to its players. Without this they get the plugin's `NAME` and `ABOUT`.
    pub fn about(mut self, about: About) -> Self {
        *self.session.about = about;
        self
    }

    /// Gives the game this title and these rules, unless it has its own.
    pub(crate) fn or_about(mut self, title: &str, rules: &str) -> Self {
        let about = &mut self.session.about;
        for (own, usual) in [(&mut about.title, title), (&mut about.rules, rules)] {
            own.extend(own.is_empty().then_some(usual));
        }
        self
    }

    /// Calls the position `name` in results, rather than by what [`Notation::show`] gives.
    pub fn named(self, name: impl Into<String>) -> Self {
        Setup { session: self.session.named(name.into()), ..self }
    }

    /// Tells the user things about the setup, such as what was left out of a file.
    pub fn notes(mut self, notes: impl IntoIterator<Item: Into<String>>) -> Self {
        self.notes.extend(notes.into_iter().map(Into::into));
        self
    }

    /// Refuses the setup with a `question`, if there is one: its words have a second reading. Files that
    /// were stored under those words before they were questioned still open with this one.
    pub fn ask(self, question: Option<String>) -> Self {
        Setup { question: self.question.or(question), ..self }
    }

    /// The same game at another state.
    pub(crate) fn at_state(&self, state: State) -> Self {
        let session = self.session.ruleset().session(Position::new(state));
        Self::of(session).about((*self.session.about).clone())
    }

    /// The sum of games, each with its name.
    pub(crate) fn sum(terms: Vec<(String, Setup)>) -> Result<Self> {
        let notes = terms.iter().flat_map(|(_, setup)| setup.notes.clone()).collect();
        let question = terms.iter().find_map(|(_, setup)| setup.question.clone());
        let terms = terms.into_iter().map(|(name, setup)| (name, setup.session));
        Ok(Setup { notes, question, ..Self::of(Session::sum(terms)?) })
    }

    /// Makes this a position of `other`'s game, if both have the same rules. A board's keys have room
    /// for just the pieces of its start, so even then they may differ.
    pub(crate) fn join(&mut self, other: &Setup) -> bool {
        let is_same = self.session.has_rules_of(&other.session);
        #[cfg(feature = "lua")]
        if let (false, Some(own), Some(theirs)) = (is_same, &self.described, &other.described) {
            return own.has_rules_of(theirs) && self.session.move_to(&other.session);
        }
        is_same || self.session.join(&other.session)
    }

    fn of(session: Session) -> Self {
        Setup {
            session,
            notes: Vec::new(),
            question: None,
            #[cfg(feature = "lua")]
            described: None,
        }
    }
}

impl fmt::Debug for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Setup").finish_non_exhaustive()
    }
}
