//! Makes the moves of many positions at once, a position in each lane of the machine.
//!
//! The positions of a slice have the same pieces, so they make their choices about equally often.
//! Still, many lanes would idle in the last stage, which costs most. So that gets a move in each.

use std::ops::ControlFlow;

use super::super::bytecode::{Bytecode, RuleCode};
use super::super::machine::{self, CHOICES, Program, Register};
use super::super::moves::NOTHING;
use super::super::rule::MOST_CHOICES;
use super::super::scratch::Lanes;
use super::super::state::Word;
use crate::base::cpu::dispatch;
use crate::engine::model::BATCH;

pub(super) type Column<W> = Lanes<W, BATCH>;

/// The register of the first plane. The counters follow the planes.
pub(super) const PLANES: Register = CHOICES + 1;

/// The registers of the machine for positions, and for moves.
pub(super) struct Columns<W> {
    pub positions: Vec<Column<W>>,
    moves: Vec<Column<W>>,
    levels: [OpenChoice<W>; MOST_CHOICES],
    /// The moves that await their last stage: each one's choices, and its position's lane.
    choices: Vec<W>,
    sources: Vec<u8>,
    /// That of the code whose constants are loaded.
    serial: u64,
}

/// A move in some lanes, by the registers that hold what it leads to.
pub(super) struct Made<'m, W> {
    pub registers: &'m [Column<W>],
    pub planes: &'m [Register],
    pub rest: &'m Column<W>,
    pub lanes: u32,
    /// For each lane, that of the position.
    pub sources: &'m [u8; BATCH],
}

/// One choice of a move, in each lane: the earlier choices, and the cells that are left to try.
#[derive(Clone, Copy)]
struct OpenChoice<W> {
    choices: Column<W>,
    cells: Column<W>,
    /// A bit for each lane that has cells left, and for each that may yet skip.
    open: u32,
    skips: u32,
}

#[inline(always)]
pub(super) fn each_lane(mut lanes: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (lanes != 0).then(|| lanes.trailing_zeros() as usize % BATCH)?;
        lanes &= lanes - 1;
        Some(lane)
    })
}

/// Large boards are rare, and spare the build their copies for each processor.
#[inline(always)]
pub(super) fn tuned<W: Word>(hot: impl FnOnce()) {
    if const { W::BITS == 64 } { dispatch(hot) } else { hot() }
}

#[inline(never)]
pub(super) fn run<W: Word>(program: &Program<W>, registers: &mut [Column<W>], all: W) {
    if !program.is_empty() {
        tuned::<W>(
            #[inline(always)]
            || machine::run(program, registers, all),
        );
    }
}

impl<W: Word> OpenChoice<W> {
    /// Makes the next choice in each lane that has one, and gives those lanes.
    #[inline(always)]
    fn draw(&mut self, choice: usize, choices: &mut Column<W>) -> u32 {
        let lanes = self.open;
        if lanes == 0 {
            *choices = self.choices;
            return std::mem::take(&mut self.skips);
        }
        *choices = Column::new(|lane| {
            let cell = u64::from(self.cells.0[lane].below_first().count()) ^ u64::from(NOTHING);
            W::from_number(self.choices.0[lane].number() ^ (cell << (8 * choice)) as i64)
        });
        self.cells = Column::new(|lane| self.cells.0[lane].without_first());
        self.open &= self.cells.occupied();
        lanes
    }
}

impl<W: Word> Columns<W> {
    pub fn new() -> Self {
        let empty = Column::default();
        Columns {
            positions: Vec::new(),
            moves: Vec::new(),
            levels: [OpenChoice { choices: empty, cells: empty, open: 0, skips: 0 }; MOST_CHOICES],
            choices: vec![W::default(); 2 * BATCH],
            sources: vec![0; 2 * BATCH],
            serial: 0,
        }
    }

    #[inline(always)]
    pub fn prepare(&mut self, code: &Bytecode<W>) {
        if std::mem::replace(&mut self.serial, code.serial) != code.serial {
            for registers in [&mut self.positions, &mut self.moves] {
                registers.resize(code.registers.max(registers.len()), Column::default());
                code.constants
                    .iter()
                    .for_each(|&(value, at)| registers[at] = Column::new(|_| value));
            }
        }
    }

    /// Hands `found` this side's moves from the positions in some `lanes`, until it has enough. It gives the lanes that have had one.
    #[inline(always)]
    pub fn moves(
        &mut self,
        code: &Bytecode<W>,
        side: usize,
        lanes: u32,
        mut found: impl FnMut(Made<W>) -> ControlFlow<()>,
    ) -> u32 {
        let mut moved = 0;
        for tier in code.sides[side].rules.chunk_by(|a, b| a.tier == b.tier) {
            let due = lanes & !moved;
            for rule in tier.iter().filter(|_| due != 0) {
                self.positions[CHOICES] = Column::new(|_| W::from_number(-1));
                let mut depth = 0;
                let mut lanes = due;
                let mut waiting = 0;
                while lanes != 0 {
                    if depth + 1 < rule.stages.len() {
                        depth += usize::from(self.open_level(code, rule, depth, lanes));
                    } else {
                        for lane in each_lane(lanes) {
                            self.choices[waiting] = self.positions[CHOICES].0[lane];
                            self.sources[waiting] = lane as u8;
                            waiting += 1;
                        }
                    }
                    lanes = 0;
                    while depth > 0 && lanes == 0 {
                        lanes =
                            self.levels[depth - 1].draw(depth - 1, &mut self.positions[CHOICES]);
                        depth -= usize::from(lanes == 0);
                    }
                    while waiting >= BATCH || (lanes == 0 && waiting > 0) {
                        let count = waiting.min(BATCH);
                        waiting -= count;
                        let made = self.make(code, rule, waiting, count);
                        moved |= each_lane(made.lanes)
                            .fold(0, |all, lane| all | 1 << made.sources[lane]);
                        if found(made).is_break() {
                            return moved;
                        }
                    }
                }
            }
        }
        moved
    }

    /// Finds what a choice is among, and tells whether any lane can make it.
    #[inline(always)]
    fn open_level(
        &mut self,
        code: &Bytecode<W>,
        rule: &RuleCode<W>,
        depth: usize,
        lanes: u32,
    ) -> bool {
        let (stage, registers) = (&rule.stages[depth], &mut self.positions[..]);
        run(&stage.program, registers, code.all);
        let open = stage.among.lanes(registers, lanes);
        let skips = stage.condition.lanes(registers, lanes);
        if open | skips != 0 {
            let cells = registers[stage.among.register];
            self.levels[depth] = OpenChoice { choices: registers[CHOICES], cells, open, skips };
            if depth == 0 {
                run(&rule.preparation, registers, code.all);
            }
        }
        open | skips != 0
    }

    /// Runs the last stage on so many of the waiting moves, from the `first`.
    #[inline(always)]
    fn make<'m>(
        &'m mut self,
        code: &Bytecode<W>,
        rule: &'m RuleCode<W>,
        first: usize,
        count: usize,
    ) -> Made<'m, W> {
        let sources: &[u8; BATCH] =
            self.sources[first..].first_chunk().expect("there is room for two batches");
        let registers = &mut self.moves[..];
        registers[CHOICES].0.copy_from_slice(&self.choices[first..][..BATCH]);
        for &register in &rule.carried {
            let from = &self.positions[register].0;
            for (to, &source) in registers[register].0.iter_mut().zip(sources) {
                *to = from[usize::from(source) % BATCH];
            }
        }
        let counters = PLANES + code.planes..PLANES + code.planes + code.fields.counters.len();
        registers[counters.clone()].copy_from_slice(&self.positions[counters]);
        let stage = &rule.stages[rule.stages.len() - 1];
        run(&stage.program, registers, code.all);
        let lanes = stage.condition.lanes(registers, u32::MAX >> (BATCH - count));
        Made { registers, planes: &rule.planes, rest: &registers[rule.rest], lanes, sources }
    }
}
