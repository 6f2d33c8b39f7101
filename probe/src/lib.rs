#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod error;
#[cfg(feature = "fake")]
pub mod fake;
mod gpu;
mod pattern;
mod sample;
mod sources;
mod task;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use rocm_smi::{PciAddress, units};

pub use error::Error;
pub use gpu::Gpu;
use gpu::Readers;
pub use pattern::PciPattern;
pub use sample::{EccCounts, Power, PowerKind, Process, Sample, Status};
use sources::FoundDevice;
pub use sources::Source;
use task::Task;

/// A GPU that takes longer than this to identify itself is listed without a name.
const IDENTIFY_TIMEOUT: Duration = Duration::from_secs(2);

/// The GPUs of this machine.
#[derive(Debug)]
pub struct Probe {
    gpus: Vec<Gpu>,
}

impl Probe {
    /// Finds the GPUs through the first library that has any, in the order of [`Source::ALL`].
    ///
    /// Values that AMD SMI lacks are read from ROCm SMI, if that works too. A release so new that
    /// most of its calls are refused is used only if no other library works.
    pub fn discover() -> Result<Self, Error> {
        Self::through_any(Source::ALL)
    }

    /// Finds the GPUs through this library.
    pub fn through(source: Source) -> Result<Self, Error> {
        Self::through_any(&[source])
    }

    fn through_any(sources: &[Source]) -> Result<Self, Error> {
        let (mut failures, mut last_resort) = (Vec::new(), None);
        for &source in sources {
            let has_fallback = source == Source::AmdSmi && sources.contains(&Source::RocmSmi);
            let fallback =
                || has_fallback.then(|| Source::RocmSmi.gpus().ok()).flatten().unwrap_or_default();
            match source.gpus() {
                Ok(found) if found.is_empty() => failures.push((source, None)),
                Ok(found) => match Self::new(source, found, fallback()) {
                    probe if probe.gpus.iter().any(Gpu::is_limited) => {
                        _ = last_resort.get_or_insert(probe)
                    }
                    probe => return Ok(probe),
                },
                Err(error) => failures.push((source, Some(error))),
            }
        }
        last_resort.ok_or(Error::NoGpu { tried: failures })
    }

    fn new(source: Source, primary: Vec<FoundDevice>, fallback: Vec<FoundDevice>) -> Self {
        let (start, mut fallback) = (Instant::now(), group_by_gpu(fallback));
        let start_identifying = |(whole, partitions): (PciAddress, Vec<FoundDevice>)| {
            let readers =
                |all: Vec<FoundDevice>| all.into_iter().map(|device| device.reader).collect();
            let address = partitions[0].address;
            let fallback = readers(fallback.remove(&whole).unwrap_or_default());
            let readers = Arc::new(Readers { primary: readers(partitions), fallback });
            let for_task = readers.clone();
            (address, readers, Task::start(move || for_task.identity()))
        };
        let pending: Vec<_> = group_by_gpu(primary).into_iter().map(start_identifying).collect();
        let gpus = pending.into_iter().map(|(address, readers, task)| {
            let identity = task.wait(IDENTIFY_TIMEOUT.saturating_sub(start.elapsed()));
            Gpu::new(source, address, identity.unwrap_or_default(), readers)
        });
        Self { gpus: gpus.collect() }
    }

    /// Each GPU once, in the order of their addresses. There is at least one.
    pub fn gpus(&self) -> &[Gpu] {
        &self.gpus
    }

    /// Finds the one GPU whose address matches.
    pub fn find(&self, pattern: PciPattern) -> Result<&Gpu, Error> {
        let fitting: Vec<_> =
            self.gpus.iter().filter(|gpu| pattern.fits(gpu.pci_address())).collect();
        match fitting[..] {
            [gpu] => Ok(gpu),
            [] => Err(Error::NoMatch {
                pattern,
                present: self.gpus.iter().map(Gpu::pci_address).collect(),
            }),
            _ => Err(Error::Ambiguous {
                pattern,
                fitting: fitting.into_iter().map(Gpu::pci_address).collect(),
            }),
        }
    }
}

/// Groups partitions by their GPU. Their addresses differ at most in the function number.
fn group_by_gpu(mut all: Vec<FoundDevice>) -> BTreeMap<PciAddress, Vec<FoundDevice>> {
    all.sort_by_key(|device| device.address);
    let mut gpus = BTreeMap::<_, Vec<_>>::new();
    for found in all {
        gpus.entry(PciAddress { function: 0, ..found.address }).or_default().push(found);
    }
    gpus
}
