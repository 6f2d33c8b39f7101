//! The raw crates.

mod layouts;
mod link;
mod search;
mod shim;
