//! The files in tests/data/former-rules were stored when `othello` counted discs alone and no man flew
//! in `morris 9`. They must open for ever, for those rules only. Never build them again.

use super::Desk;

const BLOCKED: &str = "morris 9 'XXX|.O.|...|O....O|...|...|...' hand=0,0 X";

fn stored() -> Desk {
    let desk = Desk::new();
    desk.copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/former-rules"), ".");
    desk
}

#[test]
fn the_standard_rules_are_the_default() {
    let desk = Desk::new();
    let wiped_out = "othello 'XO..|....|....|....' X";
    assert_eq!(desk.solve(wiped_out)["value"], 16);
    assert_eq!(desk.solve(&format!("{wiped_out} discs"))["value"], 3);
    let flight = "morris 9 'XX.|...|...|......|O.O|.O.|X..' hand=0,0 X";
    assert_eq!(desk.solve(flight)["remoteness"], 1);
    let names = |words: &str| desk.run(&format!("solve {words} a7-g1xc5")).code;
    assert_eq!([names(flight), names(&format!("{flight} no-flying"))], [Some(0), Some(2)]);
}

#[test]
fn a_database_answers_for_its_own_rules_alone() {
    let desk = stored();
    for (folder, game, variant) in [
        ("othello", "othello 3x4", "discs"),
        ("othello-book", "othello 3x4", "discs"),
        ("morris", BLOCKED, "no-flying"),
    ] {
        let former = format!("{game} {variant}");
        let answer = desk.solve(&format!("{former} --db {folder}"));
        assert_eq!(answer["value"], desk.solve(&former)["value"]);
        assert_eq!(answer["nodes"], 0);
        desk.run(&format!("solve {game} --db {folder}")).refuses(&[variant]);
        assert!(desk.run(&format!("db info {folder}")).text().contains(variant));
        assert!(!desk.export(folder).contains_key(""));
    }
}

#[test]
fn a_new_database_answers_for_its_own_rules_alone() {
    let desk = stored();
    desk.build("othello 3x4", "standard");
    assert_eq!(desk.solve("othello 3x4 --db standard")["nodes"], 0);
    assert!(!desk.export("standard").contains_key(""));
    desk.run("solve othello 3x4 discs --db standard").refuses(&["another game"]);
    desk.build("othello 3x4 discs", "discs");
    desk.assert_same("discs", "othello");
}

#[test]
fn a_proof_and_a_checkpoint_serve_their_own_rules() {
    let desk = stored();
    desk.run("verify othello 3x4 discs --proof othello.proof").exits(0);
    desk.run("solve othello 4x6 --checkpoint othello.checkpoint").refuses(&["another game"]);
    assert_eq!(desk.solve("othello 4x6 discs --checkpoint othello.checkpoint")["value"], 16);
}
