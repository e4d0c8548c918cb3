//! `new`, and the script and the crate that it writes.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::run::{Run, command};

fn grundy_in(folder: &Path, words: &str) -> Run {
    command(words).current_dir(folder).output().unwrap().into()
}

#[test]
#[cfg(feature = "lua")]
fn the_commands_that_a_new_script_suggests_work() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["mine.lua", "'my game.lua'"] {
        let advice = grundy_in(folder.path(), &format!("new {name}")).text();
        let commands = advice.lines().filter_map(|line| line.strip_prefix("  grundy "));
        let printed: String = commands.map(|it| grundy_in(folder.path(), it).text()).collect();
        assert!(printed.contains("wins") && printed.contains("Passed"), "{advice}{printed}");
    }
}

#[test]
fn nothing_is_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, files) = (folder.path(), ["mine.lua", "file", "crate/Cargo.toml"]);
    fs::create_dir(folder.join("crate")).unwrap();
    files.iter().for_each(|file| fs::write(folder.join(file), "precious").unwrap());
    for name in ["mine.lua", "file", "crate"] {
        grundy_in(folder, &format!("new {name}")).refuses(&[name, "already exists"]);
    }
    assert_eq!(files.map(|file| fs::read_to_string(folder.join(file)).unwrap()), ["precious"; 3]);
    assert_eq!(fs::read_dir(folder.join("crate")).unwrap().count(), 1);
}

#[test]
fn a_bad_name_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["3d", "'my game'", "mine.rs", "grundy", "''", ".."] {
        grundy_in(folder.path(), &format!("new {name}")).refuses(&["cannot name a crate"]);
    }
    for name in ["absent/mine", "absent/mine.lua"] {
        grundy_in(folder.path(), &format!("new {name}")).refuses(&["folder does not exist"]);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_new_crate_builds_solves_and_tests_itself_and_takes_the_tutorial_s_game() {
    // The dependencies are built once, and kept between runs.
    let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("new");
    let folder = home.join("pins");
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&home).unwrap();
    let advice = grundy_in(&home, "new pins").text();
    assert!(advice.contains("cargo run -- solve pins 10"), "{advice}");
    let cargo = |words: &str| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.arg("--offline").args(words.split(' ')).current_dir(&folder);
        cargo.env("CARGO_TARGET_DIR", home.join("target")).env("CARGO_PROFILE_DEV_OPT_LEVEL", "0");
        let run = Run::from(cargo.output().unwrap()).exits(0);
        assert!(!run.err.contains("warning"), "{}", run.err);
        run
    };
    assert_eq!(cargo("run -- solve pins 10 --json").object()["outcome"], "win");
    assert!(cargo("test --lib").out.contains("1 passed"));

    let tutorial = include_str!("../../docs/tutorial.md");
    let block = tutorial.split("```").find(|block| block.starts_with("rust\n// src/lib.rs"));
    fs::write(folder.join("src/lib.rs"), &block.unwrap()["rust\n".len()..]).unwrap();
    assert_eq!(cargo("run -- solve pins 4 3 --json").object()["outcome"], "win");
    assert_eq!(cargo("run -- solve pins 4 1 --json").object()["outcome"], "loss");
    assert!(cargo("test --lib").out.contains("1 passed"));
}
