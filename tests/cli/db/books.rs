//! Opening books.

use super::Folder;

const GAME: &str = "connect4 --columns 5 --rows 4";

#[test]
fn a_book_gives_values_and_moves_without_a_search() {
    let here = Folder::new();
    assert_eq!(here.build(&format!("{GAME} --depth 3"), "book")["depth"], 3);
    for moves in ["", "1", "32", "54"] {
        let [searched, stored] =
            ["", "--db book"].map(|db| here.solve(&format!("{GAME} {moves} --moves {db}")));
        assert_eq!((&stored["nodes"], &stored["moves"]), (&0.into(), &searched["moves"]));
        assert!(stored.get("remoteness").is_none());
    }
    here.run(&format!("db build {GAME} --depth 4 --out book")).refuses(&["another database"]);
    here.run(&format!("db build {GAME} --out book")).refuses(&["another database"]);
}

#[test]
fn short_runs_build_the_same_book() {
    let (here, game) = (Folder::new(), "connect4 --columns 6 --rows 4 --depth 4");
    here.build(game, "model");
    // The limit rises, so that the slowest machine gets through the longest search.
    let run = |tenths| {
        let time = f64::from(tenths) / 10.0;
        here.run(&format!("db build {game} --out book --time {time} --threads 1"))
    };
    (3..1000).map(run).find(|it| it.code != Some(3)).unwrap().exits(0);
    assert_eq!(here.read("book/blocks.bin"), here.read("model/blocks.bin"));
}

#[test]
fn the_stored_book_still_opens() {
    let (here, book) =
        (Folder::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/format-2/book"));
    let stored = here.solve(&format!("{GAME} 3 --moves --db {}", shlex::try_quote(book).unwrap()));
    assert_eq!(
        (&stored["nodes"], &stored["moves"]),
        (&0.into(), &here.solve(&format!("{GAME} 3 --moves"))["moves"])
    );
}

#[test]
fn export_has_the_move_that_solve_gives() {
    let here = Folder::new();
    here.build("subtraction --take 1,3,4 30", "db");
    let rows = here.run("db export db --json").exits(0).objects();
    // An empty heap has no text.
    for row in rows.iter().filter(|row| row["position"] != "") {
        let solved = here.solve(&format!(
            "subtraction --take 1,3,4 {} --db db",
            row["position"].as_str().unwrap()
        ));
        assert_eq!(row["best_move"], solved["best_move"]);
    }
}
