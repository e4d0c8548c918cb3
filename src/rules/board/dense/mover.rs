//! The moves of a batch of positions, forwards and backwards, from indices to indices.

use std::ops::ControlFlow;

use super::super::bytecode::Bytecode;
use super::super::description::Status;
use super::super::machine::Register;
use super::super::state::{OVERFLOW, Word};
use super::columns::{Column, Columns, Made, PLANES, each_lane, run, tuned};
use super::index::{Planes, SWAPPED};
use super::sorter::Sorter;
use super::space::BoardSlices;
use super::undo::note_effects;
use crate::engine::model::{BATCH, Link, Links, Merit, Mover, SliceName, Wanted};

pub(super) struct BoardMover<'s, W> {
    pub space: &'s BoardSlices<W>,
    pub columns: Columns<W>,
    pub sorter: Sorter<W>,
}

/// What the positions of a batch share.
#[derive(Clone, Copy)]
struct BatchFacts {
    turn: u64,
    /// A bit for each plane that their code takes to be empty, and its register for the empty set.
    empty: u32,
    none: Register,
}

impl<W: Word> BoardSlices<W> {
    /// Adds the moves that have been `made`. Lanes that reach the same slice go together.
    #[inline(always)]
    fn link(
        &self,
        made: Made<W>,
        from: BatchFacts,
        wanted: Wanted,
        sorter: &mut Sorter<W>,
        found: &mut Links,
    ) {
        let Made { registers, planes, rest, mut lanes, sources } = made;
        let mut counts = [0_u64; BATCH];
        let mut effects = [0; BATCH];
        let live = Column::new(|lane| {
            if u64::from(lanes) >> lane & 1 == 1 { self.code.all } else { W::default() }
        });
        for (plane, &register) in planes.iter().enumerate() {
            let before = if from.empty >> plane & 1 == 1 { from.none } else { PLANES + plane };
            let after = &registers[register];
            let shift = plane as u32 * self.count_bits;
            if register != from.none {
                counts
                    .iter_mut()
                    .zip(&after.0)
                    .for_each(|(counts, set)| *counts |= u64::from(set.count()) << shift);
            }
            if wanted.effects && self.needs_effects && register != before {
                note_effects(&mut effects, plane, [&registers[before], after, &live]);
            }
        }
        let source = |lane: usize| usize::from(sources[lane]) % BATCH;
        while let Some(first) = each_lane(lanes).next() {
            let is_same =
                |lane: usize| (counts[lane] == counts[first]) & (rest.0[lane] == rest.0[first]);
            let mut same = lanes & Column::<W>::mask(is_same);
            lanes ^= same;
            let rest = rest.0[first].number() as u64 & self.rest_mask;
            if rest & OVERFLOW != 0 {
                self.code.overflow((rest ^ OVERFLOW) as usize);
            }
            let again = rest & 1 == from.turn;
            if let Some(merit) = self.merit(rest) {
                let offer = merit.before(again);
                each_lane(same)
                    .map(source)
                    .for_each(|lane| found.merits[lane] = found.merits[lane].max(offer));
                if !wanted.all {
                    continue;
                }
            }
            let name = SliceName::from(rest) << 64 | SliceName::from(counts[first]);
            let Some(&(slice, view)) = self.numbers.get(&name) else {
                found.unknown.push(self.folded(name));
                continue;
            };
            if wanted.one_into.get(slice as usize) == Some(&true) {
                for lane in each_lane(same) {
                    same &= !((sorter.linked >> source(lane) & 1) << lane);
                    sorter.linked |= 1 << source(lane);
                }
            }
            let bin = sorter.bin(slice, view);
            let needed = self.slices[slice as usize].digits.planes(view);
            let count = same.count_ones() as usize;
            let mut own = [0; BATCH];
            own[..count].iter_mut().for_each(|lane| {
                *lane = same.trailing_zeros() as u8;
                same &= same - 1;
            });
            let own = own[..count].iter().map(|&lane| usize::from(lane) % BATCH);
            for (sets, &plane) in bin.sets.iter_mut().zip(needed) {
                let column = &registers[planes[plane]].0;
                sets.extend(own.clone().map(|lane| column[lane]));
            }
            let link = |lane: usize| Link {
                index: 0,
                effect: effects[lane],
                slice,
                lane: sources[lane],
                again,
            };
            bin.links.extend(own.map(link));
        }
    }
}

impl<W: Word> BoardMover<'_, W> {
    #[inline(always)]
    fn load(&mut self, code: &Bytecode<W>, slice: u32, indices: &[u64]) {
        let BoardSlices { indexer, slices, .. } = self.space;
        self.columns.prepare(code);
        let slice = &slices[slice as usize];
        let (planes, counters) = self.columns.positions[PLANES..].split_at_mut(code.planes);
        for (lane, &index) in indices.iter().enumerate() {
            let own = indexer.planes(&slice.digits, index);
            planes.iter_mut().zip(own).for_each(|(column, plane)| column.0[lane % BATCH] = plane);
        }
        for (column, (lowest, mask)) in counters.iter_mut().zip(&code.fields.counters) {
            *column = Column::new(|_| W::from_number((slice.rest >> lowest & mask) as i64));
        }
    }

    /// Deals with the lanes that have no move: each passes, or else the game is over.
    #[inline(never)]
    fn conclude(
        &mut self,
        code: &Bytecode<W>,
        rest: u64,
        from: BatchFacts,
        mut stuck: u32,
        wanted: Wanted,
        found: &mut Links,
    ) {
        let side = &code.sides[rest as usize & 1];
        if side.passes && code.fields.status_in(rest) == Status::Open {
            let lanes =
                self.columns.moves(code, !rest as usize & 1, stuck, |_| ControlFlow::Continue(()));
            let made = Made {
                registers: &self.columns.positions,
                planes: &(PLANES..PLANES + code.planes).collect::<Vec<_>>(),
                rest: &Column::new(|_| W::from_number((rest ^ 1) as i64)),
                sources: &std::array::from_fn(|lane| lane as u8),
                lanes,
            };
            self.space.link(made, from, wanted, &mut self.sorter, found);
            stuck ^= lanes;
        }
        let registers = &mut self.columns.positions;
        side.score.iter().for_each(|(program, _)| run(program, registers, code.all));
        for lane in each_lane(stuck) {
            let score = side.score.as_ref().map(|it| registers[it.1].0[lane].number());
            found.merits[lane] = score.map_or(self.space.stuck, Merit::ending);
        }
    }
}

impl<W: Word> Mover for BoardMover<'_, W> {
    fn children(&mut self, slice: u32, indices: &[u64], wanted: Wanted, found: &mut Links) {
        let space = self.space;
        let rest = space.slices[slice as usize].rest;
        let (code, empty) = space.code_for(slice);
        // The constants are in order, and the empty set is always among them.
        let from = BatchFacts { turn: rest & 1, empty, none: code.constants[0].1 };
        let mut stuck = u32::MAX >> (BATCH - indices.len());
        let mut left = wanted.few.map_or(usize::MAX, |few| few * indices.len());
        self.sorter.linked = 0;
        found.merits = [Merit::NONE; BATCH];
        tuned::<W>(
            #[inline(always)]
            || {
                self.load(code, slice, indices);
                if code.fields.status_in(rest) == Status::Open {
                    stuck ^= self.columns.moves(
                        code,
                        rest as usize & 1,
                        stuck,
                        #[inline(always)]
                        |made| {
                            left = left.saturating_sub(made.lanes.count_ones() as usize);
                            space.link(made, from, wanted, &mut self.sorter, found);
                            if left == 0 {
                                ControlFlow::Break(())
                            } else {
                                ControlFlow::Continue(())
                            }
                        },
                    );
                }
            },
        );
        if stuck != 0 && wanted.few.is_none() {
            self.conclude(code, rest, from, stuck, wanted, found);
        }
        let wins = |lane: usize| u32::from(!wanted.all && found.merits[lane] == space.best) << lane;
        self.sorter.flush(space, (0..BATCH).map(wins).sum(), found);
    }

    fn parents(&mut self, slice: u32, indices: &[u64], found: &mut Links) {
        let BoardSlices { indexer, slices, is_piece, swap, cells, .. } = self.space;
        let own = &slices[slice as usize];
        tuned::<W>(
            #[inline(always)]
            || {
                for (lane, &index) in (0..).zip(indices) {
                    let mut planes = indexer.planes(&own.digits, index);
                    for (view, undos) in own.undos.iter().enumerate().filter(|it| !it.1.is_empty())
                    {
                        if let Some((swap, back)) = swap.as_ref().filter(|_| view == SWAPPED) {
                            let seen: Planes<W> = planes;
                            planes
                                .iter_mut()
                                .zip(&swap.planes)
                                .for_each(|(it, &own)| *it = back.of(seen[own]));
                        }
                        let pieces = planes.iter().zip(is_piece).filter(|it| *it.1);
                        let occupied = pieces.fold(W::default(), |all, it| all | *it.0);
                        undos.apply(
                            &mut planes,
                            occupied,
                            *cells,
                            #[inline(always)]
                            |undo, before| {
                                let bin = self.sorter.bin(undo.from, 0);
                                let needed = slices[undo.from as usize].digits.planes(0);
                                bin.sets
                                    .iter_mut()
                                    .zip(needed)
                                    .for_each(|(sets, &plane)| sets.push(before[plane]));
                                bin.links.push(Link {
                                    index: 0,
                                    effect: 0,
                                    slice: undo.from,
                                    lane,
                                    again: undo.again,
                                });
                            },
                        );
                    }
                }
            },
        );
        self.sorter.flush(self.space, 0, found);
    }
}
