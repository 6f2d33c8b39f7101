#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod error;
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
use sources::Found;
pub use sources::Source;
use task::Task;

/// A GPU that takes longer than this to identify itself is listed without a name.
const TIME_TO_IDENTIFY: Duration = Duration::from_secs(2);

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
            let has_spare = source == Source::AmdSmi && sources.contains(&Source::RocmSmi);
            let spare =
                || has_spare.then(|| Source::RocmSmi.gpus().ok()).flatten().unwrap_or_default();
            match source.gpus() {
                Ok(found) if found.is_empty() => failures.push((source, None)),
                Ok(found) => match Self::new(source, found, spare()) {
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

    fn new(source: Source, main: Vec<Found>, spare: Vec<Found>) -> Self {
        let (start, mut spare) = (Instant::now(), by_gpu(spare));
        let begin = |(whole, partitions): (PciAddress, Vec<Found>)| {
            let readers = |all: Vec<Found>| all.into_iter().map(|it| it.reader).collect();
            let address = partitions[0].address;
            let spare = readers(spare.remove(&whole).unwrap_or_default());
            let readers = Arc::new(Readers { main: readers(partitions), spare });
            let asked = readers.clone();
            (address, readers, Task::start(move || asked.identity()))
        };
        let begun: Vec<_> = by_gpu(main).into_iter().map(begin).collect();
        let gpus = begun.into_iter().map(|(address, readers, task)| {
            let identity = task.wait(TIME_TO_IDENTIFY.saturating_sub(start.elapsed()));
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
fn by_gpu(mut all: Vec<Found>) -> BTreeMap<PciAddress, Vec<Found>> {
    all.sort_by_key(|it| it.address);
    let mut gpus = BTreeMap::<_, Vec<_>>::new();
    for found in all {
        gpus.entry(PciAddress { function: 0, ..found.address }).or_default().push(found);
    }
    gpus
}
