//! `grundy period`

use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use clap::{Args, Command};
use serde_json::json;

use super::grammar::{self, Call};
use super::open::{Opener, is_script};
use super::options::Shared;
use super::terminal::Terminal;
use super::{Status, output};
use crate::base::error::catch;
use crate::base::halt::Halt;
use crate::base::limits::Budget;
use crate::base::text::json_text;
use crate::front::plugin::{Registry, Setup};
use crate::values::heaps::HeapRules;
use crate::values::heaps::Sequence;
use crate::values::heaps::period::{self, Period};
use crate::{Algorithm, Error, ErrorKind, Limit, Nimber, Options, Result};

/// How long it looks when neither `--up-to` nor `--time` says.
const PATIENCE: Duration = Duration::from_secs(20);
/// The most nimbers that the text shows.
const SHOWN: usize = 40;
/// The heaps between two notes of how far a search by the rules has come.
const STRIDE: usize = 1 << 10;

#[derive(Args)]
struct Search {
    /// The largest heap to look at [default: 100000000 where a period can be proved, else 10000;
    /// or as far as 20 seconds reach]
    #[arg(long, value_name = "N")]
    up_to: Option<u32>,
    #[command(flatten)]
    shared: Shared,
}

pub(super) fn command(registry: &Registry) -> Command {
    let command = Search::augment_args(Command::new("period"))
        .about("Find the period of a heap game's nimbers; leave the heap out of the setup")
        .after_help(grammar::sample("period", &["kayles", "octal --code 0.137", "my-game.lua"]));
    grammar::on_any_game("period", command, registry)
}

/// What the nimbers of the first `heaps` heaps show.
#[derive(Default)]
pub(super) struct Finding {
    heaps: usize,
    pub period: Option<Period>,
    pub proved: bool,
    /// The start of the part that repeats.
    cycle: Vec<Nimber>,
    pub limit: Option<Limit>,
}

impl Finding {
    fn new<T: Copy + Eq + Into<Nimber>>(
        nimbers: &[T],
        proved: Option<Period>,
        limit: Option<Limit>,
    ) -> Self {
        let period = proved.or_else(|| period::apparent(nimbers));
        let cycle = period.map_or(&[][..], |it| &nimbers[it.preperiod..][..it.period.min(SHOWN)]);
        let cycle = cycle.iter().map(|&nimber| nimber.into()).collect();
        Finding { heaps: nimbers.len(), period, proved: proved.is_some(), cycle, limit }
    }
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
        let object = json!({
            "game": self.game,
            "period": finding.period.map(|it| it.period),
            "preperiod": finding.period.map(|it| it.preperiod),
            "proved": finding.proved,
            "up_to": finding.heaps.checked_sub(1),
        });
        writeln!(out, "{}", json_text(object))
    }

    /// Has what `find` gives printed, should the search be cut off.
    fn fall_back_on(&self, find: impl FnOnce() -> Finding + Send + 'static) {
        let printer = self.clone();
        output::set_fallback(move |out, limit| {
            printer.print(out, &Finding { limit: Some(limit), ..find() })
        });
    }
}

pub(super) fn run(registry: &Registry, call: &Call, terminal: &mut Terminal) -> Result<Status> {
    let Search { up_to, shared } = call.options()?;
    let mut options = shared.options(terminal);
    let patient = up_to.is_none() && options.limits.time.is_none();
    options.limits.share(options.limits.time.or(patient.then_some(PATIENCE)));
    let printer = Printer { game: call.game_name(), json: shared.json };
    printer.fall_back_on(Finding::default);
    let mut opener = Opener::new(registry, call, &options)?;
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
        _ => heap_by_heap(
            // Strips end at the game's largest board.
            &mut |heap| match open_heap(&mut opener, call, heap) {
                Err(error)
                    if heap > 1 && rows(call).is_some() && error.kind() == ErrorKind::Input =>
                {
                    Ok(None)
                }
                setup => setup.map(Some),
            },
            first,
            count(10_000),
            &options,
            &printer,
        )?,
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

/// `solved` hears how many heaps have been.
pub(super) fn by_rules(
    rules: &HeapRules,
    count: usize,
    options: &Options,
    solved: impl Fn(usize),
) -> Result<Finding> {
    let mut budget = Budget::new(&options.limits);
    let mut sequence = Sequence::new(rules, &budget.ledger);
    let mut extended = Ok(());
    while extended.is_ok() && sequence.proved.is_none() && sequence.values.len() < count {
        let end = count.min(sequence.values.len() + STRIDE);
        extended = catch(|| sequence.extend(&mut budget, end))?;
        // A look for a period among many millions takes seconds, and cannot be stopped.
        solved(sequence.values.len());
    }
    let looked = sequence.look_for_period(&budget.ledger);
    let limit = extended.and(looked).err().filter(|_| sequence.proved.is_none());
    let limit = limit.map(Halt::limit);
    Ok(Finding::new(&sequence.values, sequence.proved, limit))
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
