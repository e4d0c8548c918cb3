//! A game as the engine sees it: with the hints that the user has left on.

use crate::base::error::Trail;
use crate::base::halt::Halt;
use crate::game::{Bounds, Heaps};
use crate::{Error, Game, Score, Step};

/// Solved states, in a database. With any state it has all that play can reach from there.
pub(crate) trait Stored<G: Game>: Send + Sync {
    /// A state's value and remoteness. It raises what goes wrong.
    fn get(&self, game: &G, state: &G::State) -> Option<(Score, Option<u64>)>;
}

pub(crate) struct Rules<'g, G: Game> {
    pub game: &'g G,
    pub stored: Option<&'g dyn Stored<G>>,
    hints: bool,
    pub symmetry: bool,
    /// Whether the hints on values count. They are about normal play.
    pub advice: bool,
    pub misere: bool,
}

impl<G: Game> Clone for Rules<'_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Game> Copy for Rules<'_, G> {}

impl<'g, G: Game> Rules<'g, G> {
    pub fn new(game: &'g G, hints: bool, symmetry: bool) -> Self {
        Rules {
            game,
            stored: None,
            hints,
            symmetry: hints && symmetry,
            advice: hints,
            misere: false,
        }
    }

    pub fn with(self, stored: Option<&'g dyn Stored<G>>) -> Self {
        Rules { stored, ..self }
    }

    /// The same, but if `misere`, whoever cannot move wins.
    pub fn misere(self, misere: bool) -> Self {
        Rules { misere, advice: self.advice && !misere, ..self }
    }

    pub fn allow_misere(self) -> Result<(), Error> {
        match self.misere && !self.game.impartial() && self.game.sides().is_none() {
            true => Err(Error::undeclared("misère play needs a partizan or")),
            false => Ok(()),
        }
    }

    #[inline(always)]
    pub fn canonical(self, state: G::State) -> G::State {
        if self.symmetry { self.game.canonical(state) } else { state }
    }

    /// Plays a move, and gives the state that stands for the result.
    #[inline(always)]
    pub fn step(self, state: &G::State, mv: &G::Move) -> Step<G::State> {
        let Step { next, reward, again } = self.game.play(state, mv);
        Step { next: self.canonical(next), reward, again }
    }

    #[inline(always)]
    pub fn score(self, state: &G::State) -> Result<Score, Halt> {
        match self.game.score(state) {
            score if self.misere => {
                if score < 0 {
                    Ok(1)
                } else {
                    Err(Halt::NoLoss)
                }
            }
            Score::MIN => Err(Halt::Overflow),
            score => Ok(score),
        }
    }

    #[inline(always)]
    pub fn stored(self, state: &G::State) -> Option<(Score, Option<u64>)> {
        self.stored?.get(self.game, state)
    }

    #[inline(always)]
    pub fn bounds(self, state: &G::State) -> Bounds {
        // A copy goes to the database, so that the state itself can stay in registers.
        if self.stored.is_some()
            && let Some((value, _)) = self.stored(&state.clone())
        {
            return Bounds::exactly(value);
        }
        match (self.advice, self.misere) {
            (true, _) => self.game.bounds(state).into(),
            (_, true) => Bounds { low: -1, high: 1 },
            _ => Bounds::ANY,
        }
    }

    pub fn heaps<'s>(self, state: &'s G::State) -> Option<Heaps<'s, G::Move>>
    where
        'g: 's,
    {
        self.advice.then(|| self.game.heaps(state)).flatten()
    }

    /// The moves worth searching, with their priorities: the hinted ones, or else all.
    #[inline(always)]
    pub fn candidates(self, state: &G::State) -> impl Iterator<Item = (G::Move, i32)> {
        let mut hinted = self.advice.then(
            #[inline(always)]
            || self.game.candidates(state),
        );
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
                Some((plain.get_or_insert_with(|| self.game.moves(state)).next()?, 0))
            },
        )
    }

    pub fn key_bits(self) -> Option<u32> {
        self.game.key_bits().filter(|_| self.hints).map(|bits| bits.min(u128::BITS))
    }

    pub fn acyclic(self) -> bool {
        self.hints && self.game.acyclic()
    }

    /// Whether `target` stands for `state`, or for one of its parts.
    pub fn holds(self, state: &G::State, target: &G::State) -> bool {
        let parts = (self.advice && self.game.impartial()).then(|| self.game.parts(state));
        [state.clone()]
            .into_iter()
            .chain(parts.into_iter().flatten())
            .any(|it| self.canonical(it) == *target)
    }

    /// The real moves that follow `path`, a line of states that `root` and its successors
    /// [hold](Rules::holds).
    pub fn trail(self, root: &G::State, path: &[&G::State]) -> Option<Trail> {
        let mut state = root.clone();
        let mut moves = Vec::new();
        for &target in path.iter().skip(1) {
            let steps = self.game.moves(&state).map(|mv| self.game.play(&state, &mv).next);
            let (place, next) = steps.enumerate().find(|(_, next)| self.holds(next, target))?;
            moves.push(place);
            state = next;
        }
        let (last, before) = path.split_last()?;
        Some(Trail { moves, cycle_from: before.iter().position(|state| state == last) })
    }
}

#[cold]
pub(crate) fn key_too_wide(key: u128, bits: u32) -> ! {
    Error::rules(format!("the key {key} is wider than the {bits} bits of `key_bits`")).raise()
}
