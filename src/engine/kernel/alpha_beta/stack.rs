//! What a worker's stack holds.

use crate::base::bounds::{Bounds, worth};
use crate::base::halt::Halt;
use crate::{Score, Step};

/// A state that waits to be searched, or is being searched.
pub(super) struct Node<S> {
    pub state: S,
    pub hash: u64,
    /// The reward of the move from the parent.
    pub reward: Score,
    pub priority: i32,
    /// The move's place in the parent's list.
    pub place: u32,
    /// For the learner: what is known of its replies, and its rank in the game's own order.
    pub replies: u8,
    pub rank: u8,
    pub again: bool,
    /// Whether its result is worth an entry in the table.
    pub tabled: bool,
    /// Whether it has been put off once, because another thread was searching it.
    pub deferred: bool,
}

/// The probe whether the node before `first` is worth at least `threshold`. Its undecided
/// children are the nodes from `first` on, up to the next frame's.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub threshold: Score,
    /// The most that the moves refuted so far can be worth.
    pub best: Score,
    pub nodes_before: u64,
    pub first: u32,
    /// The place of the reply that has just refuted one of its children at once, or else 0.
    pub refutation: u8,
    pub is_learned: bool,
    /// Whether the child being searched is marked as this thread's.
    pub marked: bool,
}

/// What a move's `bounds` say to the probe whether it is worth `threshold`.
#[inline(always)]
pub(super) fn verdict(
    reward: Score,
    again: bool,
    bounds: Bounds,
    threshold: Score,
) -> Result<Option<Score>, Halt> {
    let own = if again { bounds } else { bounds.negated() };
    let needed = threshold
        .checked_sub(reward)
        .filter(|it| it.unsigned_abs() < Score::MAX as u64 || reward == 0);
    let needed = needed.ok_or(Halt::Overflow)?;
    if own.low >= needed {
        worth(reward, true, own.low).map(Some)
    } else if own.high < needed {
        worth(reward, true, own.high).map(Some)
    } else {
        Ok(None)
    }
}

impl<S> Node<S> {
    #[inline(always)]
    pub fn new(Step { next: state, reward, again }: Step<S>, priority: i32, place: u32) -> Self {
        Node {
            state,
            hash: 0,
            reward,
            priority,
            place,
            replies: 0,
            rank: 0,
            again,
            tabled: true,
            deferred: false,
        }
    }

    /// The threshold that its state is asked about, if the move must be worth `threshold`.
    #[inline(always)]
    pub fn asked(&self, threshold: Score) -> Score {
        // `verdict` has made sure that these fit.
        if self.again { threshold - self.reward } else { 1 - (threshold - self.reward) }
    }

    /// The highest is searched first.
    #[inline(always)]
    pub fn order(&self) -> i64 {
        i64::from(self.priority) << 32 | i64::from(!self.place)
    }
}

pub(super) fn path<'w, S>(
    frames: &'w [Frame],
    nodes: &'w [Node<S>],
) -> impl Iterator<Item = &'w S> {
    frames.iter().map(|frame| &nodes[frame.first as usize - 1].state)
}
