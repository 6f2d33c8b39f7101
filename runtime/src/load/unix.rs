//! The dynamic loader of a 64-bit Unix system.

use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::ptr::NonNull;

use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};

use super::LoadFailure;

/// An open library. It is never closed: drivers keep callbacks into some, and others crash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Handle(*mut c_void);

// SAFETY: the loader's functions accept a handle from any thread.
unsafe impl Send for Handle {}
// SAFETY: as for `Send`; nothing is written through the pointer.
unsafe impl Sync for Handle {}

impl Handle {
    /// # Safety
    ///
    /// Loading runs the library's initialisers.
    pub(crate) unsafe fn open(file: &Path) -> Result<Self, LoadFailure> {
        // With lazy binding, a symbol that the library itself lacks would kill the process later.
        // SAFETY: the caller accepts the initialisers.
        match unsafe { Library::open(Some(file), RTLD_NOW | RTLD_LOCAL) } {
            Ok(library) => Ok(Self(library.into_raw())),
            Err(error) => Err(failure(file, error.to_string())),
        }
    }

    /// Identifies the library. Every copy of this crate in a process gets the same number.
    pub(crate) fn number(self) -> usize {
        self.0.addr()
    }

    /// The file that the loader chose, with its links followed.
    #[cfg(target_os = "linux")]
    pub(crate) fn file(self) -> Option<PathBuf> {
        use std::ffi::{CStr, OsStr, c_char, c_int};
        use std::os::unix::ffi::OsStrExt;
        const RTLD_DI_LINKMAP: c_int = 2;
        unsafe extern "C" {
            fn dlinfo(_: *mut c_void, request: c_int, map: *mut *const [*const c_char; 2])
            -> c_int;
        }
        let mut map = std::ptr::null();
        // SAFETY: the handle is open, and a link map starts with an address and the file's name.
        let name = unsafe {
            (dlinfo(self.0, RTLD_DI_LINKMAP, &raw mut map) == 0)
                .then(|| CStr::from_ptr((*map)[1]))?
        };
        Path::new(OsStr::from_bytes(name.to_bytes())).canonicalize().ok()
    }

    #[cfg(not(target_os = "linux"))]
    pub(crate) fn file(self) -> Option<PathBuf> {
        None
    }

    /// Takes a reference, never given back, to a library if it is loaded.
    pub(crate) fn pin(file: &Path) -> bool {
        // Linux's value; other systems give the bit another meaning.
        const RTLD_NOLOAD: i32 = 0x4;
        // SAFETY: nothing is loaded, so no initialiser runs.
        let open = || unsafe { Library::open(Some(file), RTLD_NOW | RTLD_NOLOAD) };
        cfg!(target_os = "linux") && open().map(Library::into_raw).is_ok()
    }

    /// Looks up `name` or `name@VERSION`.
    pub(crate) fn symbol(self, symbol: &str) -> Option<NonNull<c_void>> {
        if let Some((name, version)) = symbol.split_once('@') {
            return self.versioned_symbol(name, version);
        }
        // SAFETY: the handle came from `into_raw`, and this copy is not dropped.
        let library = ManuallyDrop::new(unsafe { Library::from_raw(self.0) });
        // SAFETY: only the address is taken.
        let address = unsafe { library.get::<*mut c_void>(symbol.as_bytes()) };
        NonNull::new(address.ok()?.into_raw())
    }

    #[cfg(target_env = "gnu")]
    fn versioned_symbol(self, name: &str, version: &str) -> Option<NonNull<c_void>> {
        use std::ffi::{CString, c_char};
        unsafe extern "C" {
            fn dlvsym(_: *mut c_void, name: *const c_char, version: *const c_char) -> *mut c_void;
        }
        let (name, version) = (CString::new(name).ok()?, CString::new(version).ok()?);
        // glibc gives any version of a symbol in a library that has no version table, and that
        // symbol's signature is unknown. Such a library answers to a made-up version too.
        // SAFETY: the handle is open and the strings end in NUL.
        unsafe {
            let unversioned = !dlvsym(self.0, name.as_ptr(), c"no such version".as_ptr()).is_null();
            NonNull::new(dlvsym(self.0, name.as_ptr(), version.as_ptr())).filter(|_| !unversioned)
        }
    }

    /// Other C libraries cannot look up a version.
    #[cfg(not(target_env = "gnu"))]
    fn versioned_symbol(self, _name: &str, _version: &str) -> Option<NonNull<c_void>> {
        None
    }
}

/// Interprets the message of `dlerror`, which is all that the loader reports.
///
/// The message starts with the object that failed, which is either `file` or one of its dependencies.
fn failure(file: &Path, message: String) -> LoadFailure {
    let prefix = format!("{}: ", file.display());
    if message.starts_with(&prefix) {
        return LoadFailure::new(message);
    }
    // glibc writes "OBJECT: why", and musl "Error loading shared library OBJECT: why".
    let object = message.split_once(": ").and_then(|(start, _)| start.rsplit(['/', ' ']).next());
    let failed_dependency = object.filter(|name| !file.ends_with(name)).map(String::from);
    LoadFailure { reason: prefix + &message, failed_dependency }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_dependency_that_the_loader_blames_is_recorded() {
        let dependency =
            |file, message: &str| failure(Path::new(file), message.into()).failed_dependency;
        for message in [
            "libdrv.so.1: cannot open shared object file: No such file or directory",
            "/usr/lib/libdrv.so.1: file too short",
            "Error loading shared library libdrv.so.1: No such file or directory (needed by a.so)",
        ] {
            assert_eq!(dependency("/opt/a.so", message).as_deref(), Some("libdrv.so.1"));
        }
        assert_eq!(dependency("/opt/libdrv.so.1", "/opt/libdrv.so.1: file too short"), None);
        assert_eq!(dependency("/libdrv.so.1: b/a.so", "/libdrv.so.1: b/a.so: too short"), None);
        assert_eq!(dependency("a.so", "/usr/lib/a.so: undefined symbol: libdrv.so.1: "), None);
    }
}
