//! Writing a file loses nothing and leaves nothing behind.

use std::fs::File;

use super::Folder;
use crate::run::{Run, command};

const SCRIPT: &str = "function start(n) return n or 3 end
function moves(n) return n > 0 and { n - 1 } or {} end
function score() return -1 end";

#[test]
fn an_output_never_replaces_an_input() {
    let folder = Folder::new();
    folder.write("x.lua", SCRIPT);
    folder.write("edges.dot", "digraph { a -> b }");
    std::os::unix::fs::symlink("x.lua", folder.path("link.svg")).unwrap();
    folder.run("db build x.lua --out db").exits(0);
    for (words, input) in [
        ("prove x.lua -o ./x.lua", "x.lua"),
        ("solve x.lua --checkpoint x.lua", "x.lua"),
        ("draw graph edges.dot -o edges.dot", "edges.dot"),
        ("survey x.lua -o link.svg", "x.lua"),
        ("value x.lua -o link.svg", "x.lua"),
        ("table x.lua 1..2 1..2 -o link.svg", "x.lua"),
        ("prove x.lua --db db -o db/blocks.bin", "db/blocks.bin"),
    ] {
        let before = folder.read(input);
        folder.run(words).refuses(&["would replace the input"]);
        assert_eq!(folder.read(input), before, "{words}");
    }
    let mut draw = command("draw graph - -o edges.dot");
    draw.current_dir(&folder.0).stdin(File::open(folder.path("edges.dot")).unwrap());
    Run::from(draw.output().unwrap()).refuses(&["would replace the input"]);
}

#[test]
fn standard_output_is_appended_to() {
    let folder = Folder::new();
    folder.run("prove nim 1 2 -o proof").exits(0);
    folder.write("log", "earlier\n");
    let log = File::options().append(true).open(folder.path("log")).unwrap();
    assert!(command("prove nim 1 2 -o /dev/stdout").stdout(log).status().unwrap().success());
    assert_eq!(folder.read("log"), [&b"earlier\n"[..], &folder.read("proof")].concat());
}

#[test]
fn no_draft_stays_behind() {
    let folder = Folder::new();
    folder.write("proof", "the old one");
    folder.run("prove connect4 --columns 8 -o proof --time 0.1").exits(3);
    assert_eq!((folder.count(), folder.read("proof")), (1, b"the old one".to_vec()));

    folder.write(".grundy-draft-killed", "half");
    folder.write(".grundy-draft-living", "half");
    let living = File::open(folder.path(".grundy-draft-living")).unwrap();
    living.lock().unwrap();
    folder.run("prove nim 1 2 -o proof").exits(0);
    assert!(!folder.path(".grundy-draft-killed").exists());
    assert_eq!(folder.count(), 2);
}

#[test]
fn a_script_that_runs_out_of_memory_exits_3() {
    let folder = Folder::new();
    let fill = "local function fill() local list; while true do list = { list, {} } end end\n";
    for ending in [
        "fill()",
        "function start() fill() end",
        "function moves() fill() end",
        "function moves() pcall(fill) return {} end",
        "function moves() return { ('x'):rep(1 << 30) } end",
        "function game.board() fill() end",
    ] {
        folder.write("x.lua", format!("{SCRIPT}\n{fill}{ending}"));
        // The smallest limits are reached while the sandbox is being made.
        for memory in ["1K", "600K", "8M"] {
            let run = folder.run(&format!("solve x.lua --memory {memory}")).exits(3);
            assert!(run.err.contains("memory limit"), "{ending}: {run:?}");
        }
    }
}
