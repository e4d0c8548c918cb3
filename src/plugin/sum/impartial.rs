//! A sum of impartial games.

use super::super::typed::{Starts, Typed};
use super::term::{AnyMove, AnyState, ImpartialTerm, Kind, Query, Table};
use super::{Terms, in_bunches};
use crate::base::halt::Halt;
use crate::limits::Watch;
use crate::partizan::Side;
use crate::rules::Rules;
use crate::solve::{Engine, Oracle};
use crate::{Game, Nimber, Notation, Options, Position, Score, Step};

/// Either side will do.
const SIDE: Side = Side::Left;

pub(super) struct Sum(Terms);

pub(super) fn typed(terms: Terms) -> Typed<Sum> {
    let sum = Sum(terms);
    let start = Starts::At(Position::new(sum.start()));
    let new_engine = |options: Options| {
        let mut engine = Engine::new(options.clone());
        // Misère nimbers do not add.
        engine.terms =
            (!options.misere).then(|| Box::new(Xor { options, tables: Vec::new() }) as _);
        engine
    };
    Typed { new_engine, ..Typed::new(sum, start) }
}

impl Sum {
    fn term(&self, place: usize) -> &dyn ImpartialTerm {
        let Kind::Impartial(term) = &self.0.0[place].0.game else {
            unreachable!("all its terms are impartial")
        };
        &**term
    }
}

impl Game for Sum {
    type State = Vec<AnyState>;
    type Move = (usize, AnyMove);

    fn start(&self) -> Vec<AnyState> {
        self.0.0.iter().map(|(addend, _)| addend.start.clone()).collect()
    }

    fn moves(&self, states: &Vec<AnyState>) -> impl Iterator<Item = Self::Move> {
        (0..states.len()).flat_map(move |place| {
            in_bunches(move |places| self.term(place).moves(&states[place], SIDE, places))
                .map(move |mv| (place, mv))
        })
    }

    fn play(&self, states: &Vec<AnyState>, (place, mv): &Self::Move) -> Step<Vec<AnyState>> {
        let mut next = states.clone();
        next[*place] = self.term(*place).play(&states[*place], SIDE, mv);
        Step::to(next)
    }

    fn score(&self, _: &Vec<AnyState>) -> Score {
        -1
    }

    fn canonical(&self, states: Vec<AnyState>) -> Vec<AnyState> {
        states.iter().enumerate().map(|(place, state)| self.term(place).canonical(state)).collect()
    }

    fn acyclic(&self) -> bool {
        self.0.acyclic()
    }

    fn impartial(&self) -> bool {
        true
    }
}

impl Notation for Sum {
    fn show(&self, states: &Vec<AnyState>) -> String {
        self.0.show(states.iter().enumerate())
    }

    fn identify(&self, states: &Vec<AnyState>) -> String {
        self.0.identify(states.iter().enumerate())
    }

    fn show_move(&self, states: &Vec<AnyState>, (place, mv): &Self::Move) -> String {
        format!(
            "{} {}",
            self.0.heads(*place)[0],
            self.term(*place).show_move(&states[*place], SIDE, mv)
        )
    }

    fn read_move(&self, states: &Vec<AnyState>, text: &str) -> Option<Self::Move> {
        let read = |place: usize| {
            self.term(place).read_move(&states[place], SIDE, self.0.own_name(place, text)?)
        };
        (0..states.len()).find_map(|place| Some((place, read(place)?)))
    }

    fn same_rules(&self, other: &Self) -> bool {
        self.0.same_rules(&other.0)
    }
}

/// Finds a sum's nimber as the XOR of its terms'.
struct Xor {
    options: Options,
    tables: Vec<Table>,
}

impl Xor {
    fn nimbers(
        &mut self,
        sum: &Sum,
        watch: &mut Watch,
        states: &[AnyState],
    ) -> Result<Vec<Nimber>, Halt> {
        self.tables.resize_with(states.len(), || None);
        let (terms, options) = (states.iter().zip(&mut self.tables).enumerate(), &self.options);
        terms
            .map(|(place, (state, table))| {
                sum.term(place).nimber(Query { options, watch, table }, state)
            })
            .collect()
    }
}

impl Oracle<Sum> for Xor {
    fn nimber(
        &mut self,
        rules: Rules<Sum>,
        watch: &mut Watch,
        states: &Vec<AnyState>,
        _: Option<Nimber>,
    ) -> Result<Option<Nimber>, Halt> {
        Ok(self.nimbers(rules.game, watch, states)?.into_iter().reduce(|a, b| a ^ b))
    }

    fn move_to(
        &mut self,
        rules: Rules<Sum>,
        watch: &mut Watch,
        states: &Vec<AnyState>,
        target: Nimber,
    ) -> Result<Option<(usize, AnyMove)>, Halt> {
        let nimbers = self.nimbers(rules.game, watch, states)?;
        let change = nimbers.iter().fold(target, |all, it| all ^ it);
        let Some(place) = nimbers.iter().position(|&own| own ^ change < own) else {
            return Ok(None);
        };
        let query = Query { options: &self.options, watch, table: &mut self.tables[place] };
        let mv = rules.game.term(place).move_to(query, &states[place], nimbers[place] ^ change);
        Ok(mv?.map(|mv| (place, mv)))
    }

    fn has_margins(&self) -> bool {
        false
    }
}
