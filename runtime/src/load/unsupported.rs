//! Targets for which the generated layouts do not hold: crates build there, and nothing loads.

use std::ffi::c_void;
use std::path::{Path, PathBuf};
use std::ptr::NonNull;

use super::LoadFailure;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Handle(());

impl Handle {
    /// # Safety
    ///
    /// None here; the signature is that of the real loader.
    pub(crate) unsafe fn open(file: &Path) -> Result<Self, LoadFailure> {
        Err(LoadFailure::new(format!("{}: these bindings are for 64-bit systems", file.display())))
    }

    pub(crate) fn number(self) -> usize {
        0
    }

    pub(crate) fn file(self) -> Option<PathBuf> {
        None
    }

    pub(crate) fn pin(_file: &Path) -> bool {
        false
    }

    pub(crate) fn symbol(self, _symbol: &str) -> Option<NonNull<c_void>> {
        None
    }
}
