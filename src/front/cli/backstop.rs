//! Ends the process when work that does not look at the limits outlasts them: reading, a plugin's
//! setup, a layout, a write that nobody reads, or a script's pattern that backtracks for ever.
//!
//! A search stops by itself and tells what it has proved, so it is given the time and the room to.

use std::io::Write;
use std::sync::atomic::Ordering;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::options::Allowance;
use super::output;
use super::status::{Status, advice};
use crate::base::limits::Limits;
use crate::base::{file, system};
use crate::{Cancel, Limit};

/// How long a search has, past a limit, to print what it has learned.
const GRACE: Duration = Duration::from_secs(1);
/// The memory that the input may take under any `--memory`, so that a small one still runs.
const LEAST_MEMORY: usize = 32 << 20;
/// What the process may hold after its setup before the tables get less.
const FREE_MEMORY: usize = 8 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// Nothing has been found yet, so nothing is lost by ending at once.
    Opening,
    Solving,
    /// The clock stands still.
    Waiting,
}

#[derive(Clone)]
struct State {
    stage: Stage,
    /// When the command began, or the latest position of a batch.
    began: Instant,
    has_opened: bool,
    limits: Limits,
}

static INTERRUPT: LazyLock<Cancel> = LazyLock::new(Cancel::new);

fn state() -> MutexGuard<'static, State> {
    static STATE: LazyLock<Mutex<State>> = LazyLock::new(|| {
        Mutex::new(State {
            stage: Stage::Opening,
            began: Instant::now(),
            has_opened: false,
            limits: Limits::default(),
        })
    });
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The switch that Ctrl-C, SIGTERM and SIGHUP throw.
pub(super) fn interrupt() -> &'static Cancel {
    &INTERRUPT
}

/// Starts the clock, and the thread that minds it.
pub(super) fn start(allowance: Allowance) {
    restart();
    system::prepare_for_shortage(Status::Limit.code());
    let mut monitor = Monitor { allowance, system_ceiling: None, interrupted: None, call: None };
    let spawned = small_thread().spawn(move || {
        // Given back at the end, when there may be no other memory to write a message in.
        let reserve = std::hint::black_box(Vec::<u8>::with_capacity(1 << 20));
        let limit = monitor.wait();
        drop(reserve);
        end(limit)
    });
    // Without a handler, Ctrl-C still ends the process.
    if spawned.is_ok() {
        catch_signals();
    }
}

/// Makes Ctrl-C, SIGTERM and SIGHUP cancel the work.
fn catch_signals() {
    #[cfg(unix)]
    // SAFETY: ignoring a signal runs no code.
    let ignore = |signal| unsafe { libc::signal(signal, libc::SIG_IGN) };
    #[cfg(unix)]
    let has_nohup = ignore(libc::SIGHUP) == libc::SIG_IGN;
    let _ = ctrlc::set_handler(|| INTERRUPT.cancel());
    #[cfg(unix)]
    {
        if has_nohup {
            ignore(libc::SIGHUP);
        }
        // A file that outgrows `ulimit -f` is then an error, and is cleared away.
        ignore(libc::SIGXFSZ);
    }
}

/// Names the limits that searches and scripts will go by.
pub(super) fn watch(limits: &Limits) {
    state().limits = limits.clone();
}

/// Gives the next position of a batch the whole time.
pub(super) fn restart() {
    let mut state = state();
    state.stage = Stage::Opening;
    state.began = Instant::now();
    state.limits.spend_time(Duration::ZERO);
}

/// Leaves the search what reading and setup have not used.
pub(super) fn opened() {
    let mut state = state();
    if std::mem::replace(&mut state.stage, Stage::Solving) == Stage::Opening {
        state.limits.spend_time(state.began.elapsed());
    }
    // Later on, the process holds tables too.
    if !std::mem::replace(&mut state.has_opened, true) && state.limits.memory.is_some() {
        let held = system::resident_memory().unwrap_or(0);
        state.limits.spend_memory(held.saturating_sub(FREE_MEMORY));
    }
}

/// Stops the clock, for a wait on the user. Each search still has its own.
pub(super) fn stop_clock() {
    let mut state = state();
    state.stage = Stage::Waiting;
    state.limits.spend_time(Duration::ZERO);
}

struct Monitor {
    allowance: Allowance,
    /// The most that the process can hold before the system would kill it.
    system_ceiling: Option<usize>,
    interrupted: Option<Instant>,
    /// A script's call that is under way past a limit, and since when.
    call: Option<(u64, Instant)>,
}

impl Monitor {
    fn wait(&mut self) -> Limit {
        let mut room = 0;
        loop {
            // A process grows by up to 2 GB a second, so this looks again before the room is gone.
            thread::sleep(Duration::from_millis((room >> 21).clamp(2, 50) as u64));
            let state = state().clone();
            if let Some(limit) = self.overdue(&state).or_else(|| self.stuck(&state.limits)) {
                return limit;
            }
            let left = self.room(&state).or_else(|| {
                // Other processes may have made room since the system was asked.
                self.system_ceiling = None;
                system::return_free_memory();
                self.room(&state)
            });
            match left.filter(|_| !system::has_run_out()) {
                Some(left) => room = left,
                None => return Limit::Memory,
            }
        }
    }

    fn overdue(&mut self, state: &State) -> Option<Limit> {
        if file::has_reprieve() {
            return None;
        } else if INTERRUPT.is_cancelled() {
            let waited = self.interrupted.get_or_insert_with(Instant::now).elapsed();
            return (state.stage == Stage::Opening || waited >= GRACE).then_some(Limit::Cancelled);
        }
        let time = self.allowance.time?;
        let grace = match state.stage {
            Stage::Opening => GRACE / 2,
            // A longer search has more to clear away.
            Stage::Solving => GRACE + time / 16,
            Stage::Waiting => return None,
        };
        (state.began.elapsed() >= time.saturating_add(grace)).then_some(Limit::Time)
    }

    /// The limit that a script has passed inside one call, where no hook stops it.
    fn stuck(&mut self, limits: &Limits) -> Option<Limit> {
        let crossings = limits.crossings.load(Ordering::Relaxed);
        let passed = limits.passed().filter(|_| crossings % 2 == 1);
        self.call.take_if(|call| passed.is_none() || call.0 != crossings);
        passed.filter(|_| {
            self.call.get_or_insert((crossings, Instant::now())).1.elapsed() > GRACE / 3
        })
    }

    /// The bytes that the process may still take, unless it has too many.
    fn room(&mut self, state: &State) -> Option<usize> {
        let Some(held) = system::resident_memory() else { return Some(usize::MAX) };
        let system = || held.saturating_add(system::physical_memory_left()) / 16 * 15;
        let allowed = match self.allowance.memory.map(|memory| memory.max(LEAST_MEMORY)) {
            Some(memory) if state.has_opened => {
                memory.saturating_add(memory / 4 + LEAST_MEMORY / 2)
            }
            memory => memory.unwrap_or(usize::MAX),
        };
        let ceiling = allowed.min(*self.system_ceiling.get_or_insert_with(system));
        ceiling.max(LEAST_MEMORY).checked_sub(held)
    }
}

fn end(limit: Limit) -> ! {
    file::abandon();
    briefly(move || output::close(limit));
    briefly(move || _ = writeln!(std::io::stderr(), "note: {}", advice(&limit.into())));
    std::process::exit(Status::of(&limit.into()).code().into())
}

/// Does not wait long for `write`, since a pipe may be full.
fn briefly(write: impl FnOnce() + Send + 'static) {
    let (done, finished) = mpsc::channel();
    let _ = small_thread().spawn(move || {
        write();
        done.send(())
    });
    let _ = finished.recv_timeout(GRACE / 2);
}

fn small_thread() -> thread::Builder {
    thread::Builder::new().stack_size(256 << 10)
}
