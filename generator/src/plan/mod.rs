//! Decides, from the history and the rules, everything that the crates will hold.

pub mod coverage;
pub mod detection;
pub mod hazards;
pub mod method_examples;
pub mod raw;
pub mod releases_line;
pub mod safe;
pub mod symbols;
pub mod unused_keys;
