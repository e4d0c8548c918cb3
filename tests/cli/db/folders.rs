//! A build touches nothing that is not its own.

use super::{CONNECT4, Folder};

#[test]
fn a_folder_with_other_files_is_left_untouched() {
    for file in ["notes.txt", ".hidden", "blocks.bin", "manifest.json", "work-0/notes.txt"] {
        let (here, path) = (Folder::new(), format!("out/{file}"));
        let top = file.split('/').next().unwrap();
        here.write(&path, "mine");
        here.run("db build tictactoe --out out").refuses(&[top]);
        assert_eq!(here.names("out"), [top]);
        assert_eq!(here.read(&path), b"mine");
    }
    let here = Folder::new();
    here.write("out", "mine");
    here.run("db build tictactoe --out out").refuses(&["out is a file"]);
    assert_eq!(here.read("out"), b"mine");
}

#[test]
fn a_finished_database_is_kept() {
    let here = Folder::new();
    let built = here.build("tictactoe", "model");
    here.build("tictactoe", "db");
    assert_eq!(here.build("tictactoe", "db")["positions"], built["positions"]);
    for other in ["quixo --side 3", "tictactoe --no-symmetry", "tictactoe b2"] {
        here.run(&format!("db build {other} --out db")).refuses(&["another database"]);
    }
    here.assert_same("db", "model");
}

#[test]
fn of_two_games_built_at_once_one_gets_the_folder() {
    let (here, games) = (Folder::new(), ["tictactoe", "quixo --side 3"]);
    games.iter().enumerate().for_each(|(at, game)| _ = here.build(game, &format!("model-{at}")));
    for round in 0..10 {
        let out = format!("db-{round}");
        let builds = games.map(|game| here.spawn(&format!("db build {game} --out {out}")));
        let runs = builds.map(|build| build.finish());
        let winner = runs.iter().position(|run| run.code == Some(0));
        let winner = winner.unwrap_or_else(|| panic!("{runs:?}"));
        assert_eq!(runs[1 - winner].code, Some(2), "{runs:?}");
        // The loser may leave an empty journal, which the next build removes.
        here.build(games[winner], &out);
        here.assert_same(&out, &format!("model-{winner}"));
    }
}

#[test]
fn a_build_that_ran_out_of_memory_keeps_its_folder_and_resumes() {
    let here = Folder::new();
    here.build(CONNECT4, "model");
    let stopped = here.run(&format!("db build {CONNECT4} --out db --threads 1 --memory 300K"));
    assert!(stopped.exits(3).err.contains("resumes"));
    here.run("db info db").refuses(&["unfinished"]);
    here.run("db build tictactoe --out db").refuses(&["unfinished build of another"]);
    here.build(CONNECT4, "db");
    here.assert_same("db", "model");
}

#[test]
fn what_the_system_leaves_in_a_folder_is_passed_over() {
    let here = Folder::new();
    let litter = ["lost+found/#12", ".DS_Store", "._blocks.bin", "Thumbs.db", ".Trash-1000/a"];
    for file in litter {
        here.write(&format!("db/{file}"), "theirs");
        here.write(&format!("db/work-0/{file}"), "theirs");
    }
    for _ in ["unfinished", "finished"] {
        assert_eq!(here.build("tictactoe", "db")["positions"], 765);
    }
    assert!(litter.iter().all(|file| here.read(&format!("db/{file}")) == b"theirs"));
    assert!(!here.path("db/work-0").exists());
}
