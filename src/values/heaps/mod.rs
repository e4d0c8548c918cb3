//! Games on heaps of stones, where a move takes some from one heap and may split the rest.
//!
//! Solvers have a tuned path for them, which proves periods and then answers any heap at once.
//!
//! ```
//! use grundy::heaps::{HeapGame, HeapRules};
//!
//! let kayles = HeapGame::new(HeapRules::octal("0.77")?, vec![1_000_000_000_000_000_000]);
//! assert_eq!(grundy::nimber(&kayles)?, 1);
//! # Ok::<(), grundy::Error>(())
//! ```

mod game;
pub(crate) mod period;
mod sequence;
mod sieve;

pub use self::game::HeapGame;
pub(crate) use self::sequence::Sequence;
pub use crate::game::{HeapMove, HeapRules};
