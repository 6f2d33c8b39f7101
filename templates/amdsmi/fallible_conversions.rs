//! Conversions for the structs in which `rocm-smi` needs a value that this crate may lack.
#![cfg(feature = "rocm-smi")]

use super::identity::present;
use crate::{Error, Frequencies, PcieLevels, Utilization, UtilizationCounter};

impl From<rocm_smi::Frequencies> for Frequencies {
    fn from(levels: rocm_smi::Frequencies) -> Self {
        Self {
            // The releases that do not say cannot read a clock that has such a level.
            has_deep_sleep: levels.has_deep_sleep.unwrap_or(false),
            current: Some(levels.current),
            frequency: levels.frequency,
        }
    }
}

/// It is `NotSupported` if no level is in use, as `rocm-smi`'s own call is.
impl TryFrom<Frequencies> for rocm_smi::Frequencies {
    type Error = Error;

    fn try_from(levels: Frequencies) -> Result<Self, Error> {
        let mut target = Self::default();
        target.has_deep_sleep = Some(levels.has_deep_sleep);
        target.current = present(levels.current, "level in use")?;
        target.frequency = levels.frequency;
        Ok(target)
    }
}

impl From<rocm_smi::PcieLevels> for PcieLevels {
    fn from(levels: rocm_smi::PcieLevels) -> Self {
        Self { transfer_rate: levels.transfer_rate.into(), lanes: levels.lanes }
    }
}

/// It is `NotSupported` if no level is in use.
impl TryFrom<PcieLevels> for rocm_smi::PcieLevels {
    type Error = Error;

    fn try_from(levels: PcieLevels) -> Result<Self, Error> {
        let mut target = Self::default();
        target.transfer_rate = levels.transfer_rate.try_into()?;
        target.lanes = levels.lanes;
        Ok(target)
    }
}

impl From<rocm_smi::UtilizationCounter> for UtilizationCounter {
    fn from(counter: rocm_smi::UtilizationCounter) -> Self {
        Self { kind: counter.kind.into(), value: Some(counter.value), fine_values: None }
    }
}

/// It is `NotSupported` if the counter has no value.
impl TryFrom<UtilizationCounter> for rocm_smi::UtilizationCounter {
    type Error = Error;

    fn try_from(counter: UtilizationCounter) -> Result<Self, Error> {
        let mut target = Self::default();
        target.kind = counter.kind.into();
        target.value = present(counter.value, "value for this counter")?;
        Ok(target)
    }
}

impl From<rocm_smi::Utilization> for Utilization {
    fn from(all: rocm_smi::Utilization) -> Self {
        let counters = all.counters.into_iter().map(Into::into).collect();
        Self { counters, timestamp: all.timestamp }
    }
}

/// It is `NotSupported` if any counter has no value.
impl TryFrom<Utilization> for rocm_smi::Utilization {
    type Error = Error;

    fn try_from(all: Utilization) -> Result<Self, Error> {
        let mut target = Self::default();
        target.counters =
            all.counters.into_iter().map(TryInto::try_into).collect::<Result<_, _>>()?;
        target.timestamp = all.timestamp;
        Ok(target)
    }
}
