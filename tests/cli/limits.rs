//! `--time`, `--memory` and Ctrl-C outside a search: in reading, setup, layout and writing.

use std::fs;
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;
use tempfile::TempDir;

use crate::run::{BINARY, Run, command, grundy};

/// Each command that reads a game, with a setup that comes from standard input.
const READERS: &[&str] = &[
    "solve cards --file -",
    "solve nim --batch -",
    "value hackenbush - -o out.svg",
    "value nim --batch -",
    "table tree - --start 1..2",
    "period stdin.lua",
    "play tree -",
    "draw graph - -o out.svg",
    "judge cards --contest cses",
    "check tree -",
    "survey tree - -o out.svg",
    "puzzles tree - --plies 1",
    "prove tree - -o proof",
    "verify tree - --proof out.svg",
    "db build graph - --out db",
];
/// The commands that take no limits, or no input that a user writes.
const OTHERS: &[&str] = &["list", "new", "completions", "help"];

/// A heap game that says so, and then sticks, at a heap of 30.
const STICKS: &str = "game.impartial = true
    function start(n) if n == 30 then print() string.find(('a'):rep(60), ('a*'):rep(30) .. 'b') end return n end
    function moves(n) return n > 0 and {1} or {} end
    function play(n, take) return n - take end
    function score() return -1 end";

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("/dev/stdin", folder.path().join("stdin.lua")).unwrap();
    fs::write(folder.path().join("sticks.lua"), STICKS).unwrap();
    fs::write(folder.path().join("out.svg"), "old").unwrap();
    folder
}

fn spawn(mut command: Command, folder: &TempDir) -> Child {
    let piped = Stdio::piped;
    command.current_dir(folder).stdin(piped()).stdout(piped()).stderr(piped()).spawn().unwrap()
}

/// Waits with standard input open, and reads nothing until the end.
fn finish(mut child: Child) -> Run {
    let began = Instant::now();
    while child.try_wait().unwrap().is_none() {
        if began.elapsed() > Duration::from_secs(60) {
            child.kill().unwrap();
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    child.wait_with_output().unwrap().into()
}

fn interrupt(child: Child) -> Run {
    // SAFETY: `kill` touches no memory, and the child has not been waited for, so the id is its.
    assert_eq!(unsafe { libc::kill(child.id() as i32, libc::SIGINT) }, 0);
    finish(child)
}

/// Feeds numbers for as long as they are read, or up to a gigabyte.
fn flood(mut child: Child) -> Run {
    let (input, lines) = (child.stdin.as_mut().unwrap(), "900000000 900000001\n".repeat(50_000));
    let _ = (0..1000).try_for_each(|_| input.write_all(lines.as_bytes()));
    finish(child)
}

/// Has `stop` end each reader, and tests what is left.
fn walk(options: &str, code: i32, note: &str, stop: fn(Child) -> Run) {
    let walk_one = |words: &str| {
        let folder = folder();
        let run = stop(spawn(command(&format!("{words} {options}")), &folder));
        assert!(run.code == Some(code) && run.err.contains(note), "{words}: {run:?}");
        assert_eq!(fs::read_to_string(folder.path().join("out.svg")).unwrap(), "old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 3, "{words}");
    };
    std::thread::scope(|scope| {
        READERS.iter().for_each(|words| _ = scope.spawn(|| walk_one(words)));
    });
}

#[test]
fn each_limit_ends_each_command_while_it_reads() {
    let help = grundy("--help").text();
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    for name in listed.map_while(|line| line.split_whitespace().next()) {
        assert!(READERS.iter().chain(OTHERS).any(|it| it.starts_with(name)), "add {name}");
    }
    walk("--time 0.05", 3, "note: the time limit", finish);
    walk("--memory 1M", 3, "note: the memory limit", flood);
    walk("", 130, "note: interrupted", |mut child| {
        // More than a pipe holds, so the reading has begun.
        child.stdin.as_mut().unwrap().write_all(&vec![b' '; 1 << 18]).unwrap();
        interrupt(child)
    });
}

#[test]
fn input_that_outgrows_a_resource_limit_is_no_abort() {
    let mut shell = Command::new("sh");
    let script = "ulimit -v 150000 && exec \"$0\" solve stdin.lua 7 --memory 4G --json";
    shell.args(["-c", script, BINARY]);
    let run = flood(spawn(shell, &folder())).exits(3);
    assert!(run.object()["outcome"] == "unknown" && run.err.contains("memory limit"), "{run:?}");
}

#[test]
fn the_time_limit_ends_a_write_that_nobody_reads() {
    let folder = folder();
    finish(spawn(command("db build connect4 --columns 4 --rows 4 --out db"), &folder)).exits(0);
    for words in ["db export db --time 0.1", "table nim 0..999999999999 --json --time 0.5"] {
        finish(spawn(command(words), &folder)).exits(3);
    }
}

#[test]
fn a_batch_waits_for_its_writer_and_its_reader() {
    let mut child = spawn(command("solve nim --batch - --json --time 0.2"), &folder());
    let mut input = child.stdin.take().unwrap();
    for _ in 0..1000 {
        input.write_all(b"1 2\n").unwrap();
        std::thread::sleep(Duration::from_millis(1));
    }
    drop(input);
    std::thread::sleep(Duration::from_secs(2));
    assert_eq!(Run::from(child.wait_with_output().unwrap()).exits(0).objects().len(), 1000);
}

#[test]
fn ctrl_c_in_a_stuck_script_prints_what_was_found() {
    let stuck = |words| {
        let folder = folder();
        let mut child = spawn(command(words), &folder);
        let _ = child.stdin.take().unwrap().write_all(b"3\n30\n4\n");
        child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        interrupt(child).exits(130)
    };
    let period = stuck("period sticks.lua --json").object();
    assert_eq!((&period["period"], &period["up_to"]), (&json!(2), &json!(29)));
    for words in ["solve sticks.lua --batch - --json", "value sticks.lua --batch - --json"] {
        assert_eq!(stuck(words).column("position"), json!(["3", "30"]));
    }
    assert!(stuck("table sticks.lua 28..40").out.ends_with("0  1\n"));
}

#[test]
fn a_very_wide_table_has_no_heading_for_each_column() {
    let mut child = spawn(command("table wythoff 0..3 0..1000000000 --time 0.5"), &folder());
    let mut text = String::new();
    child.stdout.take().unwrap().take(1 << 26).read_to_string(&mut text).unwrap();
    finish(child).exits(3);
    assert!(text.starts_with("The columns are 0 to 1000000000.\n0:  0  1  2"));
}

#[test]
fn a_tangled_graph_makes_a_small_picture() {
    let folder = folder();
    // A long path, and edges from all along it to all along it.
    let jumps = (0..3951).map(|n| (n % 990, (n * n / 7 + 31 * n) % 990));
    let edges = (0..989).map(|n| (n, n + 1)).chain(jumps);
    let tangle: String = edges.map(|(from, to)| format!("v{from} v{to}\n")).collect();
    // Here every way down is long, and every way back.
    let ladder = (0..989).map(|n| format!("v{n} v{}\nv{} v{}\n", n + 1, n + 1, n % 7)).collect();
    for edges in [tangle, ladder] {
        fs::write(folder.path().join("g.txt"), edges).unwrap();
        finish(spawn(command("draw graph g.txt --start v0 -o g.svg --memory 20M"), &folder))
            .exits(0);
        assert!(fs::metadata(folder.path().join("g.svg")).unwrap().len() < 4 << 20);
    }
}

#[test]
fn a_sum_of_many_terms_takes_little_memory() {
    let words = vec!["kayles 11"; 10_001].join(" + ");
    assert_eq!(
        grundy(&format!("value {words} --memory 32M --json")).exits(0).object()["nimber"],
        6
    );
}

#[test]
fn a_replaced_file_keeps_its_mode() {
    let folder = folder();
    let path = folder.path().join("out.svg");
    for (words, mode) in [("draw nim 2", 0o600), ("table nim 0..1 0..1", 0o666), ("value *", 0o750)]
    {
        fs::set_permissions(&path, fs::Permissions::from_mode(mode)).unwrap();
        finish(spawn(command(&format!("{words} -o out.svg")), &folder)).exits(0);
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, mode);
    }
}
