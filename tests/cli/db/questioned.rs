//! Words with two readings raise a question. The files in tests/data/questioned were stored under such
//! words before that, and must open for ever. Never build them again.

use super::Folder;

fn stored() -> Folder {
    let here = Folder::new();
    here.copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/questioned"), ".");
    here
}

#[test]
fn a_database_opens_under_its_old_words_and_its_new() {
    let here = stored();
    for setup in ["4x2", "--rows 4 --columns 2", "--columns 2 --rows 4 12"] {
        assert_eq!(here.solve(&format!("connect4 {setup} --db tall"))["solver"], "database");
    }
    assert!(here.export("tall").contains_key("..|..|..|.."));
    here.build("connect4 4x2", "tall");
    here.run("solve connect4 --rows 2 --columns 4 --db tall").refuses(&["other rules"]);
    here.run("db build connect4 4x2 --out new").refuses(&["--rows"]);
}

#[test]
fn so_does_a_checkpoint() {
    let here = stored();
    for setup in ["6x5", "--rows 6 --columns 5"] {
        let answer = here.solve(&format!("connect4 {setup} --checkpoint tall.checkpoint"));
        assert!(answer["resumed"] == true && answer["value"] == 0, "{answer}");
    }
    here.run("solve connect4 5x6 --checkpoint tall.checkpoint").refuses(&["another game"]);
    here.run("solve connect4 6x5 --checkpoint new").refuses(&["--rows"]);
}

#[test]
fn each_question_says_how_to_answer_it() {
    let here = Folder::new();
    here.write("row", "3 5 1 2\n");
    here.write("contest", "3\n5 1 2\n");
    let list = "kalah [0,0,1,0,0,2]";
    for (setup, answers) in [
        ("subtraction --take 1 3 4 9", ["--take 1,3,4 9", "--take 1 '3 4 9'"]),
        ("subtraction --take 1, 3, 4 9 + nim 1", ["--take 1,3,4 9", "where"]),
        ("cards --file row", ["--first-number count", "--first-number card"]),
        (list, ["--pits 2", "`|`"]),
    ] {
        here.run(&format!("solve {setup}")).refuses(&answers);
    }
    for (setup, value) in [
        ("subtraction --take 1,3,4 9", -1),
        ("subtraction --take 1 '3 4 8'", 1),
        ("cards --file row --first-number count", 4),
        ("cards --file row --first-number card", 3),
        ("cards --file contest", 4),
        ("cards --file contest --first-number card", 3),
        (&format!("{list} --pits 2"), -1),
    ] {
        assert_eq!(here.solve(setup)["value"], value, "{setup}");
    }
}
