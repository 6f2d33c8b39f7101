//! What a call is made on.

use std::fmt;

use crate::safe::Session;

/// A session, device or handle whose methods a fake can answer.
pub trait Receiver {
    /// The type's name.
    const KIND: &'static str;
    /// Whether its numbers count the devices, so that they change when one vanishes.
    const IS_INDEXED: bool = false;
    /// Whether its numbers are arbitrary, like addresses, so that a recording gives it short ones.
    const IS_RENUMBERED: bool = false;

    fn session_of(&self) -> Session;

    /// `None` for a session.
    fn number_of(&self) -> Option<u64>;
}

/// One device or handle, or without a number the session or every one of a kind. It displays as a
/// recording has it: `Device 3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Target {
    pub(super) kind: &'static str,
    pub(super) number: Option<u64>,
}

impl Target {
    /// The target that `receiver` is to a fake, for which its session may have another number.
    pub(super) fn of<R: Receiver>(receiver: &R) -> Self {
        let session = receiver.session_of();
        let absent = session.interception().absent().iter();
        let absent = absent.filter(|gone| R::IS_INDEXED && gone.kind == R::KIND);
        let skip = |index, gone: &Self| index + u64::from(gone.number <= Some(index));
        Self { kind: R::KIND, number: receiver.number_of().map(|index| absent.fold(index, skip)) }
    }

    pub(super) fn every(self) -> Self {
        Self { number: None, ..self }
    }

    /// `None` unless `text` is of this `kind`.
    pub(super) fn parse(kind: &'static str, text: &str) -> Option<Self> {
        let number = match text.strip_prefix(kind)? {
            "" => None,
            rest => Some(rest.strip_prefix(' ')?.parse().ok()?),
        };
        Some(Self { kind, number })
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind)?;
        self.number.map_or(Ok(()), |number| write!(f, " {number}"))
    }
}
