use serde_json::{Value, json};

use super::Random;
use super::heaps::{digits, random_code};
use crate::run::grundy;

/// The nimbers of the heaps below `count`, each from all of its options.
pub(super) fn naive(code: &str, count: usize) -> Vec<usize> {
    let (digits, mut nimbers) = (digits(code), Vec::<usize>::new());
    for heap in 0..count {
        let mut seen = vec![false; 4096];
        for (take, digit) in digits.iter().enumerate().take(heap + 1) {
            let rest = heap - take;
            seen[0] |= digit & 1 != 0 && rest == 0;
            if digit & 2 != 0 && rest > 0 {
                seen[nimbers[rest]] = true;
            }
            if digit & 4 != 0 {
                (1..=rest / 2)
                    .for_each(|small| seen[nimbers[small] ^ nimbers[rest - small]] = true);
            }
        }
        nimbers.push(seen.iter().position(|&seen| !seen).unwrap());
    }
    nimbers
}

fn period(setup: &str) -> Value {
    grundy(&format!("period {setup} --json")).exits(0).object()
}

fn finding(result: &Value) -> Value {
    json!([result["preperiod"], result["period"], result["proved"]])
}

/// From the tables of Tomek Czajka's octal-games.
#[test]
fn the_published_periods_are_proved() {
    for (code, preperiod, length) in [
        (".07", 53, 34),
        (".137", 52, 34),
        (".77", 71, 12),
        (".45", 498, 20),
        (".156", 3479, 349),
        (".165", 5181, 1550),
        (".127", 46578, 4),
        (".16", 105351, 149459),
        (".56", 326640, 144),
    ] {
        let result = period(&format!("octal --code {code}"));
        assert_eq!(finding(&result), json!([preperiod, length, true]), "{code}");
    }
}

/// Whether a period was proved. It must hold far beyond the proof, and from no earlier heap.
fn holds(setup: &str, code: &str) -> bool {
    let result = period(&format!("{setup} --up-to 700"));
    if result["proved"] == false {
        return false;
    }
    let [from, length, seen] =
        ["preperiod", "period", "up_to"].map(|key| result[key].as_u64().unwrap() as usize);
    let nimbers = naive(code, 1000 + 5 * seen);
    let repeats =
        |from: usize, by| (from..nimbers.len() - by).all(|n| nimbers[n] == nimbers[n + by]);
    assert!(repeats(from, length), "{setup}: {result}");
    assert!(from == 0 || !repeats(from - 1, length), "{setup}: {result}");
    assert!(!(1..length).any(|shorter| repeats(from, shorter)), "{setup}: {result}");
    true
}

#[test]
fn proved_periods_of_random_codes_hold() {
    let mut random = Random(2);
    let codes = (0..200).map(|_| random_code(&mut random));
    assert!(codes.filter(|code| holds(&format!("octal --code {code}"), code)).count() > 30);
}

#[test]
fn proved_periods_of_random_subtraction_sets_hold() {
    let (mut random, mut proved) = (Random(3), 0);
    for _ in 0..60 {
        let takes: Vec<_> = (0..=random.below(4)).map(|_| 1 + random.below(90)).collect();
        let code: String = (0..=90).map(|it| if takes.contains(&it) { '3' } else { '0' }).collect();
        proved += usize::from(holds(&format!("subtraction --take '{takes:?}'"), &code));
    }
    assert!(proved > 20);
}

/// The first heaps have no move, which looks like a period of 1.
#[test]
fn a_late_digit_is_waited_for() {
    for last in 1..8 {
        let code = format!("0.{}{last}", "0".repeat(70));
        holds(&format!("octal --code {code}"), &code);
    }
}

#[test]
fn a_period_is_not_proved_too_soon() {
    assert_eq!(finding(&period("kayles --up-to 166")), json!([71, 12, false]));
    assert_eq!(finding(&period("kayles --up-to 167")), json!([71, 12, true]));
}

#[test]
fn without_a_period_it_says_how_far_it_looked() {
    for setup in ["octal --code 0.6", "grundys-game", "nim"] {
        let result = period(&format!("{setup} --up-to 2000"));
        assert_eq!(
            (finding(&result), &result["up_to"]),
            (json!([null, null, false]), &json!(2000))
        );
    }
    assert!(
        grundy("period nim --up-to 50")
            .text()
            .contains("No period was found in the heaps up to 50")
    );
}

#[test]
fn a_misere_period_is_never_proved() {
    let result = period("subtraction --take 1,2 --misere --up-to 40");
    assert_eq!(finding(&result), json!([0, 3, false]));
}

#[test]
fn a_limit_is_exit_3() {
    for limit in ["--time 0.1", "--memory 200K"] {
        let result = grundy(&format!("period octal --code 0.6 {limit} --json")).exits(3).object();
        assert_eq!(result["proved"], false);
    }
}

#[test]
fn bad_setups_are_refused() {
    grundy("period kayles 5").refuses(&["leave the heaps out"]);
    grundy("period octal --code 0.9").refuses(&["`9`"]);
    grundy("period cards").refuses(&["impartial"]);
}
