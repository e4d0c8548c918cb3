//! Partizan games, values written out, and sums that mix them with impartial games.

use std::collections::HashMap;
use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::random::Random;
use crate::run::{fed, grundy};

/// Left takes one stone, and Right two.
const STONES: &str = "
function start(n) return n end
function game.options(n, side)
  local take = side == 'left' and 1 or 2
  return n >= take and { n - take } or {}
end";

/// A folder with a script in it, and the script's path as one word.
fn script(text: &str) -> (TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.lua");
    fs::write(&path, text).unwrap();
    (folder, format!("'{}'", path.display()))
}

fn ask(words: &str) -> Value {
    grundy(&format!("{words} --json")).exits(0).object()
}

/// Each value, with Left's options and Right's.
const VALUES: [(&str, [&[&str]; 2]); 10] = [
    ("0", [&[], &[]]),
    ("1", [&["0"], &[]]),
    ("-1", [&[], &["0"]]),
    ("-1/2", [&["-1"], &["0"]]),
    ("*", [&["0"], &["0"]]),
    ("^", [&["0"], &["*"]]),
    ("v*", [&["0"], &["0", "*"]]),
    ("{1|-1}", [&["1"], &["-1"]]),
    ("{0|-1}", [&["0"], &["-1"]]),
    ("{1|{0|-1}}", [&["1"], &["{0|-1}"]]),
];

#[derive(Clone, PartialEq, Eq, Hash)]
enum Term {
    Literal(&'static str),
    Nim(u32),
    /// The pins that stand, as bits.
    Kayles(u32),
    /// Rows, columns and the covered cells.
    Domineering(u32, u32, u32),
    Stones(u32),
}

impl Term {
    fn words(&self, script: &str) -> String {
        match self {
            Term::Literal(text) => format!("'{text}'"),
            Term::Nim(heap) => format!("nim {heap}"),
            Term::Kayles(pins) => format!("kayles {}", pins.count_ones()),
            Term::Domineering(rows, columns, _) => format!("domineering {rows}x{columns}"),
            Term::Stones(heap) => format!("{script} {heap}"),
        }
    }

    /// What Left (0) or Right (1) can move to, by the move's name. Kayles has no names here.
    fn options(&self, side: usize) -> Vec<(String, Term)> {
        match *self {
            Term::Literal(text) => {
                let options = VALUES.iter().find(|it| it.0 == text).unwrap().1[side];
                options.iter().map(|&it| (it.to_owned(), Term::Literal(it))).collect()
            }
            Term::Nim(heap) => (1..=heap)
                .map(|take| (format!("take {take} from heap 1"), Term::Nim(heap - take)))
                .collect(),
            Term::Kayles(pins) => (0..8)
                .flat_map(|at| [1 << at, 3 << at])
                .filter(|hit| pins & hit == *hit)
                .map(|hit| (String::new(), Term::Kayles(pins ^ hit)))
                .collect(),
            Term::Domineering(rows, columns, covered) => {
                let name = |at: u32| {
                    format!("{}{}", char::from(b'a' + (at % columns) as u8), at / columns + 1)
                };
                (0..rows * columns)
                    .map(|at| (at, at + [columns, 1][side]))
                    .filter(|&(_, to)| to < rows * columns && (side == 0 || to % columns != 0))
                    .filter(|&(at, to)| covered & (1 << at | 1 << to) == 0)
                    .map(|(at, to)| {
                        let next = Term::Domineering(rows, columns, covered | 1 << at | 1 << to);
                        (format!("{}-{}", name(at), name(to)), next)
                    })
                    .collect()
            }
            Term::Stones(heap) => {
                let next = heap.checked_sub(1 + side as u32);
                next.map(|next| (next.to_string(), Term::Stones(next))).into_iter().collect()
            }
        }
    }
}

#[derive(Default)]
struct Brute {
    misere: bool,
    known: HashMap<(Vec<Term>, usize), bool>,
}

impl Brute {
    /// Each move's game and name, and whether it wins.
    fn moves(&mut self, sum: &[Term], side: usize) -> Vec<(usize, String, bool)> {
        let mut moves = Vec::new();
        for (place, term) in sum.iter().enumerate() {
            for (name, option) in term.options(side) {
                let mut next = sum.to_vec();
                next[place] = option;
                moves.push((place + 1, name, !self.wins(&next, 1 - side)));
            }
        }
        moves
    }

    fn wins(&mut self, sum: &[Term], side: usize) -> bool {
        let key = (sum.to_vec(), side);
        if !self.known.contains_key(&key) {
            let moves = self.moves(sum, side);
            let wins = (self.misere && moves.is_empty()) || moves.iter().any(|mv| mv.2);
            self.known.insert(key.clone(), wins);
        }
        self.known[&key]
    }
}

#[test]
fn mixed_sums_agree_with_brute_force() {
    let (_folder, path) = script(STONES);
    let mut random = Random(7);
    let mut below = |end: usize| random.below(end) as u32;
    for round in 0..48 {
        let misere = round % 4 == 3;
        let mut sum = vec![Term::Domineering(1 + below(3), 2 + below(3), 0)];
        for _ in 0..2 {
            sum.push(match below(if misere { 3 } else { 6 }) {
                0 if cfg!(feature = "lua") => Term::Stones(below(7)),
                0 | 1 => Term::Nim(below(4)),
                2 => Term::Kayles((2 << below(4)) - 1),
                _ => Term::Literal(VALUES[below(10) as usize].0),
            });
        }
        sum.rotate_left(round % 3);
        let words = sum.iter().map(|it| it.words(&path)).collect::<Vec<_>>().join(" + ");
        let mut brute = Brute { misere, ..Brute::default() };
        for (side, first) in ["left", "right"].into_iter().enumerate() {
            let flag = ["", "--plain", "--no-symmetry", "--misere"][round % 4];
            let call = format!("solve {words} --first {first} {flag}");
            let (answer, wins) = (ask(&call), brute.wins(&sum, side));
            assert_eq!(answer["outcome"], if wins { "win" } else { "loss" }, "{call}");
            let moves = brute.moves(&sum, side);
            let is_best = |best: &str| {
                moves.iter().any(|(game, name, winning)| {
                    *winning == wins
                        && best.starts_with(&format!("game {game} "))
                        && (name.is_empty() || best.ends_with(&format!(": {name}")))
                })
            };
            assert!(answer["best_move"].as_str().map_or(moves.is_empty(), is_best), "{call}");
        }
        if !misere {
            let [left, right] = [0, 1].map(|side| usize::from(brute.wins(&sum, side)));
            let class = [["P", "R"], ["L", "N"]][left][right];
            assert_eq!(ask(&format!("value {words}"))["outcome_class"], class, "{words}");
        }
    }
}

#[test]
fn values_are_read_and_simplified() {
    for (words, form, class) in [
        ("-3/4", "-3/4", "R"),
        ("'{0|1}'", "1/2", "L"),
        ("'{0,*|0,*}'", "*2", "N"),
        ("'↑∗'", "^*", "N"),
        ("^ + ^ + ^ + v", "^^", "L"),
        ("+-1", "{1|-1}", "N"),
        ("'{3|2||1}'", "{{3|2}|1}", "L"),
        ("'{|}' + -1 + 1", "0", "P"),
        ("domineering 3x3 + '{1|-1}' + nim 2", "*2", "N"),
    ] {
        let answer = ask(&format!("value {words}"));
        assert_eq!([&answer["form"], &answer["outcome_class"]], [form, class], "{words}");
    }
}

#[test]
fn a_malformed_value_is_refused_with_its_place() {
    let deep = "{".repeat(20_000);
    for (text, place, cause) in [
        ("{1|", 4, "found the end"),
        ("{1}", 1, "no `|`"),
        ("{1,|0}", 4, "expected a value"),
        ("{1|2|3}", 5, "a second bar"),
        ("{1|0}}", 6, "expected the end"),
        ("1/3", 3, "no power of two"),
        ("1/0", 3, "no power of two"),
        ("(1", 3, "expected `)`"),
        ("*99999999999999999999", 2, "too large"),
        ("9223372036854775808", 1, "overflow"),
        (&deep, 402, "nested more than 400 deep"),
    ] {
        for command in ["value", "solve nim 1 +"] {
            grundy(&format!("{command} '{text}'"))
                .refuses(&[&format!("character {place}:"), cause]);
        }
    }
    grundy("value 9223372036854775807 + 1").refuses(&["overflow"]);
}

#[test]
fn huge_heaps_and_numbers_add_to_partizan_games() {
    assert_eq!(ask("value nim 1000000000000 + ^")["form"], "^*1000000000000");
    for (words, best) in [
        ("nim 1000000000000 + 1 + -1", "game 1 (nim): take 1000000000000 from heap 1"),
        ("nim 1000000000000 + ^ + nim 1000000000000", "game 2 (value): 0"),
        ("nim 100000 + '{1|-1}'", "game 2 (value): 1"),
        ("kayles 1000000 + '{1|-1}'", "game 2 (value): 1"),
        ("1000000000000 + -1000000000000 + '{1|-1}'", "game 3 (value): 1"),
    ] {
        assert_eq!(ask(&format!("solve {words} --time 120"))["best_move"], best, "{words}");
    }
}

/// The outcomes are from the checks of Nathan Bullock's Obsequi, and the values from the crate cgt.
/// The last board is from the tests of MCGS, which have it from CGSuite.
#[test]
fn domineering_has_its_published_values() {
    for (board, left, right) in [
        ("2x2", "win", "win"),
        ("4x4", "win", "win"),
        ("5x5", "loss", "loss"),
        ("2x13", "loss", "loss"),
        ("4x5", "win", "loss"),
        ("3x4", "loss", "win"),
        ("5x6", "loss", "win"),
    ] {
        for (first, outcome) in [("left", left), ("right", right)] {
            let answer = ask(&format!("solve domineering {board} --first {first}"));
            assert_eq!(answer["outcome"], outcome, "{board}, {first}");
        }
    }
    for (board, key, expected) in [
        ("2x2", "form", "{1|-1}"),
        ("4x5", "form", "1"),
        ("3x7", "form", "{-3/4|-3}"),
        ("3x7", "temperature", "9/8"),
        ("3x8", "form", "{{-1/2|-3}|{-13/4|-11/2}}"),
        ("3x8", "temperature", "21/16"),
        ("...#|....|....|...#", "temperature", "3/4"),
        ("...#|....|....|...#", "mean", "3/4"),
    ] {
        assert_eq!(ask(&format!("value domineering '{board}'"))[key], expected, "{board}");
    }
}

#[test]
fn batches_and_tables_give_forms_and_outcomes() {
    let forms = json!(["1", "{1|-1}", "{2|-1/2}"]);
    let batch = |words| fed(&format!("{words} --batch - --json"), "2x1\n2x2\n2x3\n").exits(0);
    assert_eq!(batch("value domineering").column("form"), forms);
    assert_eq!(grundy("table domineering 2x1..3 --show form --json").column("form"), forms);
    let outcomes = json!(["loss", "win", "win"]);
    assert_eq!(batch("solve domineering --first right").column("outcome"), outcomes);
    let table = grundy("table domineering 2x1..3 --show outcome --first right --json");
    assert_eq!(table.column("outcome"), outcomes);
    assert_eq!(grundy("table nim 0..2 + ^ --json").column("form"), json!(["^", "^*", "^*2"]));
}

#[test]
fn what_a_partizan_game_lacks_is_explained() {
    grundy("table domineering 2x1..3 --show nimber").refuses(&["not a nimber"]);
    grundy("table domineering 2x1..3 --format bfile").refuses(&["--show outcome"]);
    grundy("value domineering 2x2 --misere").refuses(&["normal play"]);
    grundy("solve 1 + nim 1 --misere").refuses(&["misère"]);
    grundy("solve nim 3 --solver sums").refuses(&["partizan"]);
    grundy("value cards 1 2 + 1").refuses(&["cards", "a partizan or an impartial game"]);
}

#[test]
fn partizan_games_and_sums_are_played_and_drawn() {
    let game = fed("play domineering 2x2 --first right --json", "a1-a2\na1-b1\n").exits(0);
    assert!(game.objects()[1]["error"].is_string(), "Right cannot play vertically");
    assert_eq!(game.objects().last().unwrap()["result"]["outcome"], "loss");
    let sum = fed("play domineering 2x2 + '*' --as second --json", "2: 0\n").exits(0);
    assert_eq!(sum.objects().last().unwrap()["position"], "domineering ##|## + 0");

    let board = grundy("draw domineering 2x2 --first right").text();
    assert!(board.contains("Right: win") && board.contains("Left: loss"), "{board}");
    let sum = grundy("draw domineering 2x2 + 1 --depth 1").text();
    assert!(sum.contains("label=\"game 2 (value): 0\"]"), "{sum}");
    assert_eq!(sum.matches("class=best").count(), 1, "{sum}");
}

#[test]
fn a_thermograph_is_drawn_with_its_temperature_and_mean() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hot.svg");
    for (words, labels) in [
        ("'{2|-1}'", &["2", "-1", "3/2", "1/2"][..]),
        ("domineering 2x3 + 1", &["3", "1/2", "5/4", "7/4"]),
        ("-3/4", &["-3/4"]),
        ("nim 3", &["0"]),
    ] {
        grundy(&format!("value {words} -o '{}'", path.display())).exits(0);
        let svg = fs::read_to_string(&path).unwrap();
        let document = roxmltree::Document::parse(&svg).unwrap();
        let texts: Vec<_> = document.descendants().filter_map(|it| it.text()).collect();
        assert!(labels.iter().all(|label| texts.contains(label)), "{words}: {texts:?}");
        assert!(!svg.contains("NaN"), "{words}");
    }
    grundy("value 1 -o hot.png").refuses(&[".svg"]);
}

#[test]
#[cfg(feature = "lua")]
fn a_script_with_options_is_partizan() {
    let (_folder, path) = script(STONES);
    assert_eq!(ask(&format!("value {path} 5"))["form"], "{1|0}");
    assert_eq!(ask(&format!("check {path} 9 + '{{1|0}}' + nim 2"))["passed"], true);

    let (_folder, path) = script(&format!("{STONES}\ngame.impartial = true"));
    grundy(&format!("solve {path} 3")).refuses(&["`game.options`", "impartial"]);

    let (_folder, path) =
        script("function start() return 0 end function game.options(n) return { 1 - n } end");
    assert_eq!(ask(&format!("solve {path} + 1"))["outcome"], "draw");
    grundy(&format!("value {path}")).refuses(&["repeat"]);
}

#[test]
#[cfg(feature = "lua")]
fn check_finds_a_wrong_hint_that_only_two_moves_by_one_side_reach() {
    let (_folder, path) = script(
        "function start() return 3 end
        function game.options(n, side) return side == 'left' and n > 0 and { n - 1 } or {} end
        function game.parts(n) return n == 1 and {} or { n } end",
    );
    let run = grundy(&format!("check {path} --json")).exits(1);
    assert!(run.object()["error"].as_str().unwrap().contains("the parts do not add up"), "{run:?}");
}
