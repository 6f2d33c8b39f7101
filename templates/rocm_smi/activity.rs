use bindsmith_runtime::safe::error;

use crate::units::Percent;
use crate::{Device, Error, ErrorKind};

/// # Activity and the metrics table
impl Device {
    /// Reads how busy the video engines are.
    ///
    /// Releases: {rsmi_dev_activity_avg_mm_get}.
    ///
    /// # Errors
    ///
    /// - `NotSupported` if the device does not measure its video engines.
    /// - Those of [`activity`](Self::activity).
    #[doc(alias = "rsmi_dev_activity_avg_mm_get")]
    #[inline]
    pub fn multimedia_activity(&self) -> Result<Percent, Error> {
        answerable!(self.multimedia_activity());
        self.activity()?.multimedia.ok_or_else(|| {
            let message = "the device does not measure its video engines";
            error(ErrorKind::NotSupported, "rsmi_dev_activity_metric_get", message)
        })
    }
}
