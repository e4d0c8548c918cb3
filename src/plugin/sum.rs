//! A sum of different games: each move is made in one of them.
//!
//! The sum is a game like any other, on states whose types are erased. Nimbers do not pay for
//! that: each term finds its own, with its own types.

use std::any::Any;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use super::typed::{Starts, Typed};
use crate::limits::{Halt, Watch};
use crate::rules::Rules;
use crate::solve::{Engine, Nimbers, Oracle};
use crate::{Algorithm, Error, Game, Nimber, Notation, Position, Score, Step};

/// A term's state.
#[derive(Clone)]
pub(crate) struct AnyState(Arc<dyn Comparable>);
type AnyMove = Arc<dyn Any + Send + Sync>;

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
    fn new(state: impl Comparable) -> Self {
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

/// What a term needs to find nimbers: the sum's settings, and a table of its own.
pub(crate) struct Query<'q> {
    rules: Rules<'q, Sum>,
    prune: bool,
    watch: &'q mut Watch,
    table: &'q mut Option<Box<dyn Any + Send>>,
}

impl Query<'_> {
    fn run<G: Game + 'static, T>(
        self,
        game: &G,
        ask: impl FnOnce(&mut Nimbers<G>, Rules<G>, &mut Watch) -> T,
    ) -> T {
        let rules = self.rules.of(game);
        let new = || Box::new(Nimbers::new(rules, self.prune, &self.watch.ledger)) as _;
        let table = self.table.get_or_insert_with(new).downcast_mut();
        ask(table.expect("a term gets its own table"), rules, self.watch)
    }
}

/// An impartial game with its types erased.
pub(crate) trait Term: Any + Sync {
    /// The moves at these `places` of the list.
    fn options(&self, state: &AnyState, places: Range<usize>) -> Vec<AnyMove>;
    fn after(&self, state: &AnyState, mv: &AnyMove) -> AnyState;
    fn ending(&self, state: &AnyState) -> Score;
    fn representative(&self, state: &AnyState) -> AnyState;
    fn never_repeats(&self) -> bool;
    fn state_text(&self, state: &AnyState) -> String;
    fn move_text(&self, state: &AnyState, mv: &AnyMove) -> String;
    fn named_move(&self, state: &AnyState, text: &str) -> Option<AnyMove>;
    fn plays_like(&self, other: &dyn Any) -> bool;
    fn find_nimber(&self, query: Query, state: &AnyState) -> Result<Nimber, Halt>;
    fn find_move(
        &self,
        query: Query,
        state: &AnyState,
        target: Nimber,
    ) -> Result<Option<AnyMove>, Halt>;
}

fn own<M: Any>(mv: &AnyMove) -> &M {
    mv.downcast_ref().expect("a term gets its own moves")
}

impl<G: Notation + 'static> Term for G {
    fn options(&self, state: &AnyState, places: Range<usize>) -> Vec<AnyMove> {
        let moves = self.moves(state.get()).take(places.end).skip(places.start);
        moves.map(|mv| Arc::new(mv) as AnyMove).collect()
    }

    fn after(&self, state: &AnyState, mv: &AnyMove) -> AnyState {
        match self.play(state.get(), own(mv)) {
            Step { again: true, .. } => Error::not_impartial(Halt::ExtraTurn).raise(),
            Step { reward: 0, next, .. } => AnyState::new(next),
            _ => Error::not_impartial(Halt::Reward).raise(),
        }
    }

    fn ending(&self, state: &AnyState) -> Score {
        self.score(state.get())
    }

    fn representative(&self, state: &AnyState) -> AnyState {
        AnyState::new(self.canonical(state.get::<G::State>().clone()))
    }

    fn never_repeats(&self) -> bool {
        self.acyclic()
    }

    fn state_text(&self, state: &AnyState) -> String {
        self.show(state.get())
    }

    fn move_text(&self, state: &AnyState, mv: &AnyMove) -> String {
        self.show_move(state.get(), own(mv))
    }

    fn named_move(&self, state: &AnyState, text: &str) -> Option<AnyMove> {
        Some(Arc::new(self.read_move(state.get(), text)?))
    }

    fn plays_like(&self, other: &dyn Any) -> bool {
        other.downcast_ref().is_some_and(|other| self.same_rules(other))
    }

    fn find_nimber(&self, query: Query, state: &AnyState) -> Result<Nimber, Halt> {
        let nimber =
            query.run(self, |table, rules, watch| table.nimber(rules, watch, state.get(), None));
        nimber?.ok_or(Halt::WrongHints)
    }

    fn find_move(
        &self,
        query: Query,
        state: &AnyState,
        target: Nimber,
    ) -> Result<Option<AnyMove>, Halt> {
        let mv =
            query.run(self, |table, rules, watch| table.move_to(rules, watch, state.get(), target));
        Ok(mv?.map(|mv| Arc::new(mv) as AnyMove))
    }
}

/// A term and where it starts.
pub(crate) struct Addend {
    game: Box<dyn Term>,
    start: AnyState,
}

impl Addend {
    pub(super) fn new(game: Box<dyn Term>, start: impl Any + Eq + Hash + Send + Sync) -> Self {
        Addend { game, start: AnyState::new(start) }
    }
}

pub(crate) struct Sum {
    terms: Vec<(Addend, String)>,
}

impl Sum {
    pub(super) fn typed(terms: Vec<(Addend, String)>) -> Typed<Sum> {
        let sum = Sum { terms };
        let start = Starts::At(Position::new(sum.start()));
        let new_engine = |options: crate::Options| {
            let terms =
                Terms { prune: options.algorithm != Algorithm::Minimax, tables: Vec::new() };
            let mut engine = Engine::new(options);
            // Misère nimbers do not add.
            engine.terms = (!engine.options.misere).then(|| Box::new(terms) as _);
            engine
        };
        Typed { new_engine, ..Typed::new(sum, start) }
    }

    fn each<'s>(
        &'s self,
        states: &'s [AnyState],
    ) -> impl Iterator<Item = (&'s dyn Term, &'s AnyState)> {
        self.terms.iter().map(|(addend, _)| &*addend.game).zip(states)
    }
}

impl Game for Sum {
    type State = Vec<AnyState>;
    type Move = (usize, AnyMove);

    fn start(&self) -> Vec<AnyState> {
        self.terms.iter().map(|(addend, _)| addend.start.clone()).collect()
    }

    fn moves(&self, states: &Vec<AnyState>) -> impl Iterator<Item = Self::Move> {
        (0..states.len()).flat_map(move |place| {
            // In ever larger bunches, since a heap of 10^18 has too many to list.
            let mut next = Some(0..64);
            let bunches = std::iter::from_fn(move || {
                let places = next.take()?;
                let bunch = self.terms[place].0.game.options(&states[place], places.clone());
                next = (bunch.len() == places.len())
                    .then(|| places.end..places.end + places.end.min(1 << 20));
                Some(bunch)
            });
            bunches.flatten().map(move |mv| (place, mv))
        })
    }

    fn play(&self, states: &Vec<AnyState>, (place, mv): &Self::Move) -> Step<Vec<AnyState>> {
        let mut next = states.clone();
        next[*place] = self.terms[*place].0.game.after(&states[*place], mv);
        Step::to(next)
    }

    fn score(&self, states: &Vec<AnyState>) -> Score {
        if self.each(states).any(|(game, state)| game.ending(state) >= 0) {
            Error::not_impartial(Halt::NoLoss).raise();
        }
        -1
    }

    fn canonical(&self, states: Vec<AnyState>) -> Vec<AnyState> {
        self.each(&states).map(|(game, state)| game.representative(state)).collect()
    }

    fn acyclic(&self) -> bool {
        self.terms.iter().all(|(addend, _)| addend.game.never_repeats())
    }

    fn impartial(&self) -> bool {
        true
    }
}

impl Notation for Sum {
    fn show(&self, states: &Vec<AnyState>) -> String {
        let term = |((game, state), (_, name)): ((&dyn Term, _), &(_, String))| {
            format!("{name} {}", game.state_text(state))
        };
        self.each(states).zip(&self.terms).map(term).collect::<Vec<_>>().join(" + ")
    }

    fn show_move(&self, states: &Vec<AnyState>, (place, mv): &Self::Move) -> String {
        let (addend, name) = &self.terms[*place];
        format!("game {} ({name}): {}", place + 1, addend.game.move_text(&states[*place], mv))
    }

    /// The game's number alone will do before the colon.
    fn read_move(&self, states: &Vec<AnyState>, text: &str) -> Option<Self::Move> {
        self.terms.iter().enumerate().find_map(|(place, (addend, name))| {
            let heads = [
                format!("game {} ({name}):", place + 1),
                format!("game {}:", place + 1),
                format!("{}:", place + 1),
            ];
            let own = heads.iter().find_map(|head| text.strip_prefix(head))?;
            Some((
                place,
                addend.game.named_move(&states[place], own.strip_prefix(' ').unwrap_or(own))?,
            ))
        })
    }

    fn same_rules(&self, other: &Self) -> bool {
        let alike = |(a, b): (&(Addend, _), &(Addend, _))| a.0.game.plays_like(&*b.0.game);
        self.terms.len() == other.terms.len() && self.terms.iter().zip(&other.terms).all(alike)
    }
}

/// Finds a sum's nimber as the XOR of its terms'.
struct Terms {
    prune: bool,
    tables: Vec<Option<Box<dyn Any + Send>>>,
}

impl Terms {
    fn nimbers(
        &mut self,
        rules: Rules<Sum>,
        watch: &mut Watch,
        states: &[AnyState],
    ) -> Result<Vec<Nimber>, Halt> {
        self.tables.resize_with(states.len(), || None);
        let (terms, prune) = (rules.game.each(states).zip(&mut self.tables), self.prune);
        terms
            .map(|((game, state), table)| {
                game.find_nimber(Query { rules, prune, watch, table }, state)
            })
            .collect()
    }
}

impl Oracle<Sum> for Terms {
    fn nimber(
        &mut self,
        rules: Rules<Sum>,
        watch: &mut Watch,
        states: &Vec<AnyState>,
        _: Option<Nimber>,
    ) -> Result<Option<Nimber>, Halt> {
        Ok(self.nimbers(rules, watch, states)?.into_iter().reduce(|a, b| a ^ b))
    }

    fn move_to(
        &mut self,
        rules: Rules<Sum>,
        watch: &mut Watch,
        states: &Vec<AnyState>,
        target: Nimber,
    ) -> Result<Option<(usize, AnyMove)>, Halt> {
        let nimbers = self.nimbers(rules, watch, states)?;
        let change = nimbers.iter().fold(target, |all, it| all ^ it);
        let Some(place) = nimbers.iter().position(|&own| own ^ change < own) else {
            return Ok(None);
        };
        let query = Query { rules, prune: self.prune, watch, table: &mut self.tables[place] };
        let mv = rules.game.terms[place].0.game.find_move(
            query,
            &states[place],
            nimbers[place] ^ change,
        );
        Ok(mv?.map(|mv| (place, mv)))
    }

    fn has_margins(&self) -> bool {
        false
    }
}
