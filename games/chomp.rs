//! Chomp: bite off a square of chocolate with all below it and to its right. The top left square
//! is poisoned, and who has nothing else left loses.

use std::ops::RangeInclusive;

use grundy::plugin::{About, Plugin, Setup};
use grundy::{Error, Game, Nimber, Notation, Picture, Position, Result, Score, Step, clap};

use super::shared::bits::members;
use super::shared::board;

struct Chomp {
    start: Bar,
}

/// What is left, as the path along its bitten edge from the bottom left to the top right. From
/// the lowest bit on, a 0 steps right under a column and a 1 steps up beside a row.
///
/// The first step is right and the last is up, so the number alone tells the shape.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Bar(u64);

/// A square, as the places in the path of its column's step and of its row's, which comes later.
#[derive(Clone, Copy)]
struct Bite {
    right: u32,
    up: u32,
}

/// The lowest `count` bits, for a count below 64.
fn low(count: u32) -> u64 {
    (1 << count) - 1
}

impl Bar {
    fn rectangle(rows: u32, columns: u32) -> Self {
        Bar(low(rows) << columns)
    }

    fn steps(self) -> u32 {
        self.0.ilog2() + 1
    }

    fn rows(self) -> u32 {
        self.0.count_ones()
    }

    fn columns(self) -> u32 {
        self.steps() - self.rows()
    }

    /// The places of the rows' steps, from the top row down.
    fn ups(self) -> impl Iterator<Item = u32> {
        members(self.0.reverse_bits()).map(|place| 63 - place)
    }

    /// The rows' lengths, from the top.
    fn lengths(self) -> impl Iterator<Item = u32> {
        self.ups().map(move |up| (!self.0 & low(up)).count_ones())
    }

    fn transposed(self) -> Self {
        Bar((!self.0).reverse_bits() >> (64 - self.steps()))
    }

    fn is_rectangle(self) -> bool {
        self.0.trailing_zeros() == self.columns()
    }
}

impl Game for Chomp {
    type State = Bar;
    type Move = Bite;

    fn start(&self) -> Bar {
        self.start
    }

    fn moves(&self, &bar: &Bar) -> impl Iterator<Item = Bite> {
        bar.ups().flat_map(move |up| {
            let poison = u64::from(up == bar.steps() - 1);
            members(!bar.0 & low(up) & !poison).map(move |right| Bite { right, up })
        })
    }

    /// Between the bite's two steps, the path now goes all the way up before it goes right.
    fn play(&self, bar: &Bar, &Bite { right, up }: &Bite) -> Step<Bar> {
        let span = u64::MAX >> (63 - up) & !low(right);
        let path = bar.0 & !span | low((bar.0 & span).count_ones()) << right;
        Step::to(Bar(path >> path.trailing_ones()))
    }

    fn score(&self, _: &Bar) -> Score {
        -1
    }

    /// The mover wins any larger rectangle than the poison, by Gale's strategy stealing, and
    /// loses two rows, or two columns, just when the first is longer by one.
    fn bounds(&self, &bar: &Bar) -> RangeInclusive<Score> {
        let wins = match self.nimber(&bar) {
            Some(nimber) => nimber != 0,
            None if bar.is_rectangle() => true,
            None if bar.rows() == 2 => bar.0.trailing_zeros() + 1 != bar.columns(),
            None if bar.columns() == 2 => bar.transposed().0.trailing_zeros() + 1 != bar.rows(),
            None => return -1..=1,
        };
        if wins { 1..=1 } else { -1..=-1 }
    }

    /// The first step is always right, and needs no bit.
    fn key_bits(&self) -> Option<u32> {
        Some(self.start.steps() - 1)
    }

    fn key(&self, bar: &Bar) -> u128 {
        (bar.0 >> 1).into()
    }

    fn decode(&self, key: u128) -> Option<Bar> {
        (1..1 << 63).contains(&key).then_some(Bar((key as u64) << 1))
    }

    /// A transposed bar has as many steps, so its key fits whatever the start's shape.
    fn canonical(&self, bar: Bar) -> Bar {
        bar.min(bar.transposed())
    }

    fn acyclic(&self) -> bool {
        true
    }

    fn impartial(&self) -> bool {
        true
    }

    /// With only the top row and the left column left, the two arms are Nim heaps.
    fn nimber(&self, &bar: &Bar) -> Option<Nimber> {
        let (down, across) = (bar.rows() - 1, bar.columns() - 1);
        ((bar.0 >> 1).trailing_ones() >= down).then_some((down ^ across).into())
    }
}

impl Chomp {
    /// The columns of a picture. A database holds bars that have been turned, too.
    fn width(&self, bar: &Bar) -> u32 {
        self.start.columns().max(bar.columns())
    }
}

impl Notation for Chomp {
    /// A rectangle's size, or else the rows' lengths.
    fn show(&self, bar: &Bar) -> String {
        if bar.is_rectangle() {
            return format!("{}x{}", bar.rows(), bar.columns());
        }
        bar.lengths().map(|length| length.to_string()).collect::<Vec<_>>().join(" ")
    }

    fn show_move(&self, bar: &Bar, &Bite { right, up }: &Bite) -> String {
        format!("({},{})", (bar.0 >> up).count_ones(), (!bar.0 & low(right)).count_ones() + 1)
    }

    /// The brackets may be left out, since a shell wants them quoted.
    fn read_move(&self, bar: &Bar, text: &str) -> Option<Bite> {
        let name = format!("({})", text.replace(['(', ')', ' '], ""));
        self.moves(bar).find(|bite| self.show_move(bar, bite) == name)
    }

    fn picture(&self, position: &Position<Bar>) -> Option<Picture> {
        let bar = position.state();
        let columns = self.width(position.state());
        let lengths = bar.lengths().chain([0; 64]);
        let row = |length| (0..columns).map(move |column| if column < length { '#' } else { ' ' });
        let squares =
            lengths.take(self.start.rows().max(bar.rows()) as usize).flat_map(row).skip(1);
        Some(Picture::grid(columns as usize, ['x'].into_iter().chain(squares))?.named(1.., 1..))
    }

    fn cells(&self, position: &Position<Bar>, bite: &Bite) -> Vec<usize> {
        let before = *position.state();
        let after = *self.play(position.state(), bite).state();
        let rows = (0..).zip(after.lengths().chain([0; 64]).zip(before.lengths()));
        let eaten = rows.flat_map(|(row, (left, was))| {
            (left..was).map(move |it| row * self.width(&before) + it)
        });
        eaten.map(|cell| cell as usize).collect()
    }

    /// A table is laid out for one width of key.
    fn same_rules(&self, other: &Self) -> bool {
        self.key_bits() == other.key_bits()
    }

    fn adopt(&self, _: &Self, &bar: &Bar) -> Option<Bar> {
        (bar.steps() <= self.start.steps()).then_some(bar)
    }
}

const RULES: &str = "Bite off a square, with all below it and to its right. The top left square is poisoned, \
    and may not be bitten.";

#[derive(clap::Args)]
pub(super) struct Args {
    /// The bar's size in squares
    #[arg(value_name = "ROWSxCOLUMNS")]
    size: String,
    /// The bites already taken, each as ROW,COLUMN
    moves: Vec<String>,
}

impl Plugin for Args {
    const NAME: &str = "chomp";
    const ABOUT: &str = "Bite corners off a bar of chocolate; who is left the poison loses";
    const EXAMPLE: &str = "4x7";

    fn open(&self) -> Result<Setup> {
        let (rows, columns) = board::size(&self.size)?;
        if rows == 0 || columns == 0 || rows.saturating_add(columns) > u64::BITS {
            return Err(Error::input(format!(
                "chomp: rows and columns are at least 1 each and at most 64 together; \
                 {rows}x{columns} does not fit"
            )));
        }
        Ok(Setup::after(Chomp { start: Bar::rectangle(rows, columns) }, &self.moves)?
            .about(About::new("Chomp", RULES)))
    }
}
