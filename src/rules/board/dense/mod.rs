//! A board game as a [`Space`] for the dense solver: an index and moves in both directions, all from
//! the forward rules.

mod columns;
mod index;
mod mover;
mod sorter;
mod space;
mod subsets;
mod undo;

use std::sync::Arc;

use self::columns::Columns;
use self::index::{Images, Planes, Sets};
use self::mover::BoardMover;
use self::sorter::Sorter;
use self::space::BoardSlices;
use super::description::Description;
use super::expr::Cells;
use super::facts::Facts;
use super::facts::symmetry::colour_swap;
use super::state::{self, MOST_PLANES, Word};
use crate::engine::model::{
    Change, Link, MakeSpace, Mover, Settings, SliceKind, SliceName, Space, State,
};
use crate::engine::partizan::Side;

/// A position, whatever the words of the compiled game.
type Plain = ([Cells; MOST_PLANES], u64);

/// The way between the compiled game's states and plain ones.
#[derive(Clone, Copy)]
struct Converter {
    open: fn(&State, bool) -> Plain,
    close: fn(Plain, bool) -> State,
    /// Such a game keeps the side to move beside its state.
    is_partizan: bool,
}

fn open<W: Word>(state: &State, is_partizan: bool) -> Plain {
    let own: state::State<W> = match is_partizan {
        true => {
            let (own, side) = state.get::<(state::State<W>, Side)>();
            own.with_turn(*side as usize)
        }
        false => *state.get(),
    };
    let plane = |place| own.planes.as_ref().get(place).map_or(0, |it: &W| it.cells());
    (std::array::from_fn(plane), own.rest)
}

fn close<W: Word>((planes, rest): Plain, is_partizan: bool) -> State {
    let mut own = state::State::<W> { rest, ..Default::default() };
    own.planes.as_mut().iter_mut().zip(planes).for_each(|(own, it)| *own = W::new(it));
    match is_partizan {
        true => State::new((own.with_turn(0), [Side::Left, Side::Right][own.turn()])),
        false => State::new(own),
    }
}

/// Makes the space of a game that is compiled to words of `W`.
pub(super) fn maker<W: Word>(written: &Arc<Description>) -> MakeSpace {
    let converter =
        Converter { open: open::<W>, close: close::<W>, is_partizan: written.is_partizan() };
    let written = written.clone();
    // The space has words of its own, since it needs no room for planes in a state.

    Arc::new(move |settings, may_fold| match written.equipment.points.len() {
        ..=64 => BoardSpace::<u64>::boxed(&written, converter, settings, may_fold),
        _ => BoardSpace::<u128>::boxed(&written, converter, settings, may_fold),
    })
}

struct BoardSpace<W> {
    slices: BoardSlices<W>,
    converter: Converter,
}

impl<W: Word> BoardSpace<W> {
    fn boxed(
        written: &Description,
        converter: Converter,
        settings: Settings,
        may_fold: bool,
    ) -> Option<Box<dyn Space>> {
        let mut game = written.clone();
        game.merge_rules();
        let facts = Facts::derive(&mut game);
        // Where play never repeats, a position's twin is seldom reached.
        let folds = may_fold && settings.symmetry && !facts.progress.is_acyclic;
        let swap = folds.then(|| colour_swap(&game, &facts.symmetries)).flatten();
        Some(Box::new(BoardSpace {
            slices: BoardSlices::<W>::new(game, facts, settings, swap)?,
            converter,
        }))
    }

    fn open(&self, state: &State) -> (Planes<W>, u64) {
        let (planes, rest) = (self.converter.open)(state, self.converter.is_partizan);
        (planes.map(W::new), rest)
    }
}

impl<W: Word> Space for BoardSpace<W> {
    fn name(&self, state: &State) -> SliceName {
        let (planes, rest) = self.open(state);
        self.slices.folded(self.slices.name(&planes, rest))
    }

    fn kind(&self, name: SliceName) -> Option<SliceKind> {
        self.slices.kind(name)
    }

    fn number(&self, name: SliceName) -> Option<u32> {
        self.slices.numbers.get(&name).map(|it| it.0)
    }

    fn add(&mut self, name: SliceName) -> u32 {
        self.slices.add(name)
    }

    fn index(&self, slice: u32, state: &State) -> u64 {
        let (planes, rest) = self.open(state);
        let BoardSlices { indexer, slices, swap, .. } = &self.slices;
        let view = usize::from(swap.is_some() && rest & 1 == 1);
        let digits = &slices[slice as usize].digits;
        let mut sets = Sets::default();
        sets.iter_mut()
            .zip(digits.planes(view))
            .for_each(|(sets, &plane)| sets.push(planes[plane]));
        let mut links = [Link { index: 0, effect: 0, slice, lane: 0, again: false }];
        indexer.index(digits, view, &mut sets, &mut links, &mut Images::default());
        links[0].index
    }

    fn state(&self, slice: u32, index: u64) -> State {
        let BoardSlices { indexer, slices, code, .. } = &self.slices;
        let slice = &slices[slice as usize];
        let planes = indexer.planes(&slice.digits, index);
        let threat = code.threat(&planes, slice.rest);
        (self.converter.close)(
            (planes.map(W::cells), slice.rest | threat),
            self.converter.is_partizan,
        )
    }

    fn folds_colours(&self) -> bool {
        self.slices.swap.is_some()
    }

    fn signature(&self) -> u64 {
        self.slices.signature()
    }

    fn prepare_to_undo(&mut self, changes: &[(u32, Change)]) {
        self.slices.slices.iter_mut().for_each(|slice| slice.undos = Default::default());
        self.slices.prepare_to_undo(changes);
    }

    fn mover(&self) -> Box<dyn Mover + '_> {
        Box::new(BoardMover {
            space: &self.slices,
            columns: Columns::new(),
            sorter: Sorter::new(self.slices.slices.len()),
        })
    }
}
