//! What the names, types and comments of a header hint at, beyond what C can state.
//!
//! `suggest` drafts entries from these hints, and `regen` holds the existing entries against them.
//! No hint changes a generated crate.

pub mod flow;
pub mod numbers;
pub mod pointers;
pub mod prototype;
pub mod remark;
pub mod stamp;
pub mod verb;
pub mod words;
