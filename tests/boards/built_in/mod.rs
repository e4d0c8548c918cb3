//! The built-in scripts, each beside a version that is written from the game's rules.

mod amazons;
mod breakthrough;
mod connection;
mod grid;
mod king_rook;
mod morris;
mod othello;
mod teeko;

use crate::brute_force::Graph;
use crate::compare::{random_game, solved_value};
use crate::plain::Plain;
use crate::rng::Rng;
use crate::scripts::load;

fn assert_same_play(script: &str, words: &[&str], plain: &impl Plain, games: u64) {
    let board = load(script, words).unwrap();
    for seed in 0..games {
        random_game(&board, plain, &mut Rng(seed), 20_000);
    }
}

fn assert_same_value(script: &str, words: &[&str], plain: &impl Plain) {
    let graph = Graph::explore(plain, vec![plain.start()], 200_000).expect("a small game");
    assert_eq!(solved_value(&load(script, words).unwrap()), graph.values()[0], "{words:?}");
}
