use super::{Options, Oracle, Random, assert_passes_check, moves, solve};
use crate::run::grundy;

/// The rows' lengths.
type Bar = Vec<usize>;

fn options(bar: &Bar) -> Options<Bar> {
    let mut options = Vec::new();
    for (row, &length) in bar.iter().enumerate() {
        for column in usize::from(row == 0)..length {
            let mut next = bar.clone();
            next[row..].iter_mut().for_each(|length| *length = column.min(*length));
            options.push((format!("({},{})", row + 1, column + 1), next));
        }
    }
    options
}

/// The lines of a batch, and their bars: every small rectangle, whole and after random bites.
fn sample() -> (String, Vec<Bar>) {
    let (mut random, mut lines, mut bars) = (Random(3), String::new(), Vec::new());
    let sizes = (0..30).map(|it| (1 + it / 6, 1 + it % 6));
    for (rows, columns) in sizes.chain([(1, 63), (63, 1), (2, 20), (20, 2)]) {
        let (mut line, mut bar) = (format!("{rows}x{columns}"), vec![columns; rows]);
        for _ in 0..4 {
            lines += &format!("{line}\n");
            bars.push(bar.clone());
            let mut legal = options(&bar);
            if legal.is_empty() {
                break;
            }
            let (name, next) = legal.swap_remove(random.below(legal.len()));
            (line, bar) = (format!("{line} {name}"), next);
        }
    }
    (lines, bars)
}

#[test]
fn every_move_agrees_with_brute_force() {
    let (lines, bars) = sample();
    Oracle::new(options).assert_solves("chomp --batch -", &lines, &bars);
}

#[test]
fn value_agrees_with_brute_force() {
    let (lines, bars) = sample();
    Oracle::new(options).assert_nimbers("chomp --batch -", &lines, &bars);
}

/// Both lists were computed by a separate brute force.
#[test]
fn the_winning_bites_are_the_known_ones() {
    for (size, bites) in [("4x7", &["(3,4)"][..]), ("8x10", &["(4,9)", "(5,6)"])] {
        let moves = moves(&solve(&format!("chomp {size} --moves"), ""));
        let winning: Vec<_> = moves.iter().filter(|it| it.1 == 1).map(|it| &it.0).collect();
        assert_eq!(winning, bites);
    }
}

/// Gale's strategies: leave two equal arms of a square, or the second of two rows one shorter.
#[test]
fn the_largest_squares_and_strips_are_won_as_gale_says() {
    let sizes = [("12x12", "(2,2)"), ("32x32", "(2,2)"), ("2x62", "(2,62)"), ("62x2", "(62,2)")];
    for (size, bite) in sizes {
        assert_eq!(solve(&format!("chomp {size}"), "")["best_move"], bite);
    }
}

#[test]
fn it_passes_check() {
    for size in ["1x1", "5x5", "6x3", "2x62", "63x1"] {
        assert_passes_check(&format!("chomp {size}"), "");
    }
}

#[test]
fn bad_sizes_and_bites_are_refused() {
    for size in ["0x3", "3x0", "32x33", "4294967295x2"] {
        grundy(&format!("solve chomp {size}")).refuses(&["at most 64 together", size]);
    }
    grundy("solve chomp 7").refuses(&["expected a size"]);
    grundy("solve chomp 2x2 1,1").refuses(&["move 1", "not a legal move"]);
    grundy("solve chomp 3x3 2,2 3,3").refuses(&["move 2", "not a legal move"]);
}
