//! A plugin's book or checkpoint serves only the program that wrote it, unless its game is trusted.
//! The test runs itself as the plugin's program, and a copy with one more byte as another.

use std::io::Write;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs};

use grundy::plugin::{Plugin, Registry, Setup};
use grundy::{Result, Step, clap};

/// Set in the process that is the plugin's program, to `trusted` or `untrusted`.
const AS_PLUGIN: &str = "GRUNDY_CHANGED_PLUGIN";

#[derive(clap::Args)]
struct Stones {}

impl Plugin for Stones {
    const NAME: &str = "stones";
    const ABOUT: &str = "Take one to three";
    const EXAMPLE: &str = "";

    fn open(&self) -> Result<Setup> {
        let moves = |&left: &u32| 1..=left.min(3);
        let game = grundy::from_fn(1000_u32, moves, |left, take| Step::to(left - take), |_| -1);
        Ok(Setup::new(game))
    }
}

fn main() -> ExitCode {
    if let Ok(trust) = env::var(AS_PLUGIN) {
        let registry = Registry::new().with::<Stones>();
        return grundy::cli::run(if trust == "trusted" { registry.trusted() } else { registry });
    }
    let folder = tempfile::tempdir().unwrap();
    let own = &env::current_exe().unwrap();
    let other = &folder.path().join("other.exe");
    fs::copy(own, other).unwrap();
    fs::File::options().append(true).open(other).unwrap().write_all(b"\0").unwrap();
    let run = |program: &Path, trust: &str, words: &str, code: i32, expected: &str| {
        let mut command = Command::new(program);
        command.args(words.split(' ')).env(AS_PLUGIN, trust).current_dir(&folder);
        let output = command.output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(printed.contains(expected), "{trust} {words}: {printed}");
        assert_eq!(output.status.code(), Some(code), "{trust} {words}: {printed}");
    };
    for writer in ["untrusted", "trusted"] {
        let build = format!("db build stones --depth 2 --out {writer}");
        let read = format!("solve stones --db {writer}");
        let resume = format!("solve stones --checkpoint {writer}.checkpoint");
        run(own, writer, &build, 0, "An opening book");
        run(own, writer, &format!("{resume} --time 0.000001"), 3, "");
        for (words, answer) in [(build, "An opening book"), (read, "loses"), (resume, "loses")] {
            run(own, "untrusted", &words, 0, answer);
            run(other, "trusted", &words, 0, answer);
            match writer {
                "trusted" => run(other, "untrusted", &words, 0, answer),
                _ => run(other, "untrusted", &words, 2, "written by another program"),
            }
        }
    }
    ExitCode::SUCCESS
}
