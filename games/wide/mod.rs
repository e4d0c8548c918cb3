//! The games of strips and grids once more, on 128 bits, so that smaller boards do not pay for those.

// Each file is compiled twice, once for each `Set`.
#![allow(clippy::duplicate_mod, dead_code)]

#[path = "../clobber.rs"]
pub(super) mod clobber;
#[path = "../cram.rs"]
pub(super) mod cram;
#[path = "../nogo.rs"]
pub(super) mod nogo;
mod shared;
#[path = "../toads_and_frogs.rs"]
pub(super) mod toads_and_frogs;

use super::wide;
