//! Keeps a signal, such as that of Ctrl-C, from ending the process halfway through a write.

/// This thread takes no signal until this is dropped, and one that it starts meanwhile never does.
pub struct Held(#[cfg(target_os = "linux")] libc::sigset_t);

#[cfg(target_os = "linux")]
pub fn hold() -> Held {
    // SAFETY: a signal set is plain data, and both sets are valid to write.
    unsafe {
        let (mut all, mut before) = (std::mem::zeroed(), std::mem::zeroed());
        libc::sigfillset(&mut all);
        libc::pthread_sigmask(libc::SIG_BLOCK, &all, &mut before);
        Held(before)
    }
}

#[cfg(not(target_os = "linux"))]
pub fn hold() -> Held {
    Held()
}

#[cfg(target_os = "linux")]
impl Drop for Held {
    fn drop(&mut self) {
        // SAFETY: the set is the one that the system gave.
        unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &self.0, std::ptr::null_mut()) };
    }
}
