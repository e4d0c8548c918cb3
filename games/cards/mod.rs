//! A row of cards: take one from either end, and score its value.

pub(super) mod contest;
mod valley;

use std::ops::RangeInclusive;
use std::path::PathBuf;

use grundy::input::{Integers, Numbers, Source};
use grundy::plugin::{About, Plugin, Setup};
use grundy::{Error, Game, Notation, Picture, Player, Position, Result, Score, Step, clap};

use self::valley::Line;

/// The longest row in which both ends are candidates.
const SHORT_ROW: u32 = 256;

/// The card game. Its state is the range of cards still on the table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cards {
    cards: Integers,
    /// The bits that one end of a range needs.
    bits: u32,
    line: Line,
}

/// An end of the row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    /// The first card that is left.
    Left,
    /// The last.
    Right,
}

impl Cards {
    /// The game on this row.
    ///
    /// # Errors
    /// When the cards' magnitudes add up to more than a [`Score`] holds.
    pub fn new(cards: impl Into<Integers>) -> Result<Self> {
        let cards: Integers = cards.into();
        let count = u32::try_from(cards.len()).map_err(|_| Error::input("too many cards"))?;
        let magnitude: u128 =
            cards.range(0..cards.len()).map(|it| u128::from(it.unsigned_abs())).sum();
        if magnitude > Score::MAX as u128 {
            return Err(Error::input("overflow: the cards add up to more than 64 bits hold"));
        }
        Ok(Cards { cards, bits: u32::BITS - count.leading_zeros(), line: Line::default() })
    }

    fn row(&self, &(left, right): &(u32, u32)) -> impl DoubleEndedIterator<Item = Score> {
        self.cards.range(left as usize..right as usize)
    }
}

impl Game for Cards {
    type State = (u32, u32);
    type Move = End;

    fn start(&self) -> (u32, u32) {
        (0, self.cards.len() as u32)
    }

    #[inline]
    fn moves(&self, &(left, right): &(u32, u32)) -> impl Iterator<Item = End> {
        [End::Left, End::Right].into_iter().take((right - left) as usize)
    }

    #[inline]
    fn play(&self, &(left, right): &(u32, u32), end: &End) -> Step<(u32, u32)> {
        match end {
            End::Left => Step::to((left + 1, right)).reward(self.cards.at(left as usize)),
            End::Right => Step::to((left, right - 1)).reward(self.cards.at(right as usize - 1)),
        }
    }

    fn score(&self, _: &(u32, u32)) -> Score {
        0
    }

    /// A formula. `new` has made sure that no sum overflows.
    fn bounds(&self, state: &(u32, u32)) -> RangeInclusive<Score> {
        let value = valley::value(self.row(state));
        value..=value
    }

    /// A long row has one candidate, since to choose by the formula would take a pass over the row
    /// at every ply of a line.
    fn candidates(&self, state: &(u32, u32)) -> impl Iterator<Item = (End, i32)> {
        let is_long = state.1 - state.0 > SHORT_ROW;
        let best = is_long.then(|| self.line.best_move(*state, self.row(state))).flatten();
        self.moves(state)
            .filter(move |&end| best.is_none_or(|best| end == best))
            .map(|end| (end, 0))
    }

    fn key_bits(&self) -> Option<u32> {
        Some(2 * self.bits)
    }

    #[inline]
    fn key(&self, &(left, right): &(u32, u32)) -> u128 {
        (u64::from(right) << self.bits | u64::from(left)).into()
    }

    fn decode(&self, key: u128) -> Option<(u32, u32)> {
        Some(((key % (1 << self.bits)) as u32, (key >> self.bits) as u32))
    }

    fn acyclic(&self) -> bool {
        true
    }
}

impl Notation for Cards {
    fn show(&self, &(left, right): &(u32, u32)) -> String {
        let list =
            |range| self.row(&range).map(|card| card.to_string()).collect::<Vec<_>>().join(" ");
        match right - left {
            ..=1000 => list((left, right)),
            count => format!(
                "{} ... {} ({count} cards)",
                list((left, left + 3)),
                list((right - 3, right))
            ),
        }
    }

    fn show_move(&self, _: &(u32, u32), end: &End) -> String {
        (if *end == End::Left { "left" } else { "right" }).to_owned()
    }

    fn picture(&self, position: &Position<(u32, u32)>) -> Option<Picture> {
        Picture::cards(self.row(position.state()))
    }

    fn cells(&self, position: &Position<(u32, u32)>, end: &End) -> Vec<usize> {
        let (left, right) = *position.state();
        vec![if *end == End::Left { 0 } else { (right - left - 1) as usize }]
    }

    fn details(&self, position: &Position<(u32, u32)>, value: Score) -> Vec<(&str, Score)> {
        let taken = position.points(Player::First) + position.points(Player::Second);
        super::shared::totals(position, value, taken + self.row(position.state()).sum::<Score>())
    }

    /// The first place where this row has the same cards.
    fn adopt(&self, other: &Self, state: &(u32, u32)) -> Option<(u32, u32)> {
        let count = state.1 - state.0;
        let mut places = (count..=self.cards.len() as u32).map(|right| (right - count, right));
        places.find(|place| self.row(place).eq(other.row(state)))
    }
}

const RULES: &str =
    "Take a card from either end of the row, and score its value. The higher total wins.";

#[derive(clap::Args)]
pub(super) struct Args {
    /// The cards' values, from left to right
    #[arg(allow_hyphen_values = true, conflicts_with = "file")]
    cards: Vec<String>,
    /// Read the values from FILE
    #[arg(long)]
    file: Option<PathBuf>,
    /// What the file's first number is, if it could be the count of the others
    #[arg(long, value_name = "READING", requires = "file")]
    first_number: Option<FirstNumber>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum FirstNumber {
    Card,
    Count,
}

/// Whether one word stands alone above a row, as the count does in a contest's input.
fn has_heading(text: &str) -> bool {
    let mut lines = text.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
    let mut words = || lines.next().map(|line| line.split_whitespace().take(2).count());
    [words(), words()] == [Some(1), Some(2)]
}

impl Plugin for Args {
    const NAME: &str = "cards";
    const ABOUT: &str = "Take a card from either end of a row; the higher total wins";
    const EXAMPLE: &str = "1 2 5 2";

    fn open(&self) -> Result<Setup> {
        let mut source =
            self.file.as_ref().map_or(Ok(Source::words("cards", &self.cards)), Source::open)?;
        let name = source.name().to_owned();
        let has_heading = self.file.is_some() && has_heading(&source.peek()?);
        let mut cards = Numbers::new(source).rest("card")?;
        if cards.is_empty() {
            return Err(
                Error::input("expected the cards' values, such as 1 2 5 2, found none").at(name)
            );
        }
        let may_count =
            self.file.is_some() && cards.len() > 1 && cards[0] == cards.len() as i64 - 1;
        let reading =
            self.first_number.or((may_count && has_heading).then_some(FirstNumber::Count));
        let question = (may_count && cards.len() > 2 && reading.is_none()).then(|| {
            format!("{name}: does {} count the cards, or is it one? Add --first-number count or --first-number card", cards[0])
        });
        if reading == Some(FirstNumber::Count) {
            let count = cards.remove(0);
            if !may_count {
                let cause =
                    format!("expected {count} cards after the count, found {}", cards.len());
                return Err(Error::input(cause).at(name));
            }
        }
        let game = Cards::new(cards).map_err(|error| error.at(name))?;
        Ok(Setup::new(game).about(About::new("Cards", RULES).points()).ask(question))
    }
}
