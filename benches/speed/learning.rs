//! Who wins plain games, whose move order the search must learn.

use std::process::Command;

use crate::race::{peer, race, report};

/// This program, solving a game of `plain/`.
pub fn plain(words: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["bare", "plain", words]);
    command
}

pub fn run() {
    let earlier = peer("GRUNDY_PEER_PLAIN");
    for (game, outcome) in [
        ("othello 4x8", "win"),
        ("hex 5x5", "win"),
        ("breakthrough 5x4", "loss"),
        ("connect4 5x6", "draw"),
        ("breakthrough 5x5", "loss"),
    ] {
        let words = format!("{game} outcome");
        let mut commands = vec![plain(&words)];
        // Without a learned order, the squares of five do not finish.
        for path in earlier.iter().filter(|_| !game.ends_with("5x5")) {
            commands.push(Command::new(path));
            commands[1].arg(&words);
        }
        let runs = race(&mut commands, None, 1);
        assert!(runs.iter().all(|run| run.output.contains(outcome)), "{game}");
        report(&format!("{game} ({} nodes)", runs[0].column("nodes")[0]), &runs, &["earlier"]);
    }
}
