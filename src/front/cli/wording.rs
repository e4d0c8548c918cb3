//! Values in words, as results, play and reports all say them.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::Score;
use crate::base::bounds::Bounds;
use crate::base::text::printable;

/// "1 move", or "5 moves". Both players' count.
pub(super) fn moves(count: impl Into<u64>) -> String {
    let count = count.into();
    format!("{count} move{}", if count == 1 { "" } else { "s" })
}

/// What follows "wins": " by 2", " in 5 moves", both, or nothing.
pub(super) fn how(margin: Option<u64>, length: Option<u64>) -> String {
    let margin = margin.map(|points| format!(" by {points}"));
    let length = length.filter(|&it| it > 0).map(|it| format!(" in {}", moves(it)));
    margin.into_iter().chain(length).collect()
}

/// What a move is worth: "win", "loss -2" or "win in 3 moves".
pub(super) struct MoveResult {
    pub bounds: Bounds,
    /// Whether the value says more than the outcome does.
    pub shows_value: bool,
    pub length: Option<u64>,
}

impl Display for MoveResult {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let figure = self.bounds.exact().filter(|&value| value != 0 && self.shows_value);
        let figure = figure.map(|value| format!(" {value:+}")).unwrap_or_default();
        f.pad(&format!("{}{figure}{}", self.bounds.outcome(), how(None, self.length)))
    }
}

/// Each move with what it is worth, one a line. If one needs its figure, all get theirs.
pub(super) fn move_list(mut moves: Vec<(&str, MoveResult)>) -> String {
    let has_figures = moves.iter().any(|it| it.1.shows_value);
    moves.iter_mut().for_each(|it| it.1.shows_value = has_figures);
    let width = moves.iter().map(|it| printable(it.0).chars().count()).max().unwrap_or(0).min(40);
    let lines =
        moves.iter().map(|(name, worth)| format!("\n  {:width$}  {worth}", printable(name)));
    "Moves:".to_owned() + &lines.collect::<String>()
}

pub(super) fn capital(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}

pub(super) fn range(bounds: &RangeInclusive<Score>) -> String {
    match (*bounds.start(), *bounds.end()) {
        (low, high) if low == high => low.to_string(),
        (low, Score::MAX) => format!("at least {low}"),
        (low, high) if low == -Score::MAX => format!("at most {high}"),
        (low, high) => format!("from {low} to {high}"),
    }
}
