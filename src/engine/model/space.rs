//! A game whose positions have numbers, for the dense solver.
//!
//! A *slice* is a set of positions that are alike, such as those with the same counts of pieces. Each
//! has an *index* in its slice, which its mirror images share. Many an index is of no position that
//! play can reach.

use super::{Settings, Solved, State};
use crate::Score;

/// The most positions whose moves are found at once.
pub(crate) const BATCH: usize = 32;

/// Tells a slice from all others of its game.
pub(crate) type SliceName = u128;

/// A value and its plies as one number. The greater is better for the player to move: a larger
/// value, a quicker win, a slower loss.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Merit(pub i64);

impl Merit {
    /// Below all others.
    pub const NONE: Merit = Merit(i64::MIN);
    pub const DRAW: Merit = Merit(0);
    pub const LARGEST_VALUE: Score = i32::MAX as Score;

    #[inline(always)]
    pub fn ending(value: Score) -> Self {
        Merit(value << 32)
    }

    /// What a move to this position is worth to the player who makes it.
    #[inline(always)]
    pub fn before(self, again: bool) -> Self {
        let later = self.0 - self.0.signum();
        Merit(if again { later } else { -later })
    }

    /// A position's merit follows from those of higher levels: larger margins, or fewer plies.
    #[inline(always)]
    pub fn level(self) -> u64 {
        self.0.unsigned_abs()
    }

    pub fn solved(self) -> Solved {
        let margin = self.level().div_ceil(1 << 32);
        let plies = ((margin << 32) - self.level()) as u32;
        Solved { plies, reaches_cycle: true, ..Solved::ending(margin as Score * self.0.signum()) }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct SliceKind {
    /// How many indices it has. It saturates.
    pub size: u64,
    /// What all its positions are worth, if they are worth the same.
    pub merit: Option<Merit>,
    pub is_over: bool,
    /// Its name in a database. Slices that differ only by a hint share that, and their indices.
    pub stored_as: SliceName,
}

/// A kind of move out of a slice. A game has few, so they tell the ways back without a list of moves.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Change {
    /// The slice at the other end.
    pub slice: u32,
    pub again: bool,
    /// What the move does, in the game's own code.
    pub effect: u64,
}

impl Change {
    /// An effect that cannot be undone.
    pub const UNTOLD: u64 = u64::MAX;
}

/// A move between a position of a batch and another.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub index: u64,
    pub effect: u64,
    pub slice: u32,
    /// The position's place in the batch.
    pub lane: u8,
    pub again: bool,
}

/// The moves of a batch.
#[derive(Default)]
pub(crate) struct Links {
    pub links: Vec<Link>,
    /// The lengths of the runs that they come in. All of a run lead to one slice.
    pub runs: Vec<usize>,
    /// For each position, the best of its moves into slices that have a merit; or its ending.
    pub merits: [Merit; BATCH],
    /// The slices that moves lead to and that have yet to be added. Such moves have no links.
    pub unknown: Vec<SliceName>,
}

/// Which links are wanted. Unless all are, there are none into a slice that has a merit, nor from a
/// position that wins at once by as much as can be won.
#[derive(Clone, Copy, Default)]
pub(crate) struct Wanted<'w> {
    pub all: bool,
    pub effects: bool,
    /// By slice: one link into any of those that are marked will do for a position.
    pub one_into: &'w [bool],
    /// About so many moves of each position will do. No ending is then told.
    pub few: Option<usize>,
}

/// Makes a game's space, if it has one. The flag tells whether a position and its twin with the
/// colours swapped may share an index.
pub(crate) type MakeSpace =
    std::sync::Arc<dyn Fn(Settings, bool) -> Option<Box<dyn Space>> + Send + Sync>;

/// Slices are numbered from 0, as they are added.
pub(crate) trait Space: Send + Sync {
    fn name(&self, state: &State) -> SliceName;
    /// `None` if no slice has that name.
    fn kind(&self, name: SliceName) -> Option<SliceKind>;
    fn number(&self, name: SliceName) -> Option<u32>;
    fn add(&mut self, name: SliceName) -> u32;
    fn index(&self, slice: u32, state: &State) -> u64;
    fn state(&self, slice: u32, index: u64) -> State;
    fn folds_colours(&self) -> bool;
    /// A hash of all that the names of slices and the effects depend on.
    fn signature(&self) -> u64;
    /// Gets ready to undo these changes, each from its slice, and no others.
    fn prepare_to_undo(&mut self, changes: &[(u32, Change)]);
    fn mover(&self) -> Box<dyn Mover + '_>;
}

/// Finds moves on one thread, for at most [`BATCH`] positions at a time. It raises what goes wrong.
pub(crate) trait Mover {
    fn children(&mut self, slice: u32, indices: &[u64], wanted: Wanted, found: &mut Links);
    /// Every position from which a prepared change leads to one of these, and perhaps others.
    fn parents(&mut self, slice: u32, indices: &[u64], found: &mut Links);
}
