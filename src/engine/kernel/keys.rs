//! Expands states from their keys to the keys of their options, for databases.

use super::rules::{Native, tuned};
use crate::base::error::OrRaise;
use crate::base::limits::Budget;
use crate::engine::model::{KeyMove, KeyMoves};
use crate::{Error, Game, Step};

pub(super) fn expand<G: Game>(
    rules: Native<G>,
    first: u16,
    keys: &[u128],
    found: &mut KeyMoves,
    budget: &mut Budget,
) {
    let game = rules.game;
    let greatest = tuned::<G, _>(
        #[inline(always)]
        || {
            let mut greatest = 0;
            for (source, &key) in (first..).zip(keys) {
                budget.visit().or_raise();
                let Some(state) = game.decode(key).filter(|state| game.key(state) == key) else {
                    undecodable(key)
                };
                let before = found.moves.len();
                for mv in game.moves(&state) {
                    let Step { next, reward, again } = rules.step(&state, &mv);
                    let (key, layer) = (game.key(&next), game.layer(&next));
                    greatest = greatest.max(key);
                    found.push(KeyMove { key, reward, layer, source, again }, budget);
                }
                if found.moves.len() == before {
                    found
                        .endings
                        .push((source, rules.settings.ending_or_raise(game.score(&state))));
                }
            }
            greatest
        },
    );
    if let Some(bits) = game.key_bits().filter(|&bits| greatest.unbounded_shr(bits) != 0) {
        Error::raise_wide_key(greatest, bits);
    }
}

#[cold]
fn undecodable(key: u128) -> ! {
    Error::rules(format!("the key {key} does not decode to its state")).raise()
}
