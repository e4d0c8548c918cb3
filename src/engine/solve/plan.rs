//! What `auto` does: the search that it begins a question with, and the one it turns to next.

use super::methods::Method;
use crate::base::halt::Halt;

/// All that the plan depends on.
pub(super) struct Situation {
    /// A board script in which a stone only helps its owner, and play has not shown that both can win.
    pub has_zones: bool,
    /// A sum of impartial games, in normal play.
    pub is_impartial_sum: bool,
    pub is_loopy_sum: bool,
    /// A partizan position that is a sum, or often becomes one in a move.
    pub falls_apart: bool,
    /// The game says so, and play has not shown otherwise.
    pub is_impartial: bool,
    /// The width of the key, if it indexes an array.
    pub array: Option<u32>,
    pub has_bounds: bool,
    pub is_acyclic: bool,
    /// Many states are asked about, so that little can be pruned.
    pub wants_many: bool,
    pub sign_is_enough: bool,
}

type Condition = fn(&Situation) -> bool;

/// The first row that holds decides. docs/architecture.md has the same table.
const PLAN: [(Method, Condition); 9] = [
    (Method::Loopy, |it| it.is_loopy_sum),
    (Method::Zones, |it| it.has_zones),
    (Method::Nimbers, |it| it.is_impartial_sum),
    (Method::Sums, |it| it.falls_apart),
    (Method::Minimax, |it| it.array.is_some() && it.wants_many && it.has_bounds),
    (Method::Nimbers, |it| it.is_impartial),
    (Method::Minimax, |it| it.array.is_some() && (it.wants_many || !it.is_acyclic)),
    (Method::WinLose, |it| it.array.is_some_and(|bits| bits <= 18) && it.sign_is_enough),
    (Method::Minimax, |it| it.array.is_some() && !it.has_bounds),
];

pub(super) fn first(situation: &Situation) -> Method {
    PLAN.iter().find(|row| row.1(situation)).map_or(Method::AlphaBeta, |row| row.0)
}

/// What follows a search that has stopped for something that another can deal with.
pub(super) enum Fallback {
    /// The game is not what it seemed: make a new plan.
    Replan,
    Use(Method),
}

pub(super) fn fallback(method: Method, halt: Halt) -> Option<Fallback> {
    match (method, halt) {
        (Method::Nimbers, Halt::Reward | Halt::ExtraTurn | Halt::NoLoss | Halt::Margin) => {
            Some(Fallback::Replan)
        }
        (_, Halt::Unsuited) => Some(Fallback::Replan),
        (_, Halt::Cycle) => Some(Fallback::Use(Method::Retrograde)),
        (_, Halt::Reward) => Some(Fallback::Use(Method::Minimax)),
        _ => None,
    }
}
