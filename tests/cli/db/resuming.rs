//! Builds that are killed, or cannot write, and are then run again.

use std::os::unix::process::CommandExt;

use super::{CONNECT4, Folder, Process};
use crate::run::Run;

/// Starts a build, and returns when it has done `step` or has ended.
fn build_to(here: &Folder, game: &str, out: &str, step: usize) -> Process {
    let mut build = here.spawn(&format!("db build {game} --out {out} --threads 2"));
    build.wait_until(|| here.path(&format!("{out}/work-0/step-{step}-0")).exists());
    build
}

/// Sends SIGKILL, and tells whether that came before the end.
fn kill(mut build: Process) -> bool {
    build.child().kill().unwrap();
    build.finish().code.is_none()
}

#[test]
fn a_killed_build_resumes_to_the_same_files() {
    let mut resumed = 0;
    for (game, steps) in
        [(CONNECT4, &[0, 9, 16, 20, 26, 33][..]), ("quixo --side 3 --no-symmetry", &[4, 10, 13])]
    {
        let here = Folder::new();
        here.build(game, "model");
        for &step in steps {
            let out = format!("db-{step}");
            kill(build_to(&here, game, &out, step));
            if !here.path(&format!("{out}/manifest.json")).exists() {
                here.run(&format!("solve {game} --db {out}")).refuses(&["unfinished"]);
            }
            let run = here.run(&format!("db build {game} --out {out} --threads 2")).exits(0);
            resumed += usize::from(run.err.contains("resumed after step"));
            here.assert_same(&out, "model");
        }
    }
    assert!(resumed > 0, "no build was killed in time");
}

#[test]
fn one_build_survives_many_kills_and_a_damaged_journal() {
    let here = Folder::new();
    here.build(CONNECT4, "model");
    for step in (1..24).step_by(3) {
        kill(build_to(&here, CONNECT4, "db", step));
    }
    for file in ["db/work-0/blocks.bin", "db/work-0/step-19-1"] {
        if let Ok(mut bytes) = std::fs::read(here.path(file)) {
            bytes.iter_mut().take(1).for_each(|byte| *byte ^= 1);
            here.write(file, bytes);
        }
    }
    here.build(&format!("{CONNECT4} --threads 3"), "db");
    here.assert_same("db", "model");
}

#[test]
fn a_second_build_is_refused_while_the_first_runs() {
    let here = Folder::new();
    here.build(CONNECT4, "model");
    for attempt in 0..10 {
        let out = format!("db-{attempt}");
        let mut first = build_to(&here, CONNECT4, &out, 0);
        if first.child().try_wait().unwrap().is_some() {
            continue;
        }
        first.signal(libc::SIGSTOP);
        let others =
            [CONNECT4, "tictactoe"].map(|game| here.run(&format!("db build {game} --out {out}")));
        if here.path(&format!("{out}/manifest.json")).exists() {
            continue;
        }
        others.into_iter().for_each(|run| run.refuses(&["another build is running", &out]));
        first.signal(libc::SIGCONT);
        first.finish().exits(0);
        return here.assert_same(&out, "model");
    }
    panic!("no build was stopped in time");
}

#[test]
fn a_build_that_cannot_write_says_so_and_resumes() {
    let here = Folder::new();
    here.build(CONNECT4, "model");
    let size = here.read("model/blocks.bin").len() as libc::rlim_t;
    // These stop the plan, a step of the journal, and the last block.
    for bytes in [0, 2000, size - 1] {
        let out = format!("db-{bytes}");
        let mut command = here.command(&format!("db build {CONNECT4} --out {out} --threads 2"));
        // SAFETY: both calls are plain system calls, which are allowed between `fork` and `exec`.
        unsafe {
            command.pre_exec(move || {
                libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
                let limit = libc::rlimit { rlim_cur: bytes, rlim_max: bytes };
                match libc::setrlimit(libc::RLIMIT_FSIZE, &limit) {
                    0 => Ok(()),
                    _ => Err(std::io::Error::last_os_error()),
                }
            });
        }
        let run = Run::from(command.output().unwrap()).exits(1);
        assert!(run.err.contains(&format!("cannot write {out}/")), "{run:?}");
        here.run(&format!("db info {out}")).refuses(&["unfinished"]);
        here.build(&format!("{CONNECT4} --threads 2"), &out);
        here.assert_same(&out, "model");
    }
}

/// Needs the right to mount, and tests nothing without it.
#[cfg(target_os = "linux")]
#[test]
fn a_build_that_fills_its_disk_resumes() {
    use std::process::Command;

    struct Mounted(std::path::PathBuf);
    impl Drop for Mounted {
        fn drop(&mut self) {
            let _ = Command::new("umount").arg(&self.0).output();
        }
    }

    let here = Folder::new();
    std::fs::create_dir(here.path("disk")).unwrap();
    let mut mount = Command::new("mount");
    mount.args(["-t", "tmpfs", "-o", "size=4m", "tmpfs"]).arg(here.path("disk"));
    if !mount.output().is_ok_and(|it| it.status.success()) {
        return eprintln!("skipped: no tmpfs can be mounted");
    }
    let _mounted = Mounted(here.path("disk"));
    here.write("disk/ballast", vec![1; 3800 << 10]);
    let run = here.run(&format!("db build {CONNECT4} --threads 1 --out disk/db")).exits(1);
    assert!(run.err.contains("cannot write disk/db/"), "{run:?}");
    std::fs::remove_file(here.path("disk/ballast")).unwrap();
    here.build(&format!("{CONNECT4} --threads 1"), "disk/db");
    here.build(CONNECT4, "model");
    here.assert_same("disk/db", "model");
}
