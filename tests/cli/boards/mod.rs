//! The board games against a brute force that shares no code with them.

mod connect4;
mod dots_and_boxes;
mod kalah;
mod mnk;
mod oracle;

use crate::run::{fed, grundy};

#[track_caller]
fn assert_value(setup: &str, value: i64) {
    let result = grundy(&format!("solve {setup} --json")).exits(0).object();
    assert_eq!(result["value"], value, "{setup}");
}

#[track_caller]
fn assert_passes_check(setup: &str) {
    let result = grundy(&format!("check {setup} --json")).exits(0).object();
    assert_eq!(result["passed"], true, "{setup}");
}

#[track_caller]
fn assert_value_at_any_thread_count(setup: &str, value: i64) {
    for threads in [1, 2, 4] {
        assert_value(&format!("{setup} --threads {threads}"), value);
    }
}

/// The lines round a `bad` one must get the values that they have alone.
#[track_caller]
fn assert_batch_survives(setup: &str, [before, bad, after]: [&str; 3]) {
    let input = format!("{before}\n{bad}\n{after}\n");
    let run = fed(&format!("solve {setup} --batch - --json"), input).exits(2);
    let [first, error, last] = run.objects().try_into().unwrap();
    assert_eq!(error["input_line"], 2);
    assert!(error["error"].is_string() && run.err.contains("line 2"), "{run:?}");
    assert_value(&format!("{setup} {before}"), first["value"].as_i64().unwrap());
    assert_value(&format!("{setup} {after}"), last["value"].as_i64().unwrap());
}
