//! Dots-and-Boxes: draw a line between two dots; who closes a box scores it and moves again.

use std::ops::RangeInclusive;

use grundy::plugin::{About, Plugin, Setup};
use grundy::{Error, Game, Notation, Picture, Position, Result, Score, Step, clap};

use super::shared::bits::{Set, Shuffle, members};
use super::shared::board::size;
use super::shared::grid::{cell_name, mirror, mirrors};

/// A place on the doubled grid: dots have two even coordinates, boxes two odd, and lines one of each.
type Point = (u32, u32);

/// The state is the set of lines not yet drawn, and a move is one of them.
#[derive(Clone, Debug, PartialEq, Eq)]
struct DotsAndBoxes {
    /// The bottom right dot.
    corner: Point,
    lines: Vec<Point>,
    /// The sides of each box.
    boxes: Vec<u64>,
    /// For each line, the sides of the boxes that it borders; 0 stands for the outside.
    beside: Vec<[u64; 2]>,
    symmetries: Vec<Shuffle>,
}

impl DotsAndBoxes {
    fn new(rows: u32, columns: u32) -> Result<Self> {
        if !(1..=64).contains(&rows)
            || !(1..=64).contains(&columns)
            || 2 * rows * columns + rows + columns > 64
        {
            let limit = "at least one box and at most 64 lines, as 5x5 and 4x6 have";
            return Err(Error::input(format!("{rows}x{columns} is beyond the limit of {limit}")));
        }
        let corner = (2 * rows, 2 * columns);
        let points = || (0..=corner.0).flat_map(|y| (0..=corner.1).map(move |x| (y, x)));
        let lines: Vec<Point> = points().filter(|(y, x)| (y + x) % 2 == 1).collect();
        let number = |point| lines.iter().take_while(|&&line| line != point).count() as u32;
        let sides = |(y, x): Point| {
            [(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)].map(|it| 1 << number(it)).iter().sum()
        };
        let boxes: Vec<u64> =
            points().filter(|(y, x)| y % 2 == 1 && x % 2 == 1).map(sides).collect();
        let beside = |line: usize| {
            let mut own = boxes.iter().copied().filter(|sides| sides >> line & 1 == 1);
            [(); 2].map(|()| own.next().unwrap_or(0))
        };
        let shuffle =
            |turn| Shuffle::new(lines.iter().map(|&line| number(mirror(turn, line, corner))));
        let beside = (0..lines.len()).map(beside).collect();
        let symmetries = mirrors(rows, columns).map(shuffle).collect();
        Ok(DotsAndBoxes { corner, lines, boxes, beside, symmetries })
    }

    /// The open sides of the box across the line `from`, other than the one with these `sides`.
    #[inline(always)]
    fn across(&self, open: u64, from: u64, sides: u64) -> (u64, u64) {
        let [a, b] = self.beside[from.trailing_zeros() as usize];
        (a ^ b ^ sides, (a ^ b ^ sides) & open & !from)
    }

    /// When a box can be taken, a best move is to take one or to decline the last two of a
    /// chain or the last four of a loop (Berlekamp, The Dots-and-Boxes Game). A box that leaves
    /// that choice open can be taken at once.
    #[inline(always)]
    fn worth_drawing(&self, open: u64) -> u64 {
        let mut choices = 0;
        for &first in self.boxes.iter().filter(|&sides| (sides & open).is_power_of_two()) {
            let take = first & open;
            let (second, decline) = self.across(open, take, first);
            if !decline.is_power_of_two() {
                return take;
            }
            let (third, onward) = self.across(open, decline, second);
            if onward.is_power_of_two() {
                let (fourth, beyond) = self.across(open, onward, third);
                if fourth == 0 || beyond != 0 {
                    return take;
                }
            }
            choices |= take | decline;
        }
        if choices == 0 { open } else { choices }
    }
}

impl Game for DotsAndBoxes {
    type State = u64;
    type Move = u32;

    fn start(&self) -> u64 {
        u64::MAX >> (64 - self.lines.len())
    }

    #[inline(always)]
    fn moves(&self, &open: &u64) -> impl Iterator<Item = u32> {
        members(open)
    }

    #[inline(always)]
    fn play(&self, &open: &u64, &line: &u32) -> Step<u64> {
        let step = Step::to(open ^ 1 << line);
        match self.beside[line as usize].iter().filter(|&sides| sides & open == 1 << line).count() {
            0 => step,
            closed => step.reward(closed as Score).again(),
        }
    }

    fn score(&self, _: &u64) -> Score {
        0
    }

    #[inline(always)]
    fn bounds(&self, &open: &u64) -> RangeInclusive<Score> {
        let left = self.boxes.iter().filter(|&sides| sides & open != 0).count() as Score;
        -left..=left
    }

    /// Boxes first, and last the lines that give one away.
    #[inline(always)]
    fn candidates(&self, &open: &u64) -> impl Iterator<Item = (u32, i32)> {
        let merit = move |sides: u64| [1, 20, -9, 2, 1][(sides & open).count_ones() as usize];
        members(self.worth_drawing(open))
            .map(move |line| (line, self.beside[line as usize].map(merit).iter().sum()))
    }

    fn key_bits(&self) -> Option<u32> {
        Some(self.lines.len() as u32)
    }

    #[inline(always)]
    fn key(&self, &open: &u64) -> u128 {
        open.into()
    }

    fn decode(&self, key: u128) -> Option<u64> {
        key.try_into().ok()
    }

    #[inline(always)]
    fn canonical(&self, open: u64) -> u64 {
        self.symmetries.iter().fold(open, |least, symmetry| least.min(symmetry.apply(open)))
    }

    #[inline(always)]
    fn layer(&self, open: &u64) -> u32 {
        self.lines.len() as u32 - open.count_ones()
    }

    fn acyclic(&self) -> bool {
        true
    }
}

impl Notation for DotsAndBoxes {
    /// The lines drawn.
    fn show(&self, open: &u64) -> String {
        let drawn =
            members(self.start() ^ open).map(|line| format!(" {}", self.show_move(open, &line)));
        format!("{}x{}{}", self.corner.0 / 2, self.corner.1 / 2, drawn.collect::<String>())
    }

    fn show_move(&self, _: &u64, &line: &u32) -> String {
        let (y, x) = self.lines[line as usize];
        format!("{}-{}", cell_name(y / 2, x / 2), cell_name(y.div_ceil(2), x.div_ceil(2)))
    }

    /// Either dot may come first.
    fn read_move(&self, open: &u64, text: &str) -> Option<u32> {
        let text = text.to_ascii_lowercase();
        let (a, b) = text.split_once('-')?;
        self.moves(open)
            .find(|line| [&text, &format!("{b}-{a}")].contains(&&self.show_move(open, line)))
    }

    fn picture(&self, position: &Position<u64>) -> Option<Picture> {
        let columns = self.corner.1 as usize + 1;
        let mut marks = vec![' '; (self.corner.0 as usize + 1) * columns];
        for line in 0..self.lines.len() as u32 {
            marks[self.cells(position, &line)[0]] =
                if position.state().has(line) { '.' } else { '#' };
        }
        Picture::lattice(columns, marks)
    }

    fn cells(&self, _: &Position<u64>, &line: &u32) -> Vec<usize> {
        let (y, x) = self.lines[line as usize];
        vec![(y * (self.corner.1 + 1) + x) as usize]
    }

    fn details(&self, position: &Position<u64>, value: Score) -> Vec<(&str, Score)> {
        super::shared::totals(position, value, self.boxes.len() as Score)
    }

    fn same_rules(&self, other: &Self) -> bool {
        self == other
    }
}

const RULES: &str = "Draw a line between two dots. Whoever closes a box scores it and must move again. \
    The most boxes win.";

#[derive(clap::Args)]
pub(super) struct Args {
    /// The boxes, as ROWSxCOLUMNS
    size: String,
    /// The lines drawn so far, each by its two dots, such as a1-b1
    moves: Vec<String>,
}

impl Plugin for Args {
    const NAME: &str = "dots-and-boxes";
    const ABOUT: &str = "Join dots; who closes a box scores it and moves again";
    const EXAMPLE: &str = "2x3";

    fn open(&self) -> Result<Setup> {
        let (rows, columns) = size(&self.size)?;
        Ok(Setup::after(DotsAndBoxes::new(rows, columns)?, &self.moves)?
            .about(About::new("Dots-and-Boxes", RULES).players("X", "O").points()))
    }
}
