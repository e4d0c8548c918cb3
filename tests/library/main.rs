//! Tests of the public API.
#![cfg(feature = "games")]

mod adapter;
mod agreement;
mod boards;
mod check;
mod depth;
mod errors;
mod forms;
mod games;
mod layers;
mod limits;
mod nimbers;
mod numbers;
mod oracle;
mod partizan;
mod random_game;
#[cfg(feature = "lua")]
mod scripts;
mod seeded;
mod threads;

use grundy::Algorithm;

use self::seeded::seeded;

/// Every algorithm that can be asked for. Each test that is about all of them reads this list.
const ALGORITHMS: &[Algorithm] = &[
    Algorithm::Auto,
    Algorithm::Minimax,
    Algorithm::WinLose,
    Algorithm::AlphaBeta,
    Algorithm::Retrograde,
];

fn solves_cycles(algorithm: Algorithm) -> bool {
    matches!(algorithm, Algorithm::Auto | Algorithm::Retrograde)
}

/// Whether it handles rewards, and finds margins as well as outcomes.
fn counts_points(algorithm: Algorithm) -> bool {
    algorithm != Algorithm::WinLose
}
