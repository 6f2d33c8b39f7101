//! What is read from a GPU.

use std::fmt;

use crate::units::{Bytes, Hertz, Microwatts, Millicelsius, Percent};

/// One reading of a GPU's metrics. A value that the GPU or its library cannot report is `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// Whether the GPU answered. If not, every other field is `None`.
    pub status: Status,
    /// The share of time in which it is busy.
    pub utilization: Option<Percent>,
    /// At the edge of the die, or at its hottest spot on a GPU with no such sensor.
    pub temperature: Option<Millicelsius>,
    /// The power that it draws.
    pub power: Option<Power>,
    /// The most power that it may draw.
    pub power_limit: Option<Microwatts>,
    /// The graphics clock.
    pub graphics_clock: Option<Hertz>,
    /// The memory clock.
    pub memory_clock: Option<Hertz>,
    /// The speed setting of its first fan.
    pub fan: Option<Percent>,
    /// The PCIe lanes in use.
    pub pcie_width: Option<u32>,
    /// How much of its own memory is in use.
    pub memory_used: Option<Bytes>,
    /// The size of its own memory.
    pub memory_total: Option<Bytes>,
    /// A running total of the energy that it has used.
    pub energy_microjoules: Option<u64>,
    /// Its memory errors since the driver started.
    pub ecc: Option<EccCounts>,
    /// The compute processes on it or its partitions, in the order of their identifiers.
    pub processes: Option<Vec<Process>>,
}

/// Whether a GPU answers. It displays in lower case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// The GPU answers.
    #[default]
    Ok,
    /// A call to it has not returned.
    Hung,
    /// It was removed. If it comes back, only a new [`Probe`](crate::Probe) reads it.
    Lost,
}

/// The memory errors of all of a GPU's blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct EccCounts {
    /// The number of errors that were corrected.
    pub correctable: u64,
    /// The number of errors that could not be corrected.
    pub uncorrectable: u64,
}

/// A process that uses a GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Process {
    /// The process identifier.
    pub pid: u32,
    /// How much of the GPU's own memory it holds.
    pub memory: Option<Bytes>,
}

impl Process {
    /// Adds the memory that the same process holds on another partition.
    pub(crate) fn add(&mut self, other: Self) {
        self.memory =
            self.memory.zip(other.memory).map(|(a, b)| Bytes::new(a.get().saturating_add(b.get())));
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Ok => "ok",
            Self::Hung => "hung",
            Self::Lost => "lost",
        })
    }
}

/// A reading of power.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Power {
    /// The power.
    pub value: Microwatts,
    /// What was measured.
    pub kind: PowerKind,
}

/// What a reading of power covers. It displays in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PowerKind {
    /// The whole package, at this instant.
    Socket,
    /// The whole board.
    Board,
    /// The chip alone.
    Asic,
    /// The package, averaged over a short time.
    Average,
}

impl PowerKind {
    pub(crate) fn of(self, value: Option<Microwatts>) -> Option<Power> {
        value.map(|value| Power { value, kind: self })
    }
}

impl fmt::Display for PowerKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Socket => "socket",
            Self::Board => "board",
            Self::Asic => "asic",
            Self::Average => "average",
        })
    }
}

impl Sample {
    /// Fills in missing values from `other`.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            status: self.status,
            utilization: self.utilization.or(other.utilization),
            temperature: self.temperature.or(other.temperature),
            power: self.power.or(other.power),
            power_limit: self.power_limit.or(other.power_limit),
            graphics_clock: self.graphics_clock.or(other.graphics_clock),
            memory_clock: self.memory_clock.or(other.memory_clock),
            fan: self.fan.or(other.fan),
            pcie_width: self.pcie_width.or(other.pcie_width),
            memory_used: self.memory_used.or(other.memory_used),
            memory_total: self.memory_total.or(other.memory_total),
            energy_microjoules: self.energy_microjoules.or(other.energy_microjoules),
            ecc: self.ecc.or(other.ecc),
            processes: self.processes.or(other.processes),
        }
    }

    /// Removes the placeholder values with which libraries say "no value".
    pub(crate) fn without_placeholders(self) -> Self {
        let is_percentage = |percent: &Percent| percent.get() <= 100;
        Self {
            utilization: self.utilization.filter(is_percentage),
            fan: self.fan.filter(is_percentage),
            power_limit: self.power_limit.filter(|limit| limit.get() > 0),
            pcie_width: self.pcie_width.filter(|lanes| *lanes > 0),
            memory_total: self.memory_total.filter(|size| size.get() > 0),
            ..self
        }
    }
}

/// `part` as a percentage of `whole`, rounded to the nearest percent.
pub(crate) fn percent_of(part: Option<u64>, whole: Option<u64>) -> Option<Percent> {
    let (part, whole) = (part?.checked_mul(100)?, whole?);
    part.checked_add(whole / 2)?.checked_div(whole).map(Percent::new)
}
