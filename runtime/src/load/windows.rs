//! The loader of 64-bit Windows.

use std::error::Error;
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::ptr::NonNull;

use libloading::os::windows::{
    LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR, LOAD_LIBRARY_SEARCH_SYSTEM32, Library,
};

use super::LoadFailure;

/// An open library. It is never closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Handle(isize);

impl Handle {
    /// A bare name is looked for in System32 alone, and never beside the program or in the working
    /// directory, where anyone may have put one. The same holds for what the library imports.
    ///
    /// # Safety
    ///
    /// Loading runs the library's initialisers.
    pub(crate) unsafe fn open(file: &Path) -> Result<Self, LoadFailure> {
        let own_folder = if file.is_absolute() { LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR } else { 0 };
        // SAFETY: the caller accepts the initialisers.
        match unsafe { Library::load_with_flags(file, LOAD_LIBRARY_SEARCH_SYSTEM32 | own_folder) } {
            Ok(library) => Ok(Self(library.into_raw())),
            // Windows does not say which dependency is missing.
            Err(error) => {
                let reason = error.source().unwrap_or(&error);
                Err(LoadFailure::new(format!("{}: {reason}", file.display())))
            }
        }
    }

    pub(crate) fn number(self) -> usize {
        self.0 as usize
    }

    pub(crate) fn file(self) -> Option<PathBuf> {
        None
    }

    pub(crate) fn pin(_file: &Path) -> bool {
        false
    }

    pub(crate) fn symbol(self, symbol: &str) -> Option<NonNull<c_void>> {
        // SAFETY: the handle came from `into_raw`, and this copy is not dropped.
        let library = ManuallyDrop::new(unsafe { Library::from_raw(self.0) });
        // SAFETY: only the address is taken.
        let address = unsafe { library.get::<*mut c_void>(symbol.as_bytes()) };
        NonNull::new(address.ok()?.as_raw_ptr())
    }
}
