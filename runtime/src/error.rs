//! The one error type of every generated crate.

use std::fmt;

/// Why loading a library or calling one of its functions failed.
///
/// `Debug` prints the kind and the message of `Display`, since that is what a user sees when `main` returns
/// an error.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    function: Option<&'static str>,
    status: Option<i64>,
    vendor_message: Option<String>,
}

/// The class of an [`Error`], for a program to act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The shared library was not found, or could not be loaded.
    NoLibrary,
    /// The library is there, and its kernel driver is not.
    NoDriver,
    /// The loaded release lacks the function, or the enum value that was passed.
    NotInRelease,
    /// The device does not support the call.
    NotSupported,
    /// The process lacks the privilege for the call.
    Permission,
    /// An argument was rejected.
    InvalidArgument,
    /// The call was refused, because its ABI in the loaded library is different or uncertain.
    UnknownAbi,
    /// The library gave a value that cannot be right, or would give one since a file of the device fails.
    InvalidData,
    /// What was asked for does not exist, or has no value yet.
    NotFound,
    /// The call clashes with something that exists or is running.
    Conflict,
    /// A daemon could not be reached, or failed to answer.
    Connection,
    /// Any other status from the library; see [`Error::status`].
    Vendor,
    /// The call was not made, because another one kept it waiting past the session's time limit.
    Timeout,
    /// The device has been removed. It stays so for this library's sessions, even if it comes back.
    DeviceLost,
    /// The device cannot answer now, as while it is reset or asleep. A later call may work.
    Busy,
    /// The value is from before its daemon restarted or was lost, and may stand for something else now.
    Stale,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details {
            kind,
            message,
            function: None,
            status: None,
            vendor_message: None,
        }))
    }

    pub(crate) fn in_function(mut self, function: &'static str) -> Self {
        self.0.function = Some(function);
        self
    }

    pub(crate) fn with_status(mut self, status: i64, vendor_message: Option<String>) -> Self {
        self.0.status = Some(status);
        self.0.vendor_message = vendor_message;
        self
    }

    pub(crate) fn explained(mut self, kind: ErrorKind, message: String) -> Self {
        (self.0.kind, self.0.message) = (kind, message);
        self
    }

    pub(crate) fn message(&self) -> &str {
        &self.0.message
    }

    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Whether the device does not support the call: [`ErrorKind::NotSupported`].
    pub fn is_not_supported(&self) -> bool {
        self.kind() == ErrorKind::NotSupported
    }

    /// The C function that failed or was refused.
    pub fn function(&self) -> Option<&'static str> {
        self.0.function
    }

    /// The status that the C function returned.
    pub fn status(&self) -> Option<i64> {
        self.0.status
    }

    /// The library's own text for that status.
    pub fn vendor_message(&self) -> Option<&str> {
        self.0.vendor_message.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(function) = self.function() {
            write!(f, "{function}: ")?;
        }
        f.write_str(&self.0.message)?;
        match self.vendor_message() {
            Some(text) => write!(f, " ({text})"),
            None => Ok(()),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl std::error::Error for Error {}
