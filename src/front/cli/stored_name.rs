//! A game's words as they are typed, and as a database or a checkpoint has them. The two differ where
//! a game has [former rules](crate::plugin::Plugin::former_rules).

use crate::front::plugin::{Registry, STANDARD_RULES};

/// Has `rename` change each term of a sum whose game has former rules, and gives it their word.
fn renamed(
    registry: &Registry,
    words: &[impl AsRef<str>],
    rename: impl Fn(&mut Vec<&str>, &'static str),
) -> Vec<String> {
    let words: Vec<_> = words.iter().map(AsRef::as_ref).collect();
    let term = |term: &[&str]| {
        let game = registry.games.iter().find(|game| Some(&game.name) == term.first());
        let mut own = term.to_vec();
        if let Some(former) = game.and_then(|game| (game.former_rules)(&term[1..])) {
            rename(&mut own, former);
        }
        own.into_iter().map(str::to_owned).collect::<Vec<_>>()
    };
    words.split(|&word| word == "+").map(term).collect::<Vec<_>>().join(&"+".to_owned())
}

pub(super) fn stored(registry: &Registry, typed: &[&str]) -> Vec<String> {
    renamed(registry, typed, |term, former| match term.contains(&former) {
        true => term.retain(|&word| word != former),
        false if term.contains(&STANDARD_RULES) => {}
        false => term.push(STANDARD_RULES),
    })
}

pub(super) fn typed(registry: &Registry, stored: &[String]) -> Vec<String> {
    renamed(registry, stored, |term, former| match term.contains(&STANDARD_RULES) {
        true => term.retain(|&word| word != STANDARD_RULES),
        false => term.push(former),
    })
}
