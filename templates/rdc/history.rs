use std::iter::FusedIterator;
use std::ops::RangeInclusive;
use std::time::{SystemTime, UNIX_EPOCH};

use crate::{Error, ErrorKind, Field, RdcSession, Sample, SampleAndCursor};

/// The samples of one field, oldest first. It ends with the one that was newest when it was made.
///
/// Of several samples in one millisecond, the library gives only the first.
#[derive(Clone, Debug)]
pub struct History {
    rdc: RdcSession,
    gpu: u32,
    field: Field,
    /// The milliseconds since 1970 that are still to be read. Every step shortens it.
    left: Option<RangeInclusive<u64>>,
}

/// Rounded up, so that no sample before `time` is at or after it.
fn milliseconds(time: SystemTime) -> u64 {
    let since = time.duration_since(UNIX_EPOCH).unwrap_or_default();
    since.as_nanos().div_ceil(1_000_000).try_into().unwrap_or(u64::MAX)
}

pub(super) fn unless_not_found<T>(outcome: Result<T, Error>) -> Result<Option<T>, Error> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some),
    }
}

impl RdcSession {
    /// The samples of a field that were taken at `since` or later, and are still kept.
    ///
    /// Releases: {rdc_field_get_value_since}.
    #[doc(alias = "rdc_field_get_value_since")]
    pub fn history(&self, gpu: u32, field: Field, since: SystemTime) -> Result<History, Error> {
        let newest = unless_not_found(self.latest(gpu, field))?;
        let left = newest.map(|newest| milliseconds(since)..=milliseconds(newest.time));
        Ok(History { rdc: self.clone(), gpu, field, left })
    }
}

impl Iterator for History {
    type Item = Result<Sample, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let left = self.left.take().filter(|left| !left.is_empty())?;
        let found = unless_not_found(self.rdc.sample_since(self.gpu, self.field, *left.start()));
        let SampleAndCursor { next, sample } = match found.transpose()? {
            Ok(found) => found,
            Err(error) => return Some(Err(error)),
        };
        let time = Some(milliseconds(sample.time)).filter(|time| left.contains(time))?;
        self.left = time.checked_add(1).map(|after| after.max(next)..=*left.end());
        Some(Ok(sample))
    }
}

impl FusedIterator for History {}
