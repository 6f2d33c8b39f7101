//! What a safe crate tells the runtime about its library.

use std::fmt::Display;
use std::path::PathBuf;

use super::{Call, DeviceKey, Session, Variants};
use crate::paths::entries_named;
use crate::table::{Signature, Span, covers};
use crate::{Error, ErrorKind, Release};

/// A safe crate's description of its library. Functions are given as indices into `signatures`.
pub struct Api {
    pub signatures: &'static [Signature],
    pub statuses: Statuses,
    /// The kernel driver that the library needs, for messages.
    pub driver: &'static str,
    pub describe: Option<Describe>,
    pub needs: Option<Needs>,
    /// The function that initialises the library, and a wrapper that calls it.
    pub init: Option<(usize, Init)>,
    /// The flags that `init` always gets. A session can add to them.
    pub flags: u64,
    pub shutdown: Option<(usize, Shutdown)>,
    pub keep_running: Option<KeepRunning>,
    pub folders: Option<Folders>,
}

type Init = fn(&Call<'_>, u64) -> Result<(), Error>;
type Shutdown = fn(&Call<'_>) -> Result<(), Error>;

/// These releases leak at each start, so they are restarted only when `folder` has changed.
pub struct KeepRunning {
    pub releases: &'static [Span],
    pub folder: &'static str,
}

/// Where the devices appear in the file system.
pub struct Folders {
    pub locate: fn(Session) -> Vec<(DeviceKey, PathBuf)>,
    /// Patterns for all the device files that any call checks.
    pub files: &'static [&'static str],
    pub may_be_empty: &'static [&'static str],
    /// The `errno` values of a read while the device is being reset or is asleep.
    pub busy_errno: &'static [i32],
}

/// The function that gives a status's text.
#[derive(Clone, Copy)]
pub enum Describe {
    /// `status f(status, const char **)`
    Fills(usize),
    /// `const char *f(status)`
    Returns(usize),
}

/// A precondition: these releases crash or hang if `folder` exists but has nothing that matches
/// `entry`.
pub struct Needs {
    pub releases: &'static [Span],
    pub folder: &'static str,
    /// A relative path whose first part ends in `*`.
    pub entry: &'static str,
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
    /// Any code above zero that is not listed is a success.
    pub is_positive_success: bool,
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
}

impl Needs {
    /// Fails with a message that names the missing entry.
    pub(super) fn check(&self, release: &Release) -> Result<(), String> {
        let Self { releases, folder, entry } = self;
        let (start, rest) = entry.split_once('*').unwrap_or((entry, ""));
        let has_rest = |child: &PathBuf| child.join(rest.trim_start_matches('/')).exists();
        let is_unmet = release.indices().any(|index| covers(releases, index))
            && entries_named(folder.as_ref(), start, "")
                .is_some_and(|all| !all.iter().any(has_rest));
        if is_unmet { Err(format!("there is no {folder}/{entry}")) } else { Ok(()) }
    }
}
