//! Lua scripts as a new user writes them, beside the same games in everyday Python.

use std::process::Command;

use crate::race::{grundy, race, report};

fn solve(game: &str, words: &str) -> Command {
    grundy(format!("solve benches/rules/{game}.lua --threads 1 --json {words}").trim_end())
}

pub fn run() {
    let python = std::env::var("PYTHON").unwrap_or("python3".to_owned());
    if Command::new(&python).arg("--version").status().is_err() {
        return println!("  skipped: there is no {python}; set PYTHON");
    }
    for (game, setup) in [("cards", ""), ("hex", "4 c2 b3 a1"), ("hex", "4")] {
        let mut commands = [solve(game, setup), Command::new(&python)];
        commands[1].arg(format!("benches/rules/{game}.py")).args(setup.split_whitespace());
        let runs = race(&mut commands, None, 2);
        assert_eq!(runs[0].column("value"), [runs[1].output.trim().parse::<i64>().unwrap()]);
        report(&format!("{game}.lua {setup}"), &runs, &["CPython"]);
    }
}

/// `auto` beside the best solver that can be forced, and beside itself with a time limit.
pub fn choices() {
    for (game, setup, rivals) in [
        ("cards", "", &["--solver minimax", "--time 1000"][..]),
        ("hex", "4 c2 b3 a1", &["--solver win-lose", "--solver alpha-beta", "--time 1000"]),
        ("breakthrough", "3 5", &["--solver win-lose", "--solver alpha-beta"]),
        ("othello", "4 4", &["--solver alpha-beta"]),
        ("krk", "a1 b2 c3 w", &["--solver retrograde"]),
    ] {
        let command = |options: &&str| solve(game, format!("{options} {setup}").trim());
        let mut commands: Vec<_> = [""].iter().chain(rivals).map(command).collect();
        report(&format!("{game}.lua {setup}"), &race(&mut commands, None, 2), rivals);
    }
}
