//! The erased game, for the Python package. It is no part of the API, and may change in any release.

#![allow(missing_docs, missing_debug_implementations, clippy::missing_errors_doc)]

use std::path::Path;

use super::grammar::Call;
use super::open::Opener;
use crate::base::error::catch;
use crate::db::Database;
pub use crate::game::Language;
use crate::model::{self, Notated};
use crate::partizan::{Side, Thermograph};
use crate::plugin::{Registry, Setup};
use crate::render::board::{Board, Screen};
use crate::render::{chart, thermograph};
use crate::session::{Extent, Inquiry, Ruleset, Session};
use crate::{
    Coverage, Error, Limit, Nimber, Options, Player, Position, Result, Score, Solution, proof,
};

/// A position, with its game.
pub struct Game {
    rules: Ruleset,
    position: Position<model::State>,
    /// The setup that opened it, if one did.
    words: Vec<String>,
}

#[derive(Clone)]
pub struct Move(model::Move);

impl Move {
    /// The game's own move. It must be an `M`.
    pub fn get<M: 'static>(&self) -> &M {
        self.0.get()
    }
}

/// Leaves a game's method with an error.
pub fn raise(error: Error) -> ! {
    error.raise()
}

pub fn rules_error(message: &str) -> Error {
    Error::rules(message)
}

pub fn draw_thermograph(drawn: &Thermograph, title: &str) -> String {
    thermograph::draw(drawn, title)
}

/// The period and the preperiod that some terms seem to have.
pub fn apparent_period(terms: &[i128]) -> Option<[usize; 2]> {
    crate::base::period::apparent(terms).map(|it| [it.period, it.preperiod])
}

impl Game {
    pub fn new(setup: Setup) -> Result<Self> {
        Self::of(&setup.session)
    }

    fn of(session: &Session) -> Result<Self> {
        Ok(Game {
            position: session.position()?.clone(),
            rules: session.ruleset(),
            words: Vec::new(),
        })
    }

    /// A game by the words of the command line, with what there is to say about them.
    pub fn open(
        registry: &Registry,
        words: Vec<String>,
        database: Option<&Path>,
        options: &Options,
    ) -> Result<(Self, Vec<String>)> {
        let call = Call::of_game(registry, None, &words).map_err(Error::input)?;
        let (mut opener, database) =
            (Opener::new(registry, &call, options)?, database.map(Database::open).transpose()?);
        if let Some(database) = &database {
            opener = opener.reading(database);
        }
        let mut setup = opener.open("")?;
        let notes = std::mem::take(&mut setup.notes);
        Ok((Game { words, ..Game::new(setup)? }, notes))
    }

    pub fn sum(terms: [(&str, &Game); 2]) -> Result<Self> {
        let terms = terms.into_iter().map(|(name, game)| (name.to_owned(), game.session()));
        Self::of(&Session::sum(terms)?)
    }

    fn game(&self) -> &dyn Notated {
        self.rules.game()
    }

    fn session(&self) -> Session {
        self.rules.session(self.position.clone())
    }

    fn moved(&self, position: Position<model::State>) -> Self {
        Game { rules: self.rules.clone(), position, words: Vec::new() }
    }

    /// The same rules at another state, which must be of the game's own type.
    pub fn at<S: Eq + std::hash::Hash + Send + Sync + 'static>(&self, state: S) -> Self {
        self.moved(Position::new(model::State::new(state)))
    }

    pub fn state<S: 'static>(&self) -> &S {
        self.position.state().get()
    }

    pub fn first(&self, side: Side) -> Result<Self> {
        let mut session = self.session();
        session.let_begin(side)?;
        Ok(self.moved(session.position()?.clone()))
    }

    pub fn impartial(&self) -> Result<Self> {
        Self::of(&self.session().made_impartial()?)
    }

    pub fn to_move(&self) -> Player {
        self.position.to_move()
    }

    pub fn points(&self) -> [Score; 2] {
        self.position.all_points()
    }

    pub fn side(&self) -> Option<Side> {
        self.game().side(self.position.state())
    }

    pub fn is_impartial(&self) -> bool {
        self.game().impartial()
    }

    pub fn moves(&self) -> Result<Vec<Move>> {
        catch(|| self.game().moves(self.position.state()).map(Move).collect())
    }

    pub fn play(&self, mv: &Move) -> Result<Self> {
        Ok(self.moved(catch(|| self.game().advance(&self.position, &mv.0))??))
    }

    pub fn play_named(&self, name: &str) -> Result<Self> {
        Ok(self.moved(catch(|| self.game().play_named(&self.position, 0, name))??))
    }

    pub fn name(&self, mv: &Move) -> Result<String> {
        catch(|| self.game().show_move(self.position.state(), &mv.0))
    }

    /// Its text; or, if it is to be `unique`, one that no other state has.
    pub fn text(&self, unique: bool) -> Result<String> {
        let (game, state) = (self.game(), self.position.state());
        catch(|| if unique { game.identify(state) } else { game.show(state) })
    }

    pub fn picture(&self) -> Result<Option<String>> {
        let Some(picture) = catch(|| self.game().picture(&self.position))? else { return Ok(None) };
        Ok(Some(Board::new(&picture, Screen::Wide).document(&self.text(false)?)))
    }

    pub fn chart(&self, depth: Option<usize>, strategy: bool, options: &Options) -> Result<String> {
        let drawn = self
            .session()
            .chart(options, Extent { depth, strategy, most_nodes: 1000, most_edges: 5000 })?;
        drawn.limit.map_or(Ok(()), Err)?;
        Ok(chart::draw(&drawn, &self.text(false)?))
    }

    pub fn check(&self, seed: u64, options: &Options) -> Result<(Coverage, Option<Limit>)> {
        self.session().check(options, seed)
    }

    pub fn prove(&self, path: &Path, options: &Options) -> Result<proof::Summary> {
        let name = if self.words.is_empty() { self.text(false)? } else { self.words.join(" ") };
        self.session().prove(&name, path, options)
    }

    pub fn verify(&self, path: &Path, options: &Options) -> Result<proof::Summary> {
        self.session().verify(path, options)
    }

    /// For a heap game: the period and the preperiod if one is found, and whether that is proved.
    pub fn period(
        &self,
        heaps: usize,
        options: &Options,
    ) -> Result<Option<(Option<[usize; 2]>, bool)>> {
        let Some((rules, _)) = self.session().heaps().filter(|_| !options.misere) else {
            return Ok(None);
        };
        let found = super::period::by_rules(&rules, heaps, options, |_| ())?;
        found.limit.map_or(Ok(()), Err)?;
        Ok(Some((found.period.map(|it| [it.period, it.preperiod]), found.proved)))
    }
}

/// Keeps its tables for as long as the games that it is given have the same rules.
#[derive(Default)]
pub struct Solver(Option<Session>);

impl Solver {
    fn session(&mut self, game: &Game) -> &mut Session {
        let mut session = game.session();
        self.0.take().into_iter().for_each(|earlier| session.inherit(earlier));
        self.0.insert(session)
    }

    pub fn solve(&mut self, game: &Game, options: &Options) -> Result<Solution<Move>> {
        let own = |mv: &model::Move| Move(mv.clone());
        Ok(self.session(game).solution(options)?.map(own, own))
    }

    pub fn nimber(&mut self, game: &Game, options: &Options) -> Result<Nimber> {
        self.session(game).nimber(options)
    }

    pub fn genus(&mut self, game: &Game, options: &Options) -> Result<crate::Genus> {
        self.session(game).ask(options, |question, state| question.genus(state))
    }

    pub fn loopy_nimber(&mut self, game: &Game, options: &Options) -> Result<crate::LoopyNimber> {
        self.session(game).ask(options, |question, state| question.loopy_nimber(state))
    }

    /// The canonical form, as text.
    pub fn form(&mut self, game: &Game, options: &Options) -> Result<String> {
        if options.misere {
            return Err(Error::misere_form());
        }
        self.session(game)
            .worth(options, &Inquiry::default())?
            .text()
            .ok_or_else(|| Error::unsupported("the form is too long to write"))
    }
}
