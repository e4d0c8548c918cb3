//! Move ordering that is learned, for games that give none.
//!
//! A move that refutes after others have failed gains what they lose, so an order that is right
//! is left alone. Generic code cannot compare moves, so a move is known by what it changes: on a
//! board, that is its cell.

use std::hash::{Hash, Hasher};

/// What stands for a move.
pub(super) type Signature = u8;

/// The last few moves of a position that have failed.
#[derive(Clone, Copy, Default)]
pub(super) struct Failures {
    signatures: u32,
    count: u8,
}

/// Each move's merit, at even and at odd depths.
pub(super) struct History(Box<[[i32; 256]; 2]>);

/// All the words that a state hashes, laid over one another. Which player has which word does
/// not matter to it.
#[inline(always)]
pub(super) fn footprint(state: &impl Hash) -> u64 {
    struct Overlay(u64);

    impl Hasher for Overlay {
        #[inline(always)]
        fn write(&mut self, bytes: &[u8]) {
            for chunk in bytes.chunks(8) {
                self.0 |= chunk.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
            }
        }

        #[inline(always)]
        fn write_u64(&mut self, word: u64) {
            self.0 |= word;
        }

        fn finish(&self) -> u64 {
            self.0
        }
    }

    let mut overlay = Overlay(0);
    state.hash(&mut overlay);
    overlay.finish()
}

/// The signature of the move between two footprints.
#[inline(always)]
pub(super) fn signature(before: u64, after: u64) -> Signature {
    // A de Bruijn sequence, under which no two single bits collide.
    ((before ^ after).wrapping_mul(0x03f7_9d71_b4cb_0a89) >> 56) as Signature
}

impl History {
    pub fn new() -> Self {
        History(Box::new([[0; 256]; 2]))
    }

    #[inline(always)]
    pub fn merit(&self, depth: usize, signature: Signature, place: u32) -> i32 {
        self.0[depth % 2][usize::from(signature)].saturating_sub(SLOPE * place.min(1 << 16) as i32)
    }

    /// Takes in that a move has refuted, or has failed after `failures`.
    #[inline(always)]
    pub fn record(
        &mut self,
        depth: usize,
        signature: Signature,
        refuted: bool,
        failures: &mut Failures,
    ) {
        if !refuted {
            failures.signatures = failures.signatures << 8 | u32::from(signature);
            failures.count = (failures.count + 1).min(4);
            return;
        }
        let merits = &mut self.0[depth % 2];
        for failed in failures.signatures.to_le_bytes().into_iter().take(failures.count.into()) {
            merits[usize::from(failed)] = merits[usize::from(failed)].saturating_sub(1);
            merits[usize::from(signature)] = merits[usize::from(signature)].saturating_add(1);
        }
    }
}

/// The merit that one place in the game's own order is worth.
const SLOPE: i32 = 16;
