//! Scripts as people really write them. Those of the first tests are in tests/data/scripts.

use serde_json::json;

use crate::run::{fed, grundy};
use crate::scripts::{countdown, script};

const DATA: &str = "tests/data/scripts";

#[test]
fn a_batch_line_has_its_own_setup_however_start_keeps_it() {
    let run = fed(&format!("solve {DATA}/method.lua --batch - --json"), "12/3\n12/4\n");
    assert_eq!(run.exits(0).column("outcome"), json!(["loss", "win"]));
    for (declarations, keep, kept) in [
        ("local t = {}", "table.insert(t, n)", "t[#t]"),
        ("local t = {} local add = table.insert", "add(t, n)", "t[#t]"),
        ("local t = {}", "rawset(t, 1, n)", "t[1]"),
        ("", "_G['la' .. 'st'] = n", "last"),
        ("local G, k = _G function keep(n) k = n end", "G['ke' .. 'ep'](n)", "k"),
        ("box = {}", "_ENV['bo' .. 'x'].n = n", "box.n"),
        ("local k function keep(n) k = n end", "pcall(keep, n)", "k"),
        ("local k getmetatable('').__call = function(_, n) k = n end", "('')(n)", "k"),
        (
            "local k box = setmetatable({}, { __index = function(_, n) k = n end })",
            "local _ = box[n]",
            "k",
        ),
    ] {
        let game = countdown(&format!(
            "{declarations} function start(n) {keep} return 2 end function score() return {kept} end"
        ));
        assert_eq!(game.batch("5\n7\n9").exits(0).column("value"), json!([5, 7, 9]), "{keep}");
    }
}

#[test]
fn a_start_that_only_reads_shares_its_table() {
    let run = grundy(&format!("table {DATA}/sieve.lua 0..20000 --json")).exits(0);
    assert_eq!(run.objects().len(), 20_001);
    for start in ["tonumber(n)", "big[n] and n", "({ n = math.floor(n) }).n"] {
        let game = countdown(&format!(
            "big = {{}} for i = 1, 99 do big[i] = true end function start(n) return {start} end"
        ));
        assert_eq!(game.batch("9\n8").exits(0).column("nodes")[1], 0, "{start}");
    }
}

#[test]
fn a_long_sort_keeps_equal_items_in_order() {
    let object = grundy(&format!("solve {DATA}/sort.lua --json")).exits(0).object();
    assert_eq!(object["value"], 14);
    let rules = "for count = 95, 300 do
                   local list = {}
                   for i = 1, count do list[i] = i * 7919 % 61 end
                   local plain = table.move(list, 1, count, 1, {})
                   table.sort(plain)
                   table.sort(list, function(a, b) return a > b end)
                   for i = 1, count do assert(list[i] == plain[count + 1 - i]) end
                 end";
    countdown(rules).solve("").exits(0);
}

#[test]
fn no_address_shows_in_the_order_of_keys_or_in_a_text() {
    let rules = "local set = {}
                 for _, n in ipairs { 3, 1, 4, 2 } do set[{ n }] = true end
                 for key in pairs(set) do print(key[1]) end
                 for key in next, set do print(key[1]) end
                 print(tostring(set), tostring(set) == tostring({}))";
    let expected = "1\n2\n3\n4\n".repeat(2) + "table: 0x000000000001\tfalse\n";
    assert_eq!(countdown(rules).solve("").exits(0).err, expected);
}

#[test]
fn next_goes_through_a_table_as_pairs_does() {
    let object = grundy(&format!("solve {DATA}/next.lua --json")).exits(0).object();
    assert_eq!(object["position"], "3000");
    let rules = "local t = { 1, 2, [7] = 1, [0.5] = 1, x = 1, y = 1, [true] = 1 }
                 for a in next, t do
                   local b = nil
                   for key in pairs(t) do b = next(t, b) assert(b == key) end
                   assert(next(t, b) == nil)
                   print(a)
                 end";
    assert_eq!(countdown(rules).solve("").exits(0).err, "0.5\n1\n2\n7\nx\ny\ntrue\n");
}

#[test]
fn next_visits_each_table_key_whatever_the_loop_changes() {
    for change in ["t[key] = nil", "key.x = key.x + 5", "t[key] = -t[key]"] {
        let rules = format!(
            "local t, count = {{}}, 0
             for x = 1, 4 do t[{{ x = x // 2 }}] = x end
             for key in next, t do {change} count = count + 1 end
             print(count)"
        );
        assert_eq!(countdown(&rules).solve("").exits(0).err, "4\n", "{change}");
    }
}

#[test]
fn a_large_setup_that_start_only_reads_is_not_copied() {
    let rules = "local rows = {} for i = 1, 200000 do rows[i] = { i } end
                 function start(n) return rows[n][1] end";
    assert_eq!(countdown(rules).result("3 --memory 60M")["value"], 1);
}

#[test]
fn the_length_of_a_list_with_gaps_is_refused() {
    grundy(&format!("solve {DATA}/holes.lua")).refuses(&["holes.lua:2:", "use `false`"]);
    let text = std::fs::read_to_string(format!("{DATA}/holes.lua")).unwrap();
    assert_eq!(script(&text.replace("= nil", "= false")).result("")["outcome"], "loss");
    // Without `#`, a table with gaps is a set like any other.
    assert_eq!(script(&text.replace("#row", "4")).result("")["outcome"], "loss");
    let beside = "function start() return { 1, 2, [9] = 3 } end
                  function moves() return {} end
                  function score(list) return #list end";
    assert_eq!(script(beside).result("")["value"], 2);
    script(&beside.replace("1, 2, [9] = 3", "1, nil, nil, nil, nil, 3"))
        .solve("")
        .refuses(&["`false`"]);
    let ranged =
        beside.replace("[9] = 3", "nil, 4").replace("#list", "#table.concat(list, '', 1, 2)");
    assert_eq!(script(&ranged).result("")["value"], 2);
}

#[test]
fn copies_of_one_large_table_count_as_memory() {
    let run = grundy(&format!("solve {DATA}/shared-row.lua 16000 --memory 50M --json")).exits(3);
    assert_eq!(run.object()["outcome"], "unknown");
    assert!(run.err.contains("memory limit"), "{run:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_script_that_asks_for_more_than_the_system_has_is_stopped() {
    let program = env!("CARGO_BIN_EXE_grundy");
    let line = format!("ulimit -v 600000; exec '{program}' solve {DATA}/rep.lua 1 --memory 4G");
    let output = std::process::Command::new("sh").args(["-c", &line]).output().unwrap();
    assert!(crate::run::Run::from(output).exits(3).out.contains("unknown"));
}

#[test]
fn a_slow_line_of_a_batch_leaves_the_next_its_time() {
    let game = countdown(
        "function score() return 0 end function moves(n) while n == 2 do end return {} end",
    );
    let run = fed(&game.words("solve", "--batch - --time 0.1 --json"), "1\n2\n3\n2\n4\n").exits(3);
    assert_eq!(run.column("outcome"), json!(["draw", "unknown", "draw", "unknown", "draw"]));
}

#[test]
fn check_warns_of_likely_slips() {
    let typo = grundy(&format!("check {DATA}/side-typo.lua 3 --json")).exits(0);
    assert!(typo.err.contains("warning: neither side ever has a move"), "{typo:?}");
    assert_eq!(typo.object()["warnings"].as_array().map(Vec::len), Some(1));
    let lopsided = "function start() return 3 end
                    function game.options(n, side) return side == 'left' and n > 0 and { n - 1 } or {} end";
    assert!(script(lopsided).check("").exits(0).err.contains("Right never has a move"));
    // Whoever takes the last stone is meant to win, but the score is from the first player's view.
    let fixed_view = "function start() return { 5, 1 } end
                      function moves(s) return s[1] > 1 and { 1, 2 } or s[1] > 0 and { 1 } or {} end
                      function play(s, take) return { s[1] - take, -s[2] } end
                      function score(s) return -s[2] end";
    assert!(script(fixed_view).check("").exits(0).err.contains("won by the second player"));
    assert_eq!(script(&fixed_view.replace("-s[2] end", "-1 end")).check("").exits(0).err, "");
}
