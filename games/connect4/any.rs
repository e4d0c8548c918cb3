//! Any length of line, on any board that fits 128 bits. It knows less than the tuned game does.

use std::ops::RangeInclusive;

use grundy::{Game, Notation, Picture, Position, Score, Step};

use super::super::shared::bits::members;
use super::frame::{Frame, Stones};

/// A move is the cell that the stone falls to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct ConnectK {
    frame: Frame,
    /// Every cell, and the bottom row.
    cells: u128,
    bottom: u128,
    /// The top row, and every second row below it.
    even_rows: u128,
    /// The steps along which a line fits on the board.
    steps: Vec<u32>,
}

impl ConnectK {
    pub fn new(frame: Frame) -> Self {
        let cells = frame.cells();
        let bottom = frame.bottom();
        let even_rows = (0..frame.rows).rev().step_by(2).map(|row| bottom << row).sum();
        let steps =
            frame.steps().into_iter().filter(|&step| frame.starts(cells, step) != 0).collect();
        ConnectK { frame, cells, bottom, even_rows, steps }
    }

    #[inline(always)]
    fn playable(&self, all: u128) -> u128 {
        (all + self.bottom) & self.cells
    }

    #[inline(always)]
    fn has_line(&self, own: u128) -> bool {
        self.steps.iter().any(|&step| self.frame.starts(own, step) != 0)
    }

    /// The empty cells that would give `own` a line.
    #[inline(always)]
    fn threats(&self, own: u128, all: u128) -> u128 {
        let empty = self.cells & !all;
        let mut threats = 0;
        for &step in &self.steps {
            // The cells at which a run of the length so far ends: with no gap, and with one.
            let mut whole = own;
            let mut gapped = empty;
            for _ in 1..self.frame.k {
                (whole, gapped) =
                    (whole << step & own, gapped << step & own | whole << step & empty);
            }
            threats |= (1..self.frame.k).fold(gapped, |line, _| line | line >> step);
        }
        threats & empty
    }

    /// The moves after which the opponent cannot win at once.
    #[inline(always)]
    fn safe(&self, &Stones { mine, all }: &Stones) -> u128 {
        let playable = self.playable(all);
        let threats = self.threats(all ^ mine, all);
        match playable & threats {
            0 => playable & !(threats >> 1),
            forced if forced.is_power_of_two() => forced & !(threats >> 1),
            _ => 0,
        }
    }
}

impl Game for ConnectK {
    type State = Stones;
    type Move = u32;

    fn start(&self) -> Stones {
        Stones { mine: 0, all: 0 }
    }

    fn moves(&self, &Stones { mine, all }: &Stones) -> impl Iterator<Item = u32> {
        members(if self.has_line(all ^ mine) { 0 } else { self.playable(all) })
    }

    #[inline(always)]
    fn play(&self, &Stones { mine, all }: &Stones, cell: &u32) -> Step<Stones> {
        Step::to(Stones { mine: all ^ mine, all: all | 1 << cell })
    }

    fn score(&self, &Stones { mine, all }: &Stones) -> Score {
        if self.has_line(all ^ mine) { -self.frame.win_with(all.count_ones()) } else { 0 }
    }

    /// A player cannot win who has no line even with all the empty cells. Where every column has an
    /// even number of them, the opponent can take every second one by always answering on top.
    #[inline(always)]
    fn bounds(&self, stones @ &Stones { mine, all }: &Stones) -> RangeInclusive<Score> {
        let playable = self.playable(all);
        let empty = self.cells & !all;
        let win_on = |nth: u32| self.frame.win_with(all.count_ones() + nth);
        let value = if self.has_line(all ^ mine) {
            -win_on(0)
        } else if playable & self.threats(mine, all) != 0 {
            win_on(1)
        } else if self.safe(stones) == 0 {
            -win_on(2)
        } else {
            let within_reach =
                if playable & self.even_rows == 0 { empty & !self.even_rows } else { empty };
            let best = |own: u128, nth| if self.has_line(own) { win_on(nth) } else { 0 };
            return -best(all ^ mine | empty, 4)..=best(mine | within_reach, 3);
        };
        value..=value
    }

    /// A winning move, or else the safe ones: first those that make most threats, then the central ones.
    #[inline(always)]
    fn candidates(
        &self,
        stones @ &Stones { mine, all }: &Stones,
    ) -> impl Iterator<Item = (u32, i32)> {
        let cells = match self.playable(all) & self.threats(mine, all) {
            _ if self.has_line(all ^ mine) => 0,
            0 => self.safe(stones),
            wins => wins,
        };
        members(cells).map(move |cell| {
            let threats = self.threats(mine | 1 << cell, all | 1 << cell).count_ones();
            let from_centre = (2 * (cell / self.frame.stride) + 1).abs_diff(self.frame.columns);
            (cell, 128 * threats as i32 - from_centre as i32)
        })
    }

    fn key_bits(&self) -> Option<u32> {
        Some(self.frame.stride * self.frame.columns)
    }

    /// The mover's stones, under a mark on top of each column.
    #[inline(always)]
    fn key(&self, stones: &Stones) -> u128 {
        stones.mine + stones.all + self.bottom
    }

    fn decode(&self, key: u128) -> Option<Stones> {
        let all = (0..self.frame.rows).fold(0, |below, _| below | (below | key) >> 1 & self.cells);
        Some(Stones { mine: key & all, all })
    }

    #[inline(always)]
    fn canonical(&self, stones: Stones) -> Stones {
        let Frame { columns, rows, stride, .. } = self.frame;
        let mirror = |set: u128| {
            let column = |at: u32| set >> (stride * at) & ((1 << rows) - 1);
            (0..columns).map(|at| column(at) << (stride * (columns - 1 - at))).sum()
        };
        let image = Stones { mine: mirror(stones.mine), all: mirror(stones.all) };
        if self.key(&image) < self.key(&stones) { image } else { stones }
    }

    fn layer(&self, stones: &Stones) -> u32 {
        stones.all.count_ones()
    }

    fn acyclic(&self) -> bool {
        true
    }
}

impl Notation for ConnectK {
    fn show(&self, &stones: &Stones) -> String {
        self.frame.show(stones)
    }

    fn show_move(&self, _: &Stones, &cell: &u32) -> String {
        self.frame.name(cell)
    }

    fn picture(&self, position: &Position<Stones>) -> Option<Picture> {
        self.frame.picture(*position.state())
    }

    fn cells(&self, _: &Position<Stones>, &cell: &u32) -> Vec<usize> {
        self.frame.fall(cell)
    }

    fn moves_left(&self, &stones: &Stones, value: Score) -> Option<u64> {
        self.frame.moves_left(stones, value)
    }

    fn same_rules(&self, other: &Self) -> bool {
        self == other
    }
}
