//! A field that C stores at less than its type's alignment.

use std::fmt;

/// Holds a value at any address. Copy it out as `{ field.0 }`, since it cannot be borrowed.
#[repr(C, packed)]
#[derive(Clone, Copy)]
pub struct Unaligned<T: Copy>(pub T);

impl<T: Copy + fmt::Debug> fmt::Debug for Unaligned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        { self.0 }.fmt(f)
    }
}
