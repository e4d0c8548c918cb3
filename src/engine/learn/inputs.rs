//! A move as the net sees it: the bits that its state hashes, and what else is known of it.

use std::hash::{Hash, Hasher};

use crate::Score;

pub(super) type Word = [u8; 8];

/// The most words of a state that count.
pub(super) const WIDEST: usize = 64;

/// What is known of a move besides the state that it leads to.
#[derive(Clone, Copy)]
pub(crate) struct Context {
    /// Which net it is for.
    pub(super) side: u8,
    pub(super) question: u8,
    pub(super) replies: u8,
    pub(super) rank: u8,
}

impl Context {
    pub const REPLIES: usize = 64;
    pub const RANKS: usize = 8;

    /// For a move that must be worth `threshold`, after which the rest must be worth `rest`.
    /// `replies` is any number below [`Context::REPLIES`] that describes them, or 0.
    #[inline(always)]
    pub fn new(threshold: Score, rest: Score, again: bool, replies: u8, rank: u8) -> Self {
        let question = 2 * (rest.clamp(-31, 32) + 31) as u8 + u8::from(again);
        Context {
            side: (threshold > 0).into(),
            question,
            replies,
            rank: rank.min(Self::RANKS as u8 - 1),
        }
    }
}

/// How states are laid out as words, so that a cell of a board keeps its place.
#[derive(Clone)]
pub(crate) struct Encoding {
    /// A typical state. Only what differs from it is an input, so that few are.
    pub(super) reference: Vec<u64>,
    /// Whether a variant numbered 1 and what follows it are one byte, as for `Some(player)`.
    pub(super) joins_variants: bool,
}

impl Encoding {
    /// The encoding that suits the `sample`, which has at least one state.
    pub fn new<'s, S: Hash + 's>(sample: &mut dyn Iterator<Item = &'s S>) -> Self {
        let mut readings = [Vec::new(), Vec::new()];
        for state in sample.take(64) {
            for (joins_variants, reading) in [false, true].into_iter().zip(&mut readings) {
                let mut words = [Word::default(); WIDEST];
                reading.push((write(state, joins_variants, &mut words), words));
            }
        }
        Self::choose(&readings)
    }

    fn choose(readings: &[Vec<(usize, [Word; WIDEST])>; 2]) -> Self {
        let varies = |joined: bool| {
            let reading = &readings[usize::from(joined)];
            reading.iter().any(|it| it.0 != reading[0].0)
        };
        let joins_variants = varies(false) && !varies(true);
        let reading = &readings[usize::from(joins_variants)];
        let longest = reading.iter().map(|it| it.0).max().unwrap_or(0);
        let bytes = if varies(joins_variants) { 2 * longest } else { longest };
        let words = &reading[0].1[..bytes.div_ceil(8).clamp(1, WIDEST)];
        Encoding {
            reference: words.iter().copied().map(u64::from_le_bytes).collect(),
            joins_variants,
        }
    }

    /// How many words a state takes.
    pub(super) fn width(&self) -> usize {
        self.reference.len()
    }

    #[inline(always)]
    pub(super) fn append(&self, state: &impl Hash, words: &mut Vec<Word>) {
        let first = words.len();
        words.extend(std::iter::repeat_n(Word::default(), self.width()));
        write(state, self.joins_variants, &mut words[first..]);
    }
}

/// Writes as much of a state as fits, and tells how many bytes it has.
#[inline(always)]
fn write(state: &impl Hash, joins_variants: bool, words: &mut [Word]) -> usize {
    let mut writer = Writer { bytes: words.as_flattened_mut(), at: 0, joins_variants, carry: 0 };
    state.hash(&mut writer);
    writer.at
}

struct Writer<'w> {
    bytes: &'w mut [u8],
    at: usize,
    joins_variants: bool,
    /// 1 after a variant that is to be joined with the next byte.
    carry: u8,
}

impl Hasher for Writer<'_> {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        let rest = self.bytes.get_mut(self.at..).unwrap_or_default();
        match rest.get_mut(..bytes.len()) {
            Some(room) => room.copy_from_slice(bytes),
            None => rest.iter_mut().zip(bytes).for_each(|(room, byte)| *room = *byte),
        }
        self.at += bytes.len();
    }

    #[inline(always)]
    fn write_u8(&mut self, byte: u8) {
        let byte = byte.wrapping_add(std::mem::take(&mut self.carry));
        self.write(&[byte]);
    }

    /// The number of an enum's variant.
    #[inline(always)]
    fn write_isize(&mut self, variant: isize) {
        match self.joins_variants && variant == 1 && self.carry == 0 {
            true => self.carry = 1,
            false => self.write_u8(variant as u8),
        }
    }

    fn finish(&self) -> u64 {
        0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_keeps_its_place_whatever_the_others_hold() {
        let boards = [[None, None, Some(true)], [Some(false), Some(true), Some(true)]];
        let (encoding, mut words) = (Encoding::new(&mut boards.iter()), Vec::new());
        boards.iter().for_each(|board| encoding.append(board, &mut words));
        let cells = |board: usize| {
            &words[board * encoding.width()..].as_flattened()[size_of::<usize>()..][..3]
        };
        assert_eq!([cells(0), cells(1)], [[0, 0, 2], [1, 2, 2]]);
    }
}
