//! What a library's status codes mean.

use super::Variants;
use crate::ErrorKind;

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
