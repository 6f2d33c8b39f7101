//! Turns a crash while a header is read into a message about it, and survives a panic in bindgen.

use std::cell::Cell;
use std::path::Path;
use std::sync::{Once, mpsc};
use std::{panic, process, ptr, thread};

use crate::problem::{Problem, Problems};

/// The reader thread's stack size. clang needs 8 MiB for its own limits, and bindgen recurses
/// further.
const STACK: usize = 32 << 20;

thread_local! {
    /// What to say if this thread crashes now. It is null unless a header is being read.
    static CRASH_MESSAGE: Cell<*const [u8]> = const { Cell::new(ptr::slice_from_raw_parts(ptr::null(), 0)) };
    /// Set on a thread that is given up if it panics.
    static ON_PANIC: Cell<Option<Box<dyn FnOnce()>>> = const { Cell::new(None) };
}

/// Runs `read` on a thread of its own. A crash there ends the process, with the code for bad input.
pub fn guarded<T: Send>(
    header: &Path,
    read: impl FnOnce() -> Result<T, Problems> + Send,
) -> Result<T, Problems> {
    static HANDLERS: Once = Once::new();
    HANDLERS.call_once(|| {
        catch_panics();
        #[cfg(target_os = "linux")]
        catch_signals();
    });
    let problem = Problem::new("libclang or bindgen crashed while reading it").in_file(header);
    let help = "look for a very unusual or deeply nested declaration, or try another libclang";
    let message = format!("{}\n", problem.help(help));
    thread::scope(|scope| {
        let work = || {
            let before = CRASH_MESSAGE.replace(message.as_bytes());
            let outcome = read();
            CRASH_MESSAGE.set(before);
            outcome
        };
        let reader = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work);
        let reader =
            reader.map_err(|error| Problem::io("start a thread to read", header, error))?;
        reader.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
    })
}

/// Runs `work` on a further thread, from within [`guarded`], and returns `None` if it panics. bindgen
/// mostly panics inside callbacks from libclang, through which nothing can unwind, so that thread
/// then sleeps until the process ends.
pub fn expendable<T: Send + 'static>(
    work: impl FnOnce() -> Option<T> + Send + 'static,
) -> Option<T> {
    // SAFETY: the text lives until the pointer is reset.
    let message = unsafe { CRASH_MESSAGE.get().as_ref() }?.to_vec();
    let (sender, receiver) = mpsc::channel();
    let run = move || {
        let on_panic = sender.clone();
        ON_PANIC.set(Some(Box::new(move || _ = on_panic.send(None))));
        let before = CRASH_MESSAGE.replace(&*message);
        _ = sender.send(work());
        CRASH_MESSAGE.set(before);
    };
    thread::Builder::new().stack_size(STACK).spawn(run).ok()?;
    receiver.recv().ok()?
}

/// Reports a panic on a reader thread, and exits, unless that thread is [`expendable`].
fn catch_panics() {
    let previous = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if let Some(give_up) = ON_PANIC.take() {
            give_up();
            loop {
                thread::park();
            }
        }
        // SAFETY: the text lives until the pointer is reset.
        let Some(message) = (unsafe { CRASH_MESSAGE.get().as_ref() }) else {
            return previous(info);
        };
        let payload = info.payload();
        let detail = payload.downcast_ref::<String>().map(|text| &**text);
        let detail = detail.or(payload.downcast_ref().copied()).unwrap_or_default();
        let detail: String =
            detail.chars().take_while(|character| *character != '\n').take(200).collect();
        crate::progress::pause();
        eprintln!("{}  it said: {detail}", String::from_utf8_lossy(message));
        process::exit(2);
    }));
}

/// Reports a fatal signal on a reader thread, and exits. That loses nothing, since no file is being
/// written while headers are read.
#[cfg(target_os = "linux")]
fn catch_signals() {
    const SIGNALS: [libc::c_int; 6] =
        [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGTRAP, libc::SIGABRT, libc::SIGFPE];
    static PREVIOUS_ACTIONS: std::sync::OnceLock<[libc::sigaction; 6]> = std::sync::OnceLock::new();

    extern "C" fn handle(signal: libc::c_int) {
        let message = CRASH_MESSAGE.get();
        let previous = PREVIOUS_ACTIONS
            .get()
            .and_then(|all| all.iter().zip(SIGNALS).find(|(_, caught)| *caught == signal));
        // SAFETY: these calls are allowed in a handler, and the text lives until the pointer is reset.
        unsafe {
            match previous.filter(|_| message.is_null()) {
                Some((action, _)) => {
                    libc::sigaction(signal, action, ptr::null_mut());
                    libc::raise(signal);
                }
                None => {
                    libc::write(libc::STDERR_FILENO, message.cast(), message.len());
                    libc::_exit(2);
                }
            }
        }
    }
    // SAFETY: an action is plain data, and this handler has the type that these flags call for.
    let replace = |signal| unsafe {
        let [mut action, mut previous]: [libc::sigaction; 2] = std::mem::zeroed();
        action.sa_sigaction = handle as extern "C" fn(_) as usize;
        // Rust gives each thread a second stack, on which an overflow can still be reported.
        action.sa_flags = libc::SA_ONSTACK;
        libc::sigaction(signal, &action, &mut previous);
        previous
    };
    _ = PREVIOUS_ACTIONS.set(SIGNALS.map(replace));
}
