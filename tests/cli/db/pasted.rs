//! A database answers for every position that it exports.

use super::Folder;

/// `game` is what is typed before a position.
fn assert_all_paste_back(here: &Folder, game: &str, start: &str) {
    here.build(&format!("{game} {start}"), "db");
    let mut rows = here.export("db");
    // A batch skips blank lines.
    rows.remove("");
    here.write("positions", rows.keys().map(|it| format!("{it}\n")).collect::<String>());
    let answers = here.run(&format!("solve {game} --batch positions --db db --json")).text();
    assert_eq!(answers.lines().count(), rows.len());
    for (answer, (position, (value, _))) in answers.lines().zip(&rows) {
        let answer: serde_json::Value = serde_json::from_str(answer).unwrap();
        assert_eq!([&answer["value"], &answer["nodes"]], [*value, 0], "{position}");
    }
    let (last, (value, _)) = rows.last_key_value().unwrap();
    assert_eq!(here.solve(&format!("{game} '{last}' --db db"))["value"], *value);
}

fn with_script(rules: &str) -> Folder {
    let here = Folder::new();
    here.write("game.lua", format!("function game.board()\n{rules}\nreturn b\nend"));
    here
}

#[test]
fn with_counters() {
    assert_all_paste_back(&Folder::new(), "morris 3", "");
}

#[test]
fn with_a_side_to_move() {
    assert_all_paste_back(&Folder::new(), "amazons", "'X..|..O'");
}

#[test]
fn with_an_ending_that_the_board_does_not_show() {
    let rules = "local b = game.square '1x4' b:start { O = 'b1' } b:place()
        b:win(b.theirs:count():below(1)) b:score(0)";
    assert_all_paste_back(&with_script(rules), "game.lua", "");
}

#[test]
fn with_fewer_pieces_than_the_typed_start() {
    let rules = "local b = game.square '2x16' b:kind('king', 'K')
        b:slide { along = 'east', to = ~b.mine, farthest = true } b:score(0)";
    let start = "'X.K.O...........|O.k.X...........'";
    assert_all_paste_back(&with_script(rules), "game.lua", start);
}

#[test]
fn in_built_in_games() {
    for (game, start) in [
        ("cards", "3 1 4 2 5"),
        ("chomp", "3x4"),
        ("clobber", "'XO#X|OXXO'"),
        ("connect4 --k 3", "3x3"),
        ("cram", "3x3"),
        ("domineering", "3x3"),
        ("domineering --impartial", "2x3"),
        ("graph '[[1,2],[2,1],[2,3]]'", ""),
        ("hackenbush '[[0,1],[1,2],[0,2],[2,3]]'", ""),
        ("kalah", "--pits 2 --seeds 2"),
        ("kayles", "6"),
        ("nim --misere", "2 3"),
        ("node-kayles '[[1,2],[2,3],[3,4]]'", ""),
        ("nogo", "2x3"),
        ("quixo", "'XO.|OX.|XO.'"),
        ("subtraction --take 2,3", "5 6"),
        ("toads-and-frogs", "TT..FF"),
        ("wythoff", "3 4"),
    ] {
        assert_all_paste_back(&Folder::new(), game, start);
    }
}

#[test]
fn in_sums() {
    for sum in ["nim 2 + kayles 3", "domineering 2x2 + '{1|-1}' + nim 1"] {
        assert_all_paste_back(&Folder::new(), sum, "");
    }
}

#[test]
fn in_scripts_of_four_functions() {
    for (script, start) in [
        ("can-i-win", "4 6"),
        ("cat-and-mouse", "[[1,3],[0],[3],[0,2]]"),
        ("stone-game-4", "17"),
        ("toppling-dominoes", "XOOX"),
    ] {
        assert_all_paste_back(&cookbook(), &format!("{script}.lua"), start);
    }
}

fn cookbook() -> Folder {
    let here = Folder::new();
    here.copy(concat!(env!("CARGO_MANIFEST_DIR"), "/games/lua"), ".");
    here
}

#[test]
fn a_number_that_may_be_a_setup_or_a_state_raises_a_question() {
    let here = cookbook();
    here.build("stone-game-3.lua 1 2 3 7", "db");
    here.run("solve stone-game-3.lua 2 --db db").refuses(&["--at"]);
    let answer = here.solve("stone-game-3.lua 1 2 3 7 --at 2 --db db");
    assert_eq!([&answer["value"], &answer["nodes"]], [10, 0]);
    assert_eq!(here.solve("stone-game-3.lua 1 2 3 7 --at 2")["value"], 10);
}

#[test]
fn another_setup_is_served_where_its_rules_are_the_same() {
    let here = cookbook();
    here.build("stick-game.lua 20 1 3 4", "sticks");
    let answer = here.solve("stick-game.lua 14 4 3 1 --db sticks");
    assert_eq!([&answer["value"], &answer["nodes"]], [-1, 0]);
    here.run("solve stick-game.lua 14 1 2 --db sticks").refuses(&["other rules"]);

    here.build("hackenbush [[0,1],[1,2]] + chomp 2x3", "sum");
    assert_eq!(here.solve("hackenbush [[0,1],[1,2]] + chomp 2x2 --db sum")["solver"], "database");

    here.build("kalah --pits 2 --seeds 2 --empty-capture", "kalah");
    here.run("solve kalah '2 2 | 2 2' --db kalah").refuses(&["other rules"]);
}

#[test]
fn lines_of_dots_and_boxes_are_pasted_as_one_word() {
    let here = Folder::new();
    here.build("dots-and-boxes 1x2", "db");
    for (position, (value, _)) in here.export("db") {
        assert_eq!(here.solve(&format!("dots-and-boxes '{position}' --db db"))["value"], value);
    }
}

#[test]
fn the_side_to_move_needs_no_database() {
    let here = Folder::new();
    let outcome = |side| here.solve(&format!("domineering '.. ({side})'"))["outcome"].clone();
    assert_eq!(["Left", "Right"].map(outcome), ["loss", "win"]);
}
