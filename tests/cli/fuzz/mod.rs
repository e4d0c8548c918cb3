//! Odd and damaged input gets the right result or a clear error, and never a panic.

mod cases;
mod database;
mod mutants;
#[path = "../../library/random/seeded.rs"]
mod seeded;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use self::seeded::seeded;
use crate::run::Run;

/// What the readers give a meaning to, and numbers at the edges of their types.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "", " ", "\t", "\n", "\r", "\u{a0}", "\u{feff}", "\u{1b}", "é", "−", "-", "+", ",", ";", ".",
    "\"", "#", "|", "/", "*", "^", "x", "~", "(", ")", "[", "]", "{", "}", "->", "..", "0", "1", "9",
    "64", "65", "255", "65536", "4294967295", "4294967296", "9223372036854775807",
    "-9223372036854775808", "18446744073709551615", "18446744073709551616",
];

/// Puts `piece` in place of `length` bytes.
#[derive(Clone, Debug)]
struct Edit {
    at: Index,
    length: usize,
    piece: Vec<u8>,
}

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let piece = prop_oneof![
        4 => select(PIECES).prop_map(Vec::from),
        1 => vec(any::<u8>(), 1..3),
    ];
    let edit = (any::<Index>(), select(&[0, 0, 1, 1, 1, 2, 5, 1000][..]), piece);
    vec(edit.prop_map(|(at, length, piece)| Edit { at, length, piece }), 1..3)
}

fn mutated(sample: impl Into<Vec<u8>>, edits: &[Edit]) -> Vec<u8> {
    let mut bytes = sample.into();
    for Edit { at, length, piece } in edits {
        let start = at.index(bytes.len() + 1);
        bytes.splice(start..bytes.len().min(start + length), piece.iter().copied());
    }
    bytes
}

/// The run must have ended with a result, a limit, or up to `most` errors, which it gives.
#[track_caller]
fn errors(run: &Run, most: usize) -> Vec<&str> {
    let errors: Vec<_> = run.err.lines().filter_map(|it| it.strip_prefix("error: ")).collect();
    match run.code {
        Some(0) => assert!(errors.is_empty(), "{run:?}"),
        Some(2) => assert!((1..=most).contains(&errors.len()), "{run:?}"),
        code => assert_eq!(code, Some(3), "{run:?}"),
    }
    assert!(!run.err.contains("panic"), "{run:?}");
    assert!(!run.err.contains('\u{1b}') && !run.out.contains('\u{1b}'), "{run:?}");
    errors
}
