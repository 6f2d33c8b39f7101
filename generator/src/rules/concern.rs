//! The values of a function's `checked`.

/// A kind of hazard that `regen` warns of, until an entry says that it has been checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concern {
    /// A pointer that is passed as one value, or as a string, is that.
    Length,
    /// Each pointer's data goes the way that the entry says.
    Direction,
    /// It frees nothing that safe code can reach, and what it gives is the caller's.
    Ownership,
    /// The library follows none of its integers as an address or an unchecked handle.
    Address,
    /// The library needs no version in its structs.
    Stamp,
}

impl Concern {
    pub(super) const ALL: [Self; 5] =
        [Self::Length, Self::Direction, Self::Ownership, Self::Address, Self::Stamp];

    pub fn word(self) -> &'static str {
        match self {
            Self::Length => "length",
            Self::Direction => "direction",
            Self::Ownership => "ownership",
            Self::Address => "address",
            Self::Stamp => "stamp",
        }
    }
}
