//! Database builds: Quixo beside GamesmanOne, and how Connect Four scales.

use std::process::Command;

use crate::race::{Run, grundy, peer, race, report, scratch};

/// Builds afresh, and gives the nanoseconds for each position.
fn build(words: &str, positions: i64, rival: Option<Command>) -> f64 {
    let folder = scratch("database");
    let _ = std::fs::remove_dir_all(&folder);
    let mut command = grundy(&format!("db build {words} --json --out"));
    command.arg(&folder);
    let runs: Vec<Run> = race(&mut Vec::from_iter([command].into_iter().chain(rival)), None, 1);
    assert_eq!(runs[0].column("positions"), [positions]);
    report(words, &runs, &["GamesmanOne"]);
    let each = runs[0].seconds * 1e9 / positions as f64;
    println!(
        "    {each:.0} ns and {:.2} bytes a position",
        runs[0].column("bytes")[0] as f64 / positions as f64
    );
    each
}

pub fn run() {
    build("quixo --side 4 --threads 1", 5_170_021, peer("GRUNDY_PEER_GAMESMAN").map(Command::new));
    build("quixo --side 4 --threads 2", 5_170_021, None);
    let connect4 = |size: &str, positions, threads| {
        let words = format!("connect4 {size} --no-symmetry --memory 512M --threads {threads}");
        build(&words, positions, None)
    };
    let small = connect4("4x5", 3_945_711, 1);
    connect4("5x5", 69_763_700, 2);
    let [one, two] = [1, 2].map(|threads| connect4("4x6", 94_910_577, threads));
    println!(
        "  4x6 takes {:.2} times as long a position as 4x5; two threads are {:.2} times as fast",
        one / small,
        one / two
    );
}
