//! A game and its position, and all that a front end can ask about them.
//!
//! One session is asked one kind of question, with one set of options. Its methods return what the
//! rules raise.

mod about;
mod export;
mod files;
mod mirror;
mod play;
mod report;
mod studies;
mod traces;
mod worth;

use std::sync::Arc;

pub(crate) use self::export::NamedStates;
pub(crate) use self::play::{Analyst, LegalMove, Play, Scene};
pub(crate) use self::report::{Appraisal, Report};
pub(crate) use self::studies::{Puzzle, Sampling};
pub(crate) use self::worth::{Inquiry, Worth};
use crate::base::bounds::Bounds;
use crate::base::error::catch;
use crate::engine::model::{About, Move, Notated, State, Stored};
use crate::engine::partizan::{Impartial, Side};
use crate::engine::solve::{Engine, Question};
use crate::store::db::{self, Built, Database, Job};
use crate::tools::chart::{self, Chart, Extent};
use crate::tools::check::check_from;
use crate::values::heaps::{HeapGame, HeapRules};
use crate::{Coverage, Error, ErrorKind, Limit, Nimber, Options, Position, Result, Solution, Sum};

type Game = Arc<dyn Notated + Send>;

pub(crate) struct Session {
    game: Game,
    /// The same game in misère play, if it has hints of its own for that.
    misere: Option<Game>,
    starts: Starts,
    /// The positions that the setup's moves have passed through.
    earlier: Vec<Position<State>>,
    pub about: Box<About>,
    /// What a drawing shows besides the start.
    others: Vec<State>,
    /// What results call the position, in place of its text.
    name: Option<String>,
    /// Boxed, since a sum is set up from a session for each of its terms.
    engine: Option<Box<Engine>>,
    stored: Option<Arc<dyn Stored>>,
}

/// A session's game without its position and its tables, which threads can share.
#[derive(Clone)]
pub(crate) struct Ruleset {
    game: Game,
    misere: Option<Game>,
    stored: Option<Arc<dyn Stored>>,
    has_points: bool,
}

impl Ruleset {
    pub fn game(&self) -> &dyn Notated {
        &*self.game
    }

    pub fn session(&self, position: Position<State>) -> Session {
        let Ruleset { game, misere, stored, has_points } = self.clone();
        let about = Box::new(About { has_points, ..About::default() });
        Session { misere, stored, about, ..Session::at(game, position) }
    }
}

enum Starts {
    At(Position<State>),
    Each(Vec<State>),
}

impl Starts {
    fn one(&self) -> Result<&Position<State>> {
        match self {
            Starts::At(position) => Ok(position),
            Starts::Each(_) => Err(Error::input("the setup has many positions, but one is needed")),
        }
    }

    fn positions(&self) -> impl Iterator<Item = Position<State>> {
        let (one, many) = match self {
            Starts::At(position) => (Some(position.clone()), &[][..]),
            Starts::Each(states) => (None, &states[..]),
        };
        one.into_iter().chain(many.iter().cloned().map(Position::new))
    }
}

/// Setting up.
impl Session {
    pub fn new(game: Game) -> Self {
        let start = Position::new(game.start());
        Self::at(game, start)
    }

    pub fn at(game: Game, position: Position<State>) -> Self {
        Session { starts: Starts::At(position), ..Self::each(game, Vec::new()) }
    }

    pub fn each(game: Game, states: Vec<State>) -> Self {
        let (starts, (earlier, about, others)) = (Starts::Each(states), Default::default());
        Session {
            game,
            misere: None,
            starts,
            earlier,
            about,
            others,
            name: None,
            engine: None,
            stored: None,
        }
    }

    pub fn sum(terms: impl Iterator<Item = (String, Session)>) -> Result<Self> {
        let (mut sum, mut about) = (Sum::new(), Box::<About>::default());
        for (place, (name, term)) in terms.enumerate() {
            let start = term.starts.one().map_err(|error| error.at(&name))?.state().clone();
            about.add_term(place, &term.about);
            sum = sum.plus_state(&name, term.game, start)?;
        }
        Ok(Session { about, ..Self::new(Arc::new(sum)) })
    }

    pub fn after(mut self, moves: &[&str]) -> Result<Self> {
        let mut position = self.starts.one()?.clone();
        for (place, name) in moves.iter().enumerate() {
            let next = <dyn Notated>::play_named(&*self.game, &position, place, name)?;
            self.earlier.push(std::mem::replace(&mut position, next));
        }
        let name = self.name.filter(|_| moves.is_empty());
        Ok(Session { starts: Starts::At(position), name, ..self })
    }

    /// Says which positions have led to the start.
    #[cfg(feature = "lua")]
    pub fn through(self, earlier: Vec<Position<State>>) -> Self {
        Session { earlier, ..self }
    }

    /// Takes `other`'s game for its own, if that adopts the position.
    pub fn join(&mut self, other: &Session) -> bool {
        let own = self.game.clone();
        self.carry(other, |state| other.game.adopt(own.model(), state))
    }

    /// The same, if that can hold the position's text.
    #[cfg(feature = "lua")]
    pub fn move_to(&mut self, other: &Session) -> bool {
        let (own, game) = (self.game.clone(), &other.game);
        self.carry(other, |state| {
            let text = own.identify(state);
            let mut state = game.recognize(&text)?;
            if game.key_bits().is_some() {
                state = game.decode(game.key(&state))?;
            }
            (game.identify(&state) == text).then_some(state)
        })
    }

    fn carry(&mut self, other: &Session, convert: impl Fn(&State) -> Option<State>) -> bool {
        let carry = |it: &Position<State>| Some(it.with_state(convert(it.state())?));
        let Some(start) = self.starts.one().ok().and_then(carry) else { return false };
        self.earlier = self.earlier.iter().map(carry).collect::<Option<_>>().unwrap_or_default();
        self.starts = Starts::At(start);
        (self.game, self.misere) = (other.game.clone(), other.misere.clone());
        true
    }

    pub fn among(self, others: Vec<State>) -> Self {
        Session { others, ..self }
    }

    pub fn with_misere(self, misere: Game) -> Self {
        Session { misere: Some(misere), ..self }
    }

    pub fn named(self, name: String) -> Self {
        Session { name: Some(name), ..self }
    }

    /// The same position, with both sides' moves open to both players.
    pub fn made_impartial(self) -> Result<Self> {
        match Impartial::of(self.game.clone(), self.starts.one()?.state()) {
            Some(game) => {
                let about = self.about.made_impartial().into();
                Ok(Session { name: self.name, about, ..Self::new(Arc::new(game)) })
            }
            None if self.game.impartial() || self.game.loopy() => Ok(self),
            None => Err(Error::unsupported(
                "--impartial needs a partizan game; this one has no Left and Right",
            )),
        }
    }

    pub fn let_begin(&mut self, first: Side) -> Result<()> {
        match (self.game.sides(), &mut self.starts) {
            (Some(sides), Starts::At(start)) => {
                *start = Position::new(sides.with_side(start.state(), first))
            }
            _ if self.game.impartial() || self.game.loopy() => {}
            _ => {
                let message = "--first needs a partizan game; this one has no Left and Right";
                return Err(Error::unsupported(message));
            }
        }
        Ok(())
    }

    pub fn attach(&mut self, database: &Database, options: &Options) -> Result<()> {
        let (game, options) = self.played(options);
        db::attach(database, game, &options).map(|stored| self.stored = Some(stored))
    }

    /// Takes over the tables and the database of `earlier`, if its rules are the same.
    pub fn inherit(&mut self, mut earlier: Session) {
        if self.has_rules_of(&earlier) {
            // It remembers how much of the database has been tested against these rules.
            self.stored = self.stored.take().and(earlier.stored.take());
        }
        self.inherit_tables(earlier);
    }

    /// The same for the tables alone, where the two may have different databases.
    pub fn inherit_tables(&mut self, earlier: Session) {
        if self.has_rules_of(&earlier) {
            self.engine = earlier.engine;
        }
    }
}

/// What takes no search.
impl Session {
    /// Whether there is a result for each of several states.
    pub fn is_many(&self) -> bool {
        matches!(self.starts, Starts::Each(_))
    }

    pub fn ruleset(&self) -> Ruleset {
        Ruleset {
            game: self.game.clone(),
            misere: self.misere.clone(),
            stored: self.stored.clone(),
            has_points: self.about.has_points,
        }
    }

    pub fn position(&self) -> Result<&Position<State>> {
        self.starts.one()
    }

    pub fn is_impartial(&self) -> bool {
        self.game.impartial()
    }

    pub fn is_partizan(&self) -> bool {
        self.game.sides().is_some()
    }

    pub fn has_rules_of(&self, other: &Session) -> bool {
        Arc::ptr_eq(&self.game, &other.game) || self.game.same_rules(other.game.model())
    }

    /// The rules and the number of heaps, if the tuned path for heaps applies.
    pub fn heaps(&self) -> Option<(HeapRules, usize)> {
        let rules = self.game.model().get::<HeapGame>()?.rules.clone();
        Some((rules, self.starts.one().ok()?.state().get::<Vec<u64>>().len()))
    }
}

/// Questions.
impl Session {
    pub fn solve(
        &mut self,
        options: &Options,
        mut report: impl FnMut(Report) -> Result<()>,
    ) -> Result<()> {
        let (alone, name, about) = (!self.is_many(), self.name.clone(), self.about.clone());
        let (game, engine, starts) = self.ready(options, true);
        let question = &mut engine.question(game.model());
        question.course.insists = !options.outcome_only;
        // Solve all before reporting any, so that an error leaves no partial list, and so that a
        // cycle that is met late gives every state its remoteness.
        for position in starts.positions().filter(|_| !alone) {
            match question.bounds(&position) {
                Err(error) if matches!(error.kind(), ErrorKind::Limit(_)) => break,
                result => result.map_err(|error| error.explain_from(game, position.state()))?,
            };
        }
        starts.positions().try_for_each(|position| {
            let solution = question
                .solve(&position)
                .and_then(|it| {
                    refuse_rewarded_cycle(game, &about, question, &position).map(|()| it)
                })
                .map_err(|error| error.explain_from(game, position.state()))?;
            let found = catch(|| Report::new(game, &about, &position, solution, alone))?;
            report(Report { position: name.clone().unwrap_or(found.position), ..found })
        })
    }

    /// The one position's, with the game's own moves. What is asked may change from call to call.
    pub fn solution(&mut self, options: &Options) -> Result<Solution<Move>> {
        let about = self.about.clone();
        let (game, engine, starts) = self.ready(options, true);
        let (own, position) = (&mut engine.options, starts.one()?);
        (own.moves, own.line, own.outcome_only) =
            (options.moves, options.line, options.outcome_only);
        let question = &mut engine.question(game.model());
        question.course.insists = !options.outcome_only;
        question
            .solve(position)
            .and_then(|it| refuse_rewarded_cycle(game, &about, question, position).map(|()| it))
            .map_err(|it| it.explain_from(game, position.state()))
    }

    pub fn appraise(
        &mut self,
        options: &Options,
        inquiry: &Inquiry,
        mut report: impl FnMut(Appraisal) -> Result<()>,
    ) -> Result<()> {
        let name = self.name.clone();
        let (game, engine, starts) = self.ready(options, false);
        let question = &mut engine.question(game.model());
        starts.positions().try_for_each(|position| {
            let text = name.clone().map_or_else(|| catch(|| game.show(position.state())), Ok)?;
            let worth = inquiry.about(game, question, position.state());
            report(Appraisal::new(text, worth, question.budget())?)
        })
    }

    /// The one position's value or outcome, without a best move.
    pub fn bounds(&mut self, options: &Options) -> Result<Bounds> {
        let about = self.about.clone();
        let (game, engine, starts) = self.ready(options, true);
        let position = starts.one()?;
        let question = &mut engine.question(game.model());
        question
            .bounds(position)
            .and_then(|it| refuse_rewarded_cycle(game, &about, question, position).map(|()| it))
            .map_err(|error| error.explain_from(game, position.state()))
    }

    pub fn nimber(&mut self, options: &Options) -> Result<Nimber> {
        self.ask(options, |question, state| question.nimber(state))
    }

    /// A question about the one state, in the game's normal version.
    pub fn ask<T>(
        &mut self,
        options: &Options,
        ask: fn(&mut Question, &State) -> Result<T>,
    ) -> Result<T> {
        let (game, engine, starts) = self.ready(options, false);
        let state = starts.one()?.state();
        ask(&mut engine.question(game.model()), state)
            .map_err(|error| error.explain_from(game, state))
    }

    pub fn worth(&mut self, options: &Options, inquiry: &Inquiry) -> Result<Worth> {
        let (game, engine, starts) = self.ready(options, false);
        inquiry.about(game, &mut engine.question(game.model()), starts.one()?.state())
    }

    pub fn chart(&mut self, options: &Options, extent: Extent) -> Result<Chart> {
        options.rules(self.game.model()).allow_misere()?;
        let others = std::mem::take(&mut self.others);
        let (game, engine, starts) = self.ready(options, true);
        catch(|| match starts {
            Starts::At(start) => chart::chart(game, engine, start, &others, extent),
            Starts::Each(all) => {
                chart::chart(game, engine, &Position::new(game.start()), all, extent)
            }
        })?
    }

    pub fn play(&self, options: &Options) -> Result<Play<'_>> {
        options.rules(self.game.model()).allow_misere()?;
        let ((game, options), start) = (self.played(options), self.starts.one()?);
        catch(|| Play::new(game, &self.about, (&self.earlier, start), options, self.stored.clone()))
    }

    pub fn check(&self, options: &Options, seed: u64) -> Result<(Coverage, Option<Limit>)> {
        options.rules(self.game.model()).allow_misere()?;
        let game = self.played(options).0;
        let start =
            self.starts.one().map(|it| it.state().clone()).or_else(|_| catch(|| game.start()))?;
        check_from(game, &start, options, seed)
    }

    pub fn build(&self, job: Job) -> Result<Built> {
        let (game, options) = self.played(job.options);
        let mut roots: Vec<_> = self.starts.positions().map(|it| it.state().clone()).collect();
        let start = roots.is_empty().then(|| catch(|| game.start())).transpose()?;
        roots.extend(self.others.iter().cloned().chain(start));
        Job { options: &options, ..job }.run(game, &roots)
    }

    /// The game to play, and the options for it. Misère play takes the game's own version of it.
    fn played(&self, options: &Options) -> (&dyn Notated, Options) {
        let own = self.misere.as_ref().filter(|_| options.misere);
        (&**own.unwrap_or(&self.game), options.clone().misere(options.misere && own.is_none()))
    }

    /// The game to search, and its engine with the clock restarted. Misère play takes the game's
    /// own version of it, if that is to `serve`.
    fn ready(&mut self, options: &Options, serve: bool) -> (&dyn Notated, &mut Engine, &Starts) {
        let own = self.misere.as_ref().filter(|_| options.misere && serve);
        let new = || Engine::new(options.clone().misere(options.misere && own.is_none())).into();
        let engine = self.engine.get_or_insert_with(new);
        engine.stored.clone_from(&self.stored);
        (&**own.unwrap_or(&self.game), engine.restart(), &self.starts)
    }
}

fn refuse_rewarded_cycle(
    game: &dyn Notated,
    about: &About,
    question: &mut Question,
    position: &Position<State>,
) -> Result<()> {
    let is_safe = game.acyclic() || game.impartial() || question.budget().reached().is_some();
    if is_safe || !(about.has_points || catch(|| game.shows_points(position))?) {
        return Ok(());
    }
    question.refuse_rewarded_cycle(position.state())
}
