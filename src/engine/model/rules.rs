//! A game as the engine sees it: with the hints that the user has left on.

use super::{Each, Erased, Model, Move, State, downcast};
use crate::base::bounds::Bounds;
use crate::base::error::Trail;
use crate::base::halt::Halt;
use crate::{Error, Options, Score, Step};

/// A state that retrograde analysis or a database has solved.
#[derive(Clone, Copy)]
pub(crate) struct Solved {
    pub value: Score,
    /// The plies until the game ends or nothing is left to win, when the winner hurries and the
    /// loser resists. A winner who keeps the value and lowers this cannot go round a cycle.
    pub plies: u32,
    pub reaches_reward: bool,
    /// A database does not tell, and says no.
    pub reaches_cycle: bool,
}

impl Solved {
    pub const fn ending(value: Score) -> Self {
        Solved { value, plies: 0, reaches_reward: false, reaches_cycle: false }
    }

    pub fn remoteness(self) -> Option<u64> {
        (self.value != 0 && !self.reaches_reward).then_some(self.plies.into())
    }
}

/// Solved states, in a database. With any state it has all that play can reach from there, unless it is a book.
pub(crate) trait Stored: Send + Sync {
    /// Whether it has values alone, of the states near the start. Searches do not read such a one.
    fn is_book(&self) -> bool;
    /// It raises what goes wrong.
    fn get(&self, game: &dyn Model, state: &State) -> Option<Solved>;
}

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

impl Options {
    pub(crate) fn settings(&self) -> Settings {
        Settings::new(self.hints, self.symmetry, self.misere)
    }

    pub(crate) fn rules<'g>(&self, game: &'g dyn Model) -> Rules<'g> {
        Rules::new(game, self.settings())
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Rules<'g> {
    pub game: &'g dyn Model,
    /// The same, for the kernels that games share.
    pub erased: Erased<'g>,
    pub stored: Option<&'g dyn Stored>,
    pub settings: Settings,
}

impl<'g> Rules<'g> {
    pub fn new(game: &'g dyn Model, settings: Settings) -> Self {
        let game = game.innermost();
        Rules { game, erased: Erased(game), stored: None, settings }
    }

    /// The game, as the type that a kernel or a table was compiled for.
    pub fn native<G>(&self) -> &G {
        downcast(&self.erased).or_else(|| self.game.get()).expect("a kernel gets its own game")
    }

    pub fn allow_misere(self) -> Result<(), Error> {
        match self.settings.misere && !self.game.impartial() && self.game.sides().is_none() {
            true => Err(self.game.not_declared_impartial("misère play needs a partizan or")),
            false => Ok(()),
        }
    }

    pub fn canonical(self, state: &State) -> State {
        if self.settings.symmetry { self.game.canonical(state) } else { state.clone() }
    }

    pub fn play(self, state: &State, mv: &Move) -> Step<State> {
        self.settings.allow(self.game.play(state, mv))
    }

    /// Plays a move, and gives the state that stands for the result.
    pub fn step(self, state: &State, mv: &Move) -> Step<State> {
        self.play(state, mv).map(|next| self.canonical(&next))
    }

    pub fn score(self, state: &State) -> Result<Score, Halt> {
        self.settings.ending(self.game.score(state))
    }

    pub fn stored(self, state: &State) -> Option<Solved> {
        self.stored?.get(self.game, state)
    }

    /// What the hints say, without the database.
    pub fn hinted(self, state: &State) -> Bounds {
        self.settings.bounds(|| self.game.bounds(state))
    }

    pub fn bounds(self, state: &State) -> Bounds {
        self.stored(state).map_or_else(|| self.hinted(state), |it| Bounds::exactly(it.value))
    }

    pub fn candidates<'s>(self, state: &'s State) -> Each<'s, (Move, i32)>
    where
        'g: 's,
    {
        let game = self.game;
        Box::new(self.settings.candidates(|| game.candidates(state), move || game.moves(state)))
    }

    pub fn key_bits(self) -> Option<u32> {
        self.game.key_bits().filter(|_| self.settings.hints).map(|bits| bits.min(u128::BITS))
    }

    pub fn acyclic(self) -> bool {
        self.settings.hints && self.game.acyclic()
    }

    /// Whether `target` stands for `state`, or for one of its parts.
    pub fn holds(self, state: &State, target: &State) -> bool {
        let splits = self.settings.advice && self.game.impartial();
        self.canonical(state) == *target
            || (splits && self.game.parts(state).any(|part| self.canonical(&part) == *target))
    }

    /// The real moves that follow `path`, a line of states that `root` and its successors
    /// [hold](Rules::holds).
    pub fn trail(self, root: &State, path: &[State]) -> Option<Trail> {
        let mut state = root.clone();
        let mut moves = Vec::new();
        for target in path.iter().skip(1) {
            let steps = self.game.moves(&state).map(|mv| self.game.play(&state, &mv).next);
            let (place, next) = steps.enumerate().find(|(_, next)| self.holds(next, target))?;
            moves.push(place);
            state = next;
        }
        let (last, before) = path.split_last()?;
        Some(Trail { moves, cycle_from: before.iter().position(|state| state == last) })
    }
}
