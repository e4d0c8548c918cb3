//! The erased game, for the Python package. It is no part of the API, and may change in any release.

#![allow(missing_docs, missing_debug_implementations, clippy::missing_errors_doc)]

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Instant;

use super::grammar::{self, Call};
use super::open::{Opener, is_script};
use crate::base::error::catch;
use crate::base::limits::Deadline;
use crate::engine::model::{self, Notated};
use crate::engine::partizan::{Literal, Side, Star, Thermograph};
use crate::front::plugin::{Registry, Setup};
use crate::front::session::{Inquiry, Ruleset, Session};
pub use crate::game::Language;
use crate::rules::input::witness;
#[cfg(feature = "lua")]
pub use crate::rules::script::timer::hold_timer;
use crate::store::db::{self, Database};
use crate::tools::chart::Extent;
use crate::tools::render::board::{Board, Screen};
use crate::tools::render::{chart, thermograph};
use crate::{
    Coverage, Error, Limit, Nimber, Options, Player, Position, Result, Score, Solution, proof,
};

/// A position, with its game.
pub struct Game {
    rules: Ruleset,
    position: Position<model::State>,
    /// The setup that opened it, if one did.
    words: Vec<String>,
    convention: Convention,
}

/// Whether a game can be played normally, misère, or both.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Convention {
    Either,
    Misere,
    /// Normal, since its database is.
    Database,
    /// Normal, since it has a value written out, and equal values may differ in any other play.
    Value,
}

impl Convention {
    fn of(words: &[&str], has_database: bool, misere: bool) -> Result<Self> {
        let is_value = |term: &&[&str]| {
            !is_script(term[0])
                && Literal::resembles(term[0])
                && Star::new(&term.join(" ")).is_none()
        };
        Ok(if misere {
            Convention::Misere
        } else if grammar::terms(words)?.iter().any(is_value) {
            Convention::Value
        } else if has_database {
            Convention::Database
        } else {
            Convention::Either
        })
    }

    /// That of a sum, which reads no database.
    fn plus(self, other: Self) -> Result<Self> {
        match (self, other) {
            (Convention::Misere, Convention::Misere) => Ok(Convention::Misere),
            (Convention::Misere, _) | (_, Convention::Misere) => Err(Error::input(
                "only one term is played misère; add normal games, and solve the sum with misere=True",
            )),
            (Convention::Value, _) | (_, Convention::Value) => Ok(Convention::Value),
            _ => Ok(Convention::Either),
        }
    }
}

/// A game that has been opened by its words.
pub struct Opened {
    pub game: Game,
    pub notes: Vec<String>,
    /// The digests of the files that were read, unless a database vouches for them.
    pub inputs: BTreeSet<String>,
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

/// Runs `work`, and stops a script's call that outlasts the time limit of `options`.
pub fn timed<T>(options: &Options, work: impl FnOnce() -> T) -> T {
    Deadline::during(options.limits.time.and_then(|time| Instant::now().checked_add(time)), work)
}

/// Leaves a game's method if the time limit of [`timed`] has passed.
pub fn mind_time() {
    if let Some(limit) = Deadline::of_this_thread().passed() {
        raise(limit.into());
    }
}

pub fn rules_error(message: &str) -> Error {
    Error::rules(message)
}

pub fn draw_thermograph(drawn: &Thermograph, title: &str) -> String {
    thermograph::draw(drawn, title)
}

/// The period and the preperiod that some terms seem to have.
pub fn apparent_period(terms: &[i128]) -> Option<[usize; 2]> {
    crate::values::heaps::period::apparent(terms).map(|it| [it.period, it.preperiod])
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
            convention: Convention::Either,
        })
    }

    /// A game by the words of the command line, with what there is to say about them.
    pub fn open(
        registry: &Registry,
        words: Vec<String>,
        database: Option<&Path>,
        options: &Options,
    ) -> Result<Opened> {
        let call = Call::of_game(registry, None, &words).map_err(Error::input)?;
        let (setup, contents) = witness::during(|| {
            let mut opener = Opener::new(registry, &call, options)?;
            if let Some(folder) = database {
                opener = opener.reading(&Database::open(folder)?);
            }
            opener.open("")
        });
        let mut setup = setup?;
        let notes = std::mem::take(&mut setup.notes);
        let inputs = contents.iter().map(|it| db::digest(it)).collect();
        let convention = Convention::of(&call.words(), database.is_some(), options.misere)?;
        Ok(Opened { game: Game { words, convention, ..Game::new(setup)? }, notes, inputs })
    }

    pub fn sum(terms: [(&str, &Game); 2]) -> Result<Self> {
        let convention = terms[0].1.convention.plus(terms[1].1.convention)?;
        let terms = terms.into_iter().map(|(name, game)| (name.to_owned(), game.session()));
        Ok(Game { convention, ..Self::of(&Session::sum(terms)?)? })
    }

    fn game(&self) -> &dyn Notated {
        self.rules.game()
    }

    fn session(&self) -> Session {
        self.rules.session(self.position.clone())
    }

    fn moved(&self, position: Position<model::State>) -> Self {
        Game { rules: self.rules.clone(), position, words: Vec::new(), ..*self }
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
        if self.convention == Convention::Value {
            return Err(Error::unsupported("a value that is written out cannot be made impartial"));
        }
        Ok(Game { convention: self.convention, ..Self::of(&self.session().made_impartial()?)? })
    }

    /// Whether play is misère, in a search that has `asked` for one or the other.
    pub fn is_misere(&self, asked: Option<bool>) -> Result<bool> {
        let cause = match (self.convention, asked) {
            (Convention::Misere, Some(false)) => {
                "the game was opened with misere=True, but the search says misere=False"
            }
            (Convention::Database, Some(true)) => {
                "the game's database is of normal play, but the search says misere=True"
            }
            (Convention::Value, Some(true)) => {
                "a value that is written out means nothing in misère play; only a nimber does"
            }
            _ => return Ok(asked.unwrap_or(self.convention == Convention::Misere)),
        };
        Err(Error::input(cause))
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

    /// The stones of a heap game that has the rules of `first`, and no more than one heap.
    pub fn heap_like(&self, first: &Game) -> Option<u64> {
        if self.session().heaps()?.0 != first.session().heaps()?.0
            || self.convention != first.convention
        {
            return None;
        }
        match self.state::<Vec<u64>>()[..] {
            [] => Some(0),
            [stones] => Some(stones),
            _ => None,
        }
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
pub struct Solver(Option<(Session, Tables)>);

/// What a session's tables are about, besides its rules.
#[derive(PartialEq, Eq)]
enum Tables {
    Normal,
    /// These may be of the game's own misère version, which has no nimbers.
    MisereOutcomes,
    MisereNimbers,
}

impl Solver {
    fn session(&mut self, game: &Game, options: &Options, is_solving: bool) -> &mut Session {
        let tables = match (options.misere, is_solving) {
            (false, _) => Tables::Normal,
            (true, true) => Tables::MisereOutcomes,
            (true, false) => Tables::MisereNimbers,
        };
        let mut session = game.session();
        if let Some((earlier, _)) = self.0.take().filter(|it| it.1 == tables) {
            session.inherit_tables(earlier);
        }
        &mut self.0.insert((session, tables)).0
    }

    pub fn solve(&mut self, game: &Game, options: &Options) -> Result<Solution<Move>> {
        let own = |mv: &model::Move| Move(mv.clone());
        Ok(self.session(game, options, true).solution(options)?.map(own, own))
    }

    pub fn nimber(&mut self, game: &Game, options: &Options) -> Result<Nimber> {
        self.session(game, options, false).nimber(options)
    }

    pub fn genus(&mut self, game: &Game, options: &Options) -> Result<crate::Genus> {
        self.session(game, options, false).ask(options, |question, state| question.genus(state))
    }

    pub fn loopy_nimber(&mut self, game: &Game, options: &Options) -> Result<crate::LoopyNimber> {
        self.session(game, options, false)
            .ask(options, |question, state| question.loopy_nimber(state))
    }

    /// The canonical form, as text.
    pub fn form(&mut self, game: &Game, options: &Options) -> Result<String> {
        if options.misere {
            return Err(Error::misere_form());
        }
        self.session(game, options, false)
            .worth(options, &Inquiry::default())?
            .text()
            .ok_or_else(|| Error::unsupported("the form is too long to write"))
    }
}
