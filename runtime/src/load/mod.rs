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
    Err(failure(
        library,
        message,
        &format!("\nInstall it, or set {variable_stem}_LIBRARY to its path."),
    ))
}

/// A library that is there and does not load may only lack its driver.
fn failure(library: &table::Library, attempts: String, advice: &str) -> Error {
    match library.search.driver_library.filter(|it| attempts.contains(&format!("{it}: "))) {
        Some(needed) => {
            let advice = format!("\nIt needs {needed}: install the driver that this comes with.");
            Error::new(ErrorKind::NoDriver, attempts + &advice)
        }
        None => Error::new(ErrorKind::NoLibrary, attempts + advice),
    }
}

/// Keeps loaded for ever each library in this process whose file name starts with `stem`, and says
/// whether there is one.
pub fn pin(stem: &str) -> bool {
    let maps = std::fs::read("/proc/self/maps").unwrap_or_default();
    let maps = String::from_utf8_lossy(&maps);
    let files = maps.lines().filter_map(|line| Some(&line[line.find('/')?..]));
    let files = files.filter(|file| file.rsplit('/').next().is_some_and(|it| it.starts_with(stem)));
    // By name too, for a system that has no /proc.
    files.chain([stem]).filter(|file| Handle::pin(Path::new(file))).count() > 0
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
            failure(library, message, "")
        })
}
