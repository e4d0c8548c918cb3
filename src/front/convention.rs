//! Normal or misère play, where a game is opened first and each search says later which it wants.

use super::open::words::{is_script, terms};
use crate::engine::partizan::{Literal, Star};
use crate::{Error, Result};

/// Whether a game can be played normally, misère, or both.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Convention {
    Either,
    Misere,
    /// Normal, since its database is.
    Database,
    /// Normal, since it has a value written out, and equal values may differ in any other play.
    Value,
}

impl Convention {
    pub fn of(words: &[&str], has_database: bool, misere: bool) -> Result<Self> {
        let is_value = |term: &&[&str]| {
            !is_script(term[0])
                && Literal::resembles(term[0])
                && Star::new(&term.join(" ")).is_none()
        };
        Ok(if misere {
            Convention::Misere
        } else if terms(words)?.iter().any(is_value) {
            Convention::Value
        } else if has_database {
            Convention::Database
        } else {
            Convention::Either
        })
    }

    /// That of a sum, which reads no database.
    pub fn plus(self, other: Self) -> Result<Self> {
        match (self, other) {
            (Convention::Misere, Convention::Misere) => Ok(Convention::Misere),
            (Convention::Misere, _) | (_, Convention::Misere) => Err(Error::input(
                "only one term is played misère; add normal games, and solve the sum with misere=True",
            )),
            (Convention::Value, _) | (_, Convention::Value) => Ok(Convention::Value),
            _ => Ok(Convention::Either),
        }
    }

    /// Whether play is misère, in a search that has `asked` for one or the other.
    pub fn is_misere(self, asked: Option<bool>) -> Result<bool> {
        let cause = match (self, asked) {
            (Convention::Misere, Some(false)) => {
                "the game was opened with misere=True, but the search says misere=False"
            }
            (Convention::Database, Some(true)) => {
                "the game's database is of normal play, but the search says misere=True"
            }
            (Convention::Value, Some(true)) => {
                "a value that is written out means nothing in misère play; only a nimber does"
            }
            _ => return Ok(asked.unwrap_or(self == Convention::Misere)),
        };
        Err(Error::input(cause))
    }
}
