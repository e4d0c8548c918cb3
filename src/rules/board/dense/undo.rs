//! What a move does to the planes, as one word; and the moves that may have led to a position.
//!
//! An *effect* is a list of toggles of 12 bits each: whether a piece comes or goes, its plane counted
//! from 1, and its cell.

use super::super::facts::symmetry::Permutation;
use super::super::state::Word;
use super::columns::Column;
use super::index::Planes;
use crate::engine::model::{BATCH, Change};

const COMES: u64 = 1 << 11;

#[inline(always)]
fn toggles(mut effect: u64) -> impl Iterator<Item = (bool, usize, u8)> {
    std::iter::from_fn(move || {
        let toggle = (effect != 0).then_some(effect & 0xfff)?;
        effect >>= 12;
        Some((toggle & COMES != 0, (toggle >> 7 & 15) as usize - 1, toggle as u8 & 127))
    })
}

#[inline(always)]
fn toggle(comes: bool, plane: usize, cell: u32) -> u64 {
    (u64::from(comes) * COMES) | (plane as u64 + 1) << 7 | u64::from(cell)
}

/// Adds what has changed in one plane to the effects of the lanes that are full in `live`.
#[inline(always)]
pub(super) fn note_effects<W: Word>(
    effects: &mut [u64; BATCH],
    plane: usize,
    [before, after, live]: [&Column<W>; 3],
) {
    let mut changed = Column::new(|lane| (before.0[lane] ^ after.0[lane]) & live.0[lane]);
    while !changed.0.iter().fold(W::default(), |any, &it| any | it).is_empty() {
        for (lane, effect) in effects.iter_mut().enumerate() {
            let cells = changed.0[lane];
            let rest = cells.without_first();
            let own = toggle(
                !((cells ^ rest) & after.0[lane]).is_empty(),
                plane,
                cells.below_first().count(),
            );
            let longer = if *effect >> 48 == 0 { *effect << 12 | own } else { Change::UNTOLD };
            *effect = if cells.is_empty() { *effect } else { longer };
            changed.0[lane] = rest;
        }
    }
}

/// A move into a slice.
#[derive(Clone, Copy)]
pub(super) struct Undo<W> {
    /// The cells that it leaves empty.
    vacated: W,
    /// The planes and cells that it toggles, and then cells that do not exist.
    toggles: [(u8, u8); 5],
    /// The toggles that its group and those cells do not vouch for.
    doubts: u64,
    pub from: u32,
    pub again: bool,
}

impl<W: Word> Undo<W> {
    #[inline(always)]
    fn toggle(&self, planes: &mut Planes<W>) {
        for &(plane, cell) in self.toggles.iter().take_while(|it| it.1 != u8::MAX) {
            planes[usize::from(plane)] = planes[usize::from(plane)] ^ W::bit(cell);
        }
    }
}

/// The moves into one slice that are seen in one view, by the first piece that each brings.
#[derive(Default)]
pub(super) struct Undos<W> {
    undos: Vec<Undo<W>>,
    /// Where the moves of each plane and cell begin. The last group is of those that bring nothing.
    starts: Vec<u32>,
    /// The planes that have any.
    planes: Vec<usize>,
}

impl<W: Word> Undos<W> {
    /// The index has only one of a position's mirror images, so each change counts in all of them.
    pub fn new(
        changes: &[(u32, Change)],
        is_piece: &[bool],
        cells: usize,
        symmetries: &[Permutation],
    ) -> Self {
        let mut all = Vec::new();
        for &(from, Change { again, effect, .. }) in changes {
            for symmetry in symmetries.iter().map(Some).chain([None]) {
                let turn = |cell: u8| symmetry.map_or(cell.into(), |it| it[usize::from(cell)]);
                let mut turned: Vec<_> =
                    toggles(effect).map(|it| (it.0, it.1, turn(it.2))).collect();
                turned.sort_unstable();
                let first = turned.iter().find(|it| it.0);
                let group = first.map_or(is_piece.len() * cells, |it| it.1 * cells + it.2);
                let effect =
                    turned.iter().fold(0, |all, it| all << 12 | toggle(it.0, it.1, it.2 as u32));
                all.push((group, from, again, effect));
            }
        }
        all.sort_unstable();
        all.dedup();
        let undo = |&(group, from, again, effect): &(usize, u32, bool, u64)| {
            let pieces = |comes: bool| {
                let own = toggles(effect).filter(|it| it.0 == comes && is_piece[it.1]);
                own.fold(W::default(), |all, it| all | W::bit(it.2))
            };
            let mut all = [(0, u8::MAX); 5];
            all.iter_mut().zip(toggles(effect)).for_each(|(own, it)| *own = (it.1 as u8, it.2));
            let is_doubtful = |&(comes, plane, cell): &(bool, usize, u8)| match comes {
                true => plane * cells + usize::from(cell) != group,
                false => !is_piece[plane],
            };
            let doubts = toggles(effect)
                .filter(is_doubtful)
                .fold(0, |all, it| all << 12 | toggle(it.0, it.1, it.2.into()));
            Undo { vacated: pieces(false) & !pieces(true), toggles: all, doubts, from, again }
        };
        let groups = 0..if all.is_empty() { 0 } else { is_piece.len() * cells + 2 };
        let starts = groups.map(|group| all.partition_point(|it| it.0 < group) as u32).collect();
        let planes =
            (0..is_piece.len()).filter(|&plane| all.iter().any(|it| it.0 / cells == plane));
        Undos { undos: all.iter().map(undo).collect(), starts, planes: planes.collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.undos.is_empty()
    }

    /// Hands `found` each move that fits a position, with the planes before it. Pieces are on the `occupied` cells.
    #[inline(always)]
    pub fn apply(
        &self,
        planes: &mut Planes<W>,
        occupied: W,
        cells: usize,
        mut found: impl FnMut(&Undo<W>, &Planes<W>),
    ) {
        let mut places = self.planes.iter();
        let mut first = 0;
        let mut pieces = W::default();
        let mut group = Some(self.starts.len() - 2);
        while let Some(at) = group {
            for undo in &self.undos[self.starts[at] as usize..self.starts[at + 1] as usize] {
                let fits = |(comes, plane, cell): (bool, usize, u8)| {
                    (planes[plane] & W::bit(cell)).is_empty() != comes
                };
                if (undo.vacated & occupied).is_empty() && toggles(undo.doubts).all(fits) {
                    undo.toggle(planes);
                    found(undo, planes);
                    undo.toggle(planes);
                }
            }
            while pieces.is_empty()
                && let Some(&plane) = places.next()
            {
                first = plane * cells;
                pieces = planes[plane];
            }
            group = (!pieces.is_empty()).then(|| first + usize::from(pieces.pop()));
        }
    }
}
