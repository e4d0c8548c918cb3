//! A game's value, and who wins it.

use std::fmt;

use crate::game::Side;

/// Who wins a game, whoever begins. It prints as `L`, `R`, `N` or `P`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OutcomeClass {
    /// Left wins.
    Left,
    /// Right wins.
    Right,
    /// The player who moves first wins.
    Next,
    /// The other one wins.
    Previous,
}

impl OutcomeClass {
    pub(crate) fn is_won_by(self, first: Side) -> bool {
        self == OutcomeClass::Next
            || self == if first == Side::Left { OutcomeClass::Left } else { OutcomeClass::Right }
    }
}

impl fmt::Display for OutcomeClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["L", "R", "N", "P"][*self as usize])
    }
}

/// A game's value, as its number in the [`Forms`](super::Forms) that made it. Equal games have equal forms.
///
/// It means nothing to any other `Forms`, which may panic or take it for another value. To carry one
/// over, [`show`](super::Forms::show) it and [`parse`](super::Forms::parse) the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Form(pub(crate) u32);

impl Form {
    /// The game in which neither side can move. It belongs to every [`Forms`](super::Forms).
    pub const ZERO: Form = Form(0);
}
