//! The model written as C again.

mod header;
mod record;
mod spell;

pub use header::{header, shares_anonymous_type, without_prose};
pub use spell::{constant, declare, parameter, prototype, quoted};
