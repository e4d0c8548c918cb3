//! A build touches nothing that is not its own.

use super::{CONNECT4, Desk};

#[test]
fn a_folder_with_other_files_is_left_untouched() {
    for file in ["notes.txt", ".hidden", "blocks.bin", "manifest.json", "work-0/notes.txt"] {
        let (desk, path) = (Desk::new(), format!("out/{file}"));
        let top = file.split('/').next().unwrap();
        desk.write(&path, "mine");
        desk.run("db build tictactoe --out out").refuses(&[top]);
        assert_eq!(desk.names("out"), [top]);
        assert_eq!(desk.read(&path), b"mine");
    }
    let desk = Desk::new();
    desk.write("out", "mine");
    desk.run("db build tictactoe --out out").refuses(&["out is a file"]);
    assert_eq!(desk.read("out"), b"mine");
}

#[test]
fn a_finished_database_is_kept() {
    let desk = Desk::new();
    let built = desk.build("tictactoe", "model");
    desk.build("tictactoe", "db");
    assert_eq!(desk.build("tictactoe", "db")["positions"], built["positions"]);
    for other in ["quixo --side 3", "tictactoe --no-symmetry", "tictactoe b2"] {
        desk.run(&format!("db build {other} --out db")).refuses(&["another database"]);
    }
    desk.assert_same("db", "model");
}

#[test]
fn of_two_games_built_at_once_one_gets_the_folder() {
    let (desk, games) = (Desk::new(), ["tictactoe", "quixo --side 3"]);
    games.iter().enumerate().for_each(|(at, game)| _ = desk.build(game, &format!("model-{at}")));
    for round in 0..10 {
        let out = format!("db-{round}");
        let builds = games.map(|game| desk.spawn(&format!("db build {game} --out {out}")));
        let runs = builds.map(|build| build.finish());
        let winner = runs.iter().position(|run| run.code == Some(0));
        let winner = winner.unwrap_or_else(|| panic!("{runs:?}"));
        assert_eq!(runs[1 - winner].code, Some(2), "{runs:?}");
        // The loser may leave an empty journal, which the next build removes.
        desk.build(games[winner], &out);
        desk.assert_same(&out, &format!("model-{winner}"));
    }
}

#[test]
fn a_build_that_ran_out_of_memory_keeps_its_folder_and_resumes() {
    let desk = Desk::new();
    desk.build(CONNECT4, "model");
    let stopped = desk.run(&format!("db build {CONNECT4} --out db --threads 1 --memory 300K"));
    assert!(stopped.exits(3).err.contains("resumes"));
    desk.run("db info db").refuses(&["unfinished"]);
    desk.run("db build tictactoe --out db").refuses(&["unfinished build of another"]);
    desk.build(CONNECT4, "db");
    desk.assert_same("db", "model");
}

#[test]
fn what_the_system_leaves_in_a_folder_is_passed_over() {
    let desk = Desk::new();
    let litter = ["lost+found/#12", ".DS_Store", "._blocks.bin", "Thumbs.db", ".Trash-1000/a"];
    for file in litter {
        desk.write(&format!("db/{file}"), "theirs");
        desk.write(&format!("db/work-0/{file}"), "theirs");
    }
    for _ in ["unfinished", "finished"] {
        assert_eq!(desk.build("tictactoe", "db")["positions"], 765);
    }
    assert!(litter.iter().all(|file| desk.read(&format!("db/{file}")) == b"theirs"));
    assert!(!desk.path("db/work-0").exists());
}
