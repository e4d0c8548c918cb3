//! What knows nothing of games: errors, users' text, hashing, periods, and the machine.

pub(crate) mod cpu;
pub(crate) mod error;
pub(crate) mod halt;
pub(crate) mod hash;
pub(crate) mod period;
pub(crate) mod system;
pub(crate) mod text;
