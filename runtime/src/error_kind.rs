//! The classes of errors.

/// The class of an [`Error`](crate::Error), for a program to act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
    /// Any other status from the library; see [`Error::status`](crate::Error::status).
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

crate::variant_names! {
    displayed ErrorKind:
    NoLibrary, NoDriver, NotInRelease, NotSupported, Permission, InvalidArgument, UnknownAbi, InvalidData,
    NotFound, Conflict, Connection, Vendor, Timeout, DeviceLost, Busy, Stale,
}
