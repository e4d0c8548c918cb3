//! What can go wrong, and the moves that led there.

use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};

use crate::limits::Halt;
use crate::{Limit, Notation};

/// A result whose error is grundy's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file, a setup or an option is wrong.
    Input,
    /// The game's rules or hints are wrong.
    Rules,
    /// [`check`](crate::check) has found a fault.
    Flaw,
    /// A value does not fit in a [`Score`](crate::Score).
    Overflow,
    /// The game lacks what was asked for, or the chosen algorithm cannot solve it.
    Unsupported,
    /// Play meets both a cycle and a reward, so the game has no value.
    CycleWithReward,
    /// A limit ended work that has no partial result.
    Limit(Limit),
    /// The system failed, as when a disk is full.
    System,
}

/// Why something could not be done, in words for the user.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    trail: Option<Trail>,
}

/// The way from the position that was asked about to the trouble.
#[derive(Clone, Debug)]
pub(crate) struct Trail {
    /// Each move's place among its position's legal moves.
    pub moves: Vec<usize>,
    /// How many of the moves come before the cycle, when the rest are one.
    pub cycle_from: Option<usize>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        Error(Box::new(Details { kind, message: message.to_string(), trail: None }))
    }

    /// An error in what the user gave. The message should name the place and the cause.
    pub fn input(message: impl Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn rules(message: impl Display) -> Self {
        Self::new(ErrorKind::Rules, message)
    }

    pub(crate) fn unsupported(message: impl Display) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    /// `what` is the start of a sentence, such as "nimbers need".
    pub(crate) fn undeclared(what: &str) -> Self {
        Self::unsupported(format!(
            "{what} an impartial game, and this one does not declare itself so (a game of your own \
             does with `game.impartial = true` in Lua, or `fn impartial` in Rust)"
        ))
    }

    pub(crate) fn not_impartial(halt: Halt) -> Self {
        let because = match halt {
            Halt::Cycle => "play can repeat a position",
            Halt::ExtraTurn => "a move gives an extra turn",
            Halt::NoLoss => "an ending is a draw or a win for the player who cannot move",
            Halt::Margin => "an ending has a score other than -1",
            _ => "a move has a reward",
        };
        Self::unsupported(format!(
            "the game has no nimbers, sums or misère play, though it says it is impartial: {because}"
        ))
    }

    pub(crate) fn overflow() -> Self {
        Self::new(ErrorKind::Overflow, "overflow: a value does not fit in 64 bits")
    }

    /// What kind of error this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Puts `place` before the message.
    #[must_use]
    pub fn at(mut self, place: impl Display) -> Self {
        self.0.message = format!("{place}: {}", self.0.message);
        self
    }

    pub(crate) fn with_trail(mut self, trail: Option<Trail>) -> Self {
        self.0.trail = trail;
        self
    }

    pub(crate) fn trail(&self) -> Option<&Trail> {
        self.0.trail.as_ref()
    }

    /// Puts the moves of `before` ahead of the error's own.
    pub(crate) fn after(mut self, mut before: Trail) -> Self {
        if let Some(own) = self.0.trail.take() {
            before.cycle_from = own.cycle_from.map(|from| from + before.moves.len());
            before.moves.extend(own.moves);
        }
        self.with_trail(Some(before))
    }

    /// Adds to a solver's message the moves that lead from `start`, the state it was asked about,
    /// to the trouble.
    #[must_use]
    pub fn explain<G: Notation>(mut self, game: &G, start: &G::State) -> Self {
        if let Some(trail) = self.0.trail.take()
            && let Ok(Some(story)) = catch_panics(|| trail.tell(game, start))
        {
            self.0.message += &story;
        }
        self
    }

    /// Leaves the rules, whose methods cannot return an error, for the nearest [`catch`].
    pub(crate) fn raise(self) -> ! {
        panic::resume_unwind(Box::new(self))
    }
}

impl From<Limit> for Error {
    fn from(limit: Limit) -> Self {
        Self::new(ErrorKind::Limit(limit), limit)
    }
}

/// Calls into a game's rules, and returns the error they [raise](Error::raise), if any.
pub(crate) fn catch<T>(call: impl FnOnce() -> T) -> Result<T> {
    // A solver stores only finished values, so its tables are sound wherever it is left.
    panic::catch_unwind(AssertUnwindSafe(call)).map_err(|payload| match payload.downcast() {
        Ok(error) => *error,
        Err(payload) => panic::resume_unwind(payload),
    })
}

/// The same, and a panic in the rules is a flaw.
pub(crate) fn catch_panics<T>(call: impl FnOnce() -> T) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(|| catch(call))).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Error::new(ErrorKind::Flaw, format!("the game panics: {text}")))
    })
}

impl Trail {
    fn tell<G: Notation>(&self, game: &G, start: &G::State) -> Option<String> {
        let (before, cycle) = self.moves.split_at(self.cycle_from.unwrap_or(self.moves.len()));
        let mut state = start.clone();
        let before = name_moves(game, &mut state, before)?;
        // The trouble may be that the position cannot be shown.
        let shown = catch_panics(|| game.show(&state));
        let mut story = shown.map(|it| format!("\n  in the position: {it}")).unwrap_or_default();
        if !before.is_empty() {
            story += &format!("\n  after the moves: {before}");
        }
        if !cycle.is_empty() {
            story += &format!("\n  the cycle: {}", name_moves(game, &mut state, cycle)?);
        }
        Some(story)
    }
}

/// Plays `moves` and names them, leaving out the middle of a long line.
fn name_moves<G: Notation>(game: &G, state: &mut G::State, moves: &[usize]) -> Option<String> {
    const SHOWN_AT_EACH_END: usize = 20;
    let mut names = Vec::new();
    for (ply, &place) in moves.iter().enumerate() {
        let mv = game.moves(state).nth(place)?;
        if ply < SHOWN_AT_EACH_END || moves.len() - ply <= SHOWN_AT_EACH_END {
            names.push(game.show_move(state, &mv));
        } else if ply == SHOWN_AT_EACH_END {
            names.push(format!("... {} more ...", moves.len() - 2 * SHOWN_AT_EACH_END));
        }
        *state = game.play(state, &mv).next;
    }
    Some(names.join(", "))
}
