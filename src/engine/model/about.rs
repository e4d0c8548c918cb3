//! What people are told about a game.

use std::sync::Arc;

use super::{Move, State};
use crate::Score;

/// Words for a move that say more than its name.
pub(crate) type Labeller = Arc<dyn Fn(&State, &Move) -> String + Send + Sync>;

/// A game in words, for those who play it or read its results. It changes no value and no JSON.
///
/// ```
/// # #[cfg(feature = "cli")] {
/// use grundy::plugin::About;
///
/// About::new("Tic-tac-toe", "Mark cells in turn. Three in a line win.").players("X", "O");
/// # }
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct About {
    pub(crate) title: String,
    pub(crate) rules: String,
    pub(crate) players: Option<[String; 2]>,
    pub(crate) has_points: bool,
    /// Whether the value is a lead, though no move wins points: the ending counts them.
    pub(crate) value_is_lead: bool,
    pub(crate) scoring: Option<String>,
    pub(crate) label: Option<Labeller>,
}

impl About {
    /// A game's `title`, and its `rules` in a sentence or two. In an impartial or partizan game,
    /// leave out who wins: grundy adds that, and turns it round for `--misere`.
    pub fn new(title: impl Into<String>, rules: impl Into<String>) -> Self {
        About { title: title.into(), rules: rules.into(), ..Self::default() }
    }

    /// Names the first player and the second; in a partizan game, Left and Right.
    pub fn players(self, first: impl Into<String>, second: impl Into<String>) -> Self {
        About { players: Some([first.into(), second.into()]), ..self }
    }

    /// Says that moves win points. The score is then shown from the start, and a value of 1 is a
    /// win "by 1".
    pub fn points(self) -> Self {
        About { has_points: true, ..self }
    }

    /// Says what the value counts, in a game where it is no lead in points.
    pub fn scoring(self, sentence: impl Into<String>) -> Self {
        About { scoring: Some(sentence.into()), ..self }
    }

    /// Whether `value` says more than who wins.
    pub(crate) fn shows_value(&self, value: Score, has_points: bool) -> bool {
        has_points || self.value_is_lead || self.scoring.is_some() || value.unsigned_abs() > 1
    }

    /// How many points a game with this `value` is won by, if it is won by points.
    pub(crate) fn margin(&self, value: Score, has_points: bool) -> Option<u64> {
        let is_lead = self.scoring.is_none() && self.shows_value(value, has_points);
        (is_lead && value != 0).then(|| value.unsigned_abs())
    }
}

crate::base::opaque_debug!(About);
