//! What can go wrong, and the moves that led there.

use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};

use super::halt::{Halt, Limit};

/// A result whose error is grundy's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    /// Play can reach a cycle that pays a reward, so the game has no value.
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

    pub(crate) fn misere_form() -> Self {
        Self::unsupported("canonical forms are for normal play; `solve` takes --misere")
    }

    pub(crate) fn keyless() -> Self {
        Self::rules("the game declares `key_bits` but has no `key`")
    }

    #[cold]
    pub(crate) fn raise_wide_key(key: u128, bits: u32) -> ! {
        Self::rules(format!("the key {key} is wider than the {bits} bits of `key_bits`")).raise()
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

    pub(crate) fn rewarded_cycle() -> Self {
        Self::new(ErrorKind::CycleWithReward, "a reward lies on a cycle, so the game has no value")
    }

    pub(crate) fn overflow() -> Self {
        Self::new(ErrorKind::Overflow, "overflow: a value does not fit in 64 bits")
    }

    /// What kind of error this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The limit that was reached, or else the error itself.
    pub(crate) fn into_limit(self) -> Result<Limit> {
        if let ErrorKind::Limit(limit) = self.kind() { Ok(limit) } else { Err(self) }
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

    /// Puts the story that `tell` makes of the trail after the message.
    pub(crate) fn narrate(mut self, tell: impl FnOnce(Trail) -> Option<String>) -> Self {
        self.0.message.extend(self.0.trail.take().and_then(tell));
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

/// For deep or hot code, which returns plain values and raises the limit that halts it.
pub(crate) trait OrRaise<T> {
    fn or_raise(self) -> T;
}

impl<T> OrRaise<T> for Result<T, Halt> {
    #[inline(always)]
    fn or_raise(self) -> T {
        self.unwrap_or_else(|halt| Error::from(halt.limit()).raise())
    }
}
