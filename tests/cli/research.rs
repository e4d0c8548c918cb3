//! Atomic weights, cooling, genera, loopy nimbers, `--impartial` and long strips.

use serde_json::{Value, json};

use crate::run::{fed, grundy};

#[track_caller]
fn value(words: &str) -> Value {
    grundy(&format!("value {words} --json")).exits(0).object()
}

/// The facts are those of CGSuite's tests.
#[test]
fn values_are_weighed_cooled_and_heated() {
    for (game, weight) in [("^", "1"), ("v*", "-1"), ("*8", "0"), ("{^^^|vv}", "{1|0}")] {
        assert_eq!(value(&format!("'{game}' --atomic-weight"))["atomic_weight"], weight);
    }
    for (change, form) in
        [("--cool 1/2", "{5/2|2*}"), ("--cool 3/4", "9/4*"), ("--heat 1", "{4|||3|1||0|-2}")]
    {
        assert_eq!(value(&format!("'{{3||2*|1*}}' {change} --notation cgsuite"))["form"], form);
    }
    assert_eq!(value("'^^' --notation cgt")["form"], "^2");
    let table = grundy("table clobber 1x2..3 --show atomic-weight --json").exits(0);
    assert_eq!(table.column("atomic_weight"), json!(["0", "0"]));
}

#[test]
fn a_question_without_an_answer_is_refused() {
    grundy("value 5 --atomic-weight").refuses(&["all-small"]);
    grundy("value '{1|0}' --cool -1").refuses(&["-1", "at least 0"]);
    grundy("value '{1|0}' --cool '*'").refuses(&["number"]);
    grundy("solve tictactoe --impartial").refuses(&["partizan"]);
}

/// The genera are those of Winning Ways.
#[test]
fn kayles_has_its_published_genera() {
    for (heap, genus) in [(5, "4^146"), (9, "4^046"), (11, "6^46"), (15, "7^57")] {
        assert_eq!(value(&format!("kayles {heap} --misere"))["genus"], genus);
    }
    assert_eq!(grundy("table kayles 5..5 --show genus --json").object()["genus"], "4^146");
    assert_eq!(
        value("kayles 5 + '*2' --misere")["genus"],
        value("kayles 5 + nim 2 --misere")["genus"]
    );
}

#[test]
fn impartial_domineering_is_cram() {
    for size in ["2x5", "3x4", "3x6", "4x5"] {
        let cram = value(&format!("cram {size}"));
        assert_eq!(value(&format!("domineering {size} --impartial"))["nimber"], cram["nimber"]);
    }
}

#[test]
fn a_database_knows_that_its_game_was_made_impartial() {
    let folder = tempfile::tempdir().unwrap();
    let path = shlex::try_quote(folder.path().to_str().unwrap()).unwrap() + "/db";
    grundy(&format!("db build clobber XOXO --impartial --out {path}")).exits(0);
    let read = grundy(&format!("solve clobber XOXO --impartial --db {path} --json")).exits(0);
    assert_eq!(read.object()["solver"], "database");
    grundy(&format!("solve clobber XOXO --db {path}")).refuses(&["impartial"]);
    assert_eq!(grundy(&format!("db export {path}")).exits(0).err, "");
}

#[test]
fn the_period_of_strips_is_sought_up_to_the_largest_board() {
    assert_eq!(grundy("period cram 1x --json").exits(0).object()["up_to"], 128);
}

#[test]
fn parts_of_impartial_versions_agree_with_the_plain_rules() {
    for game in [
        "clobber XOXO.OXXO.XO",
        "clobber 3x3",
        "nogo 1x9",
        "nogo 3x3",
        "toads-and-frogs TT..F.T.FF",
    ] {
        let plain = value(&format!("{game} --impartial --plain"));
        assert_eq!(value(&format!("{game} --impartial"))["nimber"], plain["nimber"], "{game}");
        grundy(&format!("check {game} --impartial")).exits(0);
    }
}

#[test]
fn tokens_on_a_graph_with_cycles_have_generalised_nimbers() {
    let graph = "a b\nb a\nb c\nd d\nd c\ne e\n";
    let ask = |words: &str| fed(&format!("{words} --json"), graph).exits(0).object();
    let forms = ["a", "b", "d", "e"].map(|it| ask(&format!("value graph - --start {it}")));
    assert_eq!(forms.each_ref().map(|it| &it["form"]), ["0", "*", "inf(0)", "inf()"]);
    assert_eq!(forms.each_ref().map(|it| &it["outcome_class"]), ["P", "N", "N", "D"]);
    assert_eq!(ask("solve graph - --start b --start b")["outcome"], "loss");
    assert_eq!(ask("solve graph - --start d + nim 1")["outcome"], "draw");
}

/// A strip of Cram is a heap of Dawson's Kayles, and a wall makes a long strip a sum of short ones.
#[test]
fn strips_have_up_to_128_cells() {
    for cells in [64, 65, 100, 128] {
        let heap = value(&format!("octal --code 0.07 {cells}"));
        assert_eq!(value(&format!("cram 1x{cells}"))["nimber"], heap["nimber"]);
    }
    let wall = ".".repeat(110);
    let apart = value(&format!("clobber XOXOXXO{wall}OXXOXO"));
    assert_eq!(apart["form"], value("clobber XOXOXXO + clobber OXXOXO")["form"]);
    let (toads, frogs) = ("T".repeat(60), "F".repeat(60));
    let padded = value(&format!("toads-and-frogs {frogs}T.TFTFF{toads}"));
    assert_eq!(padded["form"], value("toads-and-frogs FFT.TFTFFTT")["form"]);
    let padded = value(&format!("nogo .{}.O..X.", "X".repeat(100)));
    assert_eq!(padded["form"], value("nogo .X.O..X.")["form"]);
    grundy("value cram 1x129").refuses(&["128"]);
}
