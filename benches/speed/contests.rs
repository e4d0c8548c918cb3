//! `grundy judge` beside single-purpose programs.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::race::{Random, grundy, race, report, scratch};

pub fn run() {
    versus("10^7 cards", "judge cards", "linear", &cards(1, 10_000_000), 7);
    versus(
        "50 x 1,000 cards, minimax",
        "judge cards --solver minimax",
        "table",
        &cards(50, 1000),
        7,
    );
    versus("random tree of 10^6", "judge tree", "peel", &random_tree(1_000_000), 7);
    for (name, vertices) in [("10^6", 1_000_000), ("10^7", 10_000_000)] {
        let path = tree(vertices, (1..vertices).map(|vertex| (vertex, vertex + 1)));
        for solver in ["auto", "minimax", "win-lose", "retrograde"] {
            let words = format!("judge tree --solver {solver}");
            versus(&format!("path of {name}, {solver}"), &words, "peel", &path, 2);
        }
    }
}

fn versus(work: &str, words: &str, rival: &str, input: &Path, rounds: usize) {
    let mut commands = [grundy(words), Command::new(std::env::current_exe().unwrap())];
    commands[1].args(["bare", rival]);
    commands.iter_mut().for_each(|command| _ = command.arg(input));
    let runs = race(&mut commands, None, rounds);
    assert!(runs[0].output == runs[1].output, "{work}: the answers differ");
    report(work, &runs, &[rival]);
}

fn write(first: usize, rest: impl FnOnce(&mut dyn Write)) -> PathBuf {
    let path = scratch("contest-input");
    let mut file = BufWriter::new(File::create(&path).unwrap());
    writeln!(file, "{first}").unwrap();
    rest(&mut file);
    path
}

fn cards(cases: usize, count: usize) -> PathBuf {
    let mut random = Random(1);
    write(cases, |file| {
        for _ in 0..cases {
            writeln!(file, "{count}").unwrap();
            for place in 1..=count {
                let gap = if place == count { '\n' } else { ' ' };
                write!(file, "{}{gap}", random.below(10_000) + 1).unwrap();
            }
        }
    })
}

fn tree(vertices: usize, edges: impl Iterator<Item = (usize, usize)>) -> PathBuf {
    write(vertices, |file| edges.for_each(|(a, b)| writeln!(file, "{a} {b}").unwrap()))
}

fn random_tree(vertices: usize) -> PathBuf {
    let mut random = Random(2);
    let mut labels: Vec<_> = (1..=vertices).collect();
    random.shuffle(&mut labels);
    let mut edges: Vec<_> = (1..vertices).map(|v| (labels[v], labels[random.below(v)])).collect();
    random.shuffle(&mut edges);
    tree(vertices, edges.into_iter())
}
