//! Single power readings, under the names and types that `rocm-smi` has for them.

use super::identity::present;
use crate::units::Microwatts;
use crate::{Error, Processor};

/// What [`Processor::power`] gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Power {
    /// The power.
    pub value: Microwatts,
    /// How it was measured.
    pub kind: PowerKind,
}

/// How a power reading was taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum PowerKind {
    /// Averaged over a short time.
    #[default]
    Average,
    /// At this instant, for the whole socket.
    Current,
    /// A number that `rocm-smi` had no name for. Only a conversion from that crate gives it.
    Unrecognized(i64),
}

bindsmith_runtime::variant_names!(displayed PowerKind: Average, Current);

/// What [`Processor::power_cap_range`] gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct PowerCapRange {
    /// The highest limit.
    pub max: Microwatts,
    /// The lowest limit.
    pub min: Microwatts,
}

/// # Power, one value at a time
impl Processor {
    /// Reads the power now, or its average where the GPU has only that.
    ///
    /// Releases: {amdsmi_get_power_info}.
    ///
    /// # Errors
    ///
    /// - `NotSupported` if the GPU's metrics table has neither.
    /// - Those of [`power_info`](Self::power_info).
    ///
    /// # Examples
    ///
    /// ```
    /// use amd_smi::PowerKind;
    ///
    /// # let smi = amd_smi::AmdSmi::from_fake(&amd_smi::fake::Fake::mi300_node());
    /// # let gpu = smi.device(0)?;
    /// let power = gpu.power()?;
    /// assert_eq!((power.value.watts(), power.kind), (500.0, PowerKind::Current));
    /// # Ok::<(), amd_smi::Error>(())
    /// ```
    pub fn power(&self) -> Result<Power, Error> {
        answerable!(self.power());
        let info = self.power_info()?;
        let current =
            info.current_socket_power.map(|value| Power { value, kind: PowerKind::Current });
        let average =
            info.average_socket_power.map(|value| Power { value, kind: PowerKind::Average });
        present(current.or(average), "power reading")
    }

    /// Reads the whole socket's power now.
    ///
    /// Releases: {amdsmi_get_power_info}.
    ///
    /// # Errors
    ///
    /// - `NotSupported` if the GPU's metrics table lacks it.
    /// - Those of [`power_info`](Self::power_info).
    pub fn socket_power(&self) -> Result<Microwatts, Error> {
        answerable!(self.socket_power());
        present(self.power_info()?.current_socket_power, "current power")
    }

    /// Reads the power limit that the GPU starts with.
    ///
    /// Releases: {amdsmi_get_power_cap_info}.
    ///
    /// # Errors
    ///
    /// Those of [`power_cap`](Self::power_cap).
    pub fn default_power_cap(&self) -> Result<Microwatts, Error> {
        answerable!(self.default_power_cap());
        Ok(self.power_cap(0)?.default)
    }

    /// Reads what a power limit may be set to. Most GPUs have only sensor 0.
    ///
    /// Releases: {amdsmi_get_power_cap_info}.
    ///
    /// # Errors
    ///
    /// Those of [`power_cap`](Self::power_cap).
    pub fn power_cap_range(&self, sensor: u32) -> Result<PowerCapRange, Error> {
        answerable!(self.power_cap_range(sensor));
        self.power_cap(sensor).map(|cap| PowerCapRange { max: cap.max, min: cap.min })
    }
}
