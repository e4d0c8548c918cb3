use serde_json::json;

use super::{Options, Oracle, Random, assert_passes_check, solve};
use crate::run::{fed, grundy};

type Heaps = (u64, u64);

/// CGSuite's tests give these nimbers for the heaps (10, 0) to (10, 12).
const ROW_TEN: [u64; 13] = [10, 11, 9, 8, 13, 12, 0, 15, 16, 17, 14, 18, 7];

fn options(&(a, b): &Heaps) -> Options<Heaps> {
    let first = (1..=a).map(|n| (format!("take {n} from heap 1"), (a - n, b)));
    let second = (1..=b).map(|n| (format!("take {n} from heap 2"), (a, b - n)));
    let both = (1..=a.min(b)).map(|n| (format!("take {n} from both"), (a - n, b - n)));
    first.chain(second).chain(both).collect()
}

fn lines(positions: &[Heaps]) -> String {
    positions.iter().map(|(a, b)| format!("{a} {b}\n")).collect()
}

fn sample() -> Vec<Heaps> {
    let mut random = Random(1);
    let larger = (0..60).map(|_| (random.below(50) as u64, random.below(50) as u64));
    (0..144).map(|it| (it / 12, it % 12)).chain(larger).collect()
}

#[test]
fn every_move_agrees_with_brute_force() {
    Oracle::new(options).assert_solves("wythoff --batch -", &lines(&sample()), &sample());
}

#[test]
fn value_agrees_with_brute_force() {
    Oracle::new(options).assert_nimbers("wythoff --batch -", &lines(&sample()), &sample());
}

#[test]
fn value_gives_the_published_row() {
    let row: Vec<_> = (0..13).map(|b| (10, b)).collect();
    let run = fed("value wythoff --batch - --json", lines(&row)).exits(0);
    assert_eq!(run.column("nimber"), json!(ROW_TEN));
}

#[test]
fn the_brute_force_gives_the_published_row() {
    let mut oracle = Oracle::new(options);
    assert_eq!(std::array::from_fn(|b| oracle.nimber(&(10, b as u64))), ROW_TEN);
}

/// The lost pairs without the golden ratio: the smaller heap's Zeckendorf form ends in an even
/// number of zeros, and the larger's is the same with one zero more.
fn is_lost((a, b): Heaps) -> bool {
    let fibonacci = std::iter::successors(Some((1_u128, 2)), |&(x, y)| Some((y, x + y)));
    let fibonacci: Vec<_> = fibonacci.map(|it| it.0).take(100).collect();
    let digits = |heap: u64| {
        let (mut left, mut digits) = (u128::from(heap), 0_u128);
        for &term in fibonacci.iter().rev() {
            digits = digits << 1 | u128::from(term <= left);
            left = left.checked_sub(term).unwrap_or(left);
        }
        digits
    };
    digits(a.min(b)).trailing_zeros() % 2 == 0 && digits(a.max(b)) == digits(a.min(b)) << 1
}

#[test]
fn huge_heaps_get_a_move_to_a_lost_pair() {
    const MOST: u64 = i64::MAX as u64;
    let mut random = Random(2);
    let mut heap = || (0..3).fold(0, |bits, _| bits << 21 | random.below(1 << 21) as u64);
    let mut positions: Vec<_> = (0..300).map(|_| (heap(), heap())).collect();
    positions.extend([(MOST, MOST), (MOST, 0), (1, MOST), (MOST / 10, MOST), (MOST - 1, MOST)]);
    positions.push((1_000_000_000_000_000_000, 1_500_000_000_000_000_000));
    let run = fed("solve wythoff --batch - --json", lines(&positions)).exits(0);
    let mut left = Vec::new();
    for (result, (a, b)) in run.objects().iter().zip(positions) {
        let words: Vec<_> = result["best_move"].as_str().unwrap().split(' ').collect();
        let (take, from) = (words[1].parse::<u64>().unwrap(), words[words.len() - 1]);
        let next = (a - take * u64::from(from != "2"), b - take * u64::from(from != "1"));
        assert!(result["value"] == 1 && is_lost(next), "{result}");
        left.push(next);
    }
    let run = fed("solve wythoff --batch - --json", lines(&left)).exits(0);
    assert_eq!(run.column("value"), json!(vec![-1; left.len()]));
}

#[test]
fn all_setups_share_a_table() {
    let run = fed("solve wythoff --solver minimax --batch - --json", "9 14\n12 7\n").exits(0);
    assert_eq!(run.column("nodes")[1], 0);
}

#[test]
fn it_passes_check() {
    assert_passes_check("wythoff 21 13", "");
}

#[test]
fn heaps_are_two_numbers_and_not_negative() {
    assert_eq!(solve("wythoff '[3, 5]'", "")["value"], -1);
    grundy("solve wythoff 3").refuses(&["expected 2 heaps, found 1"]);
    grundy("solve wythoff 3 4 5").refuses(&["expected 2 heaps, found 3"]);
    grundy("solve wythoff 3 -4").refuses(&["cannot have -4 stones"]);
    grundy("solve wythoff 3 x").refuses(&["`x`"]);
    grundy("solve wythoff 3 9223372036854775808").refuses(&["overflows"]);
}
