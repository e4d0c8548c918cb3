//! The contests' own samples.

use crate::run::{fed, grundy};

pub const CARDS: &str = "2\n4\n1 2 5 2\n9\n1 1 1 1 2 2 2 2 2\n";
pub const TREE: &str = "9\n1 4\n1 5\n2 4\n1 3\n5 6\n6 7\n6 8\n8 9\n";

#[test]
fn baekjoon_11062() {
    for options in ["", "-", "--plain", "--solver minimax", "--solver retrograde"] {
        assert_eq!(fed(&format!("judge cards {options}"), CARDS).text(), "6\n8\n");
    }
}

#[test]
fn cses_1097_atcoder_dp_l_and_usaco_a_game() {
    assert_eq!(fed("judge cards --contest cses", "4\n4 5 1 3\n").text(), "8\n");
    assert_eq!(fed("judge cards --contest atcoder", "3\n10 100 10\n").text(), "-80\n");
    assert_eq!(fed("judge cards --contest usaco", "6\n4 7 2 9\n5 2\n").text(), "18 11\n");
}

#[test]
fn baekjoon_32645() {
    let word = |start| if [1, 4, 6, 8].contains(&start) { "donggggas\n" } else { "uppercut\n" };
    let expected: String = (1..=9).map(word).collect();
    for solver in ["auto", "minimax", "win-lose", "retrograde"] {
        assert_eq!(fed(&format!("judge tree --solver {solver}"), TREE).text(), expected);
    }
    assert_eq!(grundy("judge tree examples/tree.txt").text(), expected);
    assert_eq!(fed("judge tree", "1").text(), "uppercut\n");
}

#[test]
fn values_beyond_the_contests_limits_are_fine() {
    let run = fed("judge cards --contest usaco", "3\n-4000000000000 0 7000000000000");
    assert_eq!(run.text(), "3000000000000 0\n");
}
