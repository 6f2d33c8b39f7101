//! The getters of `survey`, to be called one at a time by name.

use std::cell::RefCell;
use std::time::Duration;

use amd_smi::{AmdSmi, Error, Processor};
use rocm_smi::{Device, RocmSmi};
use serde::Serialize;
use serde_json::Value;

use crate::simulated::Case;

macro_rules! show {
    ($($call:expr),* $(,)?) => {{
        $($crate::simulated::sweep::getters::offer(stringify!($call), || $call);)*
    }};
}

#[path = "../../../src/bin/survey/amd/getters.rs"]
mod amd;
#[path = "../../../src/bin/survey/rocm/getters.rs"]
mod rocm;

pub type Outcome = Result<Value, Error>;

/// The getter that one pass over the list should call, its outcome, and the names seen so far.
#[derive(Default)]
struct Pass {
    wanted: &'static str,
    outcome: Option<Outcome>,
    names: Vec<&'static str>,
}

thread_local! {
    static PASS: RefCell<Pass> = RefCell::default();
}

fn offer<T: Serialize>(name: &'static str, call: impl FnOnce() -> Result<T, Error>) {
    PASS.with_borrow_mut(|pass| {
        pass.names.push(name);
        if name == pass.wanted {
            pass.outcome = Some(call().map(|value| serde_json::to_value(value).unwrap()));
        }
    });
}

/// A PCI address without its function number, so that all partitions of a GPU give the same result.
pub fn gpu_of(address: &str) -> &str {
    address.split('.').next().unwrap()
}

/// A device with its PCI address.
pub struct Located<T> {
    address: String,
    device: T,
}

/// A session, with its devices in the order of their addresses.
pub enum Smi {
    Amd(AmdSmi, Vec<Located<Processor>>),
    Rocm(RocmSmi, Vec<Located<Device>>),
}

impl Smi {
    pub fn start(case: Case, time_limit: Duration) -> Self {
        fn sorted<T>(all: Vec<T>, address: fn(&T) -> String) -> Vec<Located<T>> {
            let mut all: Vec<_> = all
                .into_iter()
                .map(|device| Located { address: address(&device), device })
                .collect();
            all.sort_by(|a, b| a.address.cmp(&b.address));
            all
        }
        if case.folder() == "amdsmi" {
            let smi = AmdSmi::builder().time_limit(time_limit).init().unwrap();
            let gpus = sorted(smi.gpus().unwrap(), |gpu| gpu.pci_address().unwrap().to_string());
            return Self::Amd(smi, gpus);
        }
        let smi = RocmSmi::builder().time_limit(time_limit).init().unwrap();
        let gpus = sorted(smi.devices().unwrap(), |gpu| gpu.pci_address().unwrap().to_string());
        Self::Rocm(smi, gpus)
    }

    pub fn addresses(&self) -> Vec<&str> {
        match self {
            Self::Amd(_, gpus) => gpus.iter().map(|gpu| &*gpu.address).collect(),
            Self::Rocm(_, gpus) => gpus.iter().map(|gpu| &*gpu.address).collect(),
        }
    }

    /// How many devices the library lists now.
    pub fn count(&self) -> Result<usize, Error> {
        match self {
            Self::Amd(smi, _) => smi.gpus().map(|gpus| gpus.len()),
            Self::Rocm(smi, _) => smi.devices().map(|gpus| gpus.len()),
        }
    }

    pub fn count_in_a_new_session(case: Case) -> usize {
        match case.folder() {
            "amdsmi" => AmdSmi::init().unwrap().gpus().unwrap().len(),
            _ => RocmSmi::init().unwrap().devices().unwrap().len(),
        }
    }

    /// Calls `metrics` with no overhead around it, so that the thread is nearly always in the
    /// library.
    pub fn poll_metrics(&self) {
        match self {
            Self::Amd(_, gpus) => _ = gpus[0].device.metrics(),
            Self::Rocm(_, gpus) => _ = gpus[0].device.metrics(),
        }
    }

    /// Each getter's call, as it is written.
    pub fn getters(&self) -> Vec<&'static str> {
        self.pass("", 0).names
    }

    #[track_caller]
    pub fn get(&self, getter: &'static str, device: usize) -> Outcome {
        self.pass(getter, device).outcome.expect(getter)
    }

    /// The first device of another GPU, if there is one.
    pub fn other_gpu(&self, device: usize) -> usize {
        let addresses = self.addresses();
        let is_other = |address: &&str| !address.starts_with(gpu_of(addresses[device]));
        addresses.iter().position(is_other).unwrap_or(device)
    }

    fn pass(&self, wanted: &'static str, device: usize) -> Pass {
        PASS.set(Pass { wanted, ..Pass::default() });
        match self {
            Self::Amd(smi, gpus) => {
                let (gpu, other) = (&gpus[device].device, &gpus[self.other_gpu(device)].device);
                amd::of_the_library(smi, &smi.sockets().unwrap()[0], gpu, other);
                amd::of_a_gpu(gpu, other);
                amd::of_other_processors(gpu, gpu, gpu);
                more_of_amd_smi(gpu);
            }
            Self::Rocm(smi, gpus) => {
                let gpu = &gpus[device].device;
                rocm::all(smi, gpu, &gpus[self.other_gpu(device)].device);
                more_of_rocm_smi(gpu);
            }
        }
        PASS.take()
    }
}

/// Extra getters whose arguments take other paths through the library.
fn more_of_amd_smi(gpu: &Processor) {
    use amd_smi::*;
    show! {
        gpu.temperature(TemperatureType::Edge, TemperatureMetric::Current),
        gpu.temperature(TemperatureType::Plx, TemperatureMetric::Current),
        gpu.memory_used(MemoryType::Vram),
        gpu.clock_info(ClockType::Mem),
        gpu.clock_info(ClockType::Vclk0),
        gpu.clock_levels(ClockType::Sys),
        gpu.clock_levels(ClockType::Vclk0),
        gpu.utilization_counters(&[UtilizationKind::FineDecoder]),
    }
}

fn more_of_rocm_smi(gpu: &Device) {
    use rocm_smi::*;
    show! {
        gpu.temperature(TemperatureType::Edge, TemperatureMetric::Current),
        gpu.temperature(TemperatureType::Junction, TemperatureMetric::Current),
        gpu.memory_total(MemoryType::Vram),
        gpu.memory_used(MemoryType::Vram),
        gpu.ecc_count(GpuBlock::Umc),
    }
}
