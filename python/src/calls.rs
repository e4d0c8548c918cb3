//! The ways between Python and the solver: limits, Ctrl-C and errors.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{LazyLock, mpsc};
use std::time::Duration;

use grundy::front;
use grundy::{Cancel, Error, ErrorKind, Limit, Options};
use pyo3::exceptions::{PyException, PyValueError};
use pyo3::prelude::*;
use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::process::{Unforked, check_interrupt};

pyo3::import_exception!(grundy._errors, InputError);
pyo3::import_exception!(grundy._errors, LimitError);
pyo3::import_exception!(grundy._errors, ProofError);
pyo3::import_exception!(grundy._errors, RulesError);

thread_local! {
    /// The latest exception from the rules. An interrupt stays until the solver has returned.
    static FAILURE: RefCell<Option<PyErr>> = const { RefCell::new(None) };
    /// It lasts, so that a script is loaded on it only once.
    static WORKER: RefCell<Unforked<Option<Rc<ThreadPool>>>> = RefCell::default();
}

/// The switch that Ctrl-C throws. Games, scripts and tables outlast a call and keep it, so all have the
/// same, and Ctrl-C stops the searches of all threads.
pub fn switch() -> &'static Cancel {
    static SWITCH: LazyLock<Cancel> = LazyLock::new(Cancel::new);
    &SWITCH
}

/// The options that a solver keeps.
#[pyclass(frozen)]
pub struct Settings {
    pub options: Options,
    /// Unless it is said, the game decides.
    pub misere: Option<bool>,
}

#[pymethods]
impl Settings {
    #[new]
    fn new(
        time: Option<f64>,
        memory: Option<usize>,
        threads: Option<usize>,
        solver: &str,
        misere: Option<bool>,
        hints: bool,
        symmetry: bool,
    ) -> PyResult<Self> {
        let all = front::SOLVERS;
        let algorithm = all.into_iter().find(|it| it.to_string() == solver).ok_or_else(|| {
            PyValueError::new_err(format!(
                "there is no solver {solver:?}; expected one of {}",
                all.map(|it| it.to_string()).join(", ")
            ))
        })?;
        let mut options = Options::new()
            .cancel(switch().clone())
            .algorithm(algorithm)
            .hints(hints)
            .symmetry(symmetry);
        if let Some(seconds) = time {
            let time = Duration::try_from_secs_f64(seconds);
            options = options
                .time(time.map_err(|_| PyValueError::new_err("time must be a number of seconds"))?);
        }
        options = memory.into_iter().fold(options, Options::memory);
        match threads {
            Some(0 | 1025..) => Err(PyValueError::new_err("threads must be from 1 to 1024")),
            _ => Ok(Settings {
                options: threads.into_iter().fold(options, Options::threads),
                misere,
            }),
        }
    }
}

fn is_interrupt(py: Python, error: &PyErr) -> bool {
    !error.is_instance_of::<PyException>(py)
}

/// Leaves the rules for the solver, which returns to [`inline`].
pub fn or_raise<T>(result: PyResult<T>) -> T {
    result.unwrap_or_else(|error| {
        let is_interrupt = Python::attach(|py| is_interrupt(py, &error));
        let message = error.to_string();
        drop(FAILURE.replace(Some(error)));
        front::raise(if is_interrupt {
            Limit::Cancelled.into()
        } else {
            front::rules_error(&message)
        })
    })
}

/// Calls Python from the rules. The solver overlooks some errors, but must not go on after an interrupt.
pub fn attached<T>(call: impl FnOnce(Python) -> PyResult<T>) -> T {
    Python::attach(|py| {
        if FAILURE.with_borrow(|it| it.as_ref().is_some_and(|it| is_interrupt(py, it))) {
            front::raise(Limit::Cancelled.into());
        }
        or_raise(check_interrupt(py).and_then(|()| call(py)))
    })
}

pub fn exception(error: Error, is_proof: bool) -> PyErr {
    let message = error.to_string();
    match error.kind() {
        ErrorKind::Limit(_) => LimitError::new_err(message),
        ErrorKind::Flaw if is_proof => ProofError::new_err(message),
        ErrorKind::Input | ErrorKind::Unsupported => InputError::new_err(message),
        ErrorKind::System => pyo3::exceptions::PyOSError::new_err(message),
        _ => RulesError::new_err(message),
    }
}

/// Runs `work` on this thread. An exception from the rules comes back as itself.
pub fn inline<T>(
    py: Python,
    work: impl FnOnce() -> grundy::Result<T>,
) -> PyResult<grundy::Result<T>> {
    // The rules may themselves call a solver.
    let outer = FAILURE.take();
    let result = work();
    match (FAILURE.replace(outer), result) {
        (Some(failure), _) if is_interrupt(py, &failure) => Err(failure),
        (Some(failure), Err(error)) if error.to_string().contains(&failure.to_string()) => {
            // The solver has added the moves that lead there.
            let message = error.to_string();
            let cause = failure.to_string();
            let trail = message.split_once(&cause).map_or("", |it| it.1.trim());
            if !trail.is_empty() {
                let _ = failure.value(py).call_method1("add_note", (trail,));
            }
            Err(failure)
        }
        (_, result) => Ok(result),
    }
}

/// Runs `work` without the interpreter's lock, on another thread, while this one waits for Ctrl-C.
pub fn detached<T: Send>(py: Python, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    let Some(worker) = worker() else { return Ok(py.detach(work)) };
    let mut result = None;
    let mut interrupt = Ok(());
    let (done, mut finished) = mpsc::channel::<()>();
    worker.in_place_scope(|scope| {
        let result = &mut result;
        scope.spawn(move |_| {
            *result = Some(work());
            drop(done);
        });
        while py.detach(|| is_busy(&mut finished)) {
            if interrupt.is_ok() {
                interrupt = check_interrupt(py);
            }
            // Again and again, since another thread may have been interrupted and reset it.
            if interrupt.is_err() {
                switch().cancel();
            }
        }
    });
    interrupt
        .inspect_err(|_| switch().reset())
        .map(|()| result.expect("the scope has waited for it"))
}

fn is_busy(finished: &mut mpsc::Receiver<()>) -> bool {
    finished.recv_timeout(Duration::from_millis(50)) == Err(mpsc::RecvTimeoutError::Timeout)
}

fn worker() -> Option<Rc<ThreadPool>> {
    WORKER.with_borrow_mut(|worker| {
        let worker = worker.get();
        if worker.is_none() {
            let pool = ThreadPoolBuilder::new().num_threads(1).stack_size(16 << 20).build();
            *worker = pool.ok().map(Rc::new);
        }
        worker.clone()
    })
}
