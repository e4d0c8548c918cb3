//! Ends the process when a script outlasts `--time` or Ctrl-C where no hook stops it, as in a
//! pattern match that backtracks for ever.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;

use super::grammar::Call;
use super::terminal::GRACE;
use super::{Status, report};
use crate::Options;
use crate::session::Report;

pub(super) fn arm(call: &Call, options: &Options) {
    static ARMED: AtomicBool = AtomicBool::new(false);
    if ARMED.swap(true, Ordering::Relaxed) {
        return;
    }
    let limits = options.limits.clone();
    let (game, json) = (call.game_name(), call.wants_json());
    let (position, command) = (call.words()[1..].join(" "), call.command.clone());
    std::thread::spawn(move || {
        loop {
            let (passed, crossings) = (limits.passed(), limits.crossings.load(Ordering::Relaxed));
            std::thread::sleep(GRACE / 3);
            let stuck = crossings % 2 == 1 && limits.crossings.load(Ordering::Relaxed) == crossings;
            if let Some(limit) = passed.filter(|_| stuck) {
                let (out, unknown) = (&mut std::io::stdout(), Report::unknown(position, limit));
                match (&command[..], json) {
                    ("check", true) => {
                        _ = writeln!(out, "{}", json!({"game": game, "passed": null}))
                    }
                    ("solve", true) => _ = report::json(out, &game, &unknown),
                    ("solve", false) => _ = report::row(out, &unknown),
                    _ => {}
                }
                let _ = writeln!(std::io::stderr(), "note: {limit}");
                std::process::exit(Status::of(&limit.into()).code().into());
            }
        }
    });
}
