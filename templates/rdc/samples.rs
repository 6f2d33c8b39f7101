//! Keeps back the samples that are no readings, or no new ones.

use bindsmith_runtime::safe::{error, is_held_to};
use bindsmith_runtime::table::until;

use super::history::milliseconds;
use crate::sys::releases::V7_11;
use crate::{Error, ErrorKind, Field, FieldValue, RdcSession, Sample, SampleAndCursor, Unit};

/// AMD SMI's marks for "no value" in 16 and 32 bits.
pub(super) const MARKS: [i64; 2] = [u16::MAX as i64, u32::MAX as i64];

/// Whether the library has passed on AMD SMI's mark for "no value" as a reading.
fn is_mark(Sample { field, value, .. }: &Sample) -> bool {
    let number = match value {
        FieldValue::Integer(number) => *number,
        FieldValue::String(text) if *field == Field::Uuid => {
            return text == "N/A"
                || text.trim_start_matches("0x").chars().all(|digit| "fF".contains(digit));
        }
        _ => return false,
    };
    match (field, field.unit()) {
        (Field::PowerUsage, _) => MARKS.contains(&(number / 1_000_000)),
        // It is a percentage of the highest bandwidth, and either can be a mark.
        (Field::GpuMemoryCurBandwidth, _) => !(0..MARKS[0]).contains(&number),
        (Field::GpuPartitionCount | Field::OamId, _) | (_, Some(Unit::Percent)) => {
            MARKS.contains(&number)
        }
        (_, Some(Unit::Count) | None) => [-1, MARKS[1]].contains(&number),
        _ => number == -1,
    }
}

impl RdcSession {
    /// Keeps back a mark, and a sample that is out of date.
    ///
    /// # Errors
    ///
    /// - `NotFound` if the GPU has no value for the field, or no sample has been taken since the
    ///   daemon was lost or the watch was set up again.
    pub(crate) fn if_a_new_reading(
        &self,
        gpu: u32,
        field: Field,
        outcome: Result<Sample, Error>,
    ) -> Result<Sample, Error> {
        let refuse =
            |message| Err(error(ErrorKind::NotFound, "rdc_field_get_latest_value", message));
        let (sample, mut state) = (outcome?, self.state());
        if is_mark(&sample) {
            return refuse("the GPU has no value for this field");
        }
        // Equality is tested, since the daemon's clock may have been set back.
        if state.outdated.get(&(gpu, field)) == Some(&sample.time) {
            return refuse(
                "no sample has been taken since the daemon was lost or the watch set up again",
            );
        }
        if self.is_remote() {
            state.seen.insert((gpu, field), sample.time);
        }
        Ok(sample)
    }

    /// `latest` gives none of the samples that these GPUs and fields have now.
    pub(super) fn outdate_samples(&self, gpus: &[u32], fields: &[Field]) {
        for key in gpus.iter().flat_map(|gpu| fields.iter().map(|field| (*gpu, *field))) {
            if let Ok(sample) = self.uncorrected_latest(key.0, key.1) {
                self.state().outdated.insert(key, sample.time);
            }
        }
    }

    /// Passes over marks. The library's cursor stands still at two samples of one millisecond.
    ///
    /// # Errors
    ///
    /// - `NotFound` if no sample from that time on has a value.
    pub(crate) fn next_reading(
        &self,
        gpu: u32,
        field: Field,
        mut since: u64,
        mut outcome: Result<SampleAndCursor, Error>,
    ) -> Result<SampleAndCursor, Error> {
        let newest = || self.uncorrected_latest(gpu, field).map(|sample| milliseconds(sample.time));
        let mut last = None;
        loop {
            let SampleAndCursor { next, sample } = outcome?;
            since = next.max(since.max(milliseconds(sample.time)).saturating_add(1));
            if !is_mark(&sample) {
                return Ok(SampleAndCursor { next: since, sample });
            }
            // Marks may come as fast as they are read, so the search needs an end.
            if since > *last.insert(last.map_or_else(newest, Ok)?) {
                return Err(error(
                    ErrorKind::NotFound,
                    "rdc_field_get_value_since",
                    "no later sample has a value",
                ));
            }
            outcome = self.uncorrected_sample_since(gpu, field, since);
        }
    }

    /// Before 7.11 each reading of the retired pages has room for one, and AMD SMI writes them all.
    pub(super) fn check_retired_pages(&self, function: &'static str) -> Result<(), Error> {
        let may_overrun = self.is_remote() || is_held_to(&self.release(), until(V7_11 - 1));
        let message =
            "counting retired pages this way crashes RDC before 7.11: watch `HealthRetiredPageNum`";
        if may_overrun { Err(error(ErrorKind::NotSupported, function, message)) } else { Ok(()) }
    }
}
