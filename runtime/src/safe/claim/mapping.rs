//! Claims among copies in different files, such as a program and its plugin.
//!
//! Each is the name of a memory mapping, which the other copies read in `/proc/self/maps`. Without
//! that file, they cannot see each other.

use std::ffi::{CString, c_int, c_long};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};

/// Called by its syscall number, since glibc before 2.27 has no wrapper for it.
const MEMFD_CREATE: c_long = if cfg!(target_arch = "x86_64") { 319 } else { 279 };
const MFD_CLOEXEC: c_long = 1;
const PROT_NONE: c_int = 0;
const MAP_PRIVATE: c_int = 2;

unsafe extern "C" {
    fn syscall(number: c_long, ...) -> c_long;
    fn mmap(at: usize, size: usize, access: c_int, flags: c_int, file: c_int, offset: i64)
    -> usize;
    fn munmap(at: usize, size: usize) -> c_int;
}

pub(super) struct MappingClaim {
    /// `None` if the system would not make the mapping.
    _mapping: Option<NamedMapping>,
}

impl MappingClaim {
    /// `None` if another copy has the claim.
    pub(super) fn new(library: usize) -> Option<Self> {
        // Other versions look for this name, so it never changes.
        let name = format!("bindsmith-runs-{library:x}.");
        // Publish before checking, so that two copies which start at once cannot miss each other.
        let mapping = NamedMapping::new(&name);
        let all = std::fs::read("/proc/self/maps").unwrap_or_default();
        let count = String::from_utf8_lossy(&all).matches(&name).count();
        (count <= usize::from(mapping.is_some())).then_some(Self { _mapping: mapping })
    }
}

/// A memory mapping with a name. The field is its address.
struct NamedMapping(usize);

impl NamedMapping {
    fn new(name: &str) -> Option<Self> {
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
