//! Random games, written out as tables, with hints that are sound by construction.

use std::ops::RangeInclusive;

use grundy::{Game, Position, Score, Step};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::oracle::{Edge, Truth};

const MOST_ROWS: usize = 12;

/// Which hints a game gives.
#[derive(Clone, Debug)]
pub struct Hints {
    /// How far a bound may lie from the value; 0 is a formula.
    slack: Option<Score>,
    candidates: bool,
    key_bits: Option<u32>,
    canonical: bool,
    acyclic: bool,
    /// Decides what is arbitrary: each bound, each priority, each move left out.
    salt: u64,
}

/// Each row of the table is two states, mirror images that number their moves in opposite order.
#[derive(Clone, Debug)]
pub struct RandomGame {
    pub moves: Vec<Vec<Edge>>,
    pub scores: Vec<Score>,
    pub truth: Truth,
    hints: Hints,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spot {
    pub row: usize,
    pub mirrored: bool,
    /// Makes the state larger than a key, so that tables have reason to store keys.
    ballast: u64,
}

impl Spot {
    pub fn new(row: usize, mirrored: bool) -> Self {
        Spot { row, mirrored, ballast: 0 }
    }
}

/// Games with extra turns, draws and scores of several magnitudes.
pub fn games(cycles: bool, rewards: bool) -> impl Strategy<Value = RandomGame> {
    let edge = (0..1000_usize, -3..=3_i64, prop::bool::weighted(0.25));
    let row = (vec(edge, 0..=3), -3..=3_i64);
    // The largest score before scaling, the scale, and one edge in how many may pay.
    let sizes = (select(&[1, 3][..]), select(&[1, 1, 1000, 1 << 55][..]), select(&[1, 5][..]));
    (vec(row, 1..=MOST_ROWS), sizes, hints()).prop_map(move |(rows, (most, scale, rare), hints)| {
        let count = rows.len();
        let moves_of = |row: usize| {
            let first = if cycles { 0 } else { row + 1 };
            let edge = |&(pick, points, again): &(usize, Score, bool)| Edge {
                to: first + pick % (count - first),
                reward: if rewards && pick / 16 % rare == 0 { points * scale } else { 0 },
                again,
            };
            rows[row].0.iter().filter(|_| first < count).map(edge).collect()
        };
        let scores = rows.iter().map(|row| row.1.clamp(-most, most) * scale).collect();
        RandomGame::new((0..count).map(moves_of).collect(), scores, hints)
    })
}

fn hints() -> impl Strategy<Value = Hints> {
    let slack = select(&[None, None, Some(0), Some(1), Some(4), Some(1 << 58)][..]);
    let key_bits = select(&[None, Some(6), Some(40), Some(100), Some(128)][..]);
    (slack, key_bits, any::<(bool, bool, bool, u64)>()).prop_map(
        |(slack, key_bits, (candidates, canonical, acyclic, salt))| Hints {
            slack,
            candidates,
            key_bits,
            canonical,
            acyclic,
            salt,
        },
    )
}

impl RandomGame {
    fn new(moves: Vec<Vec<Edge>>, scores: Vec<Score>, hints: Hints) -> Self {
        RandomGame { truth: Truth::of(&moves, &scores), moves, scores, hints }
    }

    /// The game with one more row, whose moves pay `reward` and lead to each of the others; and
    /// the positions after those moves.
    pub fn with_points_won(&self, reward: Score, again: bool) -> (Self, Vec<Position<Spot>>) {
        let (mut moves, mut scores, rows) = (self.moves.clone(), self.scores.clone(), self.rows());
        moves.push((0..rows).map(|to| Edge { to, reward, again }).collect());
        scores.push(0);
        let game = Self::new(moves, scores, self.hints.clone());
        let lobby = Position::new(Spot::new(rows, false));
        let positions = (0..rows).map(|mv| lobby.play(&game, &mv).unwrap()).collect();
        (game, positions)
    }

    pub fn rows(&self) -> usize {
        self.moves.len()
    }

    pub fn edge(&self, spot: &Spot, mv: usize) -> Edge {
        let edges = &self.moves[spot.row];
        edges[if spot.mirrored { edges.len() - 1 - mv } else { mv }]
    }

    /// A fixed, arbitrary number for each purpose.
    fn dice(&self, spot: &Spot, purpose: usize) -> u64 {
        let seed = self.hints.salt ^ (spot.row << 8 | purpose) as u64;
        let mix = |x: u64| (x ^ x >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mix(mix(seed)) >> 4
    }

    /// Wide keys differ only in their top bits, so a table that cuts them short goes wrong.
    fn key_shift(&self) -> u32 {
        self.hints.key_bits.expect("a game without key_bits is not asked for a key") - 6
    }
}

impl Game for RandomGame {
    type State = Spot;
    type Move = usize;

    fn start(&self) -> Spot {
        Spot::new(0, true)
    }

    fn moves(&self, spot: &Spot) -> impl Iterator<Item = usize> {
        0..self.moves[spot.row].len()
    }

    fn play(&self, spot: &Spot, &mv: &usize) -> Step<Spot> {
        let Edge { to, reward, again } = self.edge(spot, mv);
        let step = Step::to(Spot::new(to, spot.mirrored ^ (to % 3 == 0))).reward(reward);
        if again { step.again() } else { step }
    }

    fn score(&self, spot: &Spot) -> Score {
        assert!(self.moves[spot.row].is_empty(), "an unfinished game was asked for its score");
        self.scores[spot.row]
    }

    fn bounds(&self, spot: &Spot) -> RangeInclusive<Score> {
        let Some(slack) = self.hints.slack.filter(|_| self.truth.has_value(spot.row)) else {
            return Score::MIN..=Score::MAX;
        };
        let gap = |end| self.dice(spot, end) as Score % (slack + 1);
        let value = self.truth.values[spot.row];
        value - gap(100)..=value + gap(101)
    }

    fn candidates(&self, spot: &Spot) -> impl Iterator<Item = (usize, i32)> {
        let hinted = self.hints.candidates && self.truth.has_value(spot.row);
        let perfect = |&mv: &usize| self.truth.is_perfect(spot.row, self.edge(spot, mv));
        let kept = self.moves(spot).filter(perfect).last();
        // No candidate at all means every move.
        let silent = hinted && self.dice(spot, 102).is_multiple_of(8);
        let wanted = move |mv| !hinted || Some(mv) == kept || self.dice(spot, mv) % 2 == 1;
        let priority = move |mv| if hinted { self.dice(spot, 50 + mv) as i32 } else { 0 };
        self.moves(spot).filter(move |&mv| !silent && wanted(mv)).map(move |mv| (mv, priority(mv)))
    }

    fn key_bits(&self) -> Option<u32> {
        self.hints.key_bits
    }

    fn key(&self, spot: &Spot) -> u128 {
        (2 * spot.row as u128 + u128::from(spot.mirrored)) << self.key_shift()
    }

    fn decode(&self, key: u128) -> Option<Spot> {
        let number = (key >> self.key_shift()) as usize;
        (number / 2 < self.rows()).then(|| Spot::new(number / 2, number % 2 == 1))
    }

    fn canonical(&self, spot: Spot) -> Spot {
        Spot::new(spot.row, spot.mirrored && !self.hints.canonical)
    }

    fn acyclic(&self) -> bool {
        self.hints.acyclic && !self.truth.meets_cycle.contains(&true)
    }
}
