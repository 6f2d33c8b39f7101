//! Finding and opening a shared library.

mod environment;
mod failure;
mod search;

#[cfg(all(unix, target_pointer_width = "64"))]
#[path = "unix.rs"]
mod system;
#[cfg(all(windows, target_pointer_width = "64"))]
#[path = "windows.rs"]
mod system;
#[cfg(not(all(any(unix, windows), target_pointer_width = "64")))]
#[path = "unsupported.rs"]
mod system;

use std::path::{Path, PathBuf};

pub(crate) use environment::variable;
use failure::{LoadFailure, load_error};
pub(crate) use system::Handle;

use crate::{Error, ErrorKind, table};

/// Opens the first library in the search order that exports a function of `library`, and lists the
/// `attempts` that failed before it.
///
/// # Safety
///
/// Loading runs the library's initialisers.
pub(crate) unsafe fn find(
    library: &table::Library,
    attempts: &mut Vec<String>,
) -> Result<(Handle, PathBuf), Error> {
    let table::Library { name, variable_stem, search, .. } = library;
    if search.is_for_windows != cfg!(windows) {
        return Err(other_system(library));
    }
    let mut missing_driver = None;
    for place in search::places(library) {
        let opened = place.file.map_err(LoadFailure::new).and_then(|file| {
            // SAFETY: the caller accepts the initialisers.
            let handle = unsafe { Handle::open(&file) }?;
            // If the rules ignore every export, there is nothing to check, and any file is accepted.
            let signs = library.fingerprints.exports;
            if signs.is_empty() || signs.iter().any(|sign| handle.symbol(sign.text).is_some()) {
                Ok((handle, file))
            } else {
                Err(LoadFailure::new(format!("{}: exports no function of {name}", file.display())))
            }
        });
        match opened {
            Ok(found) => return Ok(found),
            Err(failure) if place.is_required => {
                let message =
                    format!("the {name} library could not be loaded: {}: {failure}", place.source);
                let advice = "\nCorrect that variable, or unset it.";
                return Err(load_error(message, failure.missing_driver(library), advice));
            }
            Err(failure) => {
                missing_driver = missing_driver.or(failure.missing_driver(library));
                attempts.push(format!("{}: {failure}", place.source));
            }
        }
    }
    let message = format!("the {name} library was not found. Tried:\n  {}", attempts.join("\n  "));
    let advice = match search.is_for_windows {
        true => "\nInstall the driver that it comes with.".into(),
        false => format!("\nInstall it, or set {variable_stem}_LIBRARY to its path."),
    };
    Err(load_error(message, missing_driver, &advice))
}

fn other_system(library: &table::Library) -> Error {
    let system = if library.search.is_for_windows { "Windows" } else { "Unix" };
    Error::new(ErrorKind::NoLibrary, format!("the {} library is {system}-only", library.name))
}

/// Keeps loaded for ever each library in this process whose file name starts with `stem`, and says
/// whether there is one.
pub fn pin(stem: &str) -> bool {
    let maps = std::fs::read("/proc/self/maps").unwrap_or_default();
    let maps = String::from_utf8_lossy(&maps);
    let files = maps.lines().filter_map(|line| Some(&line[line.find('/')?..]));
    let files =
        files.filter(|file| file.rsplit('/').next().is_some_and(|name| name.starts_with(stem)));
    // The bare name is tried too, for a system that has no /proc.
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
    // Types for Windows all have a fixed width, so a stand-in for such a library works anywhere.
    if cfg!(windows) && !library.search.is_for_windows {
        return Err(other_system(library));
    }
    // The system loader would search for a name that has no slash.
    std::path::absolute(path)
        .map_err(|error| LoadFailure::new(format!("{path:?}: {error}")))
        // SAFETY: the caller accepts the initialisers.
        .and_then(|path| Ok((unsafe { Handle::open(&path) }?, path)))
        .map_err(|failure| {
            let message = format!("the {} library could not be loaded: {failure}", library.name);
            load_error(message, failure.missing_driver(library), "")
        })
}
