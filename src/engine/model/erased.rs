//! The erased game as a [`Game`] again. Games that are not [tuned](Game::TUNED) share its kernels.

use std::ops::RangeInclusive;

use super::{Erased, Model, Move, State, listed};
use crate::{Game, Score, Step};

impl Game for Erased<'_> {
    type State = State;
    type Move = Move;

    fn start(&self) -> State {
        self.0.start()
    }

    fn moves(&self, state: &State) -> impl Iterator<Item = Move> {
        listed(self.0, state, Model::moves)
    }

    fn play(&self, state: &State, mv: &Move) -> Step<State> {
        self.0.play(state, mv)
    }

    fn score(&self, state: &State) -> Score {
        self.0.score(state)
    }

    fn bounds(&self, state: &State) -> RangeInclusive<Score> {
        self.0.bounds(state).range()
    }

    fn candidates(&self, state: &State) -> impl Iterator<Item = (Move, i32)> {
        listed(self.0, state, Model::candidates)
    }

    fn key_bits(&self) -> Option<u32> {
        self.0.key_bits()
    }

    fn key(&self, state: &State) -> u128 {
        self.0.key(state)
    }

    fn decode(&self, key: u128) -> Option<State> {
        self.0.decode(key)
    }

    fn canonical(&self, state: State) -> State {
        self.0.canonical(&state)
    }

    fn layer(&self, state: &State) -> u32 {
        self.0.layer(state)
    }

    fn acyclic(&self) -> bool {
        self.0.acyclic()
    }
}
