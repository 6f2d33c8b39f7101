//! Stops the automatic engines before the process exits under their threads.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::Duration;
use std::{process, thread};

use bindsmith_runtime::Arguments;
use bindsmith_runtime::safe::{failure, lock};

use super::session::SessionInner;
use crate::{Error, ErrorKind, Field, Mode, RdcSession};

pub(super) static ENGINES: Mutex<Vec<Engine>> = Mutex::new(Vec::new());
static RUNNING_CALLS: AtomicUsize = AtomicUsize::new(0);
static IS_EXITING: AtomicBool = AtomicBool::new(false);

pub(super) struct Engine {
    pub(super) handle: usize,
    pub(super) session: Weak<SessionInner>,
    pub(super) mode: Mode,
    /// A forked child has none of the engine's threads.
    pub(super) process: u32,
}

/// Runs a call of an engine, unless the exit handler may have stopped that.
pub(super) fn unless_exiting<T>(call: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    RUNNING_CALLS.fetch_add(1, Ordering::SeqCst);
    let outcome = (!IS_EXITING.load(Ordering::SeqCst)).then(call);
    RUNNING_CALLS.fetch_sub(1, Ordering::SeqCst);
    outcome.unwrap_or_else(|| {
        // The process usually ends meanwhile, so a polling thread reports no failure.
        thread::sleep(Duration::from_secs(1));
        Err(failure(ErrorKind::Conflict, "the process is exiting"))
    })
}

/// The library's own exit handler shuts AMD SMI down under the threads of an automatic engine. Exit
/// handlers run newest first, so one that is registered after a start comes before that.
pub(super) fn stop_engines_at_exit() {
    unsafe extern "C" {
        fn atexit(handler: extern "C" fn()) -> c_int;
    }
    extern "C" fn stop_engines() {
        // These are never dropped, since that would stop an engine twice.
        static STOPPED: OnceLock<Vec<Arc<SessionInner>>> = OnceLock::new();
        let Ok(engines) = ENGINES.try_lock() else { return };
        if STOPPED.get().is_some() {
            return;
        }
        let is_sampling =
            |engine: &&Engine| engine.mode == Mode::Auto && engine.process == process::id();
        let sampling = engines.iter().filter(is_sampling);
        let sessions = STOPPED
            .get_or_init(|| sampling.filter_map(|engine| engine.session.upgrade()).collect());
        drop(engines);
        IS_EXITING.store(!sessions.is_empty(), Ordering::SeqCst);
        let is_idle = || RUNNING_CALLS.load(Ordering::SeqCst) == 0;
        if !sessions.is_empty() && wait_briefly(is_idle) {
            sessions.iter().for_each(|session| stop_at_exit(session));
        }
    }
    // SAFETY: the handler does not unwind.
    unsafe { atexit(stop_engines) };
}

impl RdcSession {
    /// AMD SMI builds some objects at a field's first reading, and their destructors are exit handlers
    /// too. So that reading is taken now, and ours is registered again. `None` is a job's fields.
    pub(super) fn precede_exit_handlers_of(&self, fields: impl IntoIterator<Item = Option<Field>>) {
        static READ: Mutex<Vec<Option<Field>>> = Mutex::new(Vec::new());
        let is_own = |engine: &Engine| engine.session.as_ptr() == Arc::as_ptr(&self.0);
        if !lock(&ENGINES).iter().any(|engine| is_own(engine) && engine.mode == Mode::Auto) {
            return;
        }
        let unread =
            Vec::from_iter(fields.into_iter().filter(|field| !lock(&READ).contains(field)));
        if !unread.is_empty() && self.update().is_ok() {
            stop_engines_at_exit();
            lock(&READ).extend(unread);
        }
    }
}

/// Whether it holds within a second and a half. A hung call must not keep the process from exiting.
fn wait_briefly(holds: impl Fn() -> bool) -> bool {
    (0..1500).any(|_| {
        thread::sleep(Duration::from_millis(1));
        holds()
    })
}

fn stop_at_exit(session: &SessionInner) {
    let has_settings = session.state.try_lock().map_or(true, |state| !state.settings.is_empty());
    // The wrapper refuses the call if another library's exit handler has run before this one.
    let stop = session.rdc.session.foreign_function("rdc_stop_embedded");
    if let Some(stop) = stop.filter(|_| !has_settings) {
        // SAFETY: every release takes a handle and returns a status. No call is running or will be.
        let _: u32 = unsafe { (session.handle,).pass_to(stop) };
    }
}
