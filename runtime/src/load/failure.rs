//! Why a file could not be used as the library.

use std::fmt;

use crate::{Error, ErrorKind, table};

/// One attempt to load the library that failed.
pub(crate) struct LoadFailure {
    /// The explanation for a person.
    pub(super) reason: String,
    /// The file name of the dependency that the system's loader could not load, if it named one.
    pub(super) failed_dependency: Option<String>,
}

impl LoadFailure {
    /// A failure that no dependency is known to have caused.
    pub(super) fn new(reason: String) -> Self {
        Self { reason, failed_dependency: None }
    }

    /// The library that comes with the driver, if this failure is for lack of it.
    pub(super) fn missing_driver(&self, library: &table::Library) -> Option<&'static str> {
        let failed = self.failed_dependency.as_deref();
        library.search.driver_library.filter(|driver| Some(*driver) == failed)
    }
}

impl fmt::Display for LoadFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)
    }
}

/// The error for a library that did not load. `advice` is given unless a driver is missing.
pub(super) fn load_error(message: String, missing_driver: Option<&str>, advice: &str) -> Error {
    match missing_driver {
        Some(needed) => {
            let advice = format!("\nIt needs {needed}: install the driver that this comes with.");
            Error::new(ErrorKind::NoDriver, message + &advice)
        }
        None => Error::new(ErrorKind::NoLibrary, message + advice),
    }
}
