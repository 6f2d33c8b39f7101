//! What a safe crate tells the runtime about its library.

use std::fmt::Display;

use super::{Call, Variants};
use crate::table::{Signature, Span, covers};
use crate::{Error, ErrorKind, Release};

/// Functions are indices into `signatures`.
pub struct Api {
    pub signatures: &'static [Signature],
    pub statuses: Statuses,
    /// The kernel driver that the library needs, for messages.
    pub driver: &'static str,
    /// A function `status f(status, const char **)` that describes a status.
    pub describe: Option<usize>,
    pub needs: Option<Needs>,
    /// The function that initialises the library, and a wrapper that calls it.
    pub init: Option<Hook>,
    pub shutdown: Option<Hook>,
}

pub(super) type Hook = (usize, fn(&Call<'_>) -> Result<(), Error>);

/// Some releases must not be initialised while `folder` exists and has no entry named `prefix*`.
pub struct Needs {
    pub releases: &'static [Span],
    pub folder: &'static str,
    pub prefix: &'static str,
}

/// What one status code means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Success,
    /// The buffer that was passed is too short.
    TooShort,
    Failure(ErrorKind),
}

/// A library's status type, which is 32 bits wide.
pub struct Statuses {
    pub is_signed: bool,
    /// A code that is not listed is an [`ErrorKind::Vendor`] failure.
    pub meanings: Variants<Meaning>,
    /// The C names of the codes.
    pub names: Variants<&'static str>,
}

impl Api {
    pub(super) fn no_driver(&self, evidence: impl Display) -> Error {
        let driver = self.driver;
        let message = format!("the {driver} driver is not loaded, or has no device: {evidence}");
        Error::new(ErrorKind::NoDriver, message)
    }

    pub(super) fn check_needs(&self, release: &Release) -> Result<(), Error> {
        let applies = |it: &&Needs| release.indices().any(|index| covers(it.releases, index));
        let Some(Needs { folder, prefix, .. }) = self.needs.as_ref().filter(applies) else {
            return Ok(());
        };
        let is_met = std::fs::read_dir(folder).map(|entries| {
            entries.flatten().any(|it| it.file_name().to_string_lossy().starts_with(prefix))
        });
        match is_met {
            Ok(false) => Err(self.no_driver(format_args!("there is no {folder}/{prefix}*"))),
            _ => Ok(()),
        }
    }
}
