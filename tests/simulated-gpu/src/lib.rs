//! AMD's real libraries on a simulated machine. `docs/testing.md` describes it and its limits.

mod cpus;
#[cfg(target_os = "linux")]
mod faults;
mod library;
mod machine;
mod metrics_table;
mod models;
mod sysfs;

#[cfg(unix)]
use std::os::unix::fs::symlink;
// Only so that `xtask` builds there.
#[cfg(windows)]
use std::os::windows::fs::symlink_file as symlink;

#[cfg(target_os = "linux")]
pub use faults::{Fault, Injected, Removed, SimulatedGpu, Watch};
pub use library::{LIBRARIES, Library, Unpacked};
pub use machine::Machine;
pub use models::{MACHINES, Model, desktop, node_named};

/// Two GPUs, in the format that [`Machine::new`] takes.
pub const TWO_GPUS: &str = include_str!("../node.toml");

/// What each real library returned on [`TWO_GPUS`] to C compiled against its own header.
pub const EXPECTED: &str = include_str!("../expected.tsv");

/// The options that make AMD's `rocm-smi` print the same metrics as `gpu-probe --json`.
pub const VENDOR_OPTIONS: &str =
    "--showbus --showdriverversion -u -t -P -M -c -f --showmeminfo vram --json";
