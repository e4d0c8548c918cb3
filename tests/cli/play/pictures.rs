//! `game.picture` and `game.cells`.

use serde_json::json;

use super::server::Server;
use super::{Folder, assert_has};
use crate::run::grundy;

/// A game of one move, whose two functions return these.
fn script(folder: &Folder, picture: &str, cells: &str) -> String {
    let text = format!(
        "function start() return 1 end
         function moves(n) return n > 0 and {{ 0 }} or {{}} end
         function score() return -1 end
         function game.picture() return {picture} end
         function game.cells() return {cells} end"
    );
    folder.write("shown.lua", &text)
}

#[test]
fn each_kind_of_picture_is_shown_with_its_cells() {
    let folder = Folder::new();
    let graph = "{ graph = { {'a', 'b'}, {'b', 'c', 7}, {'d'} }, token = 'b', directed = true }";
    for (picture, cells, text, numbers) in [
        ("{ grid = { 'X.', '#O' } }", "{ {2, 1}, 2 }", "a b\n 1 X .\n 2 # O\n", json!([2, 1])),
        ("{ grid = { {10, 'X'}, {3} } }", "{ {1, 2} }", " 1 10  X\n 2  3\n", json!([1])),
        ("{ heaps = { 2, 1 } }", "{ {2, 1} }", "heap 1: o o (2)\nheap 2: o (1)\n", json!([2])),
        ("{ cards = { 5, 'K' } }", "{ 2 }", "[5] [K]\n", json!([1])),
        (graph, "{ 'c', {'a', 'b'} }", "a -> [b]\n[b] -> c (7)\nd\n", json!([2, 4])),
        ("{ graph = { {1, 2} } }", "{ {2, 1} }", "1 -- 2\n", json!([2])),
        ("nil", "{ 1 }", "Position: 1\n", json!([])),
        ("{ heaps = { 1 << 60 } }", "{ 1 }", "Position: 1\n", json!([])),
    ] {
        let path = script(&folder, picture, cells);
        assert_has(&grundy(&format!("play {path}")).text(), &[text]);
        assert_eq!(Server::start(&path).json("/position")["moves"][0]["cells"], numbers);
        grundy(&format!("check {path}")).exits(0);
    }
}

#[test]
fn a_broken_picture_is_an_error_that_says_why() {
    let folder = Folder::new();
    for (picture, cells, cause) in [
        ("'X.O'", "{}", "no table"),
        ("{}", "{}", "expected a table with one of"),
        ("{ gird = {} }", "{}", "unknown field `gird`"),
        ("{ heaps = {1}, cards = {1} }", "{}", "other fields"),
        ("{ grid = 'X.O' }", "{}", "other than a list"),
        ("{ heaps = { -1 } }", "{}", "a number of stones"),
        ("{ cards = { true } }", "{}", "as a card"),
        ("{ graph = { {} } }", "{}", "as an edge"),
        ("{ graph = { {1, 2} }, directed = 1 }", "{}", "as `directed`"),
        ("{ graph = { {1, 2} }, token = 3 }", "{}", "`3`, which is no vertex"),
        ("error 'oops'", "{}", "oops"),
        ("{ cards = { 1 } }", "{ 0 }", "no cell of the picture"),
        ("{ grid = { 'X.' } }", "{ {2, 1} }", "no cell of the picture"),
    ] {
        let path = script(&folder, picture, cells);
        for command in ["play", "check"] {
            grundy(&format!("{command} {path}")).refuses(&["shown.lua", cause]);
        }
    }
}
