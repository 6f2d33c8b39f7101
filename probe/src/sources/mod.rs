//! The libraries through which GPUs are found.

pub(crate) mod adl;
pub(crate) mod amd_smi;
pub(crate) mod rocm_smi;

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use ::amd_smi::AmdSmi;
use ::rocm_smi::{ErrorKind, RocmSmi};
use amd_adl::Adl;

use crate::{Error, PciAddress, Process, Sample, Status};

/// A library through which GPUs are found. It displays and parses as `amd-smi`, `rocm-smi` or `adl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Source {
    /// AMD SMI.
    AmdSmi,
    /// ROCm SMI, the predecessor of AMD SMI.
    RocmSmi,
    /// The AMD Display Library, on Windows.
    Adl,
}

/// How long a call waits for another thread's call, which may be stuck on a hung GPU.
pub(crate) const TIME_LIMIT: Duration = Duration::from_secs(1);

/// A GPU or a partition, as a library lists it.
pub(crate) struct FoundDevice {
    pub(crate) address: PciAddress,
    pub(crate) reader: Box<dyn Reader>,
}

/// The properties of a GPU that do not change.
#[derive(Default)]
pub(crate) struct Identity {
    pub(crate) name: Option<String>,
    pub(crate) driver: Option<String>,
    pub(crate) uuid: Option<String>,
    /// Whether the library's release is unknown, so that calls with structs are refused.
    pub(crate) is_limited: bool,
}

pub(crate) trait Reader: Send + Sync {
    fn identity(&self) -> Identity;

    /// Reads everything except the status and the processes.
    fn sample(&self) -> Sample;

    fn status(&self) -> Status;

    fn processes(&self) -> Option<Vec<Process>> {
        None
    }
}

impl Identity {
    pub(crate) fn or(self, other: Self) -> Self {
        let (name, driver) = (self.name.or(other.name), self.driver.or(other.driver));
        Self { name, driver, uuid: self.uuid.or(other.uuid), ..self }
    }
}

/// Derives a GPU's status from the result of a call that needs no lock shared with other GPUs.
fn status_from<T>(outcome: Result<T, ::rocm_smi::Error>) -> Status {
    match outcome.map_err(|error| error.kind()) {
        Err(ErrorKind::DeviceLost) => Status::Lost,
        Err(ErrorKind::Timeout) => Status::Hung,
        _ => Status::Ok,
    }
}

/// Formats a serial number as ROCm's runtime does.
fn uuid(serial_number: u64) -> Option<String> {
    (serial_number != 0).then(|| format!("GPU-{serial_number:016x}"))
}

fn microjoules(joules: f64) -> u64 {
    (joules * 1e6).round() as u64
}

impl Source {
    /// All libraries, in the order in which they are tried.
    pub const ALL: &[Self] = &[Self::AmdSmi, Self::RocmSmi, Self::Adl];

    pub(crate) fn gpus(self) -> Result<Vec<FoundDevice>, ::rocm_smi::Error> {
        match self {
            Self::AmdSmi => amd_smi::gpus(&AmdSmi::builder().time_limit(TIME_LIMIT).init()?),
            Self::RocmSmi => rocm_smi::gpus(&RocmSmi::builder().time_limit(TIME_LIMIT).init()?),
            Self::Adl => adl::gpus(&Adl::builder().time_limit(TIME_LIMIT).init()?),
        }
    }
}

/// Filters out what a library returns when it has no name: an empty string or a PCI identifier.
fn if_meaningful(text: Option<String>) -> Option<String> {
    text.map(|text| text.trim().to_owned())
        .filter(|text| !text.is_empty() && !text.starts_with("0x"))
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::AmdSmi => "amd-smi",
            Self::RocmSmi => "rocm-smi",
            Self::Adl => "adl",
        })
    }
}

impl FromStr for Source {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|source| source.to_string() == text);
        found.copied().ok_or_else(|| Error::BadSource(text.into()))
    }
}
