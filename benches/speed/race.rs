//! Runs programs in turn, and compares their best times.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Instant;

/// The best of a program's runs.
pub struct Run {
    pub seconds: f64,
    pub megabytes: f64,
    pub output: String,
}

impl Run {
    /// One text of grundy's JSON result.
    pub fn text(&self, key: &str) -> String {
        serde_json::from_str::<serde_json::Value>(&self.output).unwrap()[key].to_string()
    }

    /// One number from each of grundy's JSON results.
    pub fn column(&self, key: &str) -> Vec<i64> {
        let number = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()[key].as_i64();
        self.output.lines().map(|line| number(line).unwrap()).collect()
    }
}

pub fn grundy(words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_grundy"));
    command.args(words.split(' '));
    command
}

/// The path that the environment `variable` names. It says so if there is none.
pub fn peer(variable: &str) -> Option<PathBuf> {
    let path = std::env::var_os(variable).map(PathBuf::from);
    if path.is_none() {
        println!("  ({variable} is not set, so that is not timed)");
    }
    path
}

pub fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// Runs the commands alternately, `rounds` times, each with `input` as its standard input.
pub fn race(commands: &mut [Command], input: Option<&Path>, rounds: usize) -> Vec<Run> {
    let mut best = vec![(f64::INFINITY, 0.0); commands.len()];
    let output = |place: usize| scratch(&format!("output-{place}"));
    for _ in 0..rounds {
        for (place, command) in commands.iter_mut().enumerate() {
            if let Some(input) = input {
                command.stdin(File::open(input).unwrap());
            }
            command.stdout(File::create(output(place)).unwrap());
            let started = Instant::now();
            let megabytes = wait(command.spawn().unwrap());
            best[place] = (started.elapsed().as_secs_f64().min(best[place].0), megabytes);
        }
    }
    let run = |(place, (seconds, megabytes))| Run {
        seconds,
        megabytes,
        output: std::fs::read_to_string(output(place)).unwrap(),
    };
    best.into_iter().enumerate().map(run).collect()
}

/// Races grundy's `words`, on one thread, against the `peer` with its `arguments`, if there is one.
pub fn beside(words: &str, peer: Option<&Path>, arguments: &[&str], rounds: usize) -> Vec<Run> {
    let mut commands = vec![grundy(&format!("{words} --threads 1 --json"))];
    if let Some(path) = peer {
        let mut command = Command::new(path);
        command.args(arguments);
        commands.push(command);
    }
    race(&mut commands, None, rounds)
}

/// Prints grundy's run, and beside it each rival's with how many times faster grundy is.
pub fn report(work: &str, runs: &[Run], rivals: &[&str]) {
    print!("  {work:60} {:7.3} s {:5.0} MB", runs[0].seconds, runs[0].megabytes);
    for (name, run) in rivals.iter().zip(&runs[1..]) {
        let ratio = run.seconds / runs[0].seconds;
        print!(" | {name} {:.3} s {:.0} MB, speed x{ratio:.2}", run.seconds, run.megabytes);
    }
    println!();
}

/// Waits for success, and gives the peak memory in megabytes.
#[cfg(target_os = "linux")]
fn wait(child: Child) -> f64 {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, and both pointers are valid for the call to write.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::wait4(child.id() as i32, &raw mut status, 0, &raw mut usage);
        usage
    };
    assert_eq!(status, 0, "a program failed");
    usage.ru_maxrss as f64 * 1024.0 / 1e6
}

#[cfg(not(target_os = "linux"))]
fn wait(mut child: Child) -> f64 {
    assert!(child.wait().unwrap().success(), "a program failed");
    f64::NAN
}

/// A seeded generator (SplitMix64), so that every run has the same input.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).rev().for_each(|last| items.swap(last, self.below(last + 1)));
    }
}
