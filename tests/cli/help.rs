//! Help, the list of games and completions.

use crate::run::{Run, command, grundy};

#[test]
fn every_command_has_help_with_an_example() {
    let commands = ["", "list", "solve", "judge", "check", "new", "completions"];
    for words in commands.into_iter().chain(["judge cards", "judge tree"]) {
        let help = grundy(&format!("{words} --help")).text();
        let example = help.split_once("\nExample").map_or("", |(_, example)| example);
        assert!(example.contains(&format!("grundy {words}")), "{help}");
    }
}

#[test]
fn every_game_has_an_example_that_runs_in_an_empty_folder() {
    let folder = tempfile::tempdir().unwrap();
    let games = grundy("list --json").exits(0).objects();
    assert!(games.len() >= 6);
    for game in games {
        let [name, example] = ["game", "example"].map(|key| game[key].as_str().unwrap());
        let help = grundy(&format!("solve {name} --help")).text();
        assert!(help.contains(example) && help.contains("--json"), "{help}");
        let mut process = command(example.strip_prefix("grundy ").unwrap());
        Run::from(process.current_dir(&folder).output().unwrap()).exits(0);
    }
}

#[test]
fn completions_know_the_games_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(grundy(&format!("completions {shell}")).text().contains("tictactoe"), "{shell}");
    }
    assert!(grundy("completions bash").text().contains("--misere"));
}
