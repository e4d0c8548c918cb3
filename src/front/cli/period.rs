//! `grundy period`

use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use clap::Args;

use super::grammar::examples;
use super::{Call, Status, Terminal, output};
use crate::base::text::json_text;
use crate::front::json;
use crate::front::open::Opener;
use crate::front::open::words::is_script;
use crate::front::period::{Finding, SHOWN, by_rules};
use crate::front::plugin::Setup;
use crate::values::heaps::period::Period;
use crate::{Algorithm, Error, ErrorKind, Limit, Nimber, Options, Result};

/// How long it looks when neither `--up-to` nor `--time` says.
const PATIENCE: Duration = Duration::from_secs(20);
/// Find the period of a heap game's nimbers; leave the heap out of the setup
#[derive(Args)]
#[command(after_help = examples("period", &["kayles", "octal --code 0.137", "my-game.lua"]))]
pub(crate) struct FindPeriod {
    /// The largest heap to look at [default: 100000000 where a period can be proved, else 10000;
    /// or as far as 20 seconds reach]
    #[arg(long, value_name = "N")]
    up_to: Option<u32>,
}

/// Writes a finding.
#[derive(Clone)]
struct Printer {
    game: String,
    json: bool,
}

impl Printer {
    fn print(&self, out: &mut dyn Write, finding: &Finding) -> io::Result<()> {
        if !self.json {
            return writeln!(out, "{}", describe(finding));
        }
        writeln!(out, "{}", json_text(json::period(&self.game, finding)))
    }

    /// Has what `find` gives printed, should the search be cut off.
    fn fall_back_on(&self, find: impl FnOnce() -> Finding + Send + 'static) {
        let printer = self.clone();
        output::set_fallback(move |out, limit| {
            printer.print(out, &Finding { limit: Some(limit), ..find() })
        });
    }
}

pub(super) fn run(call: &Call, terminal: &mut Terminal) -> Result<Status> {
    let FindPeriod { up_to } = call.arguments()?;
    let mut options = call.options();
    let patient = up_to.is_none() && options.limits.time.is_none();
    options.limits.share(options.limits.time.or(patient.then_some(PATIENCE)));
    let printer = Printer { game: call.game_name(), json: terminal.json };
    printer.fall_back_on(Finding::default);
    let mut opener = call.opener(&options, None)?;
    let first = open_heap(&mut opener, call, 0).map_err(|error| match error.kind() {
        ErrorKind::Rules if is_script(call.words()[0]) => error,
        ErrorKind::Input | ErrorKind::Rules => Error::unsupported(format!(
            "`period` needs a heap game, and adds each heap to its setup; with 0: {error}"
        )),
        _ => error,
    })?;
    let is_tuned = options.hints
        && !options.misere
        && matches!(options.algorithm, Algorithm::Auto | Algorithm::Nimbers);
    terminal.notes(&first);
    let count = |default: u32| up_to.unwrap_or(default) as usize + 1;
    let mut finding = match first.session.heaps() {
        Some((_, 2..)) => {
            return Err(Error::input("`period` tries each heap in turn; leave the heaps out"));
        }
        Some((rules, _)) if is_tuned => by_rules(
            &rules,
            count(if rules.unequal { 10_000 } else { 100_000_000 }),
            &options,
            |heaps| printer.fall_back_on(move || Finding { heaps, ..Finding::default() }),
        )?,
        _ => {
            // Strips end at the game's largest board.
            let is_past_end = |heap, error: &Error| {
                heap > 1 && rows(call).is_some() && error.kind() == ErrorKind::Input
            };
            let open = &mut |heap| match open_heap(&mut opener, call, heap) {
                Err(error) if is_past_end(heap, &error) => Ok(None),
                setup => setup.map(Some),
            };
            heap_by_heap(open, first, count(10_000), &options, &printer)?
        }
    };
    finding.limit.take_if(|&mut limit| patient && limit == Limit::Time);
    terminal.write(|out| printer.print(out, &finding))?;
    terminal.conclude(finding.limit)
}

/// The rows of a strip, if the setup ends in a size such as `2x`.
fn rows(call: &Call) -> Option<u32> {
    call.words().last()?.strip_suffix('x')?.parse().ok()
}

/// The setup with a heap after it. After a size such as `2x`, the heap is the columns of a strip.
fn open_heap(opener: &mut Opener, call: &Call, heap: usize) -> Result<Setup> {
    let words = call.words();
    match rows(call).map(|rows| format!("{rows}x{heap}")) {
        Some(_) if heap == 0 => Ok(Setup::new(crate::Sum::new())),
        Some(size) => opener.open_words(&[&words[..words.len() - 1], &[&size[..]]].concat()),
        None => opener.open(&heap.to_string()),
    }
}

fn heap_by_heap(
    open: &mut dyn FnMut(usize) -> Result<Option<Setup>>,
    mut setup: Setup,
    count: usize,
    options: &Options,
    printer: &Printer,
) -> Result<Finding> {
    let found = Arc::new(Mutex::new(Vec::<Nimber>::new()));
    let nimbers = || found.lock().unwrap_or_else(PoisonError::into_inner);
    let so_far = found.clone();
    printer.fall_back_on(move || {
        Finding::new(&so_far.lock().unwrap_or_else(PoisonError::into_inner), None, None)
    });
    let mut all = || {
        for heap in 0..count {
            if heap > 0 {
                let Some(next) = open(heap)? else { break };
                let earlier = std::mem::replace(&mut setup, next);
                setup.session.inherit(earlier.session);
            }
            let nimber = setup.session.nimber(options)?;
            nimbers().push(nimber);
            options.limits.passed().map_or(Ok(()), Err)?;
        }
        Ok::<_, Error>(())
    };
    let limit =
        all().err().map(Error::into_limit).transpose().map_err(|error| match error.kind() {
            ErrorKind::Unsupported => error,
            _ => error.at(format_args!("for a heap of {}", nimbers().len())),
        })?;
    // Freeing large tables would hold up the result.
    std::mem::forget(setup);
    Ok(Finding::new(&nimbers(), None, limit))
}

fn describe(finding: &Finding) -> String {
    let Some(last) = finding.heaps.checked_sub(1) else { return "No heap was solved.".to_owned() };
    let Some(Period { period, preperiod }) = finding.period else {
        let advice = if finding.limit.is_none() { "; --up-to looks further" } else { "" };
        return format!("No period was found in the heaps up to {last}{advice}.");
    };
    let cycle: Vec<_> = finding.cycle.iter().map(Nimber::to_string).collect();
    let verdict = match finding.proved {
        true => format!(
            "Proved for every heap by the periodicity theorem, from the heaps up to {last}."
        ),
        false => format!("Not proved: seen in the heaps up to {last}."),
    };
    format!(
        "Period {period}, preperiod {preperiod}.\nFrom heap {preperiod} on, the nimbers repeat: {}{}\n{verdict}",
        cycle.join(" "),
        if period > SHOWN { " ..." } else { "" },
    )
}
