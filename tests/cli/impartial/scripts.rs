use serde_json::{Value, json};

use super::Random;
use super::period::naive;
use super::sums::{self, Term};
use crate::run::{Run, command};

/// A test redefines what it is about.
const STONES: &str = "game.impartial = true
local takes = { 1, 3, 4 }
function start(n) return n end
function moves(n)
  local legal = {}
  for _, take in ipairs(takes) do
    if take <= n then legal[#legal + 1] = take end
  end
  return legal
end
function play(n, take) return n - take end
function score() return -1 end
";

const KAYLES: &str = "game.impartial = true
function start(...) return { ... } end
function moves(rows)
  local next_rows = {}
  for i, row in ipairs(rows) do
    for take = 1, 2 do
      for left = 0, (row - take) // 2 do
        local after = { table.unpack(rows) }
        after[i], after[#after + 1] = left, row - take - left
        next_rows[#next_rows + 1] = after
      end
    end
  end
  return next_rows
end
function score() return -1 end
function game.parts(rows)
  local parts = {}
  for i, row in ipairs(rows) do parts[i] = { row } end
  return parts
end
";

/// A run in a folder where game.lua holds `text`.
fn run(text: &str, words: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("game.lua"), text).unwrap();
    command(words).current_dir(folder.path()).output().unwrap().into()
}

fn stones(changes: &str, words: &str) -> Run {
    run(&format!("{STONES}{changes}"), words)
}

#[test]
fn a_long_table_has_the_nimbers_of_the_rules() {
    let (cycle, table) =
        (naive("0.3033", 7), stones("", "table game.lua 0..100000 --format bfile"));
    assert!(table.text().lines().eq((0..=100_000).map(|n| format!("{n} {}", cycle[n % 7]))));
}

#[test]
fn a_table_solves_each_state_once() {
    let count = "local plain = moves  function moves(n) print('asked') return plain(n) end";
    let run = stones(count, "table game.lua 0..200 --format csv").exits(0);
    assert!(run.err.lines().count() <= 2 * 201, "{}", run.err.lines().count());
}

#[test]
fn parts_are_added() {
    let table = run(KAYLES, "table game.lua 0..120 --json").exits(0);
    assert_eq!(table.column("nimber"), json!(naive("0.77", 121)));
    assert_eq!(run(KAYLES, "value game.lua 11 15 --json").object()["nimber"], 6 ^ 7);
    run(KAYLES, "check game.lua 5").exits(0);
}

#[test]
fn misere_play_ignores_parts() {
    let table = run(KAYLES, "table game.lua 0..8 --misere --show nimber --json").exits(0);
    assert_eq!(table.column("nimber"), json!([1, 0, 2, 3, 0, 1, 3, 2, 1]));
}

#[test]
fn misere_play_ignores_the_hints_of_normal_play() {
    let hints = "function game.bounds(n)
      local value = (n % 7 == 0 or n % 7 == 2) and -1 or 1
      return value, value
    end";
    let table = |changes| stones(changes, "table game.lua 0..30 --misere --format csv").text();
    assert_eq!(table(hints), table(""));
    assert!(table("").starts_with("n,outcome\n0,win\n1,loss\n2,win\n3,loss\n"));
}

#[test]
fn a_scripts_period_is_seen_but_not_proved() {
    let expected =
        json!({"game": "game.lua", "period": 12, "preperiod": 71, "proved": false, "up_to": 200});
    assert_eq!(run(KAYLES, "period game.lua --up-to 200 --json").object(), expected);
}

#[test]
fn sums_with_scripts_agree_with_brute_force() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.lua").display().to_string();
    std::fs::write(&path, STONES).unwrap();
    let mut random = Random(6);
    for _ in 0..10 {
        let script = |left| (format!("'{path}' {left}"), (path.clone(), Term::Stones(left)));
        let (first, last) = (script(random.below(9)), script(random.below(9)));
        sums::assert_agrees(vec![first, sums::random_term(&mut random), last]);
    }
}

/// In each script the only move takes `k` stones, and `start` hides `k` somewhere else.
#[test]
fn a_start_that_keeps_the_setup_shares_nothing() {
    let expected: Value = (1..=4).flat_map(|k| (0..=9).map(move |n| n / k % 2)).collect();
    for (before, keep, read) in [
        ("", "K = k", "K"),
        ("local own", "own = k", "own"),
        ("local own = { { 1 } }", "own[1][1] = k", "own[1][1]"),
        ("local own = 1", "if k > 1 then own = k end", "own"),
        ("local own = 1  local function set(k) own = k end", "set(k)", "own"),
        ("", "_ENV['K'] = k", "K"),
        ("", "math.own = k", "math.own"),
        ("", "getmetatable('').__index.own = k", "('').own"),
        ("local own = {}", "setmetatable(own, { __index = { k = k } })", "own.k"),
        (
            "local own = setmetatable({}, { k = 1 })",
            "getmetatable(own).k = k",
            "getmetatable(own).k",
        ),
        ("", "function take() return k end", "take()"),
        ("local own = 0", "own = own + k", "own"),
    ] {
        let changes = format!(
            "{before}
            function start(k, n) {keep} return n end
            function moves(n) local k = {read} return k <= n and {{ k }} or {{}} end"
        );
        for sum in ["", "+ nim 0"] {
            let table = stones(&changes, &format!("table game.lua 1..4 0..9 {sum} --json"));
            assert_eq!(table.exits(0).column("nimber"), expected, "{keep} {sum}");
        }
        let sum = stones(&changes, "value game.lua 2 6 + game.lua 3 6 --json").object();
        assert_eq!(sum["nimber"], 1, "{keep}");
    }
}

#[test]
fn what_is_not_impartial_is_refused_with_the_reason() {
    for (changes, reason) in [
        ("game.impartial = false", "game.impartial = true"),
        ("game.rewards = true  function play(n, take) return n - take, take end", "reward"),
        ("function play(n, take) return n - take, 0, take == 3 end", "extra turn"),
        ("function score() return 0 end", "draw"),
        ("function play(n, take) return take == 3 and n or n - take end", "repeat"),
    ] {
        for words in [
            "value game.lua 5",
            "solve game.lua 5 + nim 1",
            "table game.lua 5..6 --show nimber",
            "period game.lua",
        ] {
            stones(changes, words).refuses(&[reason]);
        }
        let value =
            |hints| stones(changes, &format!("solve game.lua 5 --json {hints}")).column("value");
        assert_eq!(value(""), value("--solver retrograde --plain"), "{changes}");
    }
}

#[test]
fn wrong_parts_are_reported() {
    let halves = "function game.parts(n) return { n // 2, n - n // 2 } end";
    assert!(stones(halves, "check game.lua 9").exits(1).out.contains("the parts add up to"));
    stones("function game.parts(n) return n end", "value game.lua 5").refuses(&["expected a list"]);
}

#[test]
fn a_script_that_never_returns_is_stopped() {
    let endless = "local plain = moves  function moves(n) while n == 3 do end return plain(n) end";
    let table = stones(endless, "table game.lua 0..9 --format bfile --time 1").exits(3);
    assert_eq!(table.out, "0 0\n1 1\n2 0\n");
    assert_eq!(stones(endless, "period game.lua --time 1 --json").exits(3).object()["up_to"], 2);
}
