//! Errors and limits.

use std::collections::HashSet;

use grundy::{Error, ErrorKind, Game, Limit};

use crate::borrowing::Local;

#[test]
fn an_error_has_a_kind_a_place_and_a_text() {
    let game = Local::new("", 1);
    let error = Error::input(7).at("line 2").explain(&game, &game.start());
    assert_eq!(error.kind(), ErrorKind::Input);
    assert!(["line 2", "7"].iter().all(|part| error.to_string().contains(part)));
    let result: grundy::Result<(), Box<dyn std::error::Error + Send + Sync>> = Err(error.into());
    assert!(result.is_err());
}

#[test]
fn the_kinds_are_distinct() {
    use ErrorKind::*;
    let kinds = [Input, Rules, Flaw, Overflow, Unsupported, CycleWithReward, System];
    assert_eq!(HashSet::from(kinds).len(), 7);
}

#[test]
fn a_limit_is_an_error() {
    for limit in [Limit::Time, Limit::Memory, Limit::Cancelled] {
        assert_eq!(Error::from(limit).kind(), ErrorKind::Limit(limit));
    }
}
