//! Games written in Lua.

use serde_json::{Value, json};

use crate::run::{Run, fed};

/// Four lines: count down by ones. A test redefines what it is about, from line 5 on.
const COUNTDOWN: &str = "function start(n) return n or 3 end
function moves(n) return n > 0 and { 'down' } or {} end
function play(n) return n - 1 end
function score() return -1 end
";

/// A folder with a game.lua.
pub struct Script(tempfile::TempDir);

pub fn script(text: &str) -> Script {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("game.lua"), text).unwrap();
    Script(folder)
}

pub fn countdown(changes: &str) -> Script {
    script(&format!("{COUNTDOWN}{changes}"))
}

impl Script {
    pub fn words(&self, verb: &str, rest: &str) -> String {
        format!("{verb} '{}' {rest}", self.0.path().join("game.lua").display())
    }

    pub fn solve(&self, rest: &str) -> Run {
        fed(&self.words("solve", rest), "")
    }

    pub fn check(&self, rest: &str) -> Run {
        fed(&self.words("check", rest), "")
    }

    pub fn batch(&self, lines: &str) -> Run {
        fed(&self.words("solve", "--solver minimax --batch - --json"), lines)
    }

    #[track_caller]
    pub fn result(&self, rest: &str) -> Value {
        self.solve(&format!("{rest} --json")).exits(0).object()
    }
}

/// How many different states a list holds.
fn distinct(list: &str) -> u64 {
    let rules = format!(
        "function start() return 'root' end
         function moves(s) return s == 'root' and {list} or s == 'end' and {{}} or {{ 'end' }} end
         function score() return -1 end"
    );
    let nodes = |rules: &str| script(rules).result("--solver minimax")["nodes"].as_u64().unwrap();
    nodes(&rules) + 1 - nodes(&rules.replace(list, "{ 1 }"))
}

#[test]
fn states_compare_by_value() {
    assert_eq!(distinct("{ {1, {a = 2, b = {}}}, {[2] = {b = {}, a = 2, c = nil}, [1] = 1} }"), 1);
    assert_eq!(distinct("{ 3, 6 / 2, 2^0 + 2 }"), 1);
    assert_eq!(distinct("{ {3, x = 0}, {[2 / 2] = 6 / 2, x = -0.0} }"), 1);
    assert_eq!(distinct("{ 1, '1', true, false, 0, '', {}, {1}, {{1}}, {[2] = 1}, {a = 1} }"), 11);
    assert_eq!(distinct("{ {'ab', 'c'}, {'a', 'bc'}, {{1}, 2}, {{1, 2}}, 'a', 'a\\0' }"), 6);
    assert_eq!(distinct("{ 249, 250, -1, math.maxinteger, math.mininteger }"), 5);
}

#[test]
fn a_state_comes_back_as_it_went() {
    let game = countdown(
        "function start() return { -7, 'a\\0\\255', [9] = false, t = { math.mininteger } } end
         function moves(s)
           assert(s[1] == -7 and s[2] == 'a\\0\\255' and s[9] == false and s.t[1] == 1 << 63)
           return {}
         end",
    );
    assert_eq!(game.result("")["value"], -1);
}

#[test]
fn changing_an_argument_does_no_harm() {
    let game = countdown(
        "function start(n) return { heap = { n } } end
         function moves(s)
           local n = table.remove(s.heap)
           return n > 1 and { { 1 }, { 2 } } or n > 0 and { { 1 } } or {}
         end
         function play(s, take) s.heap[1] = s.heap[1] - table.remove(take) return s end",
    );
    assert_eq!(
        game.batch("9\n10\n11").column("best_move").as_array().unwrap()[1..],
        ["{1}", "{2}"]
    );
    assert_eq!(game.result("9")["value"], -1);
    game.check("9").exits(0);
}

#[test]
fn states_and_moves_print_readably() {
    let rules = "function start() return { 1, 'x', b = true, a = { 2 }, [7] = 0 } end
                 function moves(s) return s == 0 and {} or { { from = 1, to = 2 } } end
                 function play() return 0 end\n";
    let result = countdown(rules).result("");
    assert_eq!(result["position"], r#"{1, "x", [7] = 0, a = {2}, b = true}"#);
    assert_eq!(result["best_move"], "{from = 1, to = 2}");
    let result = countdown(
        "play = nil function moves(n) return n > 0 and { n - 1 } or {} end
                            function game.show(n) return n .. ' left' end",
    )
    .result("");
    assert_eq!((&result["position"], &result["best_move"]), (&json!("3 left"), &json!("2 left")));
}

#[test]
fn words_are_integers_only_where_they_print_back_the_same() {
    let game = countdown("function start(...) return { ... } end function moves() return {} end");
    let position = &game.result("7 -3 0110 +1 1.0 9223372036854775808 x")["position"];
    assert_eq!(position, r#"{7, -3, "0110", "+1", "1.0", "9223372036854775808", "x"}"#);
    game.solve("--size 3").refuses(&["unknown option `--size`"]);
    assert!(game.solve("-- --size").text().contains(r#"{"--size"}"#));
}

#[test]
fn text_from_windows_loads() {
    let pasted = COUNTDOWN.replace('\n', "\r\n");
    assert_eq!(script(&format!("\u{feff}#!/usr/bin/env grundy\n{pasted}")).result("")["value"], 1);
}

#[test]
fn a_script_sees_only_the_allowed_names_and_prints_to_standard_error() {
    let names = "local names = {} for name in pairs(_G) do names[#names + 1] = name end
                 print(table.concat(names, ' '), string.dump)";
    let run = countdown(names).solve("--json").exits(0);
    let allowed = "_G _VERSION assert error game getmetatable ipairs math moves next pairs pcall \
                   play print rawequal rawget rawlen rawset score select setmetatable start \
                   string table tonumber tostring type utf8 xpcall\tnil\n";
    assert_eq!((&run.err[..], &run.object()["value"]), (allowed, &json!(1)));
    countdown("math.random()").solve("").refuses(&["game.lua:5:", "no chance"]);
    countdown("setmetatable({}, { __gc = print })").solve("").refuses(&["game.lua:5:", "__gc"]);
    script("\x1bLuaT").solve("").refuses(&["binary chunk"]);
}

#[test]
fn a_script_may_catch_its_own_errors() {
    let rules = "assert(select(2, pcall(error, 'x')) == 'x')
                 assert(select(2, xpcall(error, string.upper, 'x')) == 'X')";
    countdown(rules).solve("").exits(0);
}

/// `code` at the top level, in `start` and in `moves`.
fn everywhere(code: &str) -> [Script; 3] {
    let inside = |name| countdown(&format!("function {name}() {code} end"));
    [countdown(code), inside("start"), inside("moves")]
}

const ENDLESS: [&str; 3] = [
    "while true do end",
    "while true do pcall(function() while true do end end) end",
    "local function spin() while true do end end while true do xpcall(spin, spin) end",
];

#[test]
fn the_time_limit_stops_an_endless_loop() {
    for game in ENDLESS.into_iter().flat_map(everywhere) {
        let run = game.solve("--time 0.05").exits(3);
        assert!(run.err.contains("time limit") && !run.err.contains("inside"), "{run:?}");
    }
    let [_, _, game] = everywhere(ENDLESS[1]);
    assert_eq!(game.solve("--time 0.05 --json").exits(3).object()["outcome"], "unknown");
    game.check("--time 0.05").exits(3);
}

#[test]
fn the_time_limit_stops_a_pattern_that_backtracks() {
    let [_, _, game] = everywhere("string.find(('a'):rep(60), ('a*'):rep(30) .. 'b')");
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let report = game.check("--time 0.05 --json").exits(3).object();
            assert_eq!(report.get("passed"), Some(&Value::Null), "{report}");
        });
        assert_eq!(game.solve("--time 0.05 --json").exits(3).object()["outcome"], "unknown");
    });
}

#[test]
fn the_memory_limit_stops_a_hoard() {
    let hoard = "local t = {} local function grow() while true do t[#t + 1] = {} end end";
    let uses = ["grow()", "while true do pcall(grow) end", "while true do xpcall(grow, grow) end"];
    for game in uses.into_iter().flat_map(|it| everywhere(&format!("{hoard} {it}"))) {
        let run = game.solve("--memory 4M --time 20").exits(3);
        assert!(run.err.contains("memory limit"), "{run:?}");
    }
}

#[test]
#[cfg(unix)]
fn ctrl_c_stops_an_endless_loop() {
    use std::io::Read;
    for game in ENDLESS.into_iter().flat_map(|code| everywhere(&format!("print() {code}"))) {
        let mut process = crate::run::command(&game.words("solve", "--time 20"));
        let mut child = process
            .stdout(std::process::Stdio::piped())
            .stderr(std::process::Stdio::piped())
            .spawn()
            .unwrap();
        child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        // SAFETY: `kill` touches no memory, and the child has not been waited for, so the id is its.
        assert_eq!(unsafe { libc::kill(child.id() as i32, libc::SIGINT) }, 0);
        Run::from(child.wait_with_output().unwrap()).exits(130);
    }
}

#[test]
fn an_error_in_play_gives_the_line_the_position_and_the_moves() {
    let cases = [
        ("n + nil", "attempt to perform arithmetic"),
        ("error('oops')", "oops"),
        ("error({})", "table"),
        ("pairs(nil)", "pairs expects a table"),
        ("1 + play(n)", "stack overflow"),
        ("nil", "nothing (nil)"),
        ("0.5", "0.5, which is not a whole number"),
        ("0 / 0", "not a whole number"),
        ("{ f = print }", "holds a function"),
        ("(function(t) t.t = { t } return t end) {}", "holds itself"),
        ("{ [{}] = 1 }", "a table as a key"),
        ("setmetatable({}, {})", "a metatable"),
        ("(function(t) for _ = 1, 64 do t = { t } end return t end) {}", "more than 64 deep"),
        ("('x'):rep(17 << 20)", "more than 16 MiB"),
        ("('ab'):gsub('a', '')", "game.rewards = true"),
        ("0, 0.5", "as the reward 0.5"),
        ("0, 0, 1", "expected true or false"),
    ];
    for (result, what) in cases {
        let rules = format!("function play(n) if n > 1 then return n - 1 end return {result} end");
        let place = "\n  in the position: 1\n  after the moves: down, down\n";
        countdown(&rules).solve("").refuses(&["game.lua:5: ", what, "play(1", place]);
    }
}

#[test]
fn every_solver_and_the_checker_tell_how_a_bad_score_was_reached() {
    let game = countdown("function score() return 1 / 2 end");
    let parts = ["game.lua:5: score(0)", "0.5", "position: 0", "moves: down, down, down"];
    for solver in ["auto", "minimax", "win-lose", "retrograde"] {
        game.solve(&format!("--solver {solver}")).refuses(&parts);
    }
    game.check("").refuses(&parts);
}

#[test]
fn a_broken_script_is_refused_with_its_line() {
    let cases = [
        ("\nif x = 1 then end", ["game.lua:6: ", "near '='"]),
        ("require 'os'", ["game.lua:5: ", "require"]),
        ("start = nil", ["game.lua: ", "`start` is missing"]),
        ("moves = nil", ["game.lua: ", "`moves` is missing"]),
        ("score = nil", ["game.lua: ", "`score` is missing"]),
        ("score = 0", ["`score` must be a function", "number"]),
        ("function start(n) return n end", ["game.lua:5: start()", "give them after"]),
        ("function moves() end", ["game.lua:5: moves(3)", "expected a list"]),
        ("function moves() return { [2] = 1 } end", ["game.lua:5: ", "no gaps"]),
        ("function score() return '1' end", ["game.lua:5: ", "a string"]),
        ("game.reward = true", ["game.lua:5: ", "game.reward is unknown"]),
        ("game = { reward = true }", ["game.lua: ", "game.reward is unknown"]),
        ("game.rewards = 1", ["game.lua:5: ", "must be a boolean"]),
        ("function game.bounds() return 1 end", ["game.lua:5: ", "the high bound"]),
    ];
    for (changes, parts) in cases {
        countdown(changes).solve("").refuses(&parts);
    }
    fed("solve absent.lua", "").refuses(&["absent.lua"]);
}

#[test]
fn pairs_and_next_keep_a_fixed_order() {
    let rules = "local t = { b = 1, [true] = 1, a = 1, [10] = 1, [false] = 1, [-1] = 1, 1 }
                 for key in pairs(t) do print(key) end
                 for key in next, t do print(key) t[key] = nil end";
    assert_eq!(countdown(rules).solve("").exits(0).err, "-1\n1\n10\na\nb\nfalse\ntrue\n".repeat(2));
}

#[test]
fn rewards_and_extra_turns_add_up_and_do_not_wrap() {
    let game = countdown("game.rewards = true function play(n) return n - 1, 4 / 2, n == 3 end");
    assert_eq!(game.result("")["value"], 2 + 2 - 2 - 1);
    countdown("game.rewards = true function play(n) return n - 1, math.maxinteger, true end")
        .solve("")
        .refuses(&["overflow"]);
}

#[test]
fn a_batch_shares_a_table_only_when_start_is_pure() {
    assert_eq!(countdown("").batch("9\n8").exits(0).column("nodes")[1], 0);
    let keepers = [
        ("", "last"),
        ("local last", "last"),
        ("local setup = { deep = {} }", "setup.deep.last"),
        ("local setup = setmetatable({}, {})", "getmetatable(setup).last"),
        ("", "math.last"),
    ];
    for (declaration, place) in keepers {
        let game = countdown(&format!(
            "{declaration} function start(n) {place} = n return 2 end
             function score() return {place} end"
        ));
        assert_eq!(game.batch("5\n-7\n5").exits(0).column("value"), json!([5, -7, 5]), "{place}");
    }
}

#[test]
fn a_line_that_breaks_the_script_spoils_no_other() {
    let run = countdown("").batch("1\nx\n2").exits(2);
    assert_eq!(run.column("value"), json!([1, null, -1]));
    assert_eq!(run.column("input_line"), json!([null, 2, null]));
}

#[test]
fn check_passes_sound_hints_and_fails_wrong_ones() {
    let sound = "game.acyclic = true game.candidates = moves
                 function game.bounds(n) if n > 0 then return -math.huge, 1 end end";
    assert_eq!(
        countdown(sound).check("").text(),
        "Passed: no fault in all 4 reachable positions.\n"
    );
    let cases = [
        ("function game.bounds() return 1, 1 end", "exclude the value"),
        ("function game.canonical(n) return n // 2 end", "`canonical` gives"),
        ("function game.candidates() return { 'up' } end", "not a legal move"),
        ("game.acyclic = true function play(n) return n end", "the cycle: down"),
        ("local calls = 0 function score() calls = calls + 1 return calls end", "asked twice"),
        ("function moves(n) return n > 0 and { 1, '1' } or {} end", "two moves"),
    ];
    for (changes, what) in cases {
        let game = countdown(changes);
        let out = game.check("").exits(1).out;
        assert!(out.starts_with("Failed: ") && out.contains(what), "{out}");
        assert_eq!(game.check("--json").exits(1).object()["passed"], false);
    }
}

#[test]
fn plain_ignores_a_script_s_hints() {
    let game = countdown("function game.bounds() return 5, 5 end");
    assert_eq!(game.result("--plain")["value"], 1);
}

#[test]
fn arguments_that_start_would_drop_are_refused() {
    let game = countdown("game.impartial = true");
    game.solve("3 4").refuses(&["game.lua:1: ", "too many arguments in start(3, 4)"]);
    fed(&game.words("period", "3"), "").refuses(&["too many arguments in start(3, 0)"]);
    let batch = game.batch("1\n1 2\n").exits(2);
    assert!(batch.err.contains("line 2: ") && batch.err.contains("too many"), "{batch:?}");
    assert_eq!(countdown("function start(...) return #{ ... } end").result("7 7 7")["value"], 1);
}

#[test]
fn a_play_that_would_be_passed_over_is_refused() {
    for stray in ["local function play", "function Play"] {
        let game = script(&COUNTDOWN.replace("function play", stray));
        game.solve("3").refuses(&["game.lua:3: ", "global `play`"]);
    }
    let rest = "function start(n) return n end\nfunction score() return -1 end\n";
    for fine in [
        "local function play(n) return n - 1 end
         function moves(n) return n > 0 and { play(n) } or {} end",
        "--[[\nfunction play(n) end\n]] function moves(n) return n > 0 and { n - 1 } or {} end",
    ] {
        assert_eq!(script(&format!("{rest}{fine}")).result("3")["value"], 1);
    }
}

#[test]
fn a_move_that_happens_to_read_as_its_target_keeps_its_label() {
    let game = countdown("function moves(n) return n > 0 and { 1 } or {} end");
    let dot = fed(&game.words("draw", "2"), "").text();
    assert_eq!(dot.matches(" [label=\"1\"").count(), 2, "{dot}");
}
