//! The samples of a field, one after another.

use std::iter::FusedIterator;
use std::ops::RangeInclusive;
use std::time::{SystemTime, UNIX_EPOCH};

use crate::{Error, ErrorKind, Field, RdcSession, Sample, SampleAndCursor};

/// The samples of one field, oldest first. It ends at the sample that was newest when it was
/// created.
///
/// Of several samples in one millisecond, the library gives only the first. Each step copies all
/// that the field has stored, so keep that to some thousands.
#[derive(Clone, Debug)]
pub struct History {
    rdc: RdcSession,
    gpu: u32,
    field: Field,
    /// The time range that is still to be read, in milliseconds since 1970. Every step shortens it.
    remaining: Option<RangeInclusive<u64>>,
}

/// Milliseconds since 1970, rounded up so that a range which starts here has no sample before
/// `time`.
pub(super) fn milliseconds(time: SystemTime) -> u64 {
    let since = time.duration_since(UNIX_EPOCH).unwrap_or_default();
    since.as_nanos().div_ceil(1_000_000).try_into().unwrap_or(u64::MAX)
}

pub(super) fn none_if_not_found<T>(outcome: Result<T, Error>) -> Result<Option<T>, Error> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// # Fields and their samples
impl RdcSession {
    /// The samples of a field that were taken at `since` or later, and are still kept.
    ///
    /// Releases: {rdc_field_get_value_since}.
    ///
    /// # Errors
    ///
    /// Those of [`latest`](Self::latest), except `NotFound`: a field with no sample has an empty
    /// history. A step of the iterator can fail as [`sample_since`](Self::sample_since) does, which
    /// ends it.
    ///
    /// # Examples
    ///
    /// ```
    /// use std::time::UNIX_EPOCH;
    ///
    /// use rocm_rdc::{Field, FieldValue};
    ///
    /// # let fake = rocm_rdc::fake::Fake::new();
    /// # fake.add_device().on_reading(|_| Ok(rocm_rdc::FieldValue::Integer(61_000)));
    /// # let library = rocm_rdc::Rdc::from_fake(&fake);
    /// # let rdc = library.start_embedded(rocm_rdc::Mode::Manual)?;
    /// # let second = std::time::Duration::from_secs(1);
    /// # let gpus = rdc.create_gpu_group("all", &[0])?;
    /// # let fields = rdc.create_field_group("heat", &[Field::GpuTemp])?;
    /// # let _watch = gpus.watch(&fields, second, 60 * second, 60)?;
    /// # rdc.update()?;
    /// // A watch has sampled the field for a while.
    /// let samples: Vec<_> = rdc.history(0, Field::GpuTemp, UNIX_EPOCH)?.collect::<Result<_, _>>()?;
    /// assert_eq!(samples[0].value, FieldValue::Integer(61_000));
    /// assert!(samples[0].time < samples[1].time);
    /// # Ok::<(), rocm_rdc::Error>(())
    /// ```
    pub fn history(&self, gpu: u32, field: Field, since: SystemTime) -> Result<History, Error> {
        let newest = none_if_not_found(self.uncorrected_latest(gpu, field))?;
        let remaining = newest.map(|newest| milliseconds(since)..=milliseconds(newest.time));
        Ok(History { rdc: self.clone(), gpu, field, remaining })
    }
}

impl Iterator for History {
    type Item = Result<Sample, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let remaining = self.remaining.take().filter(|remaining| !remaining.is_empty())?;
        let found =
            none_if_not_found(self.rdc.sample_since(self.gpu, self.field, *remaining.start()));
        let SampleAndCursor { next, sample } = match found.transpose()? {
            Ok(found) => found,
            Err(error) => return Some(Err(error)),
        };
        self.remaining = Some(next..=*remaining.end());
        remaining.contains(&milliseconds(sample.time)).then_some(Ok(sample))
    }
}

impl FusedIterator for History {}
