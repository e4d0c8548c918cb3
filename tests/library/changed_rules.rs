//! A database, a book or a checkpoint never answers for rules that have changed since it was built.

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

/// The program of `tests/changed_plugin.rs` wrote these, with the rules of `stones(3)`.
const BOOK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/format-3/book");
const CHECKPOINT: &[u8] = include_bytes!("../data/checkpoint-2/stones");

fn assert_refused(error: &grundy::Error, advice: &str) {
    assert_eq!(error.kind(), ErrorKind::Input);
    assert!(error.to_string().contains(advice), "{error}");
}

#[test]
fn another_programs_book_is_read_only_if_trusted() {
    let book = Database::open(BOOK).unwrap();
    let changed = stones(1);
    let refusal = Solver::new(&changed, Options::new()).database(&book, "stones").unwrap_err();
    assert_refused(&refusal, "`Database::trusted`");
    let same = stones(3);
    let solver = Solver::new(&same, Options::new()).database(&book.trusted(), "stones");
    let solution = solver.unwrap().solve().unwrap();
    assert_eq!((solution.value(), solution.nodes()), (Some(-1), 0));
}

#[test]
fn another_programs_checkpoint_is_resumed_only_if_trusted() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, CHECKPOINT).unwrap();
    let changed = stones(1);
    let refusal = Solver::new(&changed, Options::new()).checkpoint(&file, "stones").unwrap_err();
    assert_refused(&refusal, "`Solver::trusted_checkpoint`");
    let same = stones(3);
    let solver = Solver::new(&same, Options::new()).trusted_checkpoint(&file, "stones");
    assert_eq!(solver.unwrap().solve().unwrap().value(), Some(-1));
}

#[test]
fn the_library_names_its_program_in_a_book() {
    let folder = tempfile::tempdir().unwrap();
    db::build_book(&stones(3), "stones", 2, &folder, &Options::new()).unwrap();
    let manifest = std::fs::read_to_string(folder.path().join("manifest.json")).unwrap();
    assert!(manifest.contains("\"program\": "), "{manifest}");
}
