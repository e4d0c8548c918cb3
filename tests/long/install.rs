//! Installs grundy outside the checkout, and uses it as a newcomer would. It needs git, tar and diff.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::run::Run;

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

/// A run that must succeed. Builds are not optimized, and share their dependencies.
#[track_caller]
fn run(folder: &Path, program: impl AsRef<Path>, words: &str, paths: &[&Path]) -> Run {
    let mut command = Command::new(program.as_ref());
    command.args(words.split(' ')).args(paths).current_dir(folder);
    command.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("install"));
    command.env("CARGO_PROFILE_DEV_OPT_LEVEL", "0").env("CARGO_INCREMENTAL", "0");
    Run::from(command.output().unwrap()).exits(0)
}

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        return fs::copy(from, to).map(drop).unwrap();
    }
    fs::create_dir(to).unwrap();
    for name in fs::read_dir(from).unwrap().map(|entry| entry.unwrap().file_name()) {
        if ![".git", "node_modules", "target"].iter().any(|&left_out| name == left_out) {
            copy(&from.join(&name), &to.join(&name));
        }
    }
}

/// Solves the founding games, runs a script and starts a plugin, with the grundy in `home/bin`.
fn use_as_a_newcomer(home: &Path) {
    let grundy = |words| run(home, home.join("bin/grundy"), words, &[]);
    assert_eq!(grundy("solve cards 1 2 5 2 --json").object()["value"], 2);
    fs::write(home.join("tree.txt"), "3\n1 2\n2 3\n").unwrap();
    assert_eq!(grundy("judge tree tree.txt").out, "uppercut\ndonggggas\nuppercut\n");

    grundy("new stones.lua");
    assert_eq!(grundy("solve stones.lua 7 --json").object()["outcome"], "loss");

    let advice = grundy("new pins").out;
    assert!(advice.contains("cargo run -- solve pins 10"), "{advice}");
}

/// Builds the plugin that `use_as_a_newcomer` has started, and then that of the tutorial.
fn build_the_plugin(home: &Path) {
    let cargo = |words| {
        let run = run(&home.join("pins"), env!("CARGO"), words, &[]);
        assert!(!run.err.contains("warning"), "{}", run.err);
        run
    };
    assert_eq!(cargo("run -- solve pins 10 --json").object()["outcome"], "win");
    assert!(cargo("test --lib").out.contains("1 passed"));

    let mut blocks = include_str!("../../docs/tutorial.md").split("```rust\n");
    let game = blocks.find(|block| block.starts_with("// src/lib.rs")).unwrap();
    fs::write(home.join("pins/src/lib.rs"), game.split("```").next().unwrap()).unwrap();
    assert_eq!(cargo("run -- solve pins 4 3 --json").object()["outcome"], "win");
    assert_eq!(cargo("run -- solve pins 4 1 --json").object()["outcome"], "loss");
    assert!(cargo("test --lib").out.contains("1 passed"));
}

/// One after the other, since their builds share a folder.
#[test]
#[ignore = "long"]
fn it_installs_from_its_archive_and_from_git() {
    let (cargo, install) = (env!("CARGO"), "install --debug --locked --root .");
    let name = concat!("grundy-", env!("CARGO_PKG_VERSION"));
    let folder = tempfile::tempdir().unwrap();
    let [source, from_archive, from_git] = ["source", "a", "b"].map(|it| folder.path().join(it));
    copy(CHECKOUT.as_ref(), &source);
    for words in [
        "init",
        "add .",
        "-c user.name=test -c user.email=test@example.com commit --no-gpg-sign -m all",
    ] {
        run(&source, "git", words, &[]);
    }
    [&from_archive, &from_git].iter().for_each(|home| fs::create_dir(home).unwrap());

    run(&source, cargo, "package --locked --no-verify --target-dir ../packed", &[]);
    run(&from_archive, "tar", &format!("-xzf ../packed/package/{name}.crate"), &[]);
    run(&from_archive, cargo, &format!("{install} --path {name}"), &[]);
    let url = format!("file://{}", source.display());
    run(&from_git, cargo, &format!("{install} --git"), &[url.as_ref()]);

    // What is installed needs none of its source.
    [source, from_archive.join(name)].iter().for_each(|it| fs::remove_dir_all(it).unwrap());
    use_as_a_newcomer(&from_archive);
    use_as_a_newcomer(&from_git);
    // The two plugins differ only in the library's manifest, which packaging rewrites. So one is built,
    // and the other checked.
    run(folder.path(), "diff", "-r -x Cargo.toml -x Cargo.lock a/pins b/pins", &[]);
    assert!(!run(&from_git.join("pins"), cargo, "check", &[]).err.contains("warning"));
    build_the_plugin(&from_archive);
}
