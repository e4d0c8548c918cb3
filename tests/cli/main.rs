//! Tests of the binary, end to end.
#![cfg(feature = "games")]

mod bad_input;
mod batch;
mod contests;
mod forms;
mod help;
mod manual;
#[cfg(target_os = "linux")]
mod process;
mod run;
mod solve;
