use std::ffi::{CStr, c_char};

use bindsmith_runtime::safe::{Decode, error};

use crate::signatures::SIGNATURES;
use crate::{
    ClockType, CounterGroup, Device, Error, ErrorKind, FirmwareBlock, GpuBlock, MemoryType,
    Release, SupportCursor, TemperatureMetric, TemperatureType, VoltageMetric, VoltageType, sys,
};

/// A real table has a few hundred entries; an iterator that never ends must not fill the memory.
const MAX_STEPS: usize = 100_000;

/// One call that a device supports.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Capability {
    /// The name of the C function. Search this documentation for it to find its method.
    pub function: String,
    /// The supported argument, if the function takes a choice such as a clock or a memory pool.
    pub variant: Option<Variant>,
    /// Which sensor it reads, if there can be several.
    pub sensor: Option<Sensor>,
}

/// The argument with which a call in the support table is supported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Variant {
    /// A clock's levels.
    Clock(ClockType),
    /// A group of performance counters.
    Counters(CounterGroup),
    /// A block's memory errors.
    Ecc(GpuBlock),
    /// A block's firmware.
    Firmware(FirmwareBlock),
    /// A pool of memory.
    Memory(MemoryType),
    /// One of a temperature sensor's values.
    Temperature(TemperatureMetric),
    /// One of a voltage sensor's values.
    Voltage(VoltageMetric),
    /// The library's number, for a function whose choices this crate does not know.
    Unrecognized(u64),
}

/// Which sensor a call in the support table reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Sensor {
    /// A fan or a power sensor.
    Index(u64),
    /// A temperature sensor.
    Temperature(TemperatureType),
    /// A voltage sensor.
    Voltage(VoltageType),
}

/// # What a device supports
impl Device {
    /// Lists the calls for which the library finds the device's sysfs files.
    ///
    /// The library leaves some functions out of its table, such as the topology calls and most that
    /// came after 6.0, so a call that is not listed may still work.
    ///
    /// Releases: {rsmi_dev_supported_func_iterator_open, rsmi_func_iter_value_get}.
    ///
    /// # Errors
    ///
    /// - `InvalidData` if the library's table has no end, or a function with no name.
    /// - `DeviceLost` once the device has been removed.
    /// - Any that a call into the library can give.
    #[doc(alias = "rsmi_dev_supported_func_iterator_open")]
    #[doc(alias = "rsmi_dev_supported_variant_iterator_open")]
    #[doc(alias = "rsmi_dev_supported_func_iterator_close")]
    #[doc(alias = "rsmi_func_iter_next")]
    #[doc(alias = "rsmi_func_iter_value_get")]
    #[inline]
    pub fn supported(&self) -> Result<Vec<Capability>, Error> {
        answerable!(self.supported());
        let (release, mut table, mut steps) = (&self.session.release(), Vec::new(), 0);
        for_each_entry(self.open_support(), &mut steps, |cursor, steps| {
            let function = function_name(cursor)?;
            let mut add = |variant, sensor| {
                table.push(Capability { function: function.clone(), variant, sensor });
            };
            let has_variants = for_each_entry(cursor.open_children(), steps, |cursor, steps| {
                let variant = variant(&function, cursor.value()?, release)?;
                let has_sensors = for_each_entry(cursor.open_children(), steps, |cursor, _| {
                    sensor(variant, cursor.value()?, release)
                        .map(|sensor| add(variant, Some(sensor)))
                })?;
                if !has_sensors {
                    add(variant, None);
                }
                Ok(())
            })?;
            if !has_variants {
                add(None, None);
            }
            Ok(())
        })?;
        Ok(table)
    }

    /// Whether [`supported`](Self::supported) lists a C function. `None` matches any variant or
    /// sensor.
    ///
    /// A call that is not listed may still work.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if no release has a C function of this name.
    /// - Those of [`supported`](Self::supported).
    ///
    /// # Examples
    ///
    /// ```
    /// use rocm_smi::{ClockType, Variant};
    ///
    /// # let smi = rocm_smi::RocmSmi::from_fake(&rocm_smi::fake::Fake::desktop());
    /// # let gpu = smi.device(0)?;
    /// let graphics = Some(Variant::Clock(ClockType::Sys));
    /// assert!(gpu.supports("rsmi_dev_gpu_clk_freq_get", graphics, None)?);
    /// # Ok::<(), rocm_smi::Error>(())
    /// ```
    #[inline]
    pub fn supports(
        &self,
        function: &str,
        variant: Option<Variant>,
        sensor: Option<Sensor>,
    ) -> Result<bool, Error> {
        if !SIGNATURES.iter().any(|signature| signature.is_named(function)) {
            let message = format!("{function:?} is no C function of the library");
            return Err(error(ErrorKind::InvalidArgument, "rsmi_func_iter_value_get", message));
        }
        Ok(self.supported()?.iter().any(|capability| {
            capability.function == function
                && (variant.is_none() || capability.variant == variant)
                && (sensor.is_none() || capability.sensor == sensor)
        }))
    }
}

/// Visits each item of a newly opened iterator, and returns whether it had any.
#[inline]
fn for_each_entry(
    opened: Result<SupportCursor, Error>,
    steps: &mut usize,
    mut visit: impl FnMut(&SupportCursor, &mut usize) -> Result<(), Error>,
) -> Result<bool, Error> {
    let Some(cursor) = none_if_ended(opened)? else { return Ok(false) };
    while *steps < MAX_STEPS {
        *steps += 1;
        visit(&cursor, steps)?;
        if none_if_ended(cursor.advance())?.is_none() {
            return Ok(true);
        }
    }
    Err(error(ErrorKind::InvalidData, "rsmi_func_iter_next", "the support table has no end"))
}

#[inline]
fn none_if_ended<T>(outcome: Result<T, Error>) -> Result<Option<T>, Error> {
    match outcome {
        Err(error) if error.status() == Some(sys::RSMI_STATUS_NO_DATA.0.into()) => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// The name at `cursor`, which must be an iterator over functions.
#[inline]
fn function_name(cursor: &SupportCursor) -> Result<String, Error> {
    let name: *const c_char = std::ptr::with_exposed_provenance(cursor.value()? as usize);
    if name.is_null() {
        let message = "a function in the support table has no name";
        return Err(error(ErrorKind::InvalidData, "rsmi_func_iter_value_get", message));
    }
    // SAFETY: the iterator is not at its end, so its value is a string that lives until the library
    // shuts down. The iterator keeps the session open.
    Ok(unsafe { CStr::from_ptr(name) }.to_string_lossy().into_owned())
}

#[inline]
fn variant(function: &str, number: u64, release: &Release) -> Result<Option<Variant>, Error> {
    let value = number.into();
    Ok(Some(match function {
        _ if number == sys::RSMI_DEFAULT_VARIANT => return Ok(None),
        "rsmi_dev_gpu_clk_freq_get" | "rsmi_dev_gpu_clk_freq_set" => {
            Variant::Clock(Decode::decode(value, release)?)
        }
        "rsmi_dev_memory_total_get" | "rsmi_dev_memory_usage_get" => {
            Variant::Memory(Decode::decode(value, release)?)
        }
        "rsmi_counter_available_counters_get" => Variant::Counters(Decode::decode(value, release)?),
        "rsmi_dev_ecc_count_get" => Variant::Ecc(Decode::decode(value, release)?),
        "rsmi_dev_firmware_version_get" => Variant::Firmware(Decode::decode(value, release)?),
        "rsmi_dev_temp_metric_get" => Variant::Temperature(Decode::decode(value, release)?),
        "rsmi_dev_volt_metric_get" => Variant::Voltage(Decode::decode(value, release)?),
        _ => Variant::Unrecognized(number),
    }))
}

#[inline]
fn sensor(variant: Option<Variant>, number: u64, release: &Release) -> Result<Sensor, Error> {
    match variant {
        Some(Variant::Temperature(_)) => {
            Decode::decode(number.into(), release).map(Sensor::Temperature)
        }
        Some(Variant::Voltage(_)) => Decode::decode(number.into(), release).map(Sensor::Voltage),
        _ => Ok(Sensor::Index(number)),
    }
}
