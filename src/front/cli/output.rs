//! Standard output and the progress line, which the command shares with the backstop.

use std::io::{self, BufWriter, Stdout, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};

use indicatif::{ProgressBar, ProgressDrawTarget};

use crate::Limit;

type Fallback = Box<dyn FnOnce(&mut dyn Write, Limit) -> io::Result<()> + Send>;

struct Output {
    buffer: BufWriter<Stdout>,
    line_is_open: bool,
    fallback: Option<Fallback>,
}

static OUTPUT: LazyLock<Mutex<Output>> = LazyLock::new(|| {
    let buffer = BufWriter::with_capacity(1 << 16, io::stdout());
    Mutex::new(Output { buffer, line_is_open: false, fallback: None })
});
static CLOSED: AtomicBool = AtomicBool::new(false);
static PROGRESS: OnceLock<ProgressBar> = OnceLock::new();

/// Once the backstop has closed the output, the command waits here for the process to end.
fn lock() -> MutexGuard<'static, Output> {
    let output = OUTPUT.lock().unwrap_or_else(PoisonError::into_inner);
    if !CLOSED.load(Ordering::Relaxed) {
        return output;
    }
    drop(output);
    loop {
        std::thread::park();
    }
}

/// Sets what to print if a limit ends the work before anything else is written.
pub(super) fn set_fallback(
    write: impl FnOnce(&mut dyn Write, Limit) -> io::Result<()> + Send + 'static,
) {
    lock().fallback = Some(Box::new(write));
}

pub(super) fn write(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    hide_progress();
    write(&mut *lock())
}

/// Prints the fallback, if it still stands.
pub(super) fn give_up(limit: Limit) -> io::Result<()> {
    lock().give_up(limit)
}

/// Gives up, and lets nothing more be written.
pub(super) fn close(limit: Limit) {
    CLOSED.store(true, Ordering::Relaxed);
    let _ = OUTPUT.lock().unwrap_or_else(PoisonError::into_inner).give_up(limit);
}

/// The progress line, which is hidden at first.
pub(super) fn progress() -> &'static ProgressBar {
    PROGRESS.get_or_init(|| {
        let bar = ProgressBar::new_spinner();
        bar.set_draw_target(ProgressDrawTarget::hidden());
        bar
    })
}

pub(super) fn hide_progress() {
    if let Some(bar) = PROGRESS.get().filter(|bar| !bar.is_hidden()) {
        bar.finish_and_clear();
        bar.set_draw_target(ProgressDrawTarget::hidden());
        bar.reset();
    }
}

impl Output {
    fn give_up(&mut self, limit: Limit) -> io::Result<()> {
        hide_progress();
        let fallback = self.fallback.take();
        if self.line_is_open {
            writeln!(self)?;
        }
        fallback.map_or(Ok(()), |write| write(self, limit))?;
        self.flush()
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.buffer.write(bytes)?;
        if let Some(&last) = bytes[..count].last() {
            self.line_is_open = last != b'\n';
            self.fallback = None;
        }
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.buffer.flush()
    }
}
