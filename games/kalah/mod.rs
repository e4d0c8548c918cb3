//! Kalah: sow seeds round two rows of pits, and collect the most in your store.

mod setup;

use std::ops::RangeInclusive;

use grundy::{Cell, Game, Notation, Picture, Player, Position, Score, Step};

pub(super) use self::setup::Args;

/// The seeds in each pit of the mover and of the opponent: a byte each, in the order of sowing.
/// Seeds that reach a store are rewards, so the stores are not part of it.
type Rows = [u64; 2];

#[derive(Clone, Debug)]
struct Kalah {
    pits: usize,
    start: Rows,
    /// The seeds of the whole game, the stored ones too.
    all_seeds: u32,
    empty_capture: bool,
    /// What sowing adds to the rows, for each pit and number of seeds.
    sowings: Vec<[Sowing; 256]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Sowing {
    added: Rows,
    stored: u8,
    /// Where the last seed falls: the mover's pits come first, then the store.
    last: u8,
}

#[inline(always)]
fn seeds_in(row: u64, pit: usize) -> u8 {
    (row >> (8 * pit)) as u8
}

#[inline(always)]
fn total(row: u64) -> Score {
    (row.wrapping_mul(0x0101_0101_0101_0101) >> 56) as Score
}

impl Kalah {
    fn new(pits: usize, start: Rows, all_seeds: u32, empty_capture: bool) -> Self {
        let sow = |pit: usize, count: usize| {
            let mut sowing = Sowing { added: [0, 0], stored: 0, last: 0 };
            for place in (pit + 1..=pit + count).map(|place| place % (2 * pits + 1)) {
                match place.checked_sub(pits) {
                    None => sowing.added[0] += 1 << (8 * place),
                    Some(0) => sowing.stored += 1,
                    Some(beyond) => sowing.added[1] += 1 << (8 * (beyond - 1)),
                }
                sowing.last = place as u8;
            }
            sowing
        };
        let sowings = (0..pits).map(|pit| std::array::from_fn(|count| sow(pit, count))).collect();
        Kalah { pits, start, all_seeds, empty_capture, sowings }
    }
}

impl Game for Kalah {
    type State = Rows;
    type Move = usize;

    fn start(&self) -> Rows {
        self.start
    }

    /// The game is over when either row is empty.
    #[inline(always)]
    fn moves(&self, &[mine, theirs]: &Rows) -> impl Iterator<Item = usize> {
        (0..self.pits).filter(move |&pit| theirs != 0 && seeds_in(mine, pit) > 0)
    }

    #[inline(always)]
    fn play(&self, &[mine, theirs]: &Rows, &pit: &usize) -> Step<Rows> {
        let Sowing { added, stored, last } = self.sowings[pit][usize::from(seeds_in(mine, pit))];
        let [mine, theirs] = [(mine & !(255 << (8 * pit))) + added[0], theirs + added[1]];
        let last = usize::from(last);
        let stored = Score::from(stored);
        if last == self.pits {
            return Step::to([mine, theirs]).reward(stored).again();
        }
        if last < self.pits && seeds_in(mine, last) == 1 {
            let opposite = self.pits - 1 - last;
            let captured = seeds_in(theirs, opposite);
            if captured > 0 || self.empty_capture {
                let rows = [theirs & !(255 << (8 * opposite)), mine & !(255 << (8 * last))];
                return Step::to(rows).reward(stored + 1 + Score::from(captured));
            }
        }
        Step::to([theirs, mine]).reward(stored)
    }

    /// Each player keeps what is left in their own row.
    #[inline(always)]
    fn score(&self, &[mine, theirs]: &Rows) -> Score {
        total(mine) - total(theirs)
    }

    #[inline(always)]
    fn bounds(&self, rows @ &[mine, theirs]: &Rows) -> RangeInclusive<Score> {
        if mine == 0 || theirs == 0 {
            return self.score(rows)..=self.score(rows);
        }
        let left = total(mine) + total(theirs);
        -left..=left
    }

    /// Extra turns first, from the store backwards; then what wins most and hands over least.
    #[inline(always)]
    fn candidates(&self, rows: &Rows) -> impl Iterator<Item = (usize, i32)> {
        self.moves(rows).map(
            #[inline(always)]
            move |pit| {
                let step = self.play(rows, &pit);
                let gain = 16 * step.points() - 4 * (total(step.state()[0]) - total(rows[1]));
                (pit, if step.is_again() { 10_000 + pit as i32 } else { gain as i32 - pit as i32 })
            },
        )
    }

    fn key_bits(&self) -> Option<u32> {
        Some(self.all_seeds + 2 * self.pits as u32).filter(|&bits| bits <= 128)
    }

    /// For each pit, as many zeros as it has seeds and then a one.
    #[inline(always)]
    fn key(&self, rows: &Rows) -> u128 {
        let unary = |row: u64| (0..self.pits).rev().map(move |pit| seeds_in(row, pit));
        let counts = unary(rows[1]).chain(unary(rows[0]));
        if self.key_bits() <= Some(64) {
            return counts.fold(0_u64, |key, count| (key << 1 | 1) << count).into();
        }
        counts.fold(0, |key, count| (key << 1 | 1) << count)
    }

    fn decode(&self, mut key: u128) -> Option<Rows> {
        let mut pit = |pit: usize| {
            let count = key.trailing_zeros();
            key = key.unbounded_shr(count + 1);
            u64::from(count) << (8 * pit)
        };
        Some([(); 2].map(|()| (0..self.pits).map(&mut pit).sum()))
    }

    /// The seeds in the stores.
    fn layer(&self, rows: &Rows) -> u32 {
        self.all_seeds - (total(rows[0]) + total(rows[1])) as u32
    }

    /// Seeds only move towards a store, and one that passes it leaves another there.
    fn acyclic(&self) -> bool {
        true
    }
}

impl Notation for Kalah {
    fn show(&self, rows: &Rows) -> String {
        let row = |row| {
            (0..self.pits).map(|pit| seeds_in(row, pit).to_string()).collect::<Vec<_>>().join(" ")
        };
        rows.map(row).join(" | ")
    }

    fn show_move(&self, _: &Rows, pit: &usize) -> String {
        (pit + 1).to_string()
    }

    /// The first player sits below and sows to the right. Each row of pits has their numbers beside it.
    fn picture(&self, position: &Position<Rows>) -> Option<Picture> {
        let row = |player| position.state()[usize::from(player != position.to_move())];
        // At the end, what is left in a row goes to its store.
        let is_over = position.state().contains(&0);
        let seeds = |player, pit| Cell::new(if is_over { 0 } else { seeds_in(row(player), pit) });
        let swept = |player| if is_over { total(row(player)) } else { 0 };
        let store = |player| Cell::piece(player, position.points(player) + swept(player));
        let cell = |row, column: usize| match (
            row,
            column.checked_sub(1).filter(|&pit| pit < self.pits),
        ) {
            (0, Some(pit)) => Cell::label(self.pits - pit),
            (1, Some(pit)) => seeds(Player::Second, self.pits - 1 - pit),
            (2, None) => store(if column == 0 { Player::Second } else { Player::First }),
            (3, Some(pit)) => seeds(Player::First, pit),
            (4, Some(pit)) => Cell::label(pit + 1),
            _ => ' '.into(),
        };
        let cells = (0..5).flat_map(|row| (0..self.pits + 2).map(move |column| cell(row, column)));
        Some(
            Picture::grid(self.pits + 2, cells)?
                .named([""; 0], ["pit", "second", "stores", "first", "pit"]),
        )
    }

    fn cells(&self, position: &Position<Rows>, &pit: &usize) -> Vec<usize> {
        let (row, column) =
            if position.to_move() == Player::First { (3, pit + 1) } else { (1, self.pits - pit) };
        vec![row * (self.pits + 2) + column]
    }

    fn details(&self, position: &Position<Rows>, value: Score) -> Vec<(&str, Score)> {
        let stored = position.points(Player::First) + position.points(Player::Second);
        super::shared::totals(
            position,
            value,
            stored + position.state().map(total).iter().sum::<Score>(),
        )
    }

    fn same_rules(&self, other: &Self) -> bool {
        (self.pits, self.all_seeds, self.empty_capture)
            == (other.pits, other.all_seeds, other.empty_capture)
    }

    /// A typed board may leave out the seeds in the stores.
    fn adopt(&self, other: &Self, rows: &Rows) -> Option<Rows> {
        let is_alike = (self.pits, self.empty_capture) == (other.pits, other.empty_capture);
        (is_alike && total(rows[0]) + total(rows[1]) <= self.all_seeds.into()).then_some(*rows)
    }
}
