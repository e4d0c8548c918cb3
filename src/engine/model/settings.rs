//! What the user's options change about a game.

use crate::base::bounds::Bounds;
use crate::base::halt::Halt;
use crate::{Error, Score, Step};

/// Which hints count, and who wins at the end. Kernels apply the same to the game's own types.
#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub hints: bool,
    pub symmetry: bool,
    /// Whether the hints on values count. They are about normal play.
    pub advice: bool,
    pub misere: bool,
}

impl Settings {
    pub const PLAIN: Settings = Settings::new(false, false, false);

    pub const fn new(hints: bool, symmetry: bool, misere: bool) -> Self {
        Settings { hints, symmetry: hints && symmetry, advice: hints && !misere, misere }
    }

    /// What an ending with this `score` is worth.
    #[inline(always)]
    pub fn ending(self, score: Score) -> Result<Score, Halt> {
        match score {
            ..0 if self.misere => Ok(1),
            _ if self.misere => Err(Halt::NoLoss),
            Score::MIN => Err(Halt::Overflow),
            score => Ok(score),
        }
    }

    /// The same, for code that raises its errors.
    #[inline]
    pub fn ending_or_raise(self, score: Score) -> Score {
        self.ending(score).unwrap_or_else(|halt| match halt {
            Halt::Overflow => Error::overflow().raise(),
            _ => Error::not_impartial(halt).raise(),
        })
    }

    /// Misère play reverses the endings, which means nothing where there are points or extra turns.
    #[inline(always)]
    pub fn allow<S>(self, step: Step<S>) -> Step<S> {
        if (step.reward != 0 || step.again) && self.misere {
            refuse_in_misere(step.again);
        }
        step
    }

    #[inline(always)]
    pub fn bounds(self, hinted: impl FnOnce() -> Bounds) -> Bounds {
        match (self.advice, self.misere) {
            (true, _) => hinted(),
            (_, true) => Bounds { low: -1, high: 1 },
            _ => Bounds::ANY,
        }
    }

    /// The moves worth searching, with their priorities: the `hinted` ones, or else `all`.
    #[inline(always)]
    pub fn candidates<M, H: Iterator<Item = (M, i32)>, A: Iterator<Item = M>>(
        self,
        hinted: impl FnOnce() -> H,
        all: impl Fn() -> A,
    ) -> impl Iterator<Item = (M, i32)> {
        let mut hinted = if self.advice { Some(hinted()) } else { None };
        let (mut any, mut plain) = (false, None);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                if let Some(hinted) = &mut hinted {
                    let next = hinted.next();
                    if any || next.is_some() {
                        any = true;
                        return next;
                    }
                }
                hinted = None;
                Some((plain.get_or_insert_with(&all).next()?, 0))
            },
        )
    }
}

#[cold]
fn refuse_in_misere(again: bool) -> ! {
    Error::not_impartial(if again { Halt::ExtraTurn } else { Halt::Reward }).raise()
}
