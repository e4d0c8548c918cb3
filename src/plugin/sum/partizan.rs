//! A sum with a partizan game among its terms.

use std::sync::{Mutex, PoisonError};

use super::term::{AnyMove, AnyState, Kind, PartizanTerm, Query, Table, Term};
use super::{Terms, in_bunches};
use crate::base::halt::Halt;
use crate::limits::Watch;
use crate::partizan::{Form, Forms, Partizan, PartizanNotation, Side};
use crate::{Error, Options};

/// States of the terms, each with its term's place. The whole sum has one for each, and a part one.
type States = Vec<(usize, AnyState)>;

pub(super) struct Mixed {
    terms: Terms,
    /// For each term, the first that has the same rules. Their parts are the same.
    kin: Vec<usize>,
    options: Options,
    tables: Vec<Mutex<Table>>,
}

impl Mixed {
    pub fn new(terms: Terms, options: &Options) -> Self {
        let term = |place: usize| terms.0[place].0.term();
        let kin = |place| {
            (0..place).find(|&earlier| term(place).same_rules(term(earlier))).unwrap_or(place)
        };
        let (kin, tables) = (
            (0..terms.0.len()).map(kin).collect(),
            terms.0.iter().map(|_| Mutex::default()).collect(),
        );
        Mixed { terms, kin, options: options.aside(), tables }
    }

    fn term(&self, place: usize) -> &dyn Term {
        self.terms.0[place].0.term()
    }

    /// The term and the state of a part, unless it is impartial.
    fn partizan<'s>(&'s self, states: &'s States) -> Option<(&'s dyn PartizanTerm, &'s AnyState)> {
        let [(place, state)] = &states[..] else { return None };
        let Kind::Partizan(term) = &self.terms.0[*place].0.game else { return None };
        Some((&**term, state))
    }

    /// Asks an impartial term about nimbers.
    fn ask<T>(
        &self,
        place: usize,
        watch: &mut Watch,
        ask: impl FnOnce(Query) -> Result<T, Halt>,
    ) -> T {
        let table =
            &mut *self.tables[self.kin[place]].lock().unwrap_or_else(PoisonError::into_inner);
        ask(Query { options: &self.options, watch, table }).unwrap_or_else(|halt| match halt {
            Halt::Limit(limit) => Error::from(limit).raise(),
            _ => Error::not_impartial(halt).at(&self.terms.0[place].1).raise(),
        })
    }
}

impl Partizan for Mixed {
    type State = States;
    /// A place among the states, and a move there.
    type Move = (usize, AnyMove);

    fn start(&self) -> States {
        self.terms.0.iter().map(|(addend, _)| addend.start.clone()).enumerate().collect()
    }

    fn moves(&self, states: &States, side: Side) -> impl Iterator<Item = Self::Move> {
        (0..states.len()).flat_map(move |at| {
            in_bunches(move |places| self.term(states[at].0).moves(&states[at].1, side, places))
                .map(move |mv| (at, mv))
        })
    }

    fn play(&self, states: &States, side: Side, (at, mv): &Self::Move) -> States {
        let mut next = states.clone();
        next[*at].1 = self.term(states[*at].0).play(&states[*at].1, side, mv);
        next
    }

    fn parts(&self, states: &States) -> impl Iterator<Item = States> {
        let parts = |(place, state): &(usize, AnyState)| match &self.terms.0[*place].0.game {
            Kind::Partizan(term) => term.parts(state),
            Kind::Impartial(_) => vec![state.clone()],
        };
        states
            .iter()
            .flat_map(move |it| parts(it).into_iter().map(move |part| vec![(self.kin[it.0], part)]))
    }

    fn canonical(&self, states: States) -> States {
        states.iter().map(|(place, state)| (*place, self.term(*place).canonical(state))).collect()
    }

    fn negative(&self, states: &States) -> Option<States> {
        let (term, state) = self.partizan(states)?;
        Some(vec![(states[0].0, term.negative(state)?)])
    }

    fn form(&self, states: &States, forms: &mut Forms) -> Option<Form> {
        let [(place, state)] = &states[..] else { return None };
        match &self.terms.0[*place].0.game {
            Kind::Partizan(term) => term.form(state, forms),
            Kind::Impartial(term) => {
                let nimber = self.ask(*place, &mut forms.watch, |query| term.nimber(query, state));
                Some(forms.nimber(nimber).unwrap_or_else(|error| error.raise()))
            }
        }
    }

    fn advantage(&self, states: &States, side: Side) -> Option<i64> {
        self.partizan(states).and_then(|(term, state)| term.advantage(state, side))
    }

    /// An impartial term equals a Nim heap, so one move to each smaller nimber is enough.
    /// Those come last, since there may be 10^18 of them.
    fn candidates(&self, states: &States, side: Side) -> impl Iterator<Item = (Self::Move, i32)> {
        let mut order: Vec<_> = (0..states.len()).collect();
        order.sort_by_key(|&at| matches!(self.terms.0[states[at].0].0.game, Kind::Impartial(_)));
        order.into_iter().flat_map(move |at| {
            let moves = in_bunches(move |places| {
                let ((place, state), watch) = (&states[at], &mut Watch::new(&self.options.limits));
                let Kind::Impartial(term) = &self.terms.0[*place].0.game else {
                    return self.term(*place).moves(state, side, places);
                };
                let nimber = self.ask(*place, watch, |query| term.nimber(query, state));
                let targets = places.start as u64..nimber.min(places.end as u64);
                targets
                    .filter_map(|target| {
                        self.ask(*place, watch, |query| term.move_to(query, state, target))
                    })
                    .collect()
            });
            moves.map(move |mv| ((at, mv), 0))
        })
    }

    fn acyclic(&self) -> bool {
        self.terms.acyclic()
    }
}

impl PartizanNotation for Mixed {
    fn show(&self, states: &States) -> String {
        self.terms.show(states.iter().map(|(place, state)| (*place, state)))
    }

    fn identify(&self, states: &States) -> String {
        self.terms.identify(states.iter().map(|(place, state)| (*place, state)))
    }

    fn show_move(&self, states: &States, side: Side, (at, mv): &Self::Move) -> String {
        let (place, state) = &states[*at];
        format!("{} {}", self.terms.heads(*place)[0], self.term(*place).show_move(state, side, mv))
    }

    fn read_move(&self, states: &States, side: Side, text: &str) -> Option<Self::Move> {
        let read = |(place, state): &(usize, AnyState)| {
            self.term(*place).read_move(state, side, self.terms.own_name(*place, text)?)
        };
        states.iter().enumerate().find_map(|(at, it)| Some((at, read(it)?)))
    }

    fn same_rules(&self, other: &Self) -> bool {
        self.terms.same_rules(&other.terms)
    }
}
