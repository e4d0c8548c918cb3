//! One game of a sum, with its types erased.

use std::any::Any;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use crate::base::halt::Halt;
use crate::limits::Watch;
use crate::partizan::{Form, Forms, PartizanNotation, Side};
use crate::rules::Rules;
use crate::solve::{Nimbers, Oracle};
use crate::{Algorithm, Error, Nimber, Notation, Options, Step};

/// A term's state.
#[derive(Clone)]
pub(crate) struct AnyState(Arc<dyn Comparable>);
pub(crate) type AnyMove = Arc<dyn Any + Send + Sync>;

trait Comparable: Any + Send + Sync {
    fn equals(&self, other: &dyn Any) -> bool;
    fn feed(&self, hasher: &mut dyn Hasher);
}

impl<S: Any + Eq + Hash + Send + Sync> Comparable for S {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn feed(&self, mut hasher: &mut dyn Hasher) {
        self.hash(&mut hasher);
    }
}

impl AnyState {
    pub fn new(state: impl Any + Eq + Hash + Send + Sync) -> Self {
        AnyState(Arc::new(state))
    }

    fn get<S: Any>(&self) -> &S {
        (&*self.0 as &dyn Any).downcast_ref().expect("a term gets its own states")
    }
}

impl PartialEq for AnyState {
    fn eq(&self, other: &Self) -> bool {
        (*self.0).equals(&*other.0)
    }
}

impl Eq for AnyState {}

impl Hash for AnyState {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        // Stands for the block that the state lives in, when memory is estimated.
        hasher.write(&[]);
        (*self.0).feed(hasher);
    }
}

fn own<M: Any>(mv: &AnyMove) -> &M {
    mv.downcast_ref().expect("a term gets its own moves")
}

fn erase<M: Any + Send + Sync>(mv: M) -> AnyMove {
    Arc::new(mv)
}

/// A term and where it starts.
pub(crate) struct Addend {
    pub game: Kind,
    pub start: AnyState,
}

pub(crate) enum Kind {
    Impartial(Box<dyn ImpartialTerm>),
    Partizan(Box<dyn PartizanTerm>),
}

impl Addend {
    pub(super) fn term(&self) -> &dyn Term {
        match &self.game {
            Kind::Impartial(game) => &**game,
            Kind::Partizan(game) => &**game,
        }
    }
}

/// The methods of a game in which whoever cannot move loses. An impartial one ignores the side.
pub(crate) trait Term: Any + Send + Sync {
    /// The moves at these `places` of the list.
    fn moves(&self, state: &AnyState, side: Side, places: Range<usize>) -> Vec<AnyMove>;
    fn play(&self, state: &AnyState, side: Side, mv: &AnyMove) -> AnyState;
    fn canonical(&self, state: &AnyState) -> AnyState;
    fn acyclic(&self) -> bool;
    fn show(&self, state: &AnyState) -> String;
    fn identify(&self, state: &AnyState) -> String;
    fn show_move(&self, state: &AnyState, side: Side, mv: &AnyMove) -> String;
    fn read_move(&self, state: &AnyState, side: Side, text: &str) -> Option<AnyMove>;
    fn same_rules(&self, other: &dyn Any) -> bool;
}

pub(crate) trait ImpartialTerm: Term {
    fn nimber(&self, query: Query, state: &AnyState) -> Result<Nimber, Halt>;
    fn move_to(
        &self,
        query: Query,
        state: &AnyState,
        target: Nimber,
    ) -> Result<Option<AnyMove>, Halt>;
}

pub(crate) trait PartizanTerm: Term {
    fn parts(&self, state: &AnyState) -> Vec<AnyState>;
    fn negative(&self, state: &AnyState) -> Option<AnyState>;
    fn form(&self, state: &AnyState, forms: &mut Forms) -> Option<Form>;
    fn advantage(&self, state: &AnyState, side: Side) -> Option<i64>;
}

/// A term's table of nimbers, once it has one.
pub(super) type Table = Option<Box<dyn Any + Send>>;

/// What a term needs to find nimbers.
pub(crate) struct Query<'q> {
    pub options: &'q Options,
    pub watch: &'q mut Watch,
    pub table: &'q mut Table,
}

pub(crate) struct Impartial<G>(pub G);

impl<G: Notation + Send + 'static> Term for Impartial<G> {
    fn moves(&self, state: &AnyState, _: Side, places: Range<usize>) -> Vec<AnyMove> {
        let moves: Vec<_> =
            self.0.moves(state.get()).take(places.end).skip(places.start).map(erase).collect();
        if moves.is_empty() && places.start == 0 && self.0.score(state.get()) >= 0 {
            Error::not_impartial(Halt::NoLoss).raise();
        }
        moves
    }

    fn play(&self, state: &AnyState, _: Side, mv: &AnyMove) -> AnyState {
        match self.0.play(state.get(), own(mv)) {
            Step { again: true, .. } => Error::not_impartial(Halt::ExtraTurn).raise(),
            Step { reward: 0, next, .. } => AnyState::new(next),
            _ => Error::not_impartial(Halt::Reward).raise(),
        }
    }

    fn canonical(&self, state: &AnyState) -> AnyState {
        AnyState::new(self.0.canonical(state.get::<G::State>().clone()))
    }

    fn acyclic(&self) -> bool {
        self.0.acyclic()
    }

    fn show(&self, state: &AnyState) -> String {
        self.0.show(state.get())
    }

    fn identify(&self, state: &AnyState) -> String {
        self.0.identify(state.get())
    }

    fn show_move(&self, state: &AnyState, _: Side, mv: &AnyMove) -> String {
        self.0.show_move(state.get(), own(mv))
    }

    fn read_move(&self, state: &AnyState, _: Side, text: &str) -> Option<AnyMove> {
        self.0.read_move(state.get(), text).map(erase)
    }

    fn same_rules(&self, other: &dyn Any) -> bool {
        other.downcast_ref::<Self>().is_some_and(|other| self.0.same_rules(&other.0))
    }
}

impl<G: Notation + 'static> Impartial<G> {
    fn ask<T>(
        &self,
        query: Query,
        ask: impl FnOnce(&mut Nimbers<G>, Rules<G>, &mut Watch) -> T,
    ) -> T {
        let (rules, prune) =
            (query.options.rules(&self.0), query.options.algorithm != Algorithm::Minimax);
        let new = || Box::new(Nimbers::new(rules, prune, &query.watch.ledger)) as _;
        let table = query.table.get_or_insert_with(new).downcast_mut();
        ask(table.expect("a term gets its own table"), rules, query.watch)
    }
}

impl<G: Notation + Send + 'static> ImpartialTerm for Impartial<G> {
    fn nimber(&self, query: Query, state: &AnyState) -> Result<Nimber, Halt> {
        self.ask(query, |table, rules, watch| table.nimber(rules, watch, state.get(), None))?
            .ok_or(Halt::WrongHints)
    }

    fn move_to(
        &self,
        query: Query,
        state: &AnyState,
        target: Nimber,
    ) -> Result<Option<AnyMove>, Halt> {
        Ok(self
            .ask(query, |table, rules, watch| table.move_to(rules, watch, state.get(), target))?
            .map(erase))
    }
}

pub(crate) struct Sided<P>(pub Arc<P>);

impl<P: PartizanNotation> Term for Sided<P> {
    fn moves(&self, state: &AnyState, side: Side, places: Range<usize>) -> Vec<AnyMove> {
        self.0.moves(state.get(), side).take(places.end).skip(places.start).map(erase).collect()
    }

    fn play(&self, state: &AnyState, side: Side, mv: &AnyMove) -> AnyState {
        AnyState::new(self.0.play(state.get(), side, own(mv)))
    }

    fn canonical(&self, state: &AnyState) -> AnyState {
        AnyState::new(self.0.canonical(state.get::<P::State>().clone()))
    }

    fn acyclic(&self) -> bool {
        self.0.acyclic()
    }

    fn show(&self, state: &AnyState) -> String {
        self.0.show(state.get())
    }

    fn identify(&self, state: &AnyState) -> String {
        self.0.identify(state.get())
    }

    fn show_move(&self, state: &AnyState, side: Side, mv: &AnyMove) -> String {
        self.0.show_move(state.get(), side, own(mv))
    }

    fn read_move(&self, state: &AnyState, side: Side, text: &str) -> Option<AnyMove> {
        self.0.read_move(state.get(), side, text).map(erase)
    }

    fn same_rules(&self, other: &dyn Any) -> bool {
        other.downcast_ref::<Self>().is_some_and(|other| self.0.same_rules(&other.0))
    }
}

impl<P: PartizanNotation> PartizanTerm for Sided<P> {
    fn parts(&self, state: &AnyState) -> Vec<AnyState> {
        self.0.parts(state.get()).map(AnyState::new).collect()
    }

    fn negative(&self, state: &AnyState) -> Option<AnyState> {
        self.0.negative(state.get()).map(AnyState::new)
    }

    fn form(&self, state: &AnyState, forms: &mut Forms) -> Option<Form> {
        self.0.form(state.get(), forms)
    }

    fn advantage(&self, state: &AnyState, side: Side) -> Option<i64> {
        self.0.advantage(state.get(), side)
    }
}
