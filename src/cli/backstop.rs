//! Ends the process when a script outlasts `--time` where no hook reaches: inside one of Lua's own
//! functions, such as a pattern match that backtracks for ever.

use std::io::Write;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::grammar::Call;
use super::terminal::GRACE;
use super::{Status, report};
use crate::plugin::Report;
use crate::{Limit, Options};

pub(super) fn arm(call: &Call, options: &Options) {
    let limits = options.limits.clone();
    if limits.time.is_none() {
        return;
    }
    let (game, json) = (call.game_name().to_owned(), call.wants_json());
    let unknown = Report::unknown(call.setup_words().join(" "), Limit::Time);
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(Duration::from_millis(100));
            if limits.passed() != Some(Limit::Time) {
                continue;
            }
            let crossings = limits.crossings.load(Ordering::Relaxed);
            std::thread::sleep(GRACE);
            if crossings % 2 == 1 && limits.crossings.load(Ordering::Relaxed) == crossings {
                let out = &mut std::io::stdout();
                let _ = if json {
                    report::json(out, &game, &unknown)
                } else {
                    report::row(out, &unknown)
                };
                let _ = writeln!(
                    std::io::stderr(),
                    "note: {} inside one of Lua's functions",
                    Limit::Time
                );
                std::process::exit(Status::Limit.code().into());
            }
        }
    });
}
