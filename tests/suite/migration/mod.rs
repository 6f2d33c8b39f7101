//! Moving a program between `rocm-smi` and `amd-smi`.

mod enums;
mod simulated;
mod structs;
mod throttling;
