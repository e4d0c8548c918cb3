//! Signals, pipes and the memory of the whole process.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::run::{BINARY, Run, command};

const TOO_BIG: [&str; 3] = [
    "mnk --rows 7 --columns 7 --k 5 --solver retrograde --no-symmetry",
    "nim 9999999999 9999999999 --plain",
    "nim 9999999999 9999999999 --plain --outcome",
];

fn spawn(words: &str) -> Child {
    let piped = Stdio::piped;
    command(words).stdin(piped()).stdout(piped()).stderr(piped()).spawn().unwrap()
}

/// Starts a batch, and waits for the result of its first line.
fn batch_under_way(words: &str, lines: &str) -> Child {
    let mut child = spawn(&format!("solve {words} --batch - --json"));
    child.stdin.take().unwrap().write_all(lines.as_bytes()).unwrap();
    let mut out = BufReader::with_capacity(1, child.stdout.as_mut().unwrap());
    out.read_line(&mut String::new()).unwrap();
    child
}

#[test]
fn ctrl_c_prints_what_is_known_and_exits_130() {
    let child = batch_under_way("nim --plain --time 60", "1\n90 91 92 93\n2\n");
    std::thread::sleep(Duration::from_millis(20));
    // SAFETY: `kill` touches no memory, and the child has not been waited for, so the id is its.
    assert_eq!(unsafe { libc::kill(child.id() as i32, libc::SIGINT) }, 0);
    let run = Run::from(child.wait_with_output().unwrap()).exits(130);
    assert_eq!(run.object()["outcome"], "unknown");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let mut child = batch_under_way("nim", &"1 2\n".repeat(10_000));
    drop(child.stdout.take());
    assert_eq!(Run::from(child.wait_with_output().unwrap()).exits(0).err, "");
}

#[test]
fn a_full_disk_exits_1() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let run = Run::from(command("solve nim 1").stdout(full).output().unwrap()).exits(1);
    assert!(run.err.contains("cannot write"), "{run:?}");
}

/// The exit code and the peak resident bytes of a run. They are read while it runs, since the
/// figure that `wait4` gives starts from this process's own peak.
fn measured(words: &str) -> (i32, i64) {
    let (mut child, mut peak) = (spawn(words), 0);
    loop {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kib =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
        peak = kib.map_or(peak, |kib| kib.parse::<i64>().unwrap() * 1024);
        if let Some(exit) = child.try_wait().unwrap() {
            return (exit.code().unwrap(), peak);
        }
        std::thread::sleep(std::time::Duration::from_micros(200));
    }
}

#[test]
fn peak_memory_stays_within_a_fifth_of_the_limit() {
    const LIMIT: i64 = 64 << 20;
    for setup in TOO_BIG {
        let (code, peak) = measured(&format!("solve {setup} --memory {LIMIT}"));
        assert_eq!(code, 3, "{setup}");
        assert!((LIMIT / 4..=LIMIT + LIMIT / 5).contains(&peak), "{setup}: {peak} bytes");
    }
}

#[test]
fn a_full_table_stays_within_the_limit_until_time_is_up() {
    const LIMIT: i64 = 48 << 20;
    for setup in ["connect4 --columns 8", "connect4 --plain", "nim 90 91 92 93 --plain"] {
        let (code, peak) = measured(&format!("solve {setup} --memory {LIMIT} --time 1"));
        assert_eq!(code, 3, "{setup}");
        assert!(peak <= LIMIT + LIMIT / 5, "{setup}: {peak} bytes");
    }
}

#[test]
fn a_resource_limit_gives_a_message_and_not_a_kill() {
    let generous = TOO_BIG.map(|setup| format!("{setup} --memory 1T"));
    for setup in TOO_BIG.into_iter().chain(generous.iter().map(String::as_str)) {
        let script = format!("ulimit -v 150000 && exec \"$0\" solve {setup}");
        let output = Command::new("sh").args(["-c", &script, BINARY]).output().unwrap();
        let run = Run::from(output).exits(3);
        assert!(run.err.contains("memory limit"), "{setup}: {run:?}");
    }
}
