//! Alpha-beta on board games, beside the specialists where there are any.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::race::{Random, Run, grundy, peer, race, report, scratch};

const CONNECT4: &str = "solve connect4 --memory 500M --json";

/// A peer reads one position a line, and prints it with its score.
fn specialists() -> Vec<(&'static str, PathBuf)> {
    let peers = [("Pons", "GRUNDY_PEER_PONS"), ("c4", "GRUNDY_PEER_C4")];
    peers.into_iter().filter_map(|(name, variable)| Some((name, peer(variable)?))).collect()
}

pub fn connect4() {
    let peers = specialists();
    versus("100 seeded positions of 12 stones", &seeded_positions(100, 12), &peers, 1);
    if let Some(folder) = peer("GRUNDY_CONNECT4_SETS") {
        for (set, count, rounds) in [
            ("L2_R1", 1000, 3),
            ("L1_R1", 1000, 3),
            ("L2_R2", 1000, 2),
            ("L1_R2", 100, 1),
            ("L1_R3", 10, 1),
        ] {
            let text = fs::read_to_string(folder.join(format!("Test_{set}"))).unwrap();
            let positions = text
                .lines()
                .take(count)
                .map(|line| line.split(' ').next().unwrap().to_owned() + "\n");
            versus(
                &format!("{count} of Test_{set}"),
                &positions.collect::<String>(),
                &peers,
                rounds,
            );
        }
    }
}

pub fn empty_board() {
    let (peers, input) = (specialists(), scratch("positions"));
    fs::write(&input, "\n").unwrap();
    let threads = |count| grundy(&format!("{CONNECT4} --threads {count}"));
    show(
        "empty board, two threads",
        &race(&mut [threads(2), threads(1)], None, 3),
        &["one thread"],
    );
    let mut commands: Vec<_> =
        [threads(1)].into_iter().chain(peers.iter().map(|it| Command::new(&it.1))).collect();
    let names: Vec<_> = peers.iter().map(|it| it.0).collect();
    show("empty board", &race(&mut commands, Some(&input), 1), &names);
}

fn versus(work: &str, positions: &str, peers: &[(&str, PathBuf)], rounds: usize) {
    let input = scratch("positions");
    fs::write(&input, positions).unwrap();
    let ours = grundy(&format!("{CONNECT4} --threads 1 --batch -"));
    let mut commands: Vec<_> =
        [ours].into_iter().chain(peers.iter().map(|it| Command::new(&it.1))).collect();
    let runs = race(&mut commands, Some(&input), rounds);
    for run in &runs[1..] {
        let scores =
            run.output.lines().map(|line| line.rsplit(' ').next().unwrap().parse().unwrap());
        assert_eq!(runs[0].column("value"), scores.collect::<Vec<i64>>(), "{work}");
    }
    show(work, &runs, &peers.iter().map(|it| it.0).collect::<Vec<_>>());
}

/// Random play in which nobody has four, or could have at the next move.
fn seeded_positions(count: usize, stones: usize) -> String {
    let four = |stones: u64| {
        [1, 6, 7, 8].iter().any(|&d| (0..4).fold(!0, |all, n| all & stones >> (n * d)) != 0)
    };
    let mut random = Random(4);
    let attempt = || {
        let (mut mine, mut all, mut text) = (0_u64, 0_u64, String::new());
        for _ in 0..stones {
            let column = random.below(7);
            let cell = (all + (1 << (7 * column))) & 63 << (7 * column);
            (mine, all) = (mine ^ all, all | cell);
            text += &(column + 1).to_string();
            let wins =
                |column: usize| four(mine | (all + (1 << (7 * column))) & 63 << (7 * column));
            if cell == 0 || (0..7).any(wins) {
                return None;
            }
        }
        Some(text + "\n")
    };
    std::iter::repeat_with(attempt).flatten().take(count).collect()
}

pub fn others() {
    let rival = peer("GRUNDY_PEER_MINIMAX");
    for goal in ["value", "outcome"] {
        let mut commands = vec![crate::learning::plain(&format!("centre-first 4x6 {goal}"))];
        commands.extend(rival.as_ref().map(Command::new));
        show(
            &format!("Connect Four 4x6, four methods, {goal}"),
            &race(&mut commands, None, 5),
            &["minimax crate"],
        );
    }
    for setup in [
        "connect4 6x6",
        "connect4 --rows 9 --columns 4",
        "mnk 5x5 --k 4",
        "mnk 5x6 --k 4",
        "dots-and-boxes 3x3",
        "kalah --seeds 3 --empty-capture",
    ] {
        let runs = race(
            &mut [grundy(&format!("solve {setup} --threads 1 --memory 500M --json"))],
            None,
            2,
        );
        show(&format!("{setup} = {}", runs[0].column("value")[0]), &runs, &[]);
    }
}

fn show(work: &str, runs: &[Run], rivals: &[&str]) {
    let nodes: i64 = runs[0].column("nodes").iter().sum();
    report(&format!("{work} ({nodes} nodes)"), runs, rivals);
}
