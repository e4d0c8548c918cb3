//! One game of a sum. A partizan one's states are kept with Left to move, whoever is.

use std::sync::Arc;

use crate::base::halt::Halt;
use crate::engine::model::{Each, Move, Notated, Sides, State};
use crate::engine::partizan::Side;
use crate::{Error, Step};

#[derive(Clone)]
pub(super) struct Term {
    pub name: String,
    pub game: Arc<dyn Notated + Send>,
    pub sides: Option<Arc<dyn Sides>>,
    pub start: State,
    /// Terms with the same rules have the same number here, and share their tables.
    pub kind: usize,
}

impl Term {
    /// The game's own state, with `side` to move.
    pub fn facing(&self, state: &State, side: Side) -> State {
        match &self.sides {
            Some(sides) if sides.to_move(state) != side => sides.with_side(state, side),
            _ => state.clone(),
        }
    }

    pub fn moves<'t>(&'t self, state: &'t State, side: Side) -> Each<'t, Move> {
        if let Some(sides) = &self.sides {
            return sides.moves(state, side);
        }
        let mut moves = self.game.moves(state).peekable();
        if moves.peek().is_none() && self.game.score(state) >= 0 {
            self.refuse(Halt::NoLoss);
        }
        Box::new(moves)
    }

    pub fn play(&self, state: &State, side: Side, mv: &Move) -> State {
        match self.game.play(&self.facing(state, side), mv) {
            Step { again: true, .. } => self.refuse(Halt::ExtraTurn),
            Step { reward: 0, next, .. } => self.facing(&next, Side::Left),
            _ => self.refuse(Halt::Reward),
        }
    }

    /// Raises what has stopped a look at an impartial term.
    pub fn refuse(&self, halt: Halt) -> ! {
        match halt {
            Halt::Limit(limit) => Error::from(limit).raise(),
            _ => Error::not_impartial(halt).at(&self.name).raise(),
        }
    }
}
