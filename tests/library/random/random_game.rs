//! Random games, written out as tables, with hints that are sound by construction.

use std::ops::RangeInclusive;

use grundy::{Game, Notation, Position, Score, Step};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::oracle::{Edge, Truth, reached};

const MOST_ROWS: usize = 12;
const MOST_ROWS_IF_LARGE: usize = 300;

/// Which hints a game gives.
#[derive(Clone, Debug)]
pub struct Hints {
    /// How far a bound may lie from the value; 0 is a formula.
    slack: Option<Score>,
    candidates: bool,
    key_bits: Option<u32>,
    canonical: bool,
    acyclic: bool,
    /// The greater it is, the fewer the layers; `None` gives one.
    layer_depth: Option<usize>,
    /// Decides what is arbitrary: each bound, each priority, each move left out.
    salt: u64,
}

/// Each row of the table is two states, mirror images that number their moves in opposite order.
#[derive(Clone, Debug)]
pub struct RandomGame {
    pub moves: Vec<Vec<Edge>>,
    pub scores: Vec<Score>,
    pub truth: Truth,
    layers: Vec<u32>,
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

/// Games with several cycles, and rewards on the way to them, from them and between them.
pub fn rewards_between_cycles() -> impl Strategy<Value = RandomGame> {
    let shape = (1..=3_usize, 2..=6_usize, select(&[1, 3][..]), select(&[1, 1, 1000, 1 << 55][..]));
    let shape = shape.prop_map(|(back, ahead, rare, scale)| Shape {
        back,
        ahead,
        rare: Some(rare),
        scale,
        pays_on_cycles: false,
    });
    (vec(row(1..=3), 2..=MOST_ROWS), shape, hints())
        .prop_map(|(rows, shape, hints)| shape.game(&rows, hints))
}

/// Games of every kind with hundreds of rows, long lines and a few rows of many moves.
pub fn large_games() -> impl Strategy<Value = RandomGame> {
    let shape = (
        select(&[0, 0, 2, 6][..]),
        select(&[4, 12, 60][..]),
        select(&[None, Some(1), Some(8)][..]),
        select(&[1, 1, 1000, 1 << 45][..]),
        prop::bool::weighted(0.15),
    );
    let shape = shape.prop_map(|(back, ahead, rare, scale, pays_on_cycles)| Shape {
        back,
        ahead,
        rare,
        scale,
        pays_on_cycles,
    });
    let rows = vec(prop_oneof![100 => row(1..=4), 1 => row(41..=45)], 40..=MOST_ROWS_IF_LARGE);
    (rows, shape, hints()).prop_map(|(rows, shape, hints)| shape.game(&rows, hints))
}

/// For each move a number that picks where it leads, its points and whether it gives an extra
/// turn; and the score.
type Row = (Vec<(usize, Score, bool)>, Score);

fn row(moves: RangeInclusive<usize>) -> impl Strategy<Value = Row> {
    let edge = (0..1_000_000_usize, -3..=3_i64, prop::bool::weighted(0.25));
    (prop_oneof![1 => Just(Vec::new()), 7 => vec(edge, moves)], -3..=3_i64)
}

/// Moves lead to rows nearby, so that cycles are short and a game has many.
#[derive(Clone, Copy, Debug)]
struct Shape {
    /// How many rows a move may lead to among its own and the earlier ones. With 0 there is no cycle.
    back: usize,
    /// The same among the later ones.
    ahead: usize,
    /// One edge in how many may pay.
    rare: Option<usize>,
    scale: Score,
    pays_on_cycles: bool,
}

impl Shape {
    fn game(self, rows: &[Row], hints: Hints) -> RandomGame {
        let moves_of = |row: usize| {
            let first = (row + 1).saturating_sub(self.back);
            let count = rows.len().min(row + 1 + self.ahead) - first;
            let edge = |&(pick, points, again): &(usize, Score, bool)| {
                let pays = self.rare.is_some_and(|rare| (pick / 1000).is_multiple_of(rare));
                let reward = if pays { points * self.scale } else { 0 };
                Edge { to: first + pick % count, reward, again }
            };
            rows[row].0.iter().filter(|_| count > 0).map(edge).collect()
        };
        let mut moves: Vec<Vec<Edge>> = (0..rows.len()).map(moves_of).collect();
        let reach: Vec<_> = (0..rows.len()).map(|row| reached(&moves, row)).collect();
        for (row, edges) in moves.iter_mut().enumerate() {
            for edge in edges.iter_mut().filter(|it| reach[it.to][row] && !self.pays_on_cycles) {
                edge.reward = 0;
            }
        }
        RandomGame::new(moves, rows.iter().map(|row| row.1 * self.scale).collect(), hints)
    }
}

fn hints() -> impl Strategy<Value = Hints> {
    let slack = select(&[None, None, Some(0), Some(1), Some(4), Some(1 << 58)][..]);
    let key_bits = prop::option::weighted(0.75, select(&[6, 20, 40, 63, 64, 100, 128][..]));
    let layer_depth = select(&[None, Some(1), Some(4)][..]);
    (slack, key_bits, layer_depth, any::<(bool, bool, bool, u64)>()).prop_map(
        |(slack, key_bits, layer_depth, (candidates, canonical, acyclic, salt))| Hints {
            slack,
            candidates,
            key_bits,
            canonical,
            acyclic,
            layer_depth,
            salt,
        },
    )
}

impl RandomGame {
    fn new(moves: Vec<Vec<Edge>>, scores: Vec<Score>, hints: Hints) -> Self {
        // No move brings a row back within reach.
        let layer = |row| {
            let out_of_reach = reached(&moves, row).iter().filter(|&&it| !it).count();
            let depth = hints.layer_depth.map(|depth| depth * moves.len().div_ceil(MOST_ROWS));
            depth.map_or(0, |depth| (out_of_reach / depth) as u32)
        };
        let layers = (0..moves.len()).map(layer).collect();
        RandomGame { truth: Truth::of(&moves, &scores), moves, scores, layers, hints }
    }

    pub fn has_bounds(&self) -> bool {
        self.hints.slack.is_some()
    }

    /// Both mirror images of each row.
    pub fn spots(&self) -> Vec<Spot> {
        (0..2 * self.rows()).map(|number| Spot::new(number / 2, number % 2 == 1)).collect()
    }

    /// The game with one more row, whose moves pay `reward` and lead to each of the other states; and
    /// the positions after those moves.
    pub fn with_points_won(&self, reward: Score, again: bool) -> (Self, Vec<Position<Spot>>) {
        let (mut moves, mut scores, rows) = (self.moves.clone(), self.scores.clone(), self.rows());
        moves.push((0..rows).map(|to| Edge { to, reward, again }).collect());
        scores.push(0);
        let game = Self::new(moves, scores, self.hints.clone());
        let lobbies = [false, true].map(|mirrored| Position::new(Spot::new(rows, mirrored)));
        let plays = lobbies.iter().flat_map(|lobby| (0..rows).map(move |mv| (lobby, mv)));
        let positions = plays.map(|(lobby, mv)| lobby.play(&game, &mv).unwrap()).collect();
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

    /// The bits that it takes to number the states.
    fn number_bits(&self) -> u32 {
        (2 * self.rows()).next_power_of_two().ilog2().max(6)
    }

    /// Wide keys differ only in their top bits, so a table that cuts them short goes wrong.
    fn key_shift(&self) -> u32 {
        self.key_bits().expect("a game without key_bits is not asked for a key")
            - self.number_bits()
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
        self.hints.key_bits.map(|bits| bits.max(self.number_bits()))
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

    fn layer(&self, spot: &Spot) -> u32 {
        self.layers[spot.row]
    }

    fn acyclic(&self) -> bool {
        self.hints.acyclic && !self.truth.meets_cycle.contains(&true)
    }
}

impl Notation for RandomGame {
    fn show(&self, spot: &Spot) -> String {
        format!("{spot:?}")
    }

    fn show_move(&self, _: &Spot, mv: &usize) -> String {
        mv.to_string()
    }
}
