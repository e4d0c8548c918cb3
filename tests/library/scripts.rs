//! Random games written out as Lua, against brute force.

use grundy::Options;
use grundy::input::Source;
use grundy::script::Script;
use proptest::prelude::*;

use crate::oracle::Edge;
use crate::random_game::{RandomGame, games};
use crate::seeded;

/// A row as a state, and the way back.
const STATES: [(&str, &str); 4] = [
    ("row", "state"),
    ("row * 1000 / 1", "state // 1000"),
    ("('x'):rep(3 * row)", "#state // 3"),
    ("{ true, at = { row }, name = 'row ' .. row }", "table.remove(state.at)"),
];

fn in_lua(game: &RandomGame, (wrap, unwrap): (&str, &str)) -> String {
    let edge = |Edge { to, reward, again }: &Edge| format!("{{{to}, {reward}, {again}}},");
    let rows = game.moves.iter().zip(&game.scores).enumerate().map(|(row, (edges, score))| {
        format!("[{row}] = {{score = {score}, {}}},", edges.iter().map(edge).collect::<String>())
    });
    format!(
        "local rows = {{ {} }}
         game.rewards = {}
         function start(row) return {wrap} end
         function moves(state) return table.move({{1, 2, 3}}, 1, #rows[{unwrap}], 1, {{}}) end
         function play(state, place)
           local row, reward, again = table.unpack(rows[{unwrap}][place])
           return {wrap}, reward, again
         end
         function score(state) return rows[{unwrap}].score end",
        rows.collect::<String>(),
        game.truth.meets_reward.contains(&true),
    )
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_script_has_the_value_of_its_game(
        game in prop_oneof![games(false, false), games(false, true), games(true, false)],
        state in prop::sample::select(&STATES[..]),
    ) {
        let source = Source::new("random.lua", std::io::Cursor::new(in_lua(&game, state))).unwrap();
        let script = Script::load(source, &["0"], &Options::new()).unwrap();
        let solve = || grundy::solve(&script).unwrap().value();
        prop_assert_eq!(solve(), Some(game.truth.values[0]));
        // Another thread makes its own interpreter.
        prop_assert_eq!(std::thread::scope(|scope| scope.spawn(solve).join().unwrap()), solve());
        prop_assert!(grundy::check(&script).unwrap().complete);
    }
}
