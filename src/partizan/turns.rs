//! A partizan game with the sides taking turns.

use std::any::Any;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::parts::{Catalogue, Parts};
use super::{Auditor, Partizan, PartizanNotation, Side, audit};
use crate::game::Sides;
use crate::limits::Ledger;
use crate::rules::Rules;
use crate::{Game, Notation, Picture, Position, Score, Step};

/// A [`Partizan`] game as a [`Game`]. Its state is the game's, and the side to move.
///
/// The solvers know this type. A game that wraps it is an ordinary one, with no sums or forms.
#[derive(Debug)]
pub struct Turns<P> {
    pub(crate) game: Arc<P>,
    first: Side,
}

impl<P: Partizan> Turns<P> {
    /// The game in which `first` moves first.
    pub fn new(game: P, first: Side) -> Self {
        Turns { game: Arc::new(game), first }
    }

    /// The rules.
    pub fn game(&self) -> &P {
        &self.game
    }
}

impl<P> Clone for Turns<P> {
    fn clone(&self) -> Self {
        Turns { game: self.game.clone(), first: self.first }
    }
}

/// A partizan game of any type.
trait Erased {
    fn parts(&self, hints: bool, symmetry: bool, ledger: &Arc<Ledger>) -> Box<dyn Parts>;
    fn audit(&self, state: &dyn Any, auditor: &mut Auditor) -> Option<[&'static str; 2]>;
}

impl<P: Partizan> Erased for Arc<P> {
    fn parts(&self, hints: bool, symmetry: bool, ledger: &Arc<Ledger>) -> Box<dyn Parts> {
        Box::new(Catalogue::new(self.clone(), hints, symmetry, ledger))
    }

    fn audit(&self, state: &dyn Any, auditor: &mut Auditor) -> Option<[&'static str; 2]> {
        audit::audit(self, state.downcast_ref().expect("a game gets its own states"), auditor)
    }
}

impl<G: Game> Sides<G> {
    fn erased(&self, game: &G) -> Box<dyn Erased> {
        *(self.game)(game).downcast().expect("only `Turns` has sides")
    }

    pub(crate) fn parts(&self, rules: Rules<G>, ledger: &Arc<Ledger>) -> Box<dyn Parts> {
        self.erased(rules.game).parts(rules.advice, rules.symmetry, ledger)
    }

    /// What is wrong with the hints on a state's value, if anything, and how to fix it.
    pub(crate) fn audit(
        &self,
        game: &G,
        state: &G::State,
        auditor: &mut Auditor,
    ) -> Option<[&'static str; 2]> {
        self.erased(game).audit((self.position)(state).0, auditor)
    }
}

impl<P: Partizan> Game for Turns<P> {
    type State = (P::State, Side);
    type Move = P::Move;

    fn start(&self) -> Self::State {
        (self.game.start(), self.first)
    }

    #[inline(always)]
    fn moves(&self, (state, side): &Self::State) -> impl Iterator<Item = P::Move> {
        self.game.moves(state, *side)
    }

    #[inline(always)]
    fn play(&self, (state, side): &Self::State, mv: &P::Move) -> Step<Self::State> {
        Step::to((self.game.play(state, *side, mv), side.other()))
    }

    fn score(&self, _: &Self::State) -> Score {
        -1
    }

    #[inline(always)]
    fn bounds(&self, (state, side): &Self::State) -> RangeInclusive<Score> {
        if self.game.advantage(state, side.other()) >= Some(0)
            || self.game.moves(state, *side).next().is_none()
        {
            -1..=-1
        } else if self.game.wins_first(state, *side) {
            1..=1
        } else {
            -1..=1
        }
    }

    #[inline(always)]
    fn candidates(&self, (state, side): &Self::State) -> impl Iterator<Item = (P::Move, i32)> {
        self.game.candidates(state, *side)
    }

    fn key_bits(&self) -> Option<u32> {
        self.game.key_bits()
    }

    #[inline(always)]
    fn key(&self, (state, side): &Self::State) -> u128 {
        self.game.key(state, *side)
    }

    fn decode(&self, key: u128) -> Option<Self::State> {
        self.game.decode(key)
    }

    #[inline(always)]
    fn canonical(&self, (state, side): Self::State) -> Self::State {
        (self.game.canonical(state), side)
    }

    fn acyclic(&self) -> bool {
        self.game.acyclic()
    }

    fn sides(&self) -> Option<Sides<Self>> {
        Some(Sides {
            game: |turns| Box::new(Box::new(turns.game.clone()) as Box<dyn Erased>),
            position: |(state, side)| (state, *side),
            with_side: |(state, _), side| (state, side),
        })
    }
}

impl<P: PartizanNotation> Notation for Turns<P> {
    fn show(&self, (state, _): &Self::State) -> String {
        self.game.show(state)
    }

    fn identify(&self, (state, side): &Self::State) -> String {
        format!("{} ({side})", self.game.identify(state))
    }

    fn show_move(&self, (state, side): &Self::State, mv: &P::Move) -> String {
        self.game.show_move(state, *side, mv)
    }

    fn read_move(&self, (state, side): &Self::State, text: &str) -> Option<P::Move> {
        self.game.read_move(state, *side, text)
    }

    fn picture(&self, position: &Position<Self::State>) -> Option<Picture> {
        self.game.picture(&position.state().0)
    }

    fn cells(&self, position: &Position<Self::State>, mv: &P::Move) -> Vec<usize> {
        let (state, side) = position.state();
        self.game.cells(state, *side, mv)
    }

    fn same_rules(&self, other: &Self) -> bool {
        self.game.same_rules(&other.game)
    }
}
