//! Moving a program between `rocm-smi` and `amd-smi`.
