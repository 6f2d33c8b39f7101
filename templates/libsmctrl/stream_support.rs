use std::env;

use bindsmith_runtime::safe::error;

use super::driver::{CudaVersion, Generation};
use crate::{Error, ErrorKind, Smctrl};

impl Smctrl {
    /// Fails unless the library can mask this driver's streams. Its setters write into the driver's
    /// memory, at an offset that they know only for some versions. On any other version they end
    /// the process, or in the first generation do nothing or write to the wrong place.
    pub(super) fn check_stream_support(
        &self,
        function: &'static str,
        driver: CudaVersion,
    ) -> Result<(), Error> {
        let refuse = |message| Err(error(ErrorKind::NotSupported, function, message));
        if env::var_os("MASK_OFF").is_some() {
            return refuse(
                "MASK_OFF is set, which makes the library write at a guessed offset".into(),
            );
        }
        let is_listed = |newest| {
            let exists = matches!((driver.major, driver.minor), (9 | 10, 0..=2) | (11 | 12, 0..=8));
            cfg!(target_arch = "x86_64") && exists && driver <= newest
        };
        // The library accepts CUDA 8.0 but wrongly uses the offset of 9.0, so 8.0 gets no trial.
        let passes_trial = || driver >= CudaVersion::new(9, 0) && trial::is_accepted(self);
        let is_supported = match self.generation() {
            // It has Jetson's offset for CUDA 10 and the old layout for 12. A trial would show only
            // that it writes, and not that it writes to the right place.
            Generation::March2023 if cfg!(target_arch = "aarch64") => {
                driver == CudaVersion::new(10, 2)
            }
            Generation::March2023 => is_listed(CudaVersion::new(11, 8)) && driver.major != 10,
            Generation::November2023 => is_listed(CudaVersion::new(12, 2)) || passes_trial(),
            Generation::Of2025 => is_listed(CudaVersion::new(12, 8)) || passes_trial(),
        };
        if is_supported {
            return Ok(());
        }
        refuse(format!("this libsmctrl cannot mask the streams of {driver}: build a newer one"))
    }
}

/// Tries the setter on a dummy stream in a child process, where it can exit without harm.
#[cfg(unix)]
mod trial {
    use std::ffi::c_int;
    use std::io::{Read, Write};
    use std::os::unix::net::UnixStream;
    use std::sync::Mutex;

    use bindsmith_runtime::safe::lock;

    use crate::signatures::Function;
    use crate::{Smctrl, calls};

    const TIMEOUT_SECONDS: u32 = 10;

    unsafe extern "C" {
        fn fork() -> c_int;
        fn waitpid(pid: c_int, status: *mut c_int, options: c_int) -> c_int;
        fn alarm(seconds: u32) -> u32;
        fn close(fd: c_int) -> c_int;
        fn atexit(handler: extern "C" fn()) -> c_int;
        fn _exit(status: c_int) -> !;
    }

    extern "C" fn exit_child() {
        // SAFETY: it only ends the child, before any of the parent's exit handlers can run in it.
        unsafe { _exit(0) }
    }

    pub(super) fn is_accepted(smctrl: &Smctrl) -> bool {
        static ACCEPTING: Mutex<Vec<Smctrl>> = Mutex::new(Vec::new());
        let mut accepting = lock(&ACCEPTING);
        if !accepting.contains(smctrl) && try_in_child(smctrl).is_some() {
            accepting.push(smctrl.clone());
        }
        accepting.contains(smctrl)
    }

    fn try_in_child(smctrl: &Smctrl) -> Option<()> {
        let call = smctrl.session.call(Function::libsmctrl_set_stream_mask__typed).ok()?;
        let (mut answer, mut reply) = UnixStream::pair().ok()?;
        let mut memory = vec![0_u64; 4096];
        let mut stream = memory.as_mut_ptr();
        // SAFETY: the child only calls the setter on its own memory, writes a byte and exits. If it
        // blocks on a lock that another thread held at the fork, the alarm ends it.
        unsafe {
            let child = fork();
            if child == 0 {
                alarm(TIMEOUT_SECONDS);
                // The library flushes C's standard output as it exits, which would print it twice.
                close(1);
                close(2);
                atexit(exit_child);
                let _ = calls::libsmctrl_set_stream_mask(&call, (&raw mut stream).cast(), u64::MAX);
                if memory.iter().any(|word| *word != 0) {
                    let _ = reply.write_all(b"!");
                }
                exit_child();
            }
            if child > 0 {
                waitpid(child, std::ptr::null_mut(), 0);
            }
        }
        drop(reply);
        answer.read_exact(&mut [0]).ok()
    }
}

#[cfg(not(unix))]
mod trial {
    pub(super) fn is_accepted(_: &crate::Smctrl) -> bool {
        false
    }
}
