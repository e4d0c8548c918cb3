//! The moves of a batch of positions, forwards and backwards, from indices to indices.

use super::super::description::Status;
use super::super::machine;
use super::super::state::{MOST_PLANES, OVERFLOW, Word};
use super::columns::{Column, Columns, PLANES};
use super::index::{Planes, SWAPPED};
use super::sorter::{Sorter, tuned};
use super::space::Slices;
use super::undo::note_effects;
use crate::engine::model::{BATCH, Link, Links, Merit, Mover, SliceName, Wanted};

pub(super) struct BoardMover<'s, W> {
    pub space: &'s Slices<W>,
    pub columns: Columns<W>,
    pub sorter: Sorter<W>,
}

#[inline(always)]
fn each_lane(mut lanes: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (lanes != 0).then(|| lanes.trailing_zeros() as usize % BATCH)?;
        lanes &= lanes - 1;
        Some(lane)
    })
}

/// A move in some lanes, by the registers that hold what it leads to.
struct Made<'m, W> {
    registers: &'m [Column<W>],
    planes: &'m [usize],
    rest: &'m Column<W>,
    lanes: u32,
}

impl<W: Word> Slices<W> {
    /// Adds the moves that have been `made` on this `turn`. Lanes that reach the same slice go together.
    #[inline(always)]
    fn link(
        &self,
        made: Made<W>,
        turn: u64,
        wanted: Wanted,
        sorter: &mut Sorter<W>,
        found: &mut Links,
    ) {
        let Made { registers, planes, rest, mut lanes } = made;
        let mut counts = [0_u64; BATCH];
        let mut effects = [0; BATCH];
        for (plane, &register) in planes.iter().enumerate() {
            let after = &registers[register];
            let shift = plane as u32 * self.count_bits;
            (0..BATCH).for_each(|lane| counts[lane] |= u64::from(after.0[lane].count()) << shift);
            if wanted.effects && self.needs_effects && register != PLANES + plane {
                note_effects(&mut effects, plane, [&registers[PLANES + plane], after], lanes);
            }
        }
        while let Some(first) = each_lane(lanes).next() {
            let is_same =
                |lane: usize| (counts[lane] == counts[first]) & (rest.0[lane] == rest.0[first]);
            let same =
                lanes & (0..BATCH).fold(0, |all, lane| all | u32::from(is_same(lane)) << lane);
            lanes ^= same;
            let rest = rest.0[first].number() as u64 & self.rest_mask;
            if rest & OVERFLOW != 0 {
                self.code.overflow((rest ^ OVERFLOW) as usize);
            }
            let again = rest & 1 == turn;
            if let Some(merit) = self.merit(rest) {
                let offer = merit.before(again);
                each_lane(same).for_each(|lane| found.merits[lane] = found.merits[lane].max(offer));
                if !wanted.all {
                    continue;
                }
            }
            let name = SliceName::from(rest) << 64 | SliceName::from(counts[first]);
            let Some(&(slice, view)) = self.numbers.get(&name) else {
                found.unknown.push(self.folded(name));
                continue;
            };
            let bin = sorter.bin(slice, view);
            let mut columns = [&registers[0]; MOST_PLANES + 1];
            let needed = self.slices[slice as usize].digits.planes(view);
            columns
                .iter_mut()
                .zip(needed)
                .for_each(|(column, &plane)| *column = &registers[planes[plane]]);
            for lane in each_lane(same) {
                bin.sets.extend(columns[..needed.len()].iter().map(|column| column.0[lane]));
                bin.links.push(Link {
                    index: u64::MAX,
                    effect: effects[lane],
                    slice,
                    lane: lane as u8,
                    again,
                });
            }
        }
    }
}

impl<W: Word> BoardMover<'_, W> {
    #[inline(always)]
    fn load(&mut self, slice: u32, indices: &[u64]) {
        let Slices { code, indexer, slices, .. } = self.space;
        let slice = &slices[slice as usize];
        let (planes, counters) = self.columns.registers[PLANES..].split_at_mut(code.planes);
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
    fn conclude(&mut self, rest: u64, mut stuck: u32, wanted: Wanted, found: &mut Links) {
        let space = self.space;
        let turn = rest & 1;
        let side = &space.code.sides[turn as usize];
        if side.passes && space.code.fields.status_in(rest) == Status::Open {
            let lanes = self.columns.moves(&space.code, 1 - turn as usize, stuck, |_, _, _| {});
            let planes: Vec<_> = (PLANES..PLANES + space.code.planes).collect();
            let rest = &Column::new(|_| W::from_number((rest ^ 1) as i64));
            space.link(
                Made { registers: &self.columns.registers, planes: &planes, rest, lanes },
                turn,
                wanted,
                &mut self.sorter,
                found,
            );
            stuck ^= lanes;
        }
        let registers = &mut self.columns.registers;
        side.score.iter().for_each(|(program, _)| machine::run(program, registers, space.code.all));
        for lane in each_lane(stuck) {
            let score = side.score.as_ref().map(|it| registers[it.1].0[lane].number());
            found.merits[lane] = score.map_or(space.stuck, Merit::ending);
        }
    }
}

impl<W: Word> Mover for BoardMover<'_, W> {
    fn children(&mut self, slice: u32, indices: &[u64], wanted: Wanted, found: &mut Links) {
        let space = self.space;
        let rest = space.slices[slice as usize].rest;
        let mut stuck = u32::MAX >> (BATCH - indices.len());
        found.links.clear();
        found.merits = [Merit::NONE; BATCH];
        tuned::<W>(
            #[inline(always)]
            || {
                self.load(slice, indices);
                if space.code.fields.status_in(rest) == Status::Open {
                    stuck ^= self.columns.moves(
                        &space.code,
                        rest as usize & 1,
                        stuck,
                        #[inline(always)]
                        |rule, registers, lanes| {
                            let made = Made {
                                registers,
                                planes: &rule.planes,
                                rest: &registers[rule.rest],
                                lanes,
                            };
                            space.link(made, rest & 1, wanted, &mut self.sorter, found);
                        },
                    );
                }
            },
        );
        if stuck != 0 {
            self.conclude(rest, stuck, wanted, found);
        }
        self.sorter.flush(space, &mut found.links);
        if !wanted.all && found.merits.contains(&space.best) {
            found.links.retain(|link| found.merits[usize::from(link.lane)] != space.best);
        }
    }

    fn parents(&mut self, slice: u32, indices: &[u64], found: &mut Vec<Link>) {
        let Slices { indexer, slices, is_piece, swap, cells, .. } = self.space;
        let own = &slices[slice as usize];
        found.clear();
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
                                bin.sets.extend(needed.iter().map(|&plane| before[plane]));
                                bin.links.push(Link {
                                    index: u64::MAX,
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
        self.sorter.flush(self.space, found);
    }
}
