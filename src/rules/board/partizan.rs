//! The compiled rules as a [`Partizan`] game. Its states all say that X is to move.

use super::game::Compiled;
use super::moves::Move;
use super::state::{State, Word};
use crate::engine::partizan::{Partizan, PartizanNotation, Side};
use crate::game::Sealed;
use crate::{Game, Notation, Picture, Position};

/// X is Left.
pub(super) struct TwoSided<W: Word>(pub Compiled<W>);

#[inline(always)]
fn with<W: Word>(state: &State<W>, side: Side) -> State<W> {
    state.with_turn(side as usize)
}

impl<W: Word> Partizan for TwoSided<W> {
    type State = State<W>;
    type Move = Move<W>;

    fn start(&self) -> State<W> {
        self.0.start.with_turn(0)
    }

    #[inline(always)]
    fn moves(&self, state: &State<W>, side: Side) -> impl Iterator<Item = Move<W>> {
        self.0.code.moves(with(state, side))
    }

    #[inline(always)]
    fn play(&self, _: &State<W>, _: Side, mv: &Move<W>) -> State<W> {
        mv.next.with_turn(0)
    }

    #[inline(always)]
    fn canonical(&self, state: State<W>) -> State<W> {
        self.0.canonical(state)
    }

    fn key_bits(&self) -> Option<u32> {
        self.0.key_bits()
    }

    #[inline(always)]
    fn key(&self, state: &State<W>, to_move: Side) -> u128 {
        self.0.key(&with(state, to_move))
    }

    fn decode(&self, key: u128) -> Option<(State<W>, Side)> {
        self.0
            .decode(key)
            .map(|state| (state.with_turn(0), [Side::Left, Side::Right][state.turn()]))
    }

    fn layer(&self, state: &State<W>) -> u32 {
        self.0.layer(state)
    }

    fn acyclic(&self) -> bool {
        self.0.acyclic()
    }

    fn space(&self) -> Option<Sealed> {
        self.0.space()
    }
}

impl<W: Word> PartizanNotation for TwoSided<W> {
    fn show(&self, state: &State<W>) -> String {
        self.0.text(state, None)
    }

    fn recognize(&self, text: &str) -> Option<State<W>> {
        self.0.recognize(text)
    }

    fn show_move(&self, state: &State<W>, side: Side, mv: &Move<W>) -> String {
        self.0.show_move(&with(state, side), mv)
    }

    fn read_move(&self, state: &State<W>, side: Side, text: &str) -> Option<Move<W>> {
        self.0.read_move(&with(state, side), text)
    }

    fn picture(&self, state: &State<W>) -> Option<Picture> {
        self.0.picture(&Position::new(*state))
    }

    fn cells(&self, state: &State<W>, side: Side, mv: &Move<W>) -> Vec<usize> {
        self.0.cells(&Position::new(with(state, side)), mv)
    }

    fn same_rules(&self, other: &Self) -> bool {
        self.0.same_rules(&other.0)
    }
}
