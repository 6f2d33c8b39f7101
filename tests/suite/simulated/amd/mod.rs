//! `amd-smi`.

pub mod corrected;
pub mod cpus;
pub mod events;
pub mod expected;
pub mod exporter;
pub mod getters;
pub mod sessions;
pub mod setters;

use amd_smi::{AmdSmi, Processor};

/// In the order of the node file.
pub fn gpus(smi: &AmdSmi) -> Vec<Processor> {
    let mut gpus = smi.gpus().unwrap();
    gpus.sort_by_key(|gpu| gpu.pci_address().unwrap());
    gpus
}
