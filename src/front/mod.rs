//! One open game for every front end; and the command line and the page, which parse and print.

pub mod cli;
pub mod plugin;
pub(crate) mod session;
