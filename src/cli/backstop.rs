//! Ends the process when a script outlasts `--time` or Ctrl-C where no hook stops it, as in a
//! pattern match that backtracks for ever.

use std::io::Write;
use std::sync::atomic::Ordering;

use serde_json::json;

use super::grammar::Call;
use super::terminal::GRACE;
use super::{Status, report};
use crate::Options;
use crate::plugin::Report;

pub(super) fn arm(call: &Call, options: &Options) {
    let limits = options.limits.clone();
    let (game, json) = (call.game_name().to_owned(), call.wants_json());
    let (position, checking) = (call.setup_words().join(" "), call.command == "check");
    std::thread::spawn(move || {
        loop {
            let (passed, crossings) = (limits.passed(), limits.crossings.load(Ordering::Relaxed));
            std::thread::sleep(GRACE / 3);
            let stuck = crossings % 2 == 1 && limits.crossings.load(Ordering::Relaxed) == crossings;
            if let Some(limit) = passed.filter(|_| stuck) {
                let (out, unknown) = (&mut std::io::stdout(), Report::unknown(position, limit));
                match (checking, json) {
                    (true, true) => _ = writeln!(out, "{}", json!({"game": game, "passed": null})),
                    (true, false) => {}
                    (false, true) => _ = report::json(out, &game, &unknown),
                    (false, false) => _ = report::row(out, &unknown),
                }
                let _ = writeln!(std::io::stderr(), "note: {limit}");
                std::process::exit(Status::of(&limit.into()).code().into());
            }
        }
    });
}
