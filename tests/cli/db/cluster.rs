//! Real processes that share a build, on loopback.

use std::net::TcpListener;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{CONNECT4, Desk, Process};

/// Keeps one test from picking a port that another's processes are about to take.
fn ports() -> MutexGuard<'static, ()> {
    static PORTS: Mutex<()> = Mutex::new(());
    PORTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts a process with each of `setups`, on ports that were free.
fn start(desk: &Desk, setups: impl IntoIterator<Item = String>) -> Vec<Process> {
    let setups = Vec::from_iter(setups);
    let free: Vec<_> = setups.iter().map(|_| TcpListener::bind("127.0.0.1:0").unwrap()).collect();
    let lines = free.into_iter().map(|it| format!("{}\n", it.local_addr().unwrap()));
    desk.write("hosts", lines.collect::<String>());
    let spawn = |(process, setup)| {
        desk.spawn(&format!("db build {setup} --hosts hosts --process {process} --json"))
    };
    setups.iter().enumerate().map(spawn).collect()
}

#[test]
fn several_processes_build_what_one_does() {
    let _ports = ports();
    for (game, count, is_shared) in [
        ("quixo --side 3", 2, true),
        ("quixo --side 3 --no-symmetry", 3, false),
        (CONNECT4, 2, false),
        ("graph draws.txt", 3, false),
        ("kalah --pits 3 --seeds 2", 3, true),
        ("nim 3 4 + kayles 4", 2, false),
    ] {
        let desk = Desk::new();
        let edges = |at| format!("v{at} v{}\nv{at} v{}\n", (at * 7 + 1) % 300, at * at % 331);
        desk.write("draws.txt", (0..300).map(edges).collect::<String>());
        let model = desk.build(game, "model");
        // Each offers another number of threads.
        let setup = |at| {
            format!(
                "{game} --out db-{} --threads {}",
                if is_shared { 0 } else { at },
                count - at + 1
            )
        };
        for process in start(&desk, (0..count).map(setup)) {
            let built = process.finish().exits(0).object();
            assert_eq!(built["positions"], model["positions"], "{game}");
            assert!(built["messages_sent"].as_u64() > Some(0), "{built}");
            assert!(built["bytes_sent"].as_u64() > built["messages_sent"].as_u64(), "{built}");
        }
        desk.assert_same("db-0", "model");
        assert!(is_shared || desk.names("db-1").is_empty());
    }
}

#[test]
fn a_killed_process_stops_the_others_and_the_build_resumes() {
    let (_ports, desk) = (ports(), Desk::new());
    desk.build(CONNECT4, "model");
    'cases: for (count, victim, step) in [(2, 0, 5), (3, 2, 18)] {
        for attempt in 0..5 {
            let out = |at| format!("db-{count}-{attempt}-{at}");
            let setups =
                || (0..count).map(|at| format!("{CONNECT4} --threads 1 --out {}", out(at)));
            let mut others = start(&desk, setups());
            let mut killed = others.remove(victim);
            let file = desk.path(&format!("{}/work-{victim}/step-{step}-{victim}", out(victim)));
            killed.wait_until(|| file.exists());
            drop(killed);
            let runs: Vec<_> = others.into_iter().map(Process::finish).collect();
            if desk.path(&format!("{}/manifest.json", out(0))).exists() {
                continue;
            }
            for run in runs {
                let run = run.exits(1);
                assert!(run.err.contains("another process has stopped"), "{run:?}");
                assert!(run.out.is_empty() && !run.err.contains("panicked"), "{run:?}");
            }
            for process in start(&desk, setups()) {
                assert!(process.finish().exits(0).err.contains("resumed after step"));
            }
            desk.assert_same(&out(0), "model");
            continue 'cases;
        }
        panic!("no process was killed in time");
    }
}

#[test]
fn processes_with_different_games_all_stop() {
    let (_ports, desk) = (ports(), Desk::new());
    for process in start(&desk, ["tictactoe --out a", "quixo --side 3 --out b"].map(String::from)) {
        process.finish().refuses(&["error"]);
    }
    assert!(!desk.path("a/manifest.json").exists());
}

#[test]
fn a_bad_hosts_file_is_refused_before_anything_is_made() {
    let (_ports, desk) = (ports(), Desk::new());
    let held = TcpListener::bind("127.0.0.1:0").unwrap();
    let own = held.local_addr().unwrap();
    let build = |process| {
        desk.spawn(&format!("db build tictactoe --out db --hosts hosts --process {process}"))
            .finish()
    };
    build(0).refuses(&["hosts"]);
    for (text, process, parts) in [
        ("127.0.0.1\n".to_owned(), 0, ["line 1", "HOST:PORT"]),
        (format!("{own}\n\n127.0.0.1:65536\n"), 0, ["line 3", "HOST:PORT"]),
        (format!("{own}\n{own} # again\n"), 0, ["line 2", "twice"]),
        (format!("{own}\n"), 1, ["--process 1", "hosts"]),
        ("# nobody\n".to_owned(), 0, ["--process 0", "hosts"]),
    ] {
        desk.write("hosts", text);
        build(process).refuses(&parts);
    }
    desk.run("db build tictactoe --out db --hosts hosts").refuses(&["--process"]);
    desk.run("db build tictactoe --out db --process 0").refuses(&["--hosts"]);
    assert!(!desk.path("db").exists());
}
