//! Prints the plans as the text of files. Nothing is decided here.

pub mod availability;
pub mod doxygen;
pub mod markdown;
mod output;
pub mod raw;
pub mod runtime;
pub mod safe;
mod source;
mod tables;
mod templates;
mod tokens;

pub use output::{Crate, Files, MARKER, library_of};
pub use templates::Package;
