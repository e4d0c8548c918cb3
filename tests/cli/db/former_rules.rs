//! The files in tests/data/former-rules were stored when `othello` counted discs alone and no man flew
//! in `morris 9`. They must open for ever, for those rules only. Never build them again.

use super::Folder;

const BLOCKED: &str = "morris 9 'XXX|.O.|...|O....O|...|...|...' hand=0,0 X";

fn stored() -> Folder {
    let here = Folder::new();
    here.copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/former-rules"), ".");
    here
}

#[test]
fn the_standard_rules_are_the_default() {
    let here = Folder::new();
    let wiped_out = "othello 'XO..|....|....|....' X";
    assert_eq!(here.solve(wiped_out)["value"], 16);
    assert_eq!(here.solve(&format!("{wiped_out} discs"))["value"], 3);
    let flight = "morris 9 'XX.|...|...|......|O.O|.O.|X..' hand=0,0 X";
    assert_eq!(here.solve(flight)["remoteness"], 1);
    let names = |words: &str| here.run(&format!("solve {words} a7-g1xc5")).code;
    assert_eq!([names(flight), names(&format!("{flight} no-flying"))], [Some(0), Some(2)]);
}

#[test]
fn a_database_answers_for_its_own_rules_alone() {
    let here = stored();
    for (folder, game, variant) in [
        ("othello", "othello 3x4", "discs"),
        ("othello-book", "othello 3x4", "discs"),
        ("morris", BLOCKED, "no-flying"),
    ] {
        let former = format!("{game} {variant}");
        let answer = here.solve(&format!("{former} --db {folder}"));
        assert_eq!(answer["value"], here.solve(&former)["value"]);
        assert_eq!(answer["nodes"], 0);
        here.run(&format!("solve {game} --db {folder}")).refuses(&[variant]);
        assert!(here.run(&format!("db info {folder}")).text().contains(variant));
        assert!(!here.export(folder).contains_key(""));
    }
}

#[test]
fn a_new_database_answers_for_its_own_rules_alone() {
    let here = stored();
    here.build("othello 3x4", "standard");
    assert_eq!(here.solve("othello 3x4 --db standard")["nodes"], 0);
    assert!(!here.export("standard").contains_key(""));
    here.run("solve othello 3x4 discs --db standard").refuses(&["another game"]);
    here.build("othello 3x4 discs", "discs");
    assert!(here.export("discs") == here.export("othello"));
}

#[test]
fn a_proof_and_a_checkpoint_serve_their_own_rules() {
    let here = stored();
    here.run("verify othello 3x4 discs --proof othello.proof").exits(0);
    here.run("solve othello 4x6 --checkpoint othello.checkpoint").refuses(&["another game"]);
    assert_eq!(here.solve("othello 4x6 discs --checkpoint othello.checkpoint")["value"], 16);
}
