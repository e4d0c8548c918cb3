//! How a command ends.

use crate::{Error, ErrorKind, Limit};

/// Of several, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Done,
    Limit,
    Failed,
    BadInput,
    Interrupted,
}

impl Status {
    pub fn of(error: &Error) -> Self {
        match error.kind() {
            ErrorKind::Limit(Limit::Cancelled) => Status::Interrupted,
            ErrorKind::Limit(_) => Status::Limit,
            ErrorKind::System => Status::Failed,
            _ => Status::BadInput,
        }
    }

    pub fn code(self) -> u8 {
        match self {
            Status::Done => 0,
            Status::Failed => 1,
            Status::BadInput => 2,
            Status::Limit => 3,
            Status::Interrupted => 130,
        }
    }
}

/// Which limit was reached, and what to do about it.
pub(super) fn advice(error: &Error) -> String {
    match error.kind() {
        ErrorKind::Limit(Limit::Time) => format!("{error}; allow more with --time"),
        ErrorKind::Limit(Limit::Memory) => {
            format!("{error}; allow more with --memory, if the system has more")
        }
        _ => error.to_string(),
    }
}
