//! `--db`, and which games a database serves.

use std::fs::File;

use super::Folder;
use crate::run::Run;

#[test]
fn a_line_needs_no_search_and_keeps_the_remoteness() {
    let here = Folder::new();
    here.build("quixo --side 3", "db");
    let start = here.solve("quixo --side 3 --db db --line");
    let line: Vec<_> =
        start["line"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
    assert_eq!(line.len(), 7);
    for played in 0..=line.len() {
        let answer = here.solve(&format!("quixo --side 3 {} --db db", line[..played].join(" ")));
        assert_eq!(answer["nodes"], 0);
        assert_eq!(answer["remoteness"], line.len() - played);
        assert_eq!(answer["value"], if played % 2 == 0 { 1 } else { -1 });
    }
}

#[test]
fn play_takes_proved_moves_from_the_database() {
    let here = Folder::new();
    here.build("quixo --side 3", "db");
    here.write("input", "a1-c1\n");
    let play = || {
        let mut command = here.command("play quixo --side 3 --db db --json");
        Run::from(command.stdin(File::open(here.path("input")).unwrap()).output().unwrap())
    };
    let events = play().exits(0).objects();
    let reply = events.iter().find(|it| it["solver_move"].is_string()).unwrap();
    assert_eq!(reply["proved"], true);
    let moves = format!("a1-c1 {}", reply["solver_move"].as_str().unwrap());
    let remoteness =
        |moves| here.solve(&format!("quixo --side 3 {moves} --db db"))["remoteness"].as_u64();
    assert_eq!(remoteness(&moves[..]).unwrap() + 1, remoteness("a1-c1").unwrap());

    here.write("db/blocks.bin", vec![0; here.read("db/blocks.bin").len()]);
    assert!(play().exits(2).err.contains("blocks.bin"));
}

#[test]
fn an_endgame_table_cuts_a_search_short() {
    for (earlier, later, solvers) in [
        ("tictactoe", "b2", &["minimax", "retrograde"][..]),
        ("connect4 --columns 4 --rows 4 1122", "3", &["minimax"]),
        ("kalah --pits 3 --seeds 2", "1", &["minimax"]),
        ("quixo --side 3", "a1-c1 a1-a3", &["retrograde"]),
    ] {
        let here = Folder::new();
        here.build(&format!("{earlier} {later}"), "db");
        for solver in solvers.iter().chain(&["auto"]) {
            let words = format!("{earlier} --solver {solver} --threads 1 --moves");
            let (alone, helped) = (here.solve(&words), here.solve(&format!("{words} --db db")));
            assert_eq!((&helped["value"], &helped["moves"]), (&alone["value"], &alone["moves"]));
            if *solver != "auto" {
                assert_eq!(helped["remoteness"], alone["remoteness"], "{words}");
                let nodes = 1..alone["nodes"].as_u64().unwrap();
                assert!(nodes.contains(&helped["nodes"].as_u64().unwrap()), "{helped} {alone}");
            }
        }
    }
}

#[test]
fn another_games_database_is_refused() {
    for (built, asked) in [
        ("quixo --side 3", "quixo --side 4"),
        ("quixo --side 3", "tictactoe"),
        ("connect4 --columns 4 --rows 3", "connect4 --columns 3 --rows 4"),
        ("mnk --k 3", "mnk --k 2"),
        ("kalah --pits 2 --seeds 2", "kalah --pits 2 --seeds 2 --empty-capture"),
        ("cards 1 2 3", "cards 1 2 4"),
        ("subtraction --take 1,2 9", "subtraction --take 1,3 9"),
        ("nim 2 3", "nim 2 3 --misere"),
        ("nim 2 3 --misere", "nim 2 3"),
        ("nim 2 + kayles 4", "kayles 2 + nim 4"),
    ] {
        let here = Folder::new();
        here.build(built, "db");
        here.run(&format!("solve {asked} --db db")).refuses(&["manifest.json", "another game"]);
    }
}

#[test]
fn a_changed_graph_file_is_another_game() {
    let here = Folder::new();
    here.write("graph.txt", "a b\nb c\n");
    here.build("graph graph.txt", "db");
    assert_eq!(here.solve("graph graph.txt --start b --db db")["nodes"], 0);
    here.write("graph.txt", "a b\nb c\nc d\n");
    here.run("solve graph graph.txt --db db").refuses(&["manifest.json", "another game"]);
    here.run("db build graph graph.txt --out db").refuses(&["manifest.json", "another database"]);
}

#[cfg(feature = "lua")]
#[test]
fn a_script_is_known_by_its_content() {
    let (here, script) = (Folder::new(), include_str!("../../data/format-1/stones.lua"));
    here.write("game.lua", script);
    here.build("game.lua 30", "db");
    here.write("moved.lua", script);
    assert_eq!(here.solve("moved.lua 20 --db db")["nodes"], 0);
    here.write("game.lua", script.replace("1, 3, 4 }", "1, 3, 5 }"));
    here.run("solve game.lua 30 --db db").refuses(&["manifest.json", "another game"]);
}

#[cfg(feature = "lua")]
#[test]
fn a_setup_that_a_script_keeps_is_part_of_its_rules() {
    let here = Folder::new();
    here.write(
        "game.lua",
        "local ending
         function start(n, last) ending = last return n end
         function moves(n) return n > 0 and { n - 1 } or {} end
         function score() return ending end",
    );
    here.build("game.lua 200 1", "db");
    here.run("solve game.lua 200 2 --db db").refuses(&["manifest.json", "another game"]);
}

#[cfg(feature = "lua")]
#[test]
fn a_reward_on_the_way_to_stored_draws_counts() {
    let here = Folder::new();
    here.write(
        "game.lua",
        "game.rewards = true
         function start(n) return n end
         function moves(n) return { n == 2 and 1 or 1 - n } end
         function play(n, to) return to, n == 2 and 5 or 0 end
         function score() return 0 end",
    );
    here.build("game.lua 0", "db");
    assert_eq!(here.solve("game.lua 2")["value"], 5);
    assert_eq!(here.run("solve game.lua 2 --db db --json").exits(0).object()["value"], 5);
}
