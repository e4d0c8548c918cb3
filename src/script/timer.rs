//! Stops a call that outlasts the time limit, or Ctrl-C.
//!
//! A hook slows every instruction, so a script runs without one, and a timer thread sets it when it
//! is needed. Between calls the solver minds the limits. A call is stopped only when it is itself
//! slow, so that a position can still be shown after time is up.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::Duration;

use mlua::ffi;

use super::heap::Heap;
use crate::Limit;
use crate::limits::Limits;

/// A call is slow if the timer finds it under way twice running.
const TICK: Duration = Duration::from_millis(40);

/// The interpreters, each with its count of calls at the last tick. The thread runs while there are any.
static WATCHED: Mutex<Vec<(Weak<Watched>, u64)>> = Mutex::new(Vec::new());

/// What an interpreter shares with the timer.
pub(super) struct Watched {
    limits: Limits,
    /// Counts the calls and their returns, so it is odd while one is under way.
    calls: AtomicU64,
    is_arming: AtomicBool,
    target: Mutex<Target>,
}

struct Target {
    /// Null once the interpreter is gone.
    state: *mut ffi::lua_State,
    /// The call that is to stop, and why.
    stopped: Option<(u64, Limit)>,
}

// SAFETY: the timer only sets the hook: see `Watched::arm`.
unsafe impl Send for Target {}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watched {
    /// # Safety
    /// Until [`release`](Self::release), `state` must live, and its calls must have a [`Heap`].
    pub unsafe fn new(state: *mut ffi::lua_State, limits: &Limits) -> std::io::Result<Arc<Self>> {
        let (calls, is_arming) = Default::default();
        let target = Mutex::new(Target { state, stopped: None });
        let watched = Arc::new(Watched { limits: limits.clone(), calls, is_arming, target });
        let mut all = lock(&WATCHED);
        if all.is_empty() {
            thread::Builder::new().stack_size(1 << 17).spawn(watch)?;
        }
        all.push((Arc::downgrade(&watched), 0));
        Ok(watched)
    }

    pub fn release(&self) {
        lock(&self.target).state = std::ptr::null_mut();
    }

    /// Runs the script's own code, and lets whoever minds the limits tell that it is running.
    #[inline]
    pub fn during<T>(&self, run: impl FnOnce() -> T) -> T {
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

    #[inline]
    pub fn wait_while_arming(&self) {
        if self.is_arming.load(Relaxed) {
            drop(lock(&self.target));
        }
    }

    fn arm(&self, call: u64, limit: Limit) {
        let mut target = lock(&self.target);
        if !target.state.is_null() && target.stopped.replace((call, limit)) != Some((call, limit)) {
            self.is_arming.store(true, SeqCst);
            thread::sleep(Duration::from_millis(1));
            // SAFETY: Lua lets a hook be set while it runs, as from a signal. That marks the frames of
            // the calls under way, and none of them can be freed meanwhile: the interpreter has had
            // time to see the flag, and waits for the lock before it frees anything.
            unsafe { ffi::lua_sethook(target.state, Some(hook), ffi::LUA_MASKCOUNT, 1) };
            self.is_arming.store(false, SeqCst);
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
                watched.limits.passed().inspect(|&limit| watched.arm(call, limit));
            }
            true
        });
        if all.is_empty() {
            return;
        }
    }
}

unsafe extern "C-unwind" fn hook(state: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
    // SAFETY: a hook may remove itself, or raise an error; nothing here needs dropping by then.
    unsafe {
        let watched = &Heap::of(state).watched;
        if watched.calls.load(Relaxed) % 2 == 1 && watched.stopped().is_some() {
            ffi::lua_pushboolean(state, 0);
            ffi::lua_error(state);
        }
        // The call that it was set for has ended by itself.
        ffi::lua_sethook(state, None, 0, 0);
    }
}
