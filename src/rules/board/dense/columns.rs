//! Makes the moves of many positions at once, a position in each lane of the machine.
//!
//! The positions of a slice have the same pieces, so they run the same rules about equally often.

use super::super::bytecode::{Bytecode, RuleCode};
use super::super::machine::{self, CHOICES, Register};
use super::super::moves::NOTHING;
use super::super::rule::MOST_CHOICES;
use super::super::scratch::Lanes;
use super::super::state::Word;
use crate::engine::model::BATCH;

pub(super) type Column<W> = Lanes<W, BATCH>;

/// The register of the first plane. The counters follow the planes.
pub(super) const PLANES: Register = CHOICES + 1;

pub(super) struct Columns<W> {
    pub registers: Vec<Column<W>>,
    levels: [Level<W>; MOST_CHOICES],
    /// That of the code whose constants are loaded.
    serial: u64,
}

/// One choice of a move, in each lane: the earlier choices, and the cells that are left to try.
#[derive(Clone, Copy)]
struct Level<W> {
    choices: Column<W>,
    cells: Column<W>,
    /// A bit for each lane that has cells left, and for each that may yet skip.
    open: u32,
    skips: u32,
}

impl<W: Word> Level<W> {
    /// Makes the next choice in each lane that has one, and gives those lanes.
    #[inline(always)]
    fn draw(&mut self, choice: usize, choices: &mut Column<W>) -> u32 {
        let lanes = self.open;
        if lanes == 0 {
            *choices = self.choices;
            return std::mem::take(&mut self.skips);
        }
        *choices = Column::new(|lane| {
            let cell = self.cells.0[lane].below_first().count() as u8;
            W::from_number(
                self.choices.0[lane].number() ^ i64::from(cell ^ NOTHING) << (8 * choice),
            )
        });
        self.cells = Column::new(|lane| self.cells.0[lane].without_first());
        self.open &= self.cells.occupied();
        lanes
    }
}

impl<W: Word> Columns<W> {
    pub fn new() -> Self {
        let empty = Column::default();
        let level = Level { choices: empty, cells: empty, open: 0, skips: 0 };
        Columns { registers: Vec::new(), levels: [level; MOST_CHOICES], serial: 0 }
    }

    #[inline(always)]
    pub fn prepare(&mut self, code: &Bytecode<W>) {
        if std::mem::replace(&mut self.serial, code.serial) != code.serial {
            self.registers.resize(code.registers.max(self.registers.len()), Column::default());
            code.constants
                .iter()
                .for_each(|&(value, at)| self.registers[at] = Column::new(|_| value));
        }
    }

    /// Hands `found` the registers each time that some of the `lanes` hold a move of this side's.
    /// It gives the lanes that have had one.
    #[inline(always)]
    pub fn moves(
        &mut self,
        code: &Bytecode<W>,
        side: usize,
        lanes: u32,
        mut found: impl FnMut(&RuleCode<W>, &[Column<W>], u32),
    ) -> u32 {
        let Columns { registers, levels, .. } = self;
        let mut moved = 0;
        for tier in code.sides[side].rules.chunk_by(|a, b| a.tier == b.tier) {
            let due = lanes & !moved;
            for rule in tier.iter().filter(|_| due != 0) {
                registers[CHOICES] = Column::new(|_| W::from_number(-1));
                let mut depth = 0;
                let mut lanes = due;
                while lanes != 0 {
                    let stage = &rule.stages[depth];
                    // One copy of the machine serves both programs.
                    let mut program = &stage.program;
                    let (open, holds) = loop {
                        machine::run(program, registers, code.all);
                        let open = stage.among.lanes(registers, lanes);
                        let holds = stage.condition.lanes(registers, lanes);
                        if depth > 0
                            || open | holds == 0
                            || std::ptr::eq(program, &rule.preparation)
                        {
                            break (open, holds);
                        }
                        program = &rule.preparation;
                    };
                    if open | holds != 0 && depth + 1 == rule.stages.len() {
                        moved |= holds;
                        found(rule, registers, holds);
                    } else if open | holds != 0 {
                        let cells = registers[stage.among.register];
                        levels[depth] =
                            Level { choices: registers[CHOICES], cells, open, skips: holds };
                        depth += 1;
                    }
                    lanes = 0;
                    while depth > 0 && lanes == 0 {
                        lanes = levels[depth - 1].draw(depth - 1, &mut registers[CHOICES]);
                        depth -= usize::from(lanes == 0);
                    }
                }
            }
        }
        moved
    }
}
