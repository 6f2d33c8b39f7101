use std::time::Duration;

use bindsmith_runtime::safe::error;

use crate::{Error, ErrorKind, FieldGroup, GpuGroup};

/// The library counts the samples in a signed integer, and corrupts memory beyond it.
const MAX_SAMPLES: u32 = i32::MAX as u32;
/// The library adds ages and periods to its clock, which must not overflow.
const MAX_DURATION: Duration = Duration::from_secs(u32::MAX as u64);

/// Samples some fields on some GPUs. It keeps both groups alive, and ends when it is dropped.
#[derive(Debug)]
#[doc(alias = "rdc_field_unwatch")]
#[must_use = "sampling ends when the watch is dropped"]
pub struct Watch {
    gpus: GpuGroup,
    fields: FieldGroup,
    is_owned: bool,
}

pub(super) fn microseconds(period: Duration) -> u64 {
    period.min(MAX_DURATION).as_micros() as u64
}

impl GpuGroup {
    /// Samples these fields on the group's GPUs, once a `period`.
    ///
    /// Samples are dropped once they are older than `keep_for` or more than `keep_samples`, which the
    /// library checks about once a second. Neither may be zero; their highest values mean no limit.
    /// Watches that overlap share their samples.
    ///
    /// Releases: {rdc_field_watch}.
    #[doc(alias = "rdc_field_watch")]
    pub fn watch(
        &self,
        fields: &FieldGroup,
        period: Duration,
        keep_for: Duration,
        keep_samples: u32,
    ) -> Result<Watch, Error> {
        let refuse = |reason| Err(error(ErrorKind::InvalidArgument, "rdc_field_watch", reason));
        if fields.0.rdc != self.0.rdc {
            return refuse("the groups come from different sessions");
        }
        if keep_for.is_zero() || keep_samples == 0 {
            return refuse("a limit of zero would keep no sample");
        }
        let (seconds, samples) =
            (keep_for.min(MAX_DURATION).as_secs_f64(), keep_samples.min(MAX_SAMPLES));
        self.0.rdc.start_watch(self.id(), fields.id(), microseconds(period), seconds, samples)?;
        Ok(Watch { gpus: self.clone(), fields: fields.clone(), is_owned: true })
    }
}

impl Watch {
    /// Leaves the watch, and both of its groups, in the daemon.
    pub fn detach(mut self) {
        self.is_owned = false;
        self.gpus.detach();
        self.fields.detach();
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        if self.is_owned {
            // A drop cannot report a failure.
            let _ = self.gpus.0.rdc.end_watch(self.gpus.id(), self.fields.id());
        }
    }
}
