//! Stops a call that outlasts the time limit, or Ctrl-C.
//!
//! A hook slows every instruction, so a script runs without one, and it is set when it is needed.
//! Lua lets a signal handler do that, but not another thread, so a timer thread sends a signal.
//! Where there are no signals, the hook is always set.
//!
//! Between calls the solver minds the limits. A call is stopped only when it is itself slow, so that
//! a position can still be shown after time is up.

use std::ptr::{self, null_mut};
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicPtr, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::Duration;

use mlua::ffi;

use crate::Limit;
use crate::base::limits::{Deadline, Limits};

/// A call is slow if the timer finds it under way twice running.
const TICK: Duration = Duration::from_millis(40);

/// The interpreters, each with its count of calls at the last tick. The thread runs while there are any.
static WATCHED: Mutex<Vec<(Weak<Watched>, u64)>> = Mutex::new(Vec::new());

thread_local! {
    /// The interpreter that this thread has called last, while that lives.
    static LATEST: AtomicPtr<Watched> = const { AtomicPtr::new(null_mut()) };
}

/// What an interpreter shares with the timer.
pub(super) struct Watched {
    limits: Limits,
    deadline: Deadline,
    /// Counts the calls and their returns, so it is odd while one is under way.
    calls: AtomicU64,
    /// Only its own thread uses it.
    state: AtomicPtr<ffi::lua_State>,
    target: Mutex<Target>,
}

struct Target {
    /// The interpreter's thread, as a `pthread_t`, until the interpreter is gone.
    thread: Option<usize>,
    /// The call that is to stop, and why.
    stopped: Option<(u64, Limit)>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watched {
    /// # Safety
    /// Until [`release`](Self::release), `state` and the result must live. The
    /// interpreter's calls and the release must be made by this thread.
    pub unsafe fn new(state: *mut ffi::lua_State, limits: &Limits) -> std::io::Result<Arc<Self>> {
        #[cfg(unix)]
        // SAFETY: it cannot fail.
        let thread = Some(unsafe { libc::pthread_self() } as usize);
        #[cfg(not(unix))]
        let thread = {
            // SAFETY: the caller's.
            unsafe { ffi::lua_sethook(state, Some(hook), ffi::LUA_MASKCOUNT, 10_000) };
            None
        };
        let watched = Arc::new(Watched {
            limits: limits.clone(),
            deadline: Deadline::of_this_thread(),
            calls: AtomicU64::new(0),
            state: AtomicPtr::new(state),
            target: Mutex::new(Target { thread, stopped: None }),
        });
        let mut all = lock(&WATCHED);
        if all.is_empty() {
            thread::Builder::new().stack_size(1 << 17).spawn(watch)?;
        }
        all.push((Arc::downgrade(&watched), 0));
        Ok(watched)
    }

    pub fn release(&self) {
        lock(&self.target).thread = None;
        let own = ptr::from_ref(self).cast_mut();
        let _ = LATEST.with(|latest| latest.compare_exchange(own, null_mut(), SeqCst, SeqCst));
    }

    /// Runs the script's own code, and lets whoever minds the limits tell that it is running.
    #[inline]
    pub fn during<T>(&self, run: impl FnOnce() -> T) -> T {
        LATEST.with(|latest| latest.store(ptr::from_ref(self).cast_mut(), Relaxed));
        let own = self.calls.load(Relaxed) | 1;
        let shared = self.limits.crossings.load(Relaxed) | 1;
        self.calls.store(own, Relaxed);
        self.limits.crossings.store(shared, Relaxed);
        let result = run();
        self.calls.store(own + 1, Relaxed);
        self.limits.crossings.store(shared + 1, Relaxed);
        result
    }

    /// The limit that stops the call under way, or has stopped the latest one.
    pub fn stopped(&self) -> Option<Limit> {
        let latest = self.calls.load(Relaxed).saturating_sub(1) | 1;
        lock(&self.target).stopped.filter(|it| it.0 == latest).map(|it| it.1)
    }

    fn stop(&self, call: u64, limit: Limit) {
        let mut target = lock(&self.target);
        target.stopped = Some((call, limit));
        #[cfg(unix)]
        if let Some(thread) = target.thread {
            // SAFETY: the thread lives until it has released the interpreter, which takes the lock.
            // Programs ignore this signal unless they ask for it.
            unsafe {
                libc::signal(libc::SIGURG, set_hook as extern "C" fn(_) as libc::sighandler_t);
                libc::pthread_kill(thread as libc::pthread_t, libc::SIGURG);
            }
        }
    }
}

#[cfg(unix)]
extern "C" fn set_hook(_signal: libc::c_int) {
    // SAFETY: `release` clears the pointer while the interpreter still lives. That interpreter is
    // this thread's, and Lua allows this call in a handler.
    unsafe {
        if let Some(watched) = LATEST.with(|latest| latest.load(Relaxed)).as_ref() {
            ffi::lua_sethook(watched.state.load(Relaxed), Some(hook), ffi::LUA_MASKCOUNT, 1);
        }
    }
}

/// Holds the timer still while the process forks. Each of the two then says whether it is the child,
/// which has lost the timer's thread and starts another for its next interpreter.
#[cfg(feature = "cli")]
pub fn hold_timer() -> impl FnOnce(bool) {
    let mut all = lock(&WATCHED);
    move |is_child| {
        if is_child {
            all.clear();
        }
    }
}

fn watch() {
    loop {
        thread::sleep(TICK);
        let mut all = lock(&WATCHED);
        all.retain_mut(|(watched, before)| {
            let Some(watched) = watched.upgrade() else { return false };
            let call = watched.calls.load(Relaxed);
            if std::mem::replace(before, call) == call && call % 2 == 1 {
                let passed = watched.limits.passed().or_else(|| watched.deadline.passed());
                passed.inspect(|&limit| watched.stop(call, limit));
            }
            true
        });
        if all.is_empty() {
            return;
        }
    }
}

unsafe extern "C-unwind" fn hook(state: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
    // SAFETY: `release` clears the pointer while it is still good. A hook may remove itself, or
    // raise an error; nothing here needs dropping by then.
    unsafe {
        // Calls do not nest, so one that is under way is the latest.
        let latest = LATEST.with(|latest| latest.load(Relaxed)).as_ref();
        if latest.is_some_and(|it| it.calls.load(Relaxed) % 2 == 1 && it.stopped().is_some()) {
            ffi::lua_pushboolean(state, 0);
            ffi::lua_error(state);
        }
        // The call that it was set for has ended by itself.
        #[cfg(unix)]
        ffi::lua_sethook(state, None, 0, 0);
    }
}
