//! What a fork and the interpreter's exit do to threads.

use std::ffi::c_long;
use std::sync::OnceLock;
use std::thread::{self, ThreadId};
use std::{mem, process};

use pyo3::exceptions::PySystemExit;
use pyo3::ffi;
use pyo3::prelude::*;

/// A value that has threads. A forked child has none of them, so it begins with a new value.
#[derive(Default)]
pub struct Unforked<T> {
    process: u32,
    value: T,
}

impl<T: Default> Unforked<T> {
    pub fn get(&mut self) -> &mut T {
        let process = process::id();
        if mem::replace(&mut self.process, process) != process {
            mem::forget(mem::take(&mut self.value));
        }
        &mut self.value
    }
}

/// Lets a forked child have its own timer for scripts.
#[cfg(unix)]
pub fn watch_forks() {
    type Release = Box<dyn FnOnce(bool)>;
    thread_local!(static RELEASE: std::cell::Cell<Option<Release>> = const { std::cell::Cell::new(None) });

    extern "C" fn before() {
        RELEASE.set(Some(Box::new(grundy::front::hold_timer())));
    }

    extern "C" fn after<const IS_CHILD: bool>() {
        if let Some(release) = RELEASE.take() {
            release(IS_CHILD);
        }
    }

    // SAFETY: the handlers last as long as the process, since Python never unloads a module.
    unsafe { libc::pthread_atfork(Some(before), Some(after::<false>), Some(after::<true>)) };
}

/// The thread that is ending the interpreter.
static EXITING: OnceLock<ThreadId> = OnceLock::new();

/// Fails after Ctrl-C, and in a daemon thread at exit.
pub fn check_interrupt(py: Python) -> PyResult<()> {
    match EXITING.get() {
        Some(&exiting) if exiting != thread::current().id() => Err(PySystemExit::new_err(())),
        _ => py.check_signals(),
    }
}

/// Ends the searches of all other threads.
#[pyfunction]
pub fn begin_exit() {
    EXITING.get_or_init(|| thread::current().id());
}

/// Raises `SystemExit` in the Python code that a thread is running.
#[pyfunction]
pub fn end_thread(_py: Python, ident: u64) {
    // SAFETY: this thread is attached, and an unknown thread is ignored.
    unsafe { ffi::PyThreadState_SetAsyncExc(ident as c_long, ffi::PyExc_SystemExit) };
}
