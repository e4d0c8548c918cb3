use super::{Options, Oracle, Random, assert_passes_check, cram, heaps, solve};
use crate::run::grundy;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Term {
    Heaps(heaps::Heaps),
    Cram(cram::Board),
    /// A script's heap, from which a move takes 1, 3 or 4 and is named by that number.
    #[cfg(feature = "lua")]
    Stones(usize),
}

/// Each game's name, and its position.
pub(super) type Sum = Vec<(String, Term)>;

fn options(sum: &Sum) -> Options<Sum> {
    fn wrap<S>(options: Options<S>, term: fn(S) -> Term) -> Options<Term> {
        options.into_iter().map(|(name, next)| (name, term(next))).collect()
    }
    let mut options = Vec::new();
    for (place, (game, term)) in sum.iter().enumerate() {
        let own = match term {
            Term::Heaps(heaps) => wrap(heaps::options(heaps), Term::Heaps),
            Term::Cram(board) => wrap(cram::options(board), Term::Cram),
            #[cfg(feature = "lua")]
            Term::Stones(left) => {
                let takes = [1, 3, 4].into_iter().filter(|take| take <= left);
                takes.map(|take| (take.to_string(), Term::Stones(left - take))).collect()
            }
        };
        for (name, term) in own {
            let mut next = sum.clone();
            next[place].1 = term;
            options.push((format!("game {} ({game}): {name}", place + 1), next));
        }
    }
    options
}

/// A term's words, and what they stand for.
pub(super) fn random_term(random: &mut Random) -> (String, (String, Term)) {
    let size = random.below(7);
    let heap = |code| Term::Heaps(heaps::heaps(code, &[size]));
    let (game, setup, term) = match random.below(5) {
        0 => ("nim", size.to_string(), heap("0.333333")),
        1 => ("kayles", size.to_string(), heap("0.77")),
        2 => ("octal", format!("--code 0.137 {size}"), heap("0.137")),
        3 => ("subtraction", format!("--take 2,3 {size}"), heap("0.033")),
        _ => {
            let columns = 1 + size as u8 / 2;
            ("cram", format!("2x{columns}"), Term::Cram(cram::rectangle(2, columns)))
        }
    };
    (format!("{game} {setup}"), (game.to_owned(), term))
}

/// In normal and in misère play.
pub(super) fn assert_agrees(terms: Vec<(String, (String, Term))>) {
    let (words, sum): (Vec<_>, Sum) = terms.into_iter().unzip();
    let sum = [sum];
    for (mut oracle, play) in [(Oracle::new(options), ""), (Oracle::misere(options), "--misere")] {
        let setup = format!("{} {play}", words.join(" + "));
        oracle.assert_solves(&setup, "", &sum);
        oracle.assert_nimbers(&setup, "", &sum);
    }
}

#[test]
fn random_sums_agree_with_brute_force() {
    let mut random = Random(9);
    for turn in 0..40 {
        assert_agrees((0..2 + turn % 2).map(|_| random_term(&mut random)).collect());
    }
}

/// The nimbers are 6 and 4, so the heap must shrink to 2.
#[test]
fn a_sum_says_where_to_move() {
    let best =
        |heap: u64| solve(&format!("kayles 11 + nim {heap} + cram 3x6"), "")["best_move"].clone();
    assert_eq!(best(9), "game 2 (nim): take 7 from heap 1");
    assert_eq!(best(10_u64.pow(18)), "game 2 (nim): take 999999999999999998 from heap 1");
}

#[test]
fn misere_covers_the_whole_sum_wherever_it_stands() {
    for setup in ["nim 1 --misere + nim 1", "nim 1 + nim 1 --misere", "--misere nim 1 + nim 1"] {
        assert_eq!(solve(setup, "")["outcome"], "win", "{setup}");
    }
}

#[test]
fn a_sum_passes_check() {
    assert_passes_check("nim 2 + kayles 4 + cram 2x3", "");
}

#[test]
fn a_limit_in_one_game_leaves_the_sum_unknown() {
    let result = grundy("solve nim 1 + cram 7x9 --time 0.1 --json").exits(3).object();
    assert_eq!(result["outcome"], "unknown");
}

#[test]
fn bad_sums_are_refused() {
    for setup in ["nim 1 +", "+ nim 1", "nim 1 + + nim 2", "+"] {
        grundy(&format!("solve {setup}")).refuses(&["a game on each side"]);
    }
    grundy("solve nim 1 + cards 1 2").refuses(&["cards", "impartial"]);
    grundy("value nim 1 + kayls 2").refuses(&["kayls"]);
    grundy("value nim 1 + cram '..|.'").refuses(&["ragged"]);
}
