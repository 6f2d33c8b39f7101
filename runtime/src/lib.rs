//! What the crates that bindsmith generates have in common.
//!
//! Programs use this crate through re-exports: [`Error`], [`Release`], [`Report`], the [`units`],
//! [`PciAddress`] and [`Unaligned`]. Everything else is internal to generated code, and changes
//! with the generator.

mod error;
mod error_kind;
mod load;
mod paths;
mod pci;
mod release;
mod report;
mod shim;
mod unaligned;
pub mod units;

#[doc(hidden)]
pub mod bits;
#[doc(hidden)]
pub mod detect;
#[cfg(feature = "fake")]
#[doc(hidden)]
pub mod fake;
#[doc(hidden)]
pub mod safe;
#[doc(hidden)]
pub mod table;

pub use error::Error;
pub use error_kind::ErrorKind;
pub use pci::PciAddress;
pub use release::Release;
pub use report::Report;
#[doc(hidden)]
pub use shim::{Arguments, Shim};
pub use unaligned::Unaligned;
