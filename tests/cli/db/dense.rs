//! Board scripts, whose databases hold no keys. `--plain` lists every move, and is the reference.

use serde_json::Value;

use super::Folder;
use crate::run::grundy;

/// King, bishop and knight against king.
const MINOR_PIECES: &str = r#"function game.board(size)
  local b = game.square(size)
  b:kind("king", "K"); b:kind("bishop", "B"); b:kind("knight", "N")
  b:start { K = "a1", B = "b1", N = "c1", k = b:cell(-1, -1) }
  local function is_checked()
    return b.king:meets(b.their_king:shift "around" | b.their_bishop:ray "diagonal" | b.their_knight:shift "knight")
  end
  b:move(function() b:step { from = b.king, along = "around", to = ~b.mine }; b:require(~is_checked()) end)
  b:slide { from = b.bishop, along = "diagonal" }
  b:step { from = b.knight, along = "knight" }
  b:draw((~b.empty):count():below(4))
  b:score(is_checked():pick(-1, 0))
  return b
end"#;

/// A step turns all that it comes beside, which is too much to undo.
const TURNING: &str = r#"function game.board()
  local b = game.square(3)
  b:start "XX.|XO.|.OO"
  b:move(function()
    local to = b:step { along = "around" }
    b:put(to:shift "around" & b.theirs)
  end)
  return b
end"#;

/// A race with hundreds of scores, and a wait that is always allowed: its codes outgrow a byte.
const MARGINS: &str = r#"function game.board()
  local b = game.square "1x6"
  b:shared("pot", 0, 300)
  b:start "X....O"
  b:step { along = "ahead" }
  b:move("raise", function() b:require(b.pot:below(300)); b.pot = b.pot + 1 end)
  b:move("lower", function() b.pot = b.pot - 1 end)
  b:step { along = "orthogonal" }
  b:stop(b.mine:shift "orthogonal":meets(b.theirs))
  b:score(0 - b.pot)
  return b
end"#;

/// Its slices are one component, and each leads to only three others.
const DIAL: &str = r#"function game.board()
  local b = game.square(4)
  b:kind("king", "K"); b:kind("rook", "R")
  b:shared("dial", 0, 7)
  b:start "KR..|....|....|..rk"
  b:step { from = b.king, along = "around" }
  b:step { from = b.rook, along = "orthogonal" }
  b:move("up", function() b:require(b.dial:below(7)); b.dial = b.dial + 1 end)
  b:move("down", function() b.dial = b.dial - 1 end)
  b:win(~b.dial:below(2) & b:row(-1):covers(b.mine))
  return b
end"#;

fn counts(built: &Value) -> [&Value; 4] {
    ["positions", "wins", "losses", "longest_win"].map(|key| &built[key])
}

fn manifest(here: &Folder, folder: &str) -> Value {
    serde_json::from_slice(&here.read(&format!("{folder}/manifest.json"))).unwrap()
}

#[test]
fn every_row_is_as_with_the_plain_rules() {
    let here = Folder::new();
    here.write("minor.lua", MINOR_PIECES);
    here.write("turning.lua", TURNING);
    here.write("margins.lua", MARGINS);
    for (place, game) in
        ["morris 3", "y 3", "minor.lua 3", "turning.lua", "margins.lua", "othello 2x4"]
            .iter()
            .enumerate()
    {
        let [dense, plain] = ["dense", "plain"].map(|it| format!("{it}{place}"));
        let built = here.build(&format!("{game} --no-symmetry"), &dense);
        assert_eq!(
            counts(&built),
            counts(&here.build(&format!("{game} --plain"), &plain)),
            "{game}"
        );
        assert_eq!(
            [&manifest(&here, &dense)["format"], &manifest(&here, &plain)["format"]],
            [3, 1]
        );
        assert!(here.export(&dense) == here.export(&plain), "{game}");
    }
}

#[test]
fn colours_are_folded_where_play_can_repeat() {
    let here = Folder::new();
    here.build("morris 3 --plain", "plain");
    let all = here.export("plain");
    let built = here.build("morris 3", "dense");
    assert_eq!(manifest(&here, "dense")["folds_colours"], true);
    assert!(built["positions"].as_u64().unwrap() * 8 < all.len() as u64);
    let some = all.iter().step_by(11);
    here.write("batch", some.clone().map(|it| format!("{}\n", it.0)).collect::<String>());
    let answers = here.run("solve morris 3 --db dense --batch batch --json").exits(0).objects();
    for ((position, (value, remoteness)), answer) in some.zip(answers) {
        assert_eq!(
            (answer["value"].as_i64(), answer["remoteness"].as_u64()),
            (Some(*value), *remoteness),
            "{position}"
        );
        assert_eq!(answer["nodes"], 0);
    }
}

#[test]
fn the_files_do_not_depend_on_threads_memory_or_stops() {
    let here = Folder::new();
    here.build("teeko 4 --threads 1", "model");
    here.build("teeko 4 --threads 3", "threads");
    here.assert_same("threads", "model");
    let mut runs = 1;
    while here.run(&format!("db build teeko 4 -o stopped --time {}", 0.1 * f64::from(runs))).code
        != Some(0)
    {
        runs += 1;
        assert!(runs < 100, "it makes no progress");
    }
    here.assert_same("stopped", "model");
}

#[test]
fn slices_go_to_the_disk_when_memory_is_short() {
    use grundy::{Options, db, input::Source, script::Board};
    let here = Folder::new();
    let game =
        Board::load(Source::new("dial.lua", DIAL.as_bytes()).unwrap(), &[""; 0], &Options::new())
            .unwrap();
    let options = Options::new().symmetry(false);
    let roomy = db::build(&game, "dial", here.path("roomy"), &options).unwrap();
    const MEMORY: usize = 450 << 10;
    assert!(roomy.positions > MEMORY as u64 && roomy.longest_win > Some(3), "{roomy:?}");
    db::build(&game, "dial", here.path("tight"), &options.memory(MEMORY)).unwrap();
    here.assert_same("tight", "roomy");
}

#[test]
fn a_game_that_cannot_fit_says_so_with_its_size() {
    let here = Folder::new();
    let run = here.run("db build hex 7 -o hex --memory 1G").exits(3);
    assert!(
        run.err.contains("index has at least") && run.err.contains("bytes of memory"),
        "{}",
        run.err
    );
}

#[test]
fn a_game_that_leaves_its_index_empty_goes_by_keys() {
    let here = Folder::new();
    here.build("othello 4x4", "othello");
    assert_eq!(manifest(&here, "othello")["format"], 1);
}

#[test]
fn a_checkpoint_keeps_the_work() {
    let here = Folder::new();
    let mut runs = 1;
    let answer = loop {
        let time = 0.15 * f64::from(runs);
        let run =
            here.run(&format!("solve teeko 4 --checkpoint kept --threads 1 --json --time {time}"));
        assert!(!run.err.contains("cannot keep"), "{}", run.err);
        if run.code == Some(0) {
            break run.object();
        }
        runs += 1;
    };
    assert_eq!(answer["outcome"], "draw");
    assert!(runs == 1 || answer["resumed"] == true);
}

/// The files in tests/data must open for ever. Never make them again.
#[test]
fn the_fixtures_answer_as_the_plain_rules_do() {
    let here = Folder::new();
    let data = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data");
    for (name, game) in
        [("morris", "morris 3"), ("y", "y 3 --no-symmetry"), ("king-rook", "king-rook")]
    {
        here.copy(format!("{data}/format-3/{name}"), name);
        here.run(&format!("db info {name}")).exits(0);
        let stored = here.solve(&format!("{game} --moves --db {name}"));
        let searched = here.solve(&format!("{game} --moves --plain --solver retrograde"));
        assert_eq!((&stored["nodes"], &stored["moves"]), (&0.into(), &searched["moves"]));
    }
    here.write("kept", std::fs::read(format!("{data}/checkpoint-1/dense")).unwrap());
    let resumed = here.solve("king-rook a1 b2 c3 --checkpoint kept");
    assert_eq!((&resumed["resumed"], &resumed["remoteness"]), (&true.into(), &31.into()));
}

#[test]
fn a_short_win_needs_no_analysis() {
    let here = Folder::new();
    here.write("minor.lua", MINOR_PIECES);
    let mate =
        "minor.lua 8 'k.......|........|NK......|........|........|...B....|........|........'";
    let answer = here.solve(&format!("{mate} --line"));
    assert_eq!((&answer["remoteness"], &answer["line"][0]), (&1.into(), &answer["best_move"]));
    assert!(answer["nodes"].as_u64().unwrap() < 50_000);

    let within =
        |plies: u32| grundy(&format!("solve morris 3 --within {plies} --json")).exits(0).object();
    assert_eq!(
        (&within(8)["outcome"], &within(8)["no_win_within"]),
        (&"unknown".into(), &8.into())
    );
    assert_eq!((&within(12)["outcome"], &within(12)["remoteness"]), (&"win".into(), &9.into()));
    assert!(
        grundy("solve morris 3 --within 3")
            .text()
            .contains("neither side can force a win within 3 moves")
    );
    grundy("solve morris 3 --within 10001").refuses(&["10000"]);
}
