//! Starts and stops the engines that run in this process.

use std::ffi::c_int;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Once, Weak};
use std::time::Duration;
use std::{process, thread};

use bindsmith_runtime::Arguments;
use bindsmith_runtime::safe::{
    error, failure, is_held_to, lock, never_shut_down, pin, without_sessions,
};
use bindsmith_runtime::table::only;

use super::session::SessionInner;
use crate::sys::releases::V6_2;
use crate::{Error, ErrorKind, Mode, Rdc, RdcSession};

/// The libraries through which RDC takes its samples. It restarts them when it is first loaded.
const SMI_LIBRARIES: &[&str] = &["rocm_smi", "amdsmi"];
/// The library aborts at startup if either of these is missing.
const DRIVER_FILES: [&str; 2] = ["/sys/module/amdgpu", "/sys/class/kfd/kfd/topology/nodes"];

/// Serialises starts. Each start closes the back-end libraries of earlier sessions, so those must
/// have been pinned in memory by then.
pub(super) static STARTING: Mutex<()> = Mutex::new(());
static ENGINES: Mutex<Vec<Engine>> = Mutex::new(Vec::new());
static RUNNING_CALLS: AtomicUsize = AtomicUsize::new(0);
static IS_EXITING: AtomicBool = AtomicBool::new(false);

struct Engine {
    handle: usize,
    session: Weak<SessionInner>,
    mode: Mode,
    /// A forked child has none of the engine's threads.
    process: u32,
}

impl Rdc {
    /// Starts an engine in this process.
    ///
    /// It fails if the amdgpu driver is not loaded. The first start in a process also fails while
    /// ROCm SMI or AMD SMI has a session, which it would restart: open those afterwards. On 6.2 and
    /// 6.3, an engine in `Mode::Auto` must be the only one.
    ///
    /// Releases: {rdc_start_embedded}.
    #[doc(alias = "rdc_start_embedded")]
    pub fn start_embedded(&self, mode: Mode) -> Result<RdcSession, Error> {
        let refuse = |kind, message| error(kind, "rdc_start_embedded", message);
        if let Some(file) = DRIVER_FILES.iter().find(|file| !Path::new(file).exists()) {
            let message = format!("the amdgpu driver is not loaded: there is no {file}");
            return Err(refuse(ErrorKind::NoDriver, message));
        }
        let _starting = lock(&STARTING);
        // The AMD SMI of that time has one buffer for all readings, and does not count its users.
        let has_early_smi = is_held_to(&self.release(), only(V6_2));
        let clashes = |other: &Engine| [other.mode, mode].contains(&Mode::Auto);
        if has_early_smi && lock(&ENGINES).iter().any(clashes) {
            let message = "an automatic engine would mix up its readings with another engine's";
            return Err(refuse(ErrorKind::Conflict, message.into()));
        }
        let would_restart = if pin("librdc.so") { &[] } else { SMI_LIBRARIES };
        let handle =
            without_sessions(would_restart, || self.open_embedded(mode)).map_err(|library| {
                let message =
                    format!("it would restart {library} under a session: start RDC first");
                refuse(ErrorKind::Conflict, message)
            })??;
        pin("librdc.so");
        if has_early_smi {
            never_shut_down("amdsmi");
        }
        let (session, process) = (RdcSession::new(self, handle, None), process::id());
        lock(&ENGINES).push(Engine { handle, session: Arc::downgrade(&session.0), mode, process });
        stop_engines_at_exit();
        Ok(session)
    }
}

impl RdcSession {
    /// For the last reference to an embedded session.
    pub(super) fn stop_engine(self) {
        let handle = self.0.handle;
        // Stopping with a setting in force would abort.
        let can_stop = self.forget_all_settings();
        // SAFETY: the handle is live, nothing uses it after this, and no setting is in force.
        let stop = || unless_exiting(|| unsafe { self.0.rdc.close_embedded(handle) });
        if can_stop && stop().is_ok() {
            lock(&ENGINES)
                .retain(|engine| engine.handle != handle || engine.session.strong_count() > 0);
        } else {
            // The engine runs on, so the library must too.
            std::mem::forget(self);
        }
    }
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
fn stop_engines_at_exit() {
    unsafe extern "C" {
        fn atexit(handler: extern "C" fn()) -> c_int;
    }
    extern "C" fn stop_engines() {
        let Ok(engines) = ENGINES.try_lock() else { return };
        let is_sampling =
            |engine: &&Engine| engine.mode == Mode::Auto && engine.process == process::id();
        let sampling = engines.iter().filter(is_sampling);
        // These are never dropped, since that would stop an engine twice.
        let sessions =
            Vec::from_iter(sampling.filter_map(|engine| engine.session.upgrade())).leak();
        drop(engines);
        IS_EXITING.store(!sessions.is_empty(), Ordering::SeqCst);
        let is_idle = || RUNNING_CALLS.load(Ordering::SeqCst) == 0;
        if !sessions.is_empty() && wait_briefly(is_idle) {
            sessions.iter().for_each(|session| stop_at_exit(session));
        }
    }
    static REGISTERED: Once = Once::new();
    // SAFETY: the handler does not unwind.
    REGISTERED.call_once(|| _ = unsafe { atexit(stop_engines) });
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
