//! `check` on the built-in games.

use crate::run::grundy;

#[test]
fn every_registered_game_passes() {
    let games = grundy("list --json").exits(0).objects();
    assert!(!games.is_empty());
    for entry in games {
        let [game, example] = ["game", "example"].map(|key| entry[key].as_str().unwrap());
        let setup = example.split_once(&format!("solve {game}")).map_or(example, |it| it.1);
        let report = grundy(&format!("check {game} {setup} --json")).exits(0).object();
        assert!(report["passed"] == true && report["solved"].as_u64() > Some(0), "{report}");
    }
}

#[test]
fn a_game_with_endless_choice_is_sampled_in_bounded_work() {
    let report = grundy("check nim 100 200 1000000000000 --time 60 --json").exits(0).object();
    assert!(report["passed"] == true && report["complete"] == false, "{report}");
}

#[test]
fn a_limit_is_neither_a_pass_nor_a_failure() {
    let report = grundy("check nim 90 91 92 93 --time 0.01 --json").exits(3).object();
    assert!(report["passed"].is_null() && report["complete"] == false, "{report}");
}
