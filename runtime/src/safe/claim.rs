//! Stops a second copy of this crate, in a plugin or of another version, from starting a library
//! that is already running.
//!
//! The copies share no variable, so each publishes its claim as the name of a memory mapping, which
//! the others can read in `/proc/self/maps`. On a system without that, there is no protection.

use crate::load::Handle;
use crate::{Error, ErrorKind};

pub(super) struct Claim(
    #[allow(dead_code, reason = "it is kept for its drop")] Option<NamedMapping>,
);

impl Claim {
    pub(super) fn new(library: Handle) -> Result<Self, Error> {
        // Other versions look for this name, so it never changes.
        let name = format!("bindsmith-runs-{:x}.", library.number());
        // Publish before checking, so that two copies which start at once cannot miss each other.
        let claim = Self(NamedMapping::new(&name));
        let mappings = std::fs::read("/proc/self/maps").unwrap_or_default();
        if String::from_utf8_lossy(&mappings).matches(&name).count()
            > usize::from(claim.0.is_some())
        {
            let message =
                "another copy of bindsmith-runtime in this process is running the library";
            return Err(Error::new(ErrorKind::Conflict, message));
        }
        Ok(claim)
    }
}

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
use linux::NamedMapping;

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod linux {
    use std::ffi::{CString, c_int, c_long};
    use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};

    /// Called by its syscall number, since glibc before 2.27 has no wrapper for it.
    const MEMFD_CREATE: c_long = if cfg!(target_arch = "x86_64") { 319 } else { 279 };
    const MFD_CLOEXEC: c_long = 1;
    const PROT_NONE: c_int = 0;
    const MAP_PRIVATE: c_int = 2;

    unsafe extern "C" {
        fn syscall(number: c_long, ...) -> c_long;
        fn mmap(
            at: usize,
            size: usize,
            access: c_int,
            flags: c_int,
            file: c_int,
            offset: i64,
        ) -> usize;
        fn munmap(at: usize, size: usize) -> c_int;
    }

    /// A memory mapping with a name. The field is its address.
    pub(super) struct NamedMapping(usize);

    impl NamedMapping {
        pub(super) fn new(name: &str) -> Option<Self> {
            let name = CString::new(name).ok()?;
            // SAFETY: the name ends in NUL, the descriptor is new, and the system picks a free address.
            let address = unsafe {
                let file = syscall(MEMFD_CREATE, name.as_ptr(), MFD_CLOEXEC);
                let file = (file >= 0).then(|| OwnedFd::from_raw_fd(file as c_int))?;
                mmap(0, 1, PROT_NONE, MAP_PRIVATE, file.as_raw_fd(), 0)
            };
            (address != usize::MAX).then(|| Self(address))
        }
    }

    impl Drop for NamedMapping {
        fn drop(&mut self) {
            // SAFETY: the mapping is this value's own, and nothing points into it.
            unsafe { munmap(self.0, 1) };
        }
    }
}

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
struct NamedMapping;

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
impl NamedMapping {
    fn new(_name: &str) -> Option<Self> {
        None
    }
}
