//! A script's text and arguments, with the limits under which it runs.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::heap::Allowance;
use super::value::Value;
use crate::base::limits::Limits;

/// All that a thread needs to make its own interpreter.
pub(super) struct Program {
    pub name: String,
    pub text: Arc<str>,
    pub arguments: Vec<Value>,
    pub limits: Limits,
    pub allowance: Arc<Allowance>,
    /// Whether a state has had a list that was mostly gaps, and whose length by `#` went past them.
    pub makes_gaps: Arc<AtomicBool>,
}

impl Program {
    /// The text without its `#!` line.
    pub fn code(&self) -> &str {
        let text = &self.text;
        if text.starts_with("#!") { text.trim_start_matches(|c| c != '\n') } else { text }
    }
}
