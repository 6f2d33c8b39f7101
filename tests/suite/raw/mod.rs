//! The raw crates.

mod layouts;
mod link;
mod modules;
mod search;
mod shim;
