use serde_json::json;

use super::{Options, Oracle, Random, assert_passes_check, solve};
use crate::run::{fed, grundy};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Heaps {
    /// The octal code: the kth digit is about taking k stones, from 0.
    digits: Vec<u8>,
    unequal: bool,
    sizes: Vec<usize>,
}

pub(super) fn digits(code: &str) -> Vec<u8> {
    code.bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0').collect()
}

pub(super) fn heaps(code: &str, sizes: &[usize]) -> Heaps {
    Heaps { digits: digits(code), unequal: false, sizes: sizes.to_vec() }
}

pub(super) fn random_code(random: &mut Random) -> String {
    let rest: String = (0..=random.below(4)).map(|_| random.below(8).to_string()).collect();
    format!("{}.{rest}", [0, 0, 0, 4][random.below(4)])
}

pub(super) fn options(heaps: &Heaps) -> Options<Heaps> {
    let mut options = Vec::new();
    for (heap, &size) in (1..).zip(&heaps.sizes) {
        let mut add = |name, left: &[usize]| {
            let mut next = heaps.clone();
            next.sizes.splice(heap - 1..heap, left.iter().copied());
            next.sizes.retain(|&size| size > 0);
            next.sizes.sort_unstable();
            options.push((name, next));
        };
        for (take, digit) in heaps.digits.iter().enumerate().take(size + 1) {
            let (rest, name) = (size - take, format!("take {take} from heap {heap}"));
            if digit & 1 != 0 && rest == 0 || digit & 2 != 0 && rest > 0 {
                add(name.clone(), &[rest]);
            }
            for (a, b) in (1..rest).map(|small| (small, rest - small)) {
                if digit & 4 != 0 && (a < b || a == b && !heaps.unequal) {
                    match take {
                        0 => add(format!("split heap {heap} into {a} and {b}"), &[a, b]),
                        _ => add(format!("{name} leaving {a} and {b}"), &[a, b]),
                    }
                }
            }
        }
    }
    options
}

fn assert_agrees(setup: &str, rules: Heaps) {
    let (mut random, mut lines, mut positions) = (Random(7), String::new(), Vec::new());
    let mut sizes: Vec<_> = (0..13).map(|size| vec![size]).collect();
    sizes.extend((0..8).map(|_| (0..3).map(|_| random.below(6)).collect()));
    for sizes in sizes {
        lines += &format!("{sizes:?}\n");
        positions.push(Heaps { sizes, ..rules.clone() });
    }
    for (mut oracle, play) in [(Oracle::new(options), ""), (Oracle::misere(options), "--misere")] {
        let setup = format!("{setup} --batch - {play}");
        oracle.assert_solves(&setup, &lines, &positions);
        oracle.assert_nimbers(&setup, &lines, &positions);
    }
}

#[test]
fn the_named_games_agree_with_brute_force() {
    assert_agrees("kayles", heaps("0.77", &[]));
    assert_agrees("octal --code .137", heaps("0.137", &[]));
    assert_agrees("subtraction --take 4,1,3,3", heaps("0.3033", &[]));
    assert_agrees("grundys-game", Heaps { unequal: true, ..heaps("4.", &[]) });
}

#[test]
fn random_codes_agree_with_brute_force() {
    let mut random = Random(1);
    for code in (0..20).map(|_| random_code(&mut random)) {
        assert_agrees(&format!("octal --code {code}"), heaps(&code, &[]));
    }
}

/// Both lists are from the tests of Aaron Siegel's CGSuite.
#[test]
fn kayles_has_the_published_nimbers() {
    let nimbers =
        |play| grundy(&format!("table kayles 0..20 --show nimber --json {play}")).column("nimber");
    assert_eq!(nimbers(""), json!([0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6, 4, 1, 2, 7, 1, 4, 3, 2, 1]));
    let misere = json!([1, 0, 2, 3, 0, 1, 3, 2, 1, 0, 2, 4, 0, 1, 2, 5, 1, 6, 3, 2, 0]);
    assert_eq!(nimbers("--misere"), misere);
}

/// OEIS A036685.
#[test]
fn grundys_game_has_the_published_zeros() {
    let table = grundy("table grundys-game 0..5000 --format bfile").text();
    let zeros: Vec<_> = table.lines().filter_map(|line| line.strip_suffix(" 0")).collect();
    assert_eq!((zeros.len(), zeros.last()), (42, Some(&"1222")));
}

#[test]
fn a_huge_heap_gets_a_winning_move() {
    let known = super::period::naive("0.77", 84);
    let nimber = |heap: u64| known[if heap < 84 { heap } else { 72 + heap % 12 } as usize];
    for heap in (0..12).map(|more| 10_u64.pow(18) + more) {
        let value = grundy(&format!("value kayles {heap} --json")).object();
        assert_eq!(value["nimber"], nimber(heap));
        let result = solve(&format!("kayles {heap}"), "");
        let best = result["best_move"].as_str().unwrap();
        let numbers: Vec<u64> = best.split(' ').filter_map(|word| word.parse().ok()).collect();
        let (take, a, b) = match numbers[..] {
            [take, 1] => (take, 0, heap - take),
            [take, 1, a, b] => (take, a, b),
            _ => panic!("{best}"),
        };
        assert!((1..=2).contains(&take) && take + a + b == heap, "{heap}: {best}");
        assert_eq!(nimber(a), nimber(b), "{heap}: {best}");
    }
}

#[test]
fn value_gives_the_form_and_the_class() {
    let run = fed("value kayles --batch - --json", "0\n1\n11\n").exits(0);
    assert_eq!(run.column("form"), json!(["0", "*", "*6"]));
    assert_eq!(run.column("outcome_class"), json!(["P", "N", "N"]));
    let run = fed("value kayles --batch - --json --misere", "0\n1\n").exits(0);
    assert_eq!(run.column("form"), json!([null, null]));
    assert_eq!(run.column("outcome_class"), json!(["N", "P"]));
}

#[test]
fn a_limit_leaves_the_value_unknown() {
    for setup in ["octal --code 0.007 1000000000 --time 0.1", "grundys-game 9999999 --memory 1M"] {
        let result = grundy(&format!("value {setup} --json")).exits(3).object();
        assert!(["nimber", "form", "outcome_class"].iter().all(|key| result[key].is_null()));
        assert_eq!(
            grundy(&format!("solve {setup} --json")).exits(3).object()["outcome"],
            "unknown"
        );
    }
}

#[test]
fn they_pass_check() {
    for setup in
        ["kayles 9", "grundys-game 12", "octal --code 4.07 5 6", "subtraction --take 2,5 30"]
    {
        assert_passes_check(setup, "");
    }
}

#[test]
fn bad_rules_and_heaps_are_refused() {
    for (setup, cause) in [
        ("octal --code 0.78 3", "`8` in place 2"),
        ("octal --code 2.7 3", "before its point"),
        ("octal --code 77 3", "no point"),
        ("octal --code . 3", "no digit"),
        ("subtraction --take 0,1 3", "at least 1"),
        ("subtraction --take '' 3", "found none"),
        ("subtraction --take 1,x 3", "`x`"),
        ("kayles -1", "cannot have -1"),
        ("kayles 9223372036854775808", "overflows"),
        ("kayles 5 --solver alpha-beta", "finds no nimbers"),
        ("tictactoe", "impartial"),
    ] {
        grundy(&format!("value {setup}")).refuses(&[cause]);
    }
    grundy("solve tictactoe --misere").refuses(&["misère", "impartial"]);
}
