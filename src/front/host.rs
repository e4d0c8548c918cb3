//! What rules in another language need to fail, and to keep to a time limit.

use std::time::Instant;

use crate::base::limits::Deadline;
use crate::{Error, Options};

/// Leaves a game's method with an error.
pub fn raise(error: Error) -> ! {
    error.raise()
}

/// Runs `work`, and stops a script's call that outlasts the time limit of `options`.
pub fn timed<T>(options: &Options, work: impl FnOnce() -> T) -> T {
    Deadline::during(options.limits.time.and_then(|time| Instant::now().checked_add(time)), work)
}

/// Leaves a game's method if the time limit of [`timed`] has passed.
pub fn mind_time() {
    if let Some(limit) = Deadline::of_this_thread().passed() {
        raise(limit.into());
    }
}

pub fn rules_error(message: &str) -> Error {
    Error::rules(message)
}
