//! One GPU, and its sampling.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::sources::{Identity, Reader};
use crate::task::Task;
use crate::{PciAddress, Process, Sample, Source, Status};

/// One GPU. It keeps its library running.
pub struct Gpu {
    source: Source,
    address: PciAddress,
    identity: Identity,
    readers: Arc<Readers>,
    /// A sample that missed its deadline. No other is started until it ends, so a hang blocks only
    /// one thread.
    overdue: Mutex<Option<Task<Sample>>>,
}

/// The readers of one GPU.
pub(crate) struct Readers {
    /// One reader for each partition, in the main library. The first also reads for the whole GPU.
    pub(crate) primary: Vec<Box<dyn Reader>>,
    /// The same in a second library, for values that the first lacks. It may be empty.
    pub(crate) fallback: Vec<Box<dyn Reader>>,
}

/// The processes on all these partitions, each listed once.
fn processes(partitions: &[Box<dyn Reader>]) -> Option<Vec<Process>> {
    let mut all: Vec<Process> = Vec::new();
    for partition in partitions {
        for process in partition.processes()? {
            match all.iter_mut().find(|known| known.pid == process.pid) {
                Some(known) => known.add(process),
                None => all.push(process),
            }
        }
    }
    all.sort_by_key(|process| process.pid);
    (!partitions.is_empty()).then_some(all)
}

impl Readers {
    pub(crate) fn identity(&self) -> Identity {
        let identity = self.primary[0].identity();
        match self.fallback.first() {
            Some(fallback)
                if identity.name.is_none()
                    || identity.driver.is_none()
                    || identity.uuid.is_none() =>
            {
                identity.or(fallback.identity())
            }
            _ => identity,
        }
    }

    fn sample(&self) -> Sample {
        let primary = &self.primary[0];
        let mut sample = primary.sample().without_placeholders();
        if let (Some(fallback), Status::Ok) = (self.fallback.first(), primary.status()) {
            sample = sample.or(fallback.sample().without_placeholders());
        }
        sample.processes = processes(&self.primary).or_else(|| processes(&self.fallback));
        // The status is read last, to catch a GPU that was removed during the sample.
        match primary.status() {
            Status::Ok => sample,
            status => Sample { status, ..Sample::default() },
        }
    }
}

impl Gpu {
    pub(crate) fn new(
        source: Source,
        address: PciAddress,
        identity: Identity,
        readers: Arc<Readers>,
    ) -> Self {
        Self { source, address, identity, readers, overdue: Mutex::default() }
    }

    pub(crate) fn is_limited(&self) -> bool {
        self.identity.is_limited
    }

    /// The library through which it is read. What AMD SMI lacks may come from ROCm SMI.
    pub fn source(&self) -> Source {
        self.source
    }

    /// Where it is on the PCI bus.
    pub fn pci_address(&self) -> PciAddress {
        self.address
    }

    /// The product's name.
    pub fn name(&self) -> Option<&str> {
        self.identity.name.as_deref()
    }

    /// The driver's version.
    pub fn driver(&self) -> Option<&str> {
        self.identity.driver.as_deref()
    }

    /// `GPU-` and the serial number in 16 hexadecimal digits. It is the same in every library and
    /// release.
    pub fn uuid(&self) -> Option<&str> {
        self.identity.uuid.as_deref()
    }

    /// Reads the GPU's current metrics. This blocks if the GPU hangs.
    pub fn sample(&self) -> Sample {
        self.readers.sample()
    }

    /// Samples these GPUs in parallel, and gives [`Status::Hung`] for each that takes longer than
    /// `deadline`.
    pub fn sample_all(gpus: &[Self], deadline: Duration) -> Vec<Sample> {
        let start = Instant::now();
        let tasks: Vec<_> = gpus.iter().map(Self::start_sample).collect();
        let finish = |(gpu, task): (&Self, Option<Task<Sample>>)| {
            let outcome = task?.wait(deadline.saturating_sub(start.elapsed()));
            outcome
                .map_err(|task| {
                    *gpu.overdue.lock().unwrap_or_else(PoisonError::into_inner) = Some(task)
                })
                .ok()
        };
        let hung = || Sample { status: Status::Hung, ..Sample::default() };
        gpus.iter().zip(tasks).map(finish).map(|sample| sample.unwrap_or_else(hung)).collect()
    }

    fn start_sample(&self) -> Option<Task<Sample>> {
        let mut overdue = self.overdue.lock().unwrap_or_else(PoisonError::into_inner);
        *overdue = overdue.take().and_then(|task| task.wait(Duration::ZERO).err());
        let readers = self.readers.clone();
        overdue.is_none().then(|| Task::start(move || readers.sample()))
    }
}

impl fmt::Debug for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = f.debug_struct("Gpu");
        text.field("source", &self.source).field("address", &self.address).finish_non_exhaustive()
    }
}
