//! A board script's database answers for every position that it exports.

use super::Desk;

/// `game` is what is typed before a position.
fn assert_all_paste_back(desk: &Desk, game: &str, start: &str) {
    desk.build(&format!("{game} {start}"), "db");
    let rows = desk.export("db");
    desk.write("positions", rows.keys().map(|it| format!("{it}\n")).collect::<String>());
    let answers = desk.run(&format!("solve {game} --batch positions --db db --json")).text();
    assert_eq!(answers.lines().count(), rows.len());
    for (answer, (position, (value, _))) in answers.lines().zip(&rows) {
        let answer: serde_json::Value = serde_json::from_str(answer).unwrap();
        assert_eq!([&answer["value"], &answer["nodes"]], [*value, 0], "{position}");
    }
    let (last, (value, _)) = rows.last_key_value().unwrap();
    assert_eq!(desk.solve(&format!("{game} '{last}' --db db"))["value"], *value);
}

fn with_script(rules: &str) -> Desk {
    let desk = Desk::new();
    desk.write("game.lua", format!("function game.board()\n{rules}\nreturn b\nend"));
    desk
}

#[test]
fn with_counters() {
    assert_all_paste_back(&Desk::new(), "morris 3", "");
}

#[test]
fn with_a_side_to_move() {
    assert_all_paste_back(&Desk::new(), "amazons", "'X..|..O'");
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
