//! Plays a script beside a plain version of its rules.

use std::collections::HashSet;

use grundy::script::{Board, BoardState};
use grundy::{Game, Notation, Score};

use crate::hints;
use crate::plain::Plain;
use crate::rng::Rng;

/// The two must agree at each position of one random game. Gives the positions.
pub fn random_game<P: Plain>(
    board: &Board,
    plain: &P,
    rng: &mut Rng,
    most_moves: usize,
) -> Vec<BoardState> {
    let (mut state, mut twin) = (board.start(), plain.start());
    assert_eq!(shown(board, &state), plain.show(&twin), "the start");
    let (mut seen, mut moves_seen) = (Vec::new(), 0);
    while moves_seen < most_moves {
        seen.push(state.clone());
        hints::hold_at(board, &state);
        let mut options = options(board, plain, &state, &twin);
        if options.is_empty() {
            assert_eq!(board.score(&state), plain.score(&twin), "score of {}", plain.show(&twin));
            break;
        }
        moves_seen += options.len();
        (state, twin) = options.swap_remove(rng.below(options.len()));
    }
    seen
}

/// The states after each move, in pairs.
fn options<P: Plain>(
    board: &Board,
    plain: &P,
    state: &BoardState,
    twin: &P::State,
) -> Vec<(BoardState, P::State)> {
    let describe = |name: &str, next: String, again: bool| {
        format!("{name} -> {next}{}", if again { ", again" } else { "" })
    };
    let at = plain.show(twin);
    let (mut actual, mut names) = (Vec::new(), HashSet::new());
    for mv in board.moves(state) {
        let (name, step) = (board.show_move(state, &mv), board.play(state, &mv));
        assert_eq!(step.points(), 0);

        let text = describe(&stem(&name), shown(board, step.state()), step.is_again());
        actual.push((text, step.state().clone()));
        assert!(names.insert(name.clone()), "two moves are named {name} at {at}");
    }
    let mut expected: Vec<_> = (plain.moves(twin).into_iter())
        .map(|mv| (describe(&mv.name, plain.show(&mv.next), mv.again), mv.next))
        .collect();
    actual.sort_by(|a, b| a.0.cmp(&b.0));
    expected.sort_by(|a, b| a.0.cmp(&b.0));
    // The manual leaves open whether a move that is given twice is listed twice.
    actual.dedup_by(|a, b| a.0 == b.0);
    expected.dedup_by(|a, b| a.0 == b.0);
    assert_eq!(texts(&actual), texts(&expected), "the moves at {at}");
    actual.into_iter().zip(expected).map(|(actual, expected)| (actual.1, expected.1)).collect()
}

/// A position without the bar that may end a board of one row.
fn shown(board: &Board, state: &BoardState) -> String {
    board.show(state).replace("| ", " ").trim_end_matches('|').to_owned()
}

/// A name without its `#2`, or the joint that a skipped choice leaves before its first cell.
fn stem(name: &str) -> String {
    name.split('#')
        .next()
        .unwrap()
        .trim_start_matches(['-', ','])
        .replace("P-", "P")
        .replace("P,", "P")
}

fn texts<S>(options: &[(String, S)]) -> Vec<&str> {
    options.iter().map(|(text, _)| text.as_str()).collect()
}

pub fn solved_value(board: &Board) -> Score {
    grundy::solve(board).unwrap().value().unwrap()
}
