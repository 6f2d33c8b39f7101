//! Corrections for wrong clocks, temperatures, power and activity.

use bindsmith_runtime::safe::{error, explained};

use crate::units::{Hertz, Microwatts, Millicelsius, Nanoseconds};
use crate::{
    Activity, ClockInfo, ClockType, Error, ErrorKind, Frequencies, PowerCap, PowerInfo, Processor,
    TemperatureMetric, TemperatureType, Utilization, UtilizationKind, Violations,
};

/// The metrics table's "no value" marker for a 16-bit field.
const NO_VALUE: u16 = u16::MAX;

impl Processor {
    /// Rejects the PLX sensor's limits, since the library returns the current reading for every
    /// metric.
    ///
    /// # Errors
    ///
    /// - `NotSupported` if `sensor` is `Plx` and `metric` is not `Current`.
    pub(crate) fn reject_limits_of_plx(
        &self,
        sensor: TemperatureType,
        metric: TemperatureMetric,
        heat: Result<Millicelsius, Error>,
    ) -> Result<Millicelsius, Error> {
        let heat = heat?;
        if sensor == TemperatureType::Plx && metric != TemperatureMetric::Current {
            let message = "this sensor has only a current value";
            return Err(error(ErrorKind::NotSupported, "amdsmi_get_temp_metric", message));
        }
        Ok(heat)
    }

    /// Builds a list of one level for a video clock. The library reports its current megahertz in
    /// place of the level's index.
    pub(crate) fn one_video_level(
        &self,
        clock: ClockType,
        levels: Result<Frequencies, Error>,
    ) -> Result<Frequencies, Error> {
        use ClockType::{Dclk0, Dclk1, Vclk0, Vclk1};
        let levels = levels?;
        if ![Vclk0, Vclk1, Dclk0, Dclk1].contains(&clock) {
            return Ok(levels);
        }
        let absent =
            || error(ErrorKind::NotSupported, "amdsmi_get_clk_freq", "the GPU has no such clock");
        let megahertz =
            levels.current.filter(|current| *current != u32::from(NO_VALUE)).ok_or_else(absent)?;
        Ok(Frequencies {
            current: Some(0),
            frequency: vec![Hertz::from_megahertz(megahertz)],
            ..levels
        })
    }

    /// Rejects an absent clock, for which some releases report an index but no levels.
    ///
    /// # Errors
    ///
    /// - `NotSupported` if the GPU has no such clock.
    pub(crate) fn no_levels(
        &self,
        _: ClockType,
        levels: Result<Frequencies, Error>,
    ) -> Result<Frequencies, Error> {
        if levels.as_ref().is_ok_and(|levels| levels.frequency.is_empty()) {
            return Err(error(
                ErrorKind::NotSupported,
                "amdsmi_get_clk_freq",
                "the GPU has no such clock",
            ));
        }
        levels
    }

    /// Rejects an all-zero result, which some releases give for a GPU that has no power limit.
    ///
    /// # Errors
    ///
    /// - `NotSupported` if the GPU has no such limit.
    pub(crate) fn unwritten_cap(
        &self,
        _sensor: u32,
        cap: Result<PowerCap, Error>,
    ) -> Result<PowerCap, Error> {
        if cap.as_ref().is_ok_and(|cap| cap.current.max(cap.max).get() == 0) {
            return Err(error(
                ErrorKind::NotSupported,
                "amdsmi_get_power_cap_info",
                "the GPU has no such limit",
            ));
        }
        cap
    }

    /// Drops the activity of older APUs, as the rule for `Metrics::average_gfx_activity` does. The
    /// library copies it from that field.
    pub(crate) fn activity_of_older_apus(
        &self,
        activity: Result<Activity, Error>,
    ) -> Result<Activity, Error> {
        let activity = activity?;
        Ok(match self.metrics_header()?.format_revision {
            2 => Activity { graphics: None, multimedia: None, ..activity },
            _ => activity,
        })
    }

    /// Reports an unreadable clock as not supported. The library calls it a bad argument.
    ///
    /// # Errors
    ///
    /// - `NotSupported` if the library cannot read the clock.
    pub(crate) fn absent_clock(
        &self,
        clock: ClockType,
        info: Result<ClockInfo, Error>,
    ) -> Result<ClockInfo, Error> {
        info.map_err(|failure| match (failure.kind(), failure.status()) {
            (ErrorKind::InvalidArgument, Some(_)) => explained(
                failure,
                ErrorKind::NotSupported,
                format!("the library cannot read {clock:?}"),
            ),
            _ => failure,
        })
    }

    /// Recomputes the range from the levels if it excludes the current clock, as it does in some
    /// builds.
    pub(crate) fn range_with_level_in_use(
        &self,
        clock: ClockType,
        info: Result<ClockInfo, Error>,
    ) -> Result<ClockInfo, Error> {
        let info = info?;
        let Some(now) = info.current else { return Ok(info) };
        if info.min.is_some_and(|min| min <= now) && info.max.is_some_and(|max| now <= max) {
            return Ok(info);
        }
        let levels = self.clock_levels(clock).ok();
        let awake = levels
            .iter()
            .flat_map(|levels| levels.frequency.iter().skip(usize::from(levels.has_deep_sleep)));
        Ok(ClockInfo { min: awake.clone().min().copied(), max: awake.max().copied(), ..info })
    }

    /// Rejects a limit that may be 1000 W or more. The library reads only nine digits of the
    /// microwatts, so 1000 W comes back as 100 W.
    ///
    /// # Errors
    ///
    /// - `InvalidData` up to 6.2, if the limit may be 1000 W or more.
    pub(crate) fn cap_of_ten_digits(
        &self,
        _sensor: u32,
        cap: Result<PowerCap, Error>,
    ) -> Result<PowerCap, Error> {
        let cap = cap?;
        if cap.default.max(cap.max) >= Microwatts::from_watts(1000) {
            let message = "this release cannot read a power limit that may be 1000 W or more";
            return Err(error(ErrorKind::InvalidData, "amdsmi_get_power_cap_info", message));
        }
        Ok(cap)
    }

    /// Drops the power limit wherever `power_cap` fails, as it does for `cap_of_ten_digits`.
    pub(crate) fn limit_of_ten_digits(
        &self,
        info: Result<PowerInfo, Error>,
    ) -> Result<PowerInfo, Error> {
        info.map(|info| PowerInfo {
            power_limit: info.power_limit.filter(|_| self.power_cap(0).is_ok()),
            ..info
        })
    }

    /// Drops a missing limit, which some releases report with the 16-bit "no value" marker.
    pub(crate) fn narrow_limit_marker(
        &self,
        info: Result<PowerInfo, Error>,
    ) -> Result<PowerInfo, Error> {
        info.map(|info| PowerInfo {
            power_limit: info.power_limit.filter(|limit| limit.get() != u64::from(NO_VALUE)),
            ..info
        })
    }

    /// Scales the firmware's time, as the rule for `Metrics::firmware_timestamp` does. The library
    /// copies it from that field.
    pub(crate) fn unscaled_firmware_time(
        &self,
        sample: Result<Violations, Error>,
    ) -> Result<Violations, Error> {
        let sample = sample?;
        if self.metrics_header()?.content_revision < 8 {
            return Ok(sample);
        }
        let is_certain = !self.session.release().candidates().contains(&"7.0");
        let scaled =
            sample.firmware_time.filter(|_| is_certain).and_then(|time| time.get().checked_mul(10));
        Ok(Violations { firmware_time: scaled.map(Nanoseconds::new), ..sample })
    }

    /// Reads the decoder counters from the metrics table. The library writes each engine one slot
    /// too far, and loses the last.
    pub(crate) fn decoder_counters(
        &self,
        _: &[UtilizationKind],
        all: Result<Utilization, Error>,
    ) -> Result<Utilization, Error> {
        let mut all = all?;
        for counter in &mut all.counters {
            if ![UtilizationKind::Decoder, UtilizationKind::FineDecoder].contains(&counter.kind) {
                continue;
            }
            let engines = self.metrics()?.vcn_activity.into_iter().flatten().flatten();
            let engines: Vec<u64> = engines.map(|activity| activity.get()).collect();
            counter.value = engines.iter().sum::<u64>().checked_div(engines.len() as u64);
            let shown =
                engines.into_iter().filter(|_| counter.kind == UtilizationKind::FineDecoder);
            counter.fine_values = Some(shown.map(Some).collect());
        }
        Ok(all)
    }
}
