//! Simplified sums as a game.

use std::ops::RangeInclusive;
use std::sync::{Mutex, PoisonError};

use smallvec::SmallVec;

use super::simplifier::{Mix, Simplifier};
use crate::engine::partizan::{Form, Side};
use crate::{Game, Score, Step};

pub(super) struct Mixes(pub Mutex<Simplifier>);

impl Game for Mixes {
    type State = Mix;
    type Move = Mix;

    fn start(&self) -> Mix {
        Mix { pieces: SmallVec::new(), simple: Form::ZERO, to_move: Side::Left, wins: Some(false) }
    }

    fn moves(&self, mix: &Mix) -> impl Iterator<Item = Mix> {
        self.candidates(mix).map(|(next, _)| next)
    }

    fn play(&self, _: &Mix, next: &Mix) -> Step<Mix> {
        Step::to(next.clone())
    }

    fn score(&self, _: &Mix) -> Score {
        -1
    }

    fn bounds(&self, mix: &Mix) -> RangeInclusive<Score> {
        mix.wins.map_or(-1..=1, |wins| if wins { 1..=1 } else { -1..=-1 })
    }

    fn candidates(&self, mix: &Mix) -> impl Iterator<Item = (Mix, i32)> {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .work(|simplifier| simplifier.options(mix))
            .into_iter()
    }
}
