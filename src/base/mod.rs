//! What needs no game: errors, scores, options and limits, users' text, files, and the machine.

pub(crate) mod bounds;
pub(crate) mod cpu;
pub(crate) mod error;
pub(crate) mod file;
pub(crate) mod halt;
pub(crate) mod hash;
pub(crate) mod limits;
pub(crate) mod options;
#[cfg(feature = "db")]
pub(crate) mod summed;
pub(crate) mod system;
pub(crate) mod text;
#[cfg(feature = "db")]
pub(crate) mod varint;

/// A size at which the engine changes its ways. The library's own tests get the `tiny` one, so
/// that small random games reach what lies beyond it.
pub(crate) const fn threshold<T: Copy>(real: T, tiny: T) -> T {
    if cfg!(test) { tiny } else { real }
}

/// Implements `Debug` for public types whose insides are erased.
macro_rules! opaque_debug {
    ($($name:ident),*) => {$(
        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )*};
}

pub(crate) use opaque_debug;
