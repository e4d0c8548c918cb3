//! Numbers the parts of a partizan game. All further work is on the numbers.

use std::sync::Arc;

use super::{Form, Forms, Partizan, Side};
use crate::base::error::OrRaise;
use crate::base::limits::{Ledger, Store};
use crate::engine::model::{END, Parts, Settings, State};
use crate::engine::table::Interner;

pub(super) struct Catalogue<P: Partizan> {
    game: Arc<P>,
    settings: Settings,
    states: Interner<P::State>,
}

impl<P: Partizan> Catalogue<P> {
    pub fn new(game: Arc<P>, settings: Settings, ledger: &Arc<Ledger>) -> Self {
        Catalogue { game, settings, states: Interner::new(ledger) }
    }

    fn state(&self, part: u32) -> &P::State {
        &self.states[part as usize]
    }

    fn number(&mut self, part: P::State) -> u32 {
        let part = if self.settings.symmetry { self.game.canonical(part) } else { part };
        self.states.intern(&part).or_raise() as u32
    }

    /// The `game` is borrowed apart from the table, which grows meanwhile.
    fn add(&mut self, game: &P, state: P::State, split: bool, list: &mut Store<u32>) {
        let mut add = |part| list.push(self.number(part)).or_raise();
        if split { game.parts(&state).for_each(add) } else { add(state) }
    }
}

impl<P: Partizan> Parts for Catalogue<P> {
    fn split(&mut self, state: &State, list: &mut Store<u32>) {
        let state = state.get::<(P::State, Side)>().0.clone();
        self.add(&self.game.clone(), state, self.settings.advice, list);
    }

    fn options(&mut self, part: u32, side: Side, list: &mut Store<u32>, forms: &mut Forms) {
        let (game, state) = (self.game.clone(), self.state(part).clone());
        for mv in game.moves(&state, side) {
            forms.budget.tick().or_raise();
            self.add(&game, game.play(&state, side, &mv), self.settings.advice, list);
            list.push(END).or_raise();
        }
    }

    fn size(&self, part: u32, most: usize) -> usize {
        let count = |side| self.game.moves(self.state(part), side).take(most).count();
        count(Side::Left) + count(Side::Right)
    }

    fn hinted_parts(&mut self, part: u32, list: &mut Store<u32>) {
        self.add(&self.game.clone(), self.state(part).clone(), true, list);
    }

    fn canonical(&mut self, part: u32) -> u32 {
        self.number(self.game.canonical(self.state(part).clone()))
    }

    fn negative(&mut self, part: u32) -> Option<u32> {
        self.game.negative(self.state(part)).map(|negative| self.number(negative))
    }

    fn formula(&mut self, part: u32, forms: &mut Forms) -> Option<Form> {
        self.game.form(self.state(part), forms)
    }

    fn advantage(&self, part: u32, side: Side) -> Option<i64> {
        self.game.advantage(self.state(part), side)
    }

    fn acyclic(&self, _: u32) -> bool {
        self.game.acyclic()
    }
}
