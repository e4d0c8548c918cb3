//! One open game for every front end; and the command line and the page, which parse and print.
//!
//! What is public here, besides `cli` and `plugin`, is for the Python package. It is no part of the
//! API, and may change in any release.

pub mod cli;
pub mod plugin;

mod convention;
mod host;
mod json;
mod open;
mod open_game;
mod page;
mod period;
mod session;

pub use self::host::{mind_time, raise, rules_error, timed};
pub use self::open_game::{Move, OpenGame, Opened, Tables};
pub use self::period::apparent_period;
pub use self::session::{Session, best_move, draw_thermograph};
use crate::Algorithm;
pub use crate::game::Language;
#[cfg(feature = "lua")]
pub use crate::rules::script::timer::hold_timer;

/// The algorithms that a user can ask for.
pub const SOLVERS: [Algorithm; 7] = [
    Algorithm::Auto,
    Algorithm::Minimax,
    Algorithm::WinLose,
    Algorithm::AlphaBeta,
    Algorithm::Retrograde,
    Algorithm::Nimbers,
    Algorithm::Sums,
];
