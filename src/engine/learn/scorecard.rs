//! How good a game's own order of moves is, and so whether to learn one.

use crate::base::threshold;

/// The nodes from which on a position's order counts.
const COSTLY: u64 = threshold(64, 2);
/// An order that the game gives is doubted only after a turn of so many nodes. Learning takes about
/// that long to pay, and pays only where the order misses more than one refutation in six.
const PATIENCE: u64 = threshold(1 << 20, 8);

#[derive(Default)]
pub(crate) struct Scorecard {
    /// How many positions' moves the game has put in order, and how many not.
    ordered: u64,
    unordered: u64,
    /// The costly positions that a move has refuted, and those whose work went mostly on other moves.
    refuted: u64,
    missed: u64,
}

impl Scorecard {
    #[inline(always)]
    pub fn note_order(&mut self, is_given: bool) {
        *if is_given { &mut self.ordered } else { &mut self.unordered } += 1;
    }

    /// A move that took so many `nodes` has refuted a position that took `all`.
    #[inline(always)]
    pub fn note_refutation(&mut self, nodes: u64, all: u64) {
        if all >= COSTLY {
            self.refuted += 1;
            self.missed += u64::from(2 * nodes < all);
        }
    }

    pub fn has_order(&self) -> bool {
        self.ordered > self.unordered
    }

    /// Whether to learn, in a question whose next turn has so many nodes.
    pub fn calls_for_learning(&self, turn: u64) -> bool {
        self.unordered > self.ordered || (turn >= PATIENCE && 6 * self.missed > self.refuted)
    }
}
