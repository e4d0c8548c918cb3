//! A database never answers for rules that have changed since it was built.

use grundy::db::{self, Database};
use grundy::{ErrorKind, Notation, Options, Solver, Step};

/// Take one to three stones, or up to `most` from a heap of 10: far from the fingerprint's lines.
fn stones(most: u32) -> impl Notation {
    let moves = move |&left: &u32| 1..=left.min(if left == 10 { most } else { 3 });
    grundy::from_fn(1000_u32, moves, |left, take| Step::to(left - take), |_| -1)
}

#[test]
fn a_change_far_from_the_start_is_found() {
    let folder = tempfile::tempdir().unwrap();
    db::build(&stones(3), "stones", &folder, &Options::new()).unwrap();
    let database = Database::open(&folder).unwrap();
    let value = |database: &Database, most| {
        let game = stones(most);
        let solution = Solver::new(&game, Options::new()).database(database, "stones")?.solve();
        solution.map(|it| it.value())
    };
    assert_eq!(value(&database, 3).unwrap(), Some(-1));
    assert_eq!(grundy::solve(&stones(1)).unwrap().value(), Some(1));
    assert_eq!(value(&database, 1).unwrap_err().kind(), ErrorKind::Input);
    assert_eq!(value(&database.trusted(), 1).unwrap(), Some(-1));
}
