//! Lua scripts beside the same rules in CPython, with `functools.cache`.

use std::process::Command;

use crate::race::{grundy, race, report};

pub fn run() {
    let python = std::env::var("PYTHON").unwrap_or("python3".to_owned());
    if Command::new(&python).arg("--version").status().is_err() {
        return println!("  skipped: there is no {python}; set PYTHON");
    }
    for (game, size) in [("cards", "1500"), ("chomp", "8")] {
        for states in ["table", "integer"] {
            let rules = format!("{game}_{states}");
            let ours =
                grundy(&format!("solve benches/rules/{rules}.lua {size} --solver minimax --json"));
            let mut commands = [ours, Command::new(&python)];
            commands[1].args(["benches/rules/cached.py", &rules, size]);
            let runs = race(&mut commands, None, 5);
            assert_eq!(runs[0].column("value"), [runs[1].output.trim().parse::<i64>().unwrap()]);
            report(&format!("{game} {size}, {states} states"), &runs, &["CPython"]);
        }
    }
}
