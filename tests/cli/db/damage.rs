//! Damage gives an error that names the file, and never a wrong value.

use super::{FILES, Folder};

/// The first two read all of a database.
const READERS: [&str; 3] = ["db info db", "db export db", "solve tictactoe --line --db db"];

fn tic_tac_toe() -> Folder {
    let here = Folder::new();
    here.build("tictactoe", "db");
    here
}

#[test]
fn a_cut_lengthened_or_missing_file_is_named() {
    for file in FILES {
        let (here, path) = (tic_tac_toe(), format!("db/{file}"));
        let refused = || READERS.iter().for_each(|words| here.run(words).refuses(&[file]));
        let (whole, longer) = (here.read(&path), [here.read(&path), vec![b'\n']].concat());
        for length in [0, 40, whole.len() / 2, whole.len() - 1, whole.len() + 1] {
            here.write(&path, &longer[..length]);
            refused();
        }
        std::fs::remove_file(here.path(&path)).unwrap();
        refused();
    }
}

#[test]
fn a_flipped_bit_is_named_or_not_read() {
    for file in FILES {
        let (here, path) = (tic_tac_toe(), format!("db/{file}"));
        let (whole, right) = (here.read(&path), here.solve("tictactoe b2 b1 --moves --db db"));
        for at in (0..whole.len()).step_by(whole.len() / 40).chain([whole.len() - 1]) {
            let mut bytes = whole.clone();
            bytes[at] ^= 1 << (at % 8);
            here.write(&path, bytes);
            here.run(READERS[at % 2]).refuses(&[file]);
            let run = here.run("solve tictactoe b2 b1 --moves --db db --json");
            if run.code == Some(0) {
                for key in ["value", "remoteness", "moves"] {
                    assert_eq!(run.object()[key], right[key], "byte {at} of {file}");
                }
            } else {
                run.refuses(&[file]);
            }
        }
    }
}

#[test]
fn a_newer_format_is_refused() {
    let here = tic_tac_toe();
    let manifest = String::from_utf8(here.read("db/manifest.json")).unwrap();
    here.write("db/manifest.json", manifest.replace("\"format\": 1", "\"format\": 99"));
    for words in READERS.iter().chain(&["db build tictactoe --out db"]) {
        here.run(words).refuses(&["manifest.json", "format 99", "newer"]);
    }
}

#[test]
fn a_file_of_another_database_does_not_pass() {
    let here = tic_tac_toe();
    // It has the same positions, and so files of the same sizes.
    here.build("mnk", "other");
    here.write("db/index.bin", here.read("other/index.bin"));
    READERS.iter().for_each(|words| here.run(words).refuses(&["index.bin"]));
}

#[test]
fn a_probe_reads_only_the_blocks_that_it_needs() {
    let here = tic_tac_toe();
    let (right, mut blocks) = (here.solve("tictactoe b2 b1 --db db"), here.read("db/blocks.bin"));
    for entry in here.read("db/index.bin").as_chunks::<40>().0 {
        let field = |at: usize| u32::from_le_bytes(entry[at..at + 4].try_into().unwrap()) as usize;
        // The position is in layer 2, and its best move leads to layer 3.
        if ![2, 3].contains(&field(0)) {
            blocks[field(20)..][..field(28)].fill(0);
        }
    }
    here.write("db/blocks.bin", blocks);
    let answer = here.solve("tictactoe b2 b1 --db db");
    for key in ["value", "remoteness", "best_move", "nodes"] {
        assert_eq!(answer[key], right[key]);
    }
    here.run("solve tictactoe --db db").refuses(&["blocks.bin"]);
    here.run("db build tictactoe --out db").refuses(&["blocks.bin"]);
}
