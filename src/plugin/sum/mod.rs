//! A sum of different games: each move is made in one of them.
//!
//! The sum is a game like any other, on states whose types are erased. Nimbers do not pay for
//! that, since each term finds its own with its own types; a partizan part pays once, when its
//! options are first listed.

mod impartial;
mod partizan;
mod term;

use self::term::AnyMove;
pub(super) use self::term::{Addend, AnyState, Impartial, Kind, Sided};
use super::Setup;
use crate::Options;

/// The games of a sum, each with its name.
struct Terms(Vec<(Addend, String)>);

pub(super) fn sum(terms: Vec<(Addend, String)>, options: &Options) -> Setup {
    match terms.iter().all(|(addend, _)| matches!(addend.game, Kind::Impartial(_))) {
        true => Setup::erase(impartial::typed(Terms(terms))),
        false => Setup::partizan(partizan::Mixed::new(Terms(terms), options)),
    }
}

impl Terms {
    fn show<'s>(&self, states: impl Iterator<Item = (usize, &'s AnyState)>) -> String {
        let term = |(place, state): (usize, &AnyState)| match &self.0[place] {
            (addend, name) if name.is_empty() => addend.term().show(state),
            (addend, name) => format!("{name} {}", addend.term().show(state)),
        };
        states.map(term).collect::<Vec<_>>().join(" + ")
    }

    fn identify<'s>(&self, states: impl Iterator<Item = (usize, &'s AnyState)>) -> String {
        let term = |(place, state): (usize, &AnyState)| {
            self.0[place].0.term().identify(state).replace('+', "++")
        };
        states.map(term).collect::<Vec<_>>().join(" + ")
    }

    /// How a move in a term begins. The game's number alone will do when one is read.
    fn heads(&self, place: usize) -> [String; 3] {
        let (number, name) = (place + 1, &self.0[place].1);
        let name = if name.is_empty() { "value" } else { name };
        [format!("game {number} ({name}):"), format!("game {number}:"), format!("{number}:")]
    }

    /// The name of a move within a term, if `text` begins as one there does.
    fn own_name<'t>(&self, place: usize, text: &'t str) -> Option<&'t str> {
        let own = self.heads(place).iter().find_map(|head| text.strip_prefix(head))?;
        Some(own.strip_prefix(' ').unwrap_or(own))
    }

    fn acyclic(&self) -> bool {
        self.0.iter().all(|(addend, _)| addend.term().acyclic())
    }

    fn same_rules(&self, other: &Self) -> bool {
        let alike = |(a, b): (&(Addend, _), &(Addend, _))| a.0.term().same_rules(b.0.term());
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(alike)
    }
}

/// All that `list` gives for ever larger bunches of places, since a heap of 10^18 has too many
/// moves to list at once.
fn in_bunches(
    list: impl Fn(std::ops::Range<usize>) -> Vec<AnyMove>,
) -> impl Iterator<Item = AnyMove> {
    let mut next = Some(0..64);
    let bunches = std::iter::from_fn(move || {
        let places = next.take()?;
        let bunch = list(places.clone());
        next =
            (bunch.len() == places.len()).then(|| places.end..places.end + places.end.min(1 << 20));
        Some(bunch)
    });
    bunches.flatten()
}
