//! A partizan game in which either player may make either side's moves.

use std::sync::Arc;

use super::{PartizanNotation, Side, Turns};
use crate::engine::model::{Move, Notated, Sides, State, listed};
use crate::{Game, Notation, Picture, Position, Score, Step};

/// A [`Partizan`](super::Partizan) game made impartial: either player may make either side's moves.
///
/// ```
/// # use grundy::partizan::{Impartial, Partizan, PartizanNotation, Side};
/// # struct Stones(u32);
/// # impl Partizan for Stones {
/// #     type State = u32;
/// #     type Move = u32;
/// #     fn start(&self) -> u32 { self.0 }
/// #     fn moves(&self, &left: &u32, side: Side) -> impl Iterator<Item = u32> {
/// #         Some(side as u32 + 1).filter(|&take| take <= left).into_iter()
/// #     }
/// #     fn play(&self, left: &u32, _: Side, take: &u32) -> u32 { left - take }
/// # }
/// # impl PartizanNotation for Stones {
/// #     fn show(&self, left: &u32) -> String { left.to_string() }
/// #     fn show_move(&self, _: &u32, _: Side, take: &u32) -> String { take.to_string() }
/// # }
/// // Left takes one stone, and Right two.
/// assert_eq!(grundy::nimber(&Impartial::new(Stones(8)))?, 2);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone)]
pub struct Impartial {
    game: Arc<dyn Notated + Send>,
    sides: Arc<dyn Sides>,
    start: State,
}

/// A state of an [`Impartial`] game. It has Left to move.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ImpartialState(State);

/// A move of an [`Impartial`] game.
#[derive(Clone)]
pub struct ImpartialMove(Side, Move);

impl Impartial {
    /// The game at its start.
    pub fn new<P: PartizanNotation>(game: P) -> Self {
        let start = State::new((game.start(), Side::Left));
        Self::of(Arc::new(Turns::new(game, Side::Left)), &start).expect("it has sides")
    }

    /// `None` unless the game is partizan.
    pub(crate) fn of(game: Arc<dyn Notated + Send>, start: &State) -> Option<Self> {
        let sides = Arc::<dyn Sides>::from(game.sides()?);
        Some(Impartial { start: sides.with_side(start, Side::Left), game, sides })
    }

    fn own(&self, state: &State) -> ImpartialState {
        ImpartialState(self.sides.with_side(state, Side::Left))
    }
}

impl Game for Impartial {
    type State = ImpartialState;
    type Move = ImpartialMove;
    const TUNED: bool = false;

    fn start(&self) -> ImpartialState {
        self.own(&self.start)
    }

    fn moves(&self, own: &ImpartialState) -> impl Iterator<Item = ImpartialMove> {
        listed(self, own, |game, own| {
            let of = |side| game.sides.moves(&own.0, side).map(move |mv| ImpartialMove(side, mv));
            Box::new(of(Side::Left).chain(of(Side::Right)))
        })
    }

    fn play(
        &self,
        own: &ImpartialState,
        ImpartialMove(side, mv): &ImpartialMove,
    ) -> Step<ImpartialState> {
        Step::to(self.own(&self.game.play(&self.sides.with_side(&own.0, *side), mv).next))
    }

    fn score(&self, _: &ImpartialState) -> Score {
        -1
    }

    fn canonical(&self, own: ImpartialState) -> ImpartialState {
        ImpartialState(self.game.canonical(&own.0))
    }

    fn layer(&self, own: &ImpartialState) -> u32 {
        self.game.layer(&own.0)
    }

    fn acyclic(&self) -> bool {
        self.game.acyclic()
    }

    fn impartial(&self) -> bool {
        true
    }

    fn parts(&self, own: &ImpartialState) -> impl Iterator<Item = ImpartialState> {
        self.sides.independent_parts(&own.0).into_iter().map(ImpartialState)
    }
}

impl Notation for Impartial {
    fn show(&self, own: &ImpartialState) -> String {
        self.game.show(&own.0)
    }

    fn identify(&self, own: &ImpartialState) -> String {
        self.game.identify(&own.0)
    }

    fn recognize(&self, text: &str) -> Option<ImpartialState> {
        self.game.recognize(text).map(|state| self.own(&state))
    }

    fn show_move(&self, own: &ImpartialState, ImpartialMove(side, mv): &ImpartialMove) -> String {
        format!("{side}:{}", self.game.show_move(&self.sides.with_side(&own.0, *side), mv))
    }

    fn picture(&self, position: &Position<ImpartialState>) -> Option<Picture> {
        self.game.picture(&position.with_state(position.state().0.clone()))
    }

    fn cells(
        &self,
        position: &Position<ImpartialState>,
        ImpartialMove(side, mv): &ImpartialMove,
    ) -> Vec<usize> {
        self.game.cells(&position.with_state(self.sides.with_side(&position.state().0, *side)), mv)
    }

    fn same_rules(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.game, &other.game) || self.game.same_rules(other.game.model())
    }
}

crate::base::opaque_debug!(Impartial, ImpartialState, ImpartialMove);
