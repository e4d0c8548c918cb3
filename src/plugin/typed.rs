//! A game and its position, with their types erased. This happens here, once, never per node.

use std::any::Any;
use std::sync::Arc;

use super::chart::{Chart, Extent, chart};
use super::report::{Appraisal, Report, Worth};
use super::sitting::{Match, Sitting};
use super::sum::{Addend, AnyState, Impartial, Kind};
use crate::check::check_from;
use crate::db::{self, Built, Database, Job};
use crate::game::Bounds;
use crate::heaps::HeapRules;
use crate::partizan::Side;
use crate::rules::Stored;
use crate::solve::Engine;
use crate::{Coverage, Error, ErrorKind, Limit, Nimber, Notation, Options, Position, Result};

pub(super) enum Starts<S> {
    At(Position<S>),
    Each(Vec<S>),
}

pub(super) struct Typed<G: Notation> {
    pub game: G,
    /// The same game in misère play, if it has hints of its own for that.
    pub misere: Option<G>,
    pub starts: Starts<G::State>,
    /// What a drawing shows besides the start.
    pub others: Vec<G::State>,
    pub engine: Option<Engine<G>>,
    pub stored: Option<Arc<dyn Stored<G>>>,
    pub new_engine: fn(Options) -> Engine<G>,
    pub into_term: fn(G, G::State) -> Result<Addend>,
}

/// What commands ask of a game. One run asks one kind of question, with one set of options.
pub(crate) trait Erased: Any {
    /// Whether there is a result for each of several states.
    fn is_many(&self) -> bool;
    fn is_impartial(&self) -> bool;
    fn is_partizan(&self) -> bool;
    fn let_begin(&mut self, first: Side) -> Result<()>;
    /// The rules and the number of heaps, if the tuned path for heaps applies.
    fn heaps(&self) -> Option<(HeapRules, usize)>;
    /// Takes over the tables of `earlier`, if its rules are the same.
    fn inherit(&mut self, earlier: &mut dyn Any);
    fn into_term(self: Box<Self>) -> Result<Addend>;
    fn has_rules_of(&self, other: &dyn Any) -> bool;
    fn attach(&mut self, database: &Database, options: &Options) -> Result<()>;
    fn build(&self, job: Job) -> Result<Built>;
    fn show_key(&self, key: u128) -> Option<String>;

    fn check(&self, options: &Options, seed: u64) -> Result<(Coverage, Option<Limit>)>;
    fn solve(
        &mut self,
        options: &Options,
        report: &mut dyn FnMut(Report) -> Result<()>,
    ) -> Result<()>;
    fn appraise(
        &mut self,
        options: &Options,
        report: &mut dyn FnMut(Appraisal) -> Result<()>,
    ) -> Result<()>;
    /// The one position's value or outcome, without a best move.
    fn bounds(&mut self, options: &Options) -> Result<Bounds>;
    fn nimber(&mut self, options: &Options) -> Result<Nimber>;
    fn worth(&mut self, options: &Options) -> Result<Worth>;
    fn chart(&mut self, options: &Options, extent: Extent) -> Result<Chart>;
    fn sitting(&self, options: &Options) -> Result<Box<dyn Sitting + '_>>;
}

impl<G: Notation + Send + 'static> Typed<G> {
    pub fn new(game: G, starts: Starts<G::State>) -> Self {
        let into_term = |game: G, start| match game.impartial() {
            true => Ok(Addend {
                game: Kind::Impartial(Box::new(Impartial(game))),
                start: AnyState::new(start),
            }),
            false => Err(Error::undeclared("a sum needs a partizan or")),
        };
        Typed {
            into_term,
            game,
            misere: None,
            starts,
            others: Vec::new(),
            engine: None,
            stored: None,
            new_engine: Engine::new,
        }
    }

    /// The game to play, and the options for it. Misère play takes the game's own version of it.
    fn played(&self, options: &Options) -> (&G, Options) {
        let own = self.misere.as_ref().filter(|_| options.misere);
        (own.unwrap_or(&self.game), options.clone().misere(options.misere && own.is_none()))
    }

    /// The game to search, and its engine with the clock restarted. Misère play takes the game's
    /// own version of it, if that is to `serve`.
    fn ready(&mut self, options: &Options, serve: bool) -> (&G, &mut Engine<G>, &Starts<G::State>) {
        let own = self.misere.as_ref().filter(|_| options.misere && serve);
        let new = || (self.new_engine)(options.clone().misere(options.misere && own.is_none()));
        let engine = self.engine.get_or_insert_with(new);
        engine.stored.clone_from(&self.stored);
        engine.restart();
        (own.unwrap_or(&self.game), engine, &self.starts)
    }
}

impl<S: Clone> Starts<S> {
    pub fn one(&self) -> Result<&Position<S>> {
        match self {
            Starts::At(position) => Ok(position),
            Starts::Each(_) => Err(Error::input("the setup has many positions, but one is needed")),
        }
    }

    fn positions(&self) -> impl Iterator<Item = Position<S>> {
        let many = if let Starts::Each(states) = self { &states[..] } else { &[] };
        self.one().into_iter().cloned().chain(many.iter().cloned().map(Position::new))
    }
}

impl<G: Notation + Send + 'static> Erased for Typed<G> {
    fn is_many(&self) -> bool {
        matches!(self.starts, Starts::Each(_))
    }

    fn is_impartial(&self) -> bool {
        self.game.impartial()
    }

    fn heaps(&self) -> Option<(HeapRules, usize)> {
        let heaps = self.game.heaps(self.starts.one().ok()?.state())?;
        Some((heaps.rules.clone(), heaps.sizes.len()))
    }

    fn inherit(&mut self, earlier: &mut dyn Any) {
        if let Some(earlier) = earlier.downcast_mut::<Self>()
            && self.game.same_rules(&earlier.game)
        {
            self.engine = earlier.engine.take();
        }
    }

    fn into_term(self: Box<Self>) -> Result<Addend> {
        let start = self.starts.one()?.state().clone();
        (self.into_term)(self.game, start)
    }

    fn is_partizan(&self) -> bool {
        self.game.sides().is_some()
    }

    fn let_begin(&mut self, first: Side) -> Result<()> {
        match (self.game.sides(), &mut self.starts) {
            (Some(sides), Starts::At(start)) => {
                *start = Position::new((sides.with_side)(start.state().clone(), first))
            }
            _ if self.game.impartial() => {}
            _ => {
                return Err(Error::unsupported(
                    "--first needs a partizan game; this one has no Left and Right",
                ));
            }
        }
        Ok(())
    }

    fn check(&self, options: &Options, seed: u64) -> Result<(Coverage, Option<Limit>)> {
        options.rules(&self.game).allow_misere()?;
        let game = self.played(options).0;
        let start = self.starts.one().map_or_else(|_| game.start(), |it| it.state().clone());
        check_from(game, &start, options, seed)
    }

    fn solve(
        &mut self,
        options: &Options,
        report: &mut dyn FnMut(Report) -> Result<()>,
    ) -> Result<()> {
        let alone = !self.is_many();
        let (game, engine, starts) = self.ready(options, true);
        // Solve all before reporting any, so that an error leaves no partial list, and so that
        // a late change of algorithm gives every state its remoteness.
        if let Starts::Each(states) = starts {
            for state in states {
                match engine.solve_each(game, [state.clone()], engine.window(0), |_| {}) {
                    Err(error) if matches!(error.kind(), ErrorKind::Limit(_)) => break,
                    result => result.map_err(|error| error.explain(game, state))?,
                }
            }
        }
        starts.positions().try_for_each(|position| {
            let solution = engine.solve(game, &position);
            let solution = solution.map_err(|error| error.explain(game, position.state()))?;
            report(Report::new(game, &position, solution, alone))
        })
    }

    fn appraise(
        &mut self,
        options: &Options,
        report: &mut dyn FnMut(Appraisal) -> Result<()>,
    ) -> Result<()> {
        let (game, engine, starts) = self.ready(options, false);
        starts.positions().try_for_each(|position| {
            let state = position.state();
            report(Appraisal::new(game.show(state), worth(game, engine, state), &engine.watch)?)
        })
    }

    fn bounds(&mut self, options: &Options) -> Result<Bounds> {
        let (game, engine, starts) = self.ready(options, true);
        let position = starts.one()?;
        engine.bounds(game, position).map_err(|error| error.explain(game, position.state()))
    }

    fn worth(&mut self, options: &Options) -> Result<Worth> {
        let (game, engine, starts) = self.ready(options, false);
        worth(game, engine, starts.one()?.state())
    }

    fn chart(&mut self, options: &Options, extent: Extent) -> Result<Chart> {
        let others = std::mem::take(&mut self.others);
        match self.ready(options, true) {
            (game, engine, Starts::At(start)) => chart(game, engine, start, &others, extent),
            (game, engine, Starts::Each(all)) => {
                chart(game, engine, &Position::new(game.start()), all, extent)
            }
        }
    }

    fn sitting(&self, options: &Options) -> Result<Box<dyn Sitting + '_>> {
        options.rules(&self.game).allow_misere()?;
        let ((game, options), start) = (self.played(options), self.starts.one()?.clone());
        Ok(Box::new(Match::new(game, start, options, self.new_engine, self.stored.clone())))
    }

    fn has_rules_of(&self, other: &dyn Any) -> bool {
        other.downcast_ref::<Self>().is_some_and(|other| self.game.same_rules(&other.game))
    }

    fn attach(&mut self, database: &Database, options: &Options) -> Result<()> {
        let (game, options) = self.played(options);
        db::attach(database, game, &options).map(|stored| self.stored = Some(stored))
    }

    fn build(&self, job: Job) -> Result<Built> {
        let (game, options) = self.played(job.options);
        let mut roots: Vec<_> = self.starts.positions().map(|it| it.state().clone()).collect();
        roots.extend(self.others.iter().cloned().chain(roots.is_empty().then(|| game.start())));
        Job { options: &options, ..job }.run(game, &roots)
    }

    fn show_key(&self, key: u128) -> Option<String> {
        self.game.decode(key).map(|state| self.game.identify(&state))
    }

    fn nimber(&mut self, options: &Options) -> Result<Nimber> {
        let (game, engine, starts) = self.ready(options, false);
        let state = starts.one()?.state();
        engine.nimber(game, state).map_err(|error| error.explain(game, state))
    }
}

fn worth<G: Notation>(game: &G, engine: &mut Engine<G>, state: &G::State) -> Result<Worth> {
    match game.sides() {
        Some(_) => engine.form(game, state, Worth::of),
        None if game.impartial() => engine
            .nimber(game, state)
            .map(Worth::Nimber)
            .map_err(|error| error.explain(game, state)),
        None => Err(Error::undeclared("nimbers and canonical forms need a partizan or")),
    }
}
