//! A game and its position, with their types erased. This happens here, once, never per node.

use std::any::Any;
use std::fmt;

use crate::check::check_from;
use crate::error::catch;
use crate::input::quote;
use crate::solve::Engine;
use crate::{
    Choice, Coverage, Error, ErrorKind, Limit, Notation, Options, Player, Position, Result, Score,
    Solution,
};

/// A game and the position to solve, as a [`Plugin`](super::Plugin) opens it.
#[must_use]
pub struct Setup {
    game: Box<dyn Erased>,
    name: Option<String>,
    pub(crate) notes: Vec<String>,
}

/// A solved position, in words.
pub(crate) struct Report {
    pub position: String,
    pub diagram: Option<String>,
    pub solution: Solution<String>,
    pub details: Vec<(String, Score)>,
}

impl Report {
    pub fn unknown(position: String, limit: Limit) -> Self {
        let solution = Solution { limit: Some(limit), ..Solution::unknown(Player::First) };
        Report { position, diagram: None, solution, details: Vec::new() }
    }
}

impl Setup {
    /// The game at its start.
    pub fn new<G: Notation + 'static>(game: G) -> Self {
        Self::erase(game, Starts::Start)
    }

    /// The game after `moves`, in its own notation.
    ///
    /// # Errors
    /// For a move that is not legal, with its place.
    pub fn after<G: Notation + 'static>(game: G, moves: &[impl AsRef<str>]) -> Result<Self> {
        let mut position = Position::new(game.start());
        for (place, text) in moves.iter().enumerate() {
            let (text, state) = (text.as_ref(), position.state());
            let illegal = || {
                why_illegal(&game, state).at(format_args!("move {}, {}", place + 1, quote(text)))
            };
            position = position.play(&game, &game.read_move(state, text).ok_or_else(illegal)?)?;
        }
        Ok(Self::erase(game, Starts::At(position)))
    }

    /// The game from each of `states`, with a result for each.
    pub fn each<G: Notation + 'static>(game: G, states: Vec<G::State>) -> Self {
        Self::erase(game, Starts::Each(states))
    }

    /// Calls the position `name` in results, rather than by what [`Notation::show`] gives.
    pub fn named(self, name: impl Into<String>) -> Self {
        Setup { name: Some(name.into()), ..self }
    }

    /// Tells the user something about the setup, such as how a doubtful file was read.
    pub fn note(mut self, note: Option<impl Into<String>>) -> Self {
        self.notes.extend(note.map(Into::into));
        self
    }

    fn erase<G: Notation + 'static>(game: G, starts: Starts<G::State>) -> Self {
        Setup {
            game: Box::new(Typed { game, starts, engine: None }),
            name: None,
            notes: Vec::new(),
        }
    }

    /// Whether there is a result for each of several states.
    pub(crate) fn is_many(&self) -> bool {
        self.game.is_many()
    }

    /// Takes over the tables of `earlier`, if its rules are the same.
    pub(crate) fn inherit(&mut self, mut earlier: Setup) {
        self.game.inherit(earlier.game.as_mut());
    }

    pub(crate) fn check(&self, options: &Options, seed: u64) -> Result<(Coverage, Option<Limit>)> {
        catch(|| self.game.check(options, seed))?
    }

    pub(crate) fn solve(
        &mut self,
        options: &Options,
        report: &mut dyn FnMut(Report) -> Result<()>,
    ) -> Result<()> {
        let mut named = |it: Report| {
            report(Report { position: self.name.clone().unwrap_or(it.position), ..it })
        };
        catch(|| self.game.solve(options, &mut named))?
    }
}

impl fmt::Debug for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Setup").finish_non_exhaustive()
    }
}

fn why_illegal<G: Notation>(game: &G, state: &G::State) -> Error {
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

enum Starts<S> {
    Start,
    At(Position<S>),
    Each(Vec<S>),
}

struct Typed<G: Notation> {
    game: G,
    starts: Starts<G::State>,
    engine: Option<Engine<G>>,
}

trait Erased: Any {
    fn is_many(&self) -> bool;
    fn check(&self, options: &Options, seed: u64) -> Result<(Coverage, Option<Limit>)>;
    fn inherit(&mut self, earlier: &mut dyn Any);
    fn solve(
        &mut self,
        options: &Options,
        report: &mut dyn FnMut(Report) -> Result<()>,
    ) -> Result<()>;
}

impl<G: Notation + 'static> Erased for Typed<G> {
    fn is_many(&self) -> bool {
        matches!(self.starts, Starts::Each(_))
    }

    fn check(&self, options: &Options, seed: u64) -> Result<(Coverage, Option<Limit>)> {
        let start = match &self.starts {
            Starts::Start | Starts::Each(_) => self.game.start(),
            Starts::At(position) => position.state().clone(),
        };
        check_from(&self.game, &start, options, seed)
    }

    fn inherit(&mut self, earlier: &mut dyn Any) {
        if let Some(earlier) = earlier.downcast_mut::<Self>()
            && self.game.same_rules(&earlier.game)
        {
            self.engine = earlier.engine.take();
        }
    }

    fn solve(
        &mut self,
        options: &Options,
        report: &mut dyn FnMut(Report) -> Result<()>,
    ) -> Result<()> {
        let game = &self.game;
        let engine = self.engine.get_or_insert_with(|| Engine::new(options.clone()));
        engine.restart();
        let states = match &self.starts {
            Starts::Start => return report(solve(game, engine, &Position::new(game.start()))?),
            Starts::At(position) => return report(solve(game, engine, position)?),
            Starts::Each(states) => states,
        };
        // Solve all before reporting any, so that an error leaves no partial list, and so that
        // a late change of algorithm gives every state its remoteness.
        for state in states {
            match engine.solve_each(game, [state.clone()], engine.window(0), |_| {}) {
                Err(error) if matches!(error.kind(), ErrorKind::Limit(_)) => break,
                result => result.map_err(|error| error.explain(game, state))?,
            }
        }
        states
            .iter()
            .try_for_each(|state| report(solve(game, engine, &Position::new(state.clone()))?))
    }
}

fn solve<G: Notation>(
    game: &G,
    engine: &mut Engine<G>,
    position: &Position<G::State>,
) -> Result<Report> {
    let state = position.state();
    let solution = engine.solve(game, position).map_err(|error| error.explain(game, state))?;
    let details = solution.value().map(|value| game.details(position, value)).unwrap_or_default();
    Ok(Report {
        position: game.show(state),
        diagram: game.diagram(position),
        details: details.into_iter().map(|(name, figure)| (name.to_owned(), figure)).collect(),
        solution: name_moves(game, state, solution),
    })
}

fn name_moves<G: Notation>(
    game: &G,
    state: &G::State,
    solution: Solution<G::Move>,
) -> Solution<String> {
    let name = |mv: &G::Move| game.show_move(state, mv);
    let choice = |choice: &Choice<G::Move>| Choice { mv: name(&choice.mv), bounds: choice.bounds };
    let step = |state: &mut G::State, mv| {
        let name = game.show_move(state, mv);
        *state = game.play(state, mv).next;
        Some(name)
    };
    Solution {
        best_move: solution.best_move().map(name),
        moves: solution.moves().map(|moves| moves.iter().map(choice).collect()),
        line: solution.line().map(|line| line.iter().scan(state.clone(), step).collect()),
        bounds: solution.bounds,
        to_move: solution.to_move,
        repeats: solution.repeats,
        remoteness: solution.remoteness,
        limit: solution.limit,
        algorithm: solution.algorithm,
        nodes: solution.nodes,
        elapsed: solution.elapsed,
    }
}
