//! Keeps a signal, such as that of Ctrl-C, from ending the process halfway through a write.

/// Blocks all signals on this thread until it is dropped. A thread that is started meanwhile keeps
/// them blocked for good.
pub struct BlockedSignals(#[cfg(target_os = "linux")] libc::sigset_t);

#[cfg(target_os = "linux")]
pub fn hold() -> BlockedSignals {
    // SAFETY: a signal set is plain data, and both sets are valid to write.
    unsafe {
        let (mut all, mut before) = (std::mem::zeroed(), std::mem::zeroed());
        libc::sigfillset(&mut all);
        libc::pthread_sigmask(libc::SIG_BLOCK, &all, &mut before);
        BlockedSignals(before)
    }
}

#[cfg(not(target_os = "linux"))]
pub fn hold() -> BlockedSignals {
    BlockedSignals()
}

#[cfg(target_os = "linux")]
impl Drop for BlockedSignals {
    fn drop(&mut self) {
        // SAFETY: the set is the one that the system gave.
        unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &self.0, std::ptr::null_mut()) };
    }
}
