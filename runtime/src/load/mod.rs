//! Finding and opening a shared library.

mod search;

#[cfg(all(unix, target_pointer_width = "64"))]
#[path = "unix.rs"]
mod system;
#[cfg(not(all(unix, target_pointer_width = "64")))]
#[path = "unsupported.rs"]
mod system;

use std::fmt::Write;
use std::path::{Path, PathBuf};

pub(crate) use system::Handle;

use crate::{Error, ErrorKind, table};

/// Opens the first library in the search order that exports a function of `library`.
///
/// # Safety
///
/// Loading runs the library's initialisers.
pub(crate) unsafe fn find(library: &table::Library) -> Result<(Handle, PathBuf), Error> {
    let table::Library { name, variable_stem, .. } = library;
    let mut message = format!("the {name} library was not found. Tried:");
    for place in search::places(library) {
        let opened = place.file.and_then(|file| {
            // SAFETY: the caller accepts the initialisers.
            let handle = unsafe { Handle::open(&file) }?;
            if library.declared.iter().any(|it| handle.symbol(it.function).is_some()) {
                Ok((handle, file))
            } else {
                Err(format!("{}: exports no function of {name}", file.display()))
            }
        });
        match opened {
            Ok(found) => return Ok(found),
            Err(reason) => _ = write!(message, "\n  {}: {reason}", place.source),
        }
    }
    _ = write!(message, "\nInstall it, or set {variable_stem}_LIBRARY to its path.");
    Err(Error::new(ErrorKind::NoLibrary, message))
}

/// Opens the file at `path` and no other.
///
/// # Safety
///
/// Loading runs the library's initialisers.
pub(crate) unsafe fn open(
    library: &table::Library,
    path: &Path,
) -> Result<(Handle, PathBuf), Error> {
    // The system loader would search for a name that has no slash.
    std::path::absolute(path)
        .map_err(|error| format!("{path:?}: {error}"))
        // SAFETY: the caller accepts the initialisers.
        .and_then(|path| Ok((unsafe { Handle::open(&path) }?, path)))
        .map_err(|reason| {
            let message = format!("the {} library could not be loaded: {reason}", library.name);
            Error::new(ErrorKind::NoLibrary, message)
        })
}
