//! Perfect play in linear time, by a reduction due to Tomasz Idziaszek.
//!
//! Three neighbours x ≤ m ≥ y can be fused into one card x − m + y without changing the value:
//! whoever takes x is answered with m, and then takes y. What is left is a valley, which falls and
//! then rises, and there the larger end is always best.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use grundy::Score;

use super::End;

/// The value of a row, whose magnitudes must add up to no more than a `Score` holds.
pub(super) fn value(row: impl Iterator<Item = Score>) -> Score {
    let valley = fuse(row.map(|card| (card, ())));
    larger_ends(&valley)
        .zip([1, -1].into_iter().cycle())
        .map(|((_, at), sign)| sign * valley[at].0)
        .sum()
}

/// The valley of a row of cards with tags. A fused card has the tag of the last card in it.
fn fuse<Tag: Copy>(row: impl Iterator<Item = (Score, Tag)>) -> Vec<(Score, Tag)> {
    let mut valley = Vec::new();
    row.for_each(|(mut card, tag)| {
        while let [.., (x, _), (m, _)] = valley[..]
            && (x <= m) & (m >= card)
        {
            card += x - m;
            valley.truncate(valley.len() - 2);
        }
        valley.push((card, tag));
    });
    valley
}

/// Perfect play on a valley: each move, and the place of the card it takes. The last is `Left`.
fn larger_ends<Tag>(valley: &[(Score, Tag)]) -> impl Iterator<Item = (End, usize)> {
    let mut rest = 0..valley.len();
    std::iter::from_fn(move || {
        if rest.is_empty() || valley[rest.start].0 >= valley[rest.end - 1].0 {
            Some((End::Left, rest.next()?))
        } else {
            Some((End::Right, rest.next_back()?))
        }
    })
}

/// The line of perfect play that was last worked out.
///
/// It is a cache, and no part of the game: all are equal, and a clone is empty.
#[derive(Default)]
pub(super) struct Line(Mutex<Vec<Run>>);

/// Moves at one end, from `state` until the state of the next run.
struct Run {
    state: (u32, u32),
    end: End,
}

impl Line {
    /// A best move in `state`, whose cards are `row`. It takes O(log n) if the state is on the line.
    /// Otherwise it takes O(n), and the line from that state replaces the old one.
    pub fn best_move(&self, state: (u32, u32), row: impl Iterator<Item = Score>) -> Option<End> {
        let mut runs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        look_up(&runs, state).or_else(|| {
            *runs = perfect_play(state, row);
            look_up(&runs, state)
        })
    }
}

fn look_up(runs: &[Run], (left, right): (u32, u32)) -> Option<End> {
    let begun = runs.partition_point(|run| run.state.1 - run.state.0 >= right - left);
    let run = runs[..begun].last()?;
    // Of the states with this many cards, the run has the one whose other end has not moved.
    let is_on_line = match run.end {
        End::Left => right == run.state.1,
        End::Right => left == run.state.0,
    };
    is_on_line.then_some(run.end)
}

/// To take a fused card is to take all the cards in it, in turn, from the same end.
fn perfect_play(mut state: (u32, u32), row: impl Iterator<Item = Score>) -> Vec<Run> {
    // A card's tag is the place just after it.
    let valley = fuse(row.enumerate().map(|(at, card)| (card, state.0 + at as u32 + 1)));
    let mut runs: Vec<Run> = Vec::new();
    for (end, at) in larger_ends(&valley) {
        if runs.last().is_none_or(|run| run.end != end) {
            runs.push(Run { state, end });
        }
        match end {
            End::Left => state.0 = valley[at].1,
            End::Right => state.1 = valley[at - 1].1,
        }
    }
    runs
}

impl Clone for Line {
    fn clone(&self) -> Self {
        Line::default()
    }
}

impl PartialEq for Line {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Line {}

impl fmt::Debug for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Line").finish_non_exhaustive()
    }
}
