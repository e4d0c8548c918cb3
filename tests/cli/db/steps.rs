//! Saved steps that are in the wrong place, or whose plan is damaged.

use super::{CONNECT4, Folder};

/// Leaves a build that has done all its steps, since it could not write its manifest.
pub fn build_all_steps(here: &Folder, game: &str, out: &str) {
    let obstacle = here.path(&format!("{out}/work-0/manifest.json"));
    std::fs::create_dir_all(&obstacle).unwrap();
    here.run(&format!("db build {game} --out {out}")).exits(1);
    std::fs::remove_dir(obstacle).unwrap();
}

#[test]
fn a_step_that_is_copied_over_another_is_done_again() {
    const GAME: &str = "tictactoe --threads 2";
    let here = Folder::new();
    here.build(GAME, "model");
    build_all_steps(&here, GAME, "same");
    build_all_steps(&here, "tictactoe --threads 3", "threads");
    build_all_steps(&here, "tictactoe --threads 2 --no-symmetry", "game");
    for (step, worker) in (0..=20).step_by(3).map(|step| (step, step % 2)) {
        for (folder, from_step, from_worker) in [
            ("same", step, 1 - worker),
            ("same", (step + 1) % 21, worker),
            ("threads", step, worker),
            ("game", step, worker),
        ] {
            here.copy("same", "db");
            let bytes = here.read(&format!("{folder}/work-0/step-{from_step}-{from_worker}"));
            here.write(&format!("db/work-0/step-{step}-{worker}"), bytes);
            let run = here.run(&format!("db build {GAME} --out db")).exits(0);
            assert!(step == 0 || run.err.contains(&format!("after step {step} of")), "{run:?}");
            here.assert_same("db", "model");
            std::fs::remove_dir_all(here.path("db")).unwrap();
        }
    }
}

#[test]
fn bytes_after_the_last_block_are_not_published() {
    let here = Folder::new();
    here.build(CONNECT4, "model");
    build_all_steps(&here, CONNECT4, "db");
    for file in ["db/work-0/blocks.bin", "db/work-0/index.bin"] {
        here.write(file, [here.read(file), vec![7; 50]].concat());
    }
    here.build(CONNECT4, "db");
    here.assert_same("db", "model");
}

#[test]
fn a_damaged_plan_does_not_block_a_resume() {
    let here = Folder::new();
    here.build("tictactoe", "model");
    build_all_steps(&here, "tictactoe --threads 2", "begun");
    let mut flipped = here.read("begun/work-0/plan");
    flipped[0] ^= 1;
    for plan in [&flipped[..], b"", b"\xff\0", b"a b c d"] {
        here.copy("begun", "db");
        here.write("db/work-0/plan", plan);
        here.run("db build tictactoe b2 --out db").refuses(&["another database"]);
        let run = here.run("db build tictactoe --out db --threads 3").exits(0);
        assert!(run.err.contains("resumed after step 2"), "{run:?}");
        here.assert_same("db", "model");
        std::fs::remove_dir_all(here.path("db")).unwrap();
    }
}

#[test]
fn a_run_that_saves_nothing_says_so() {
    let here = Folder::new();
    let runs = [(); 2].map(|()| here.run("db build tictactoe --out db --time 0.000001").exits(3));
    assert!(runs[1].err.contains("too short to save"), "{runs:?}");
    assert!(runs.iter().all(|run| !run.err.contains("resume")), "{runs:?}");
}
