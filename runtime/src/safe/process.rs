//! Guards against the two events after which no call is safe: process exit, and a fork during a
//! call.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use crate::{Error, ErrorKind};

static IS_EXITING: AtomicBool = AtomicBool::new(false);
static WAS_FORKED_IN_A_CALL: AtomicBool = AtomicBool::new(false);

/// Call this before taking a lock, since the thread that holds it does not exist in a forked child.
#[inline]
pub(super) fn check_not_forked() -> Result<(), Error> {
    if !WAS_FORKED_IN_A_CALL.load(Ordering::Relaxed) {
        return Ok(());
    }
    let message = "this process was forked while another thread was calling a library";
    Err(Error::new(ErrorKind::Conflict, message))
}

/// Call this after taking a lock. Then either the exit handler sees that the lock is held, or the
/// caller sees that the process is exiting.
#[inline]
pub(super) fn is_exiting() -> bool {
    IS_EXITING.load(Ordering::SeqCst)
}

/// Sleeps before it returns the error. The process usually ends meanwhile, so a polling thread
/// reports no failure.
#[cold]
pub(super) fn refusal_at_exit() -> Error {
    thread::sleep(Duration::from_secs(1));
    Error::new(ErrorKind::Conflict, "the process is exiting")
}

/// Call this after a library's first initialisation. Exit handlers run newest first, so this one
/// then runs before the library's destructors.
#[cfg(target_os = "linux")]
pub(super) fn guard_exit_and_fork() {
    use std::ffi::c_int;
    use std::sync::Once;
    use std::time::Instant;

    use super::loaded::are_all_idle;

    /// The slowest healthy call takes a second, and a hung call must not stop the process from
    /// exiting.
    const LONGEST_CALL: Duration = Duration::from_millis(1500);
    static FORK: Once = Once::new();

    type Handler = Option<extern "C" fn()>;
    unsafe extern "C" {
        fn atexit(handler: Handler) -> c_int;
        fn pthread_atfork(before: Handler, in_parent: Handler, in_child: Handler) -> c_int;
    }
    extern "C" fn wait_for_calls_at_exit() {
        if check_not_forked().is_err() || IS_EXITING.swap(true, Ordering::SeqCst) {
            return;
        }
        let start = Instant::now();
        while !are_all_idle() && start.elapsed() < LONGEST_CALL {
            thread::sleep(Duration::from_micros(200));
        }
    }
    extern "C" fn note_fork() {
        WAS_FORKED_IN_A_CALL.fetch_or(!are_all_idle(), Ordering::Relaxed);
    }
    // SAFETY: neither handler unwinds, and the child's neither blocks nor allocates.
    unsafe {
        atexit(Some(wait_for_calls_at_exit));
        FORK.call_once(|| _ = pthread_atfork(None, None, Some(note_fork)));
    }
}

/// Windows stops the other threads before it runs a library's destructors, and has no fork.
#[cfg(not(target_os = "linux"))]
pub(super) fn guard_exit_and_fork() {}
