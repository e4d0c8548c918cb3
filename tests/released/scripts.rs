//! The module `script`, and all that a Lua script may define.

use grundy::input::Source;
use grundy::script::{Script, Value};
use grundy::{Game, Notation, Options, Position, Result};

fn load(text: &'static str, words: &[&str]) -> Result<Script> {
    let script = Script::load(Source::new("game.lua", text.as_bytes())?, words, &Options::new())?;
    assert!(grundy::check(&script)?.complete);
    Ok(script)
}

#[test]
fn each_hint_is_read() -> Result<()> {
    let game = load(include_str!("impartial.lua"), &["4", "2"])?;
    let start: Value = game.start();
    assert!(game.impartial() && game.acyclic());
    assert_eq!(game.show(&game.canonical(start.clone())), "2+4");
    assert_eq!((*game.bounds(&start).start(), game.parts(&start).count()), (-1, 2));
    let (first, _): (Value, i32) = game.candidates(&start).next().unwrap();
    assert_eq!(game.cells(&Position::new(start.clone()), &first), [3]);
    assert!(game.picture(&Position::new(start)).is_some());
    assert_eq!(grundy::nimber(&game)?, 3);
    Ok(())
}

#[test]
fn a_move_may_win_points_and_another_turn() -> Result<()> {
    for (stones, value) in [("1", 1), ("2", 2), ("3", -1)] {
        let game = load(include_str!("rewards.lua"), &[stones])?;
        assert_eq!(game.start().to_string(), stones);
        assert_eq!(grundy::solve(&game)?.value(), Some(value));
        assert!(game.picture(&Position::new(game.start())).is_some());
    }
    Ok(())
}

#[test]
fn a_script_may_have_no_play() -> Result<()> {
    let bare = "function start() return 2 end
        function moves(n) return n > 0 and { n - 1 } or {} end
        function score() return -1 end";
    assert_eq!(grundy::solve(&load(bare, &[])?)?.value(), Some(-1));
    Ok(())
}
