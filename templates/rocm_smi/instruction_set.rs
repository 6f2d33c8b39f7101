use bindsmith_runtime::safe::error;

use crate::{Device, Error, ErrorKind, GraphicsVersion};

/// # Names and identifiers
impl Device {
    /// Reads which instruction set the device has.
    ///
    /// Releases: {rsmi_dev_target_graphics_version_get}.
    ///
    /// # Errors
    ///
    /// - `InvalidData` if the library's number is no graphics version.
    /// - Any that a call into the library can give.
    ///
    /// # Examples
    ///
    /// ```
    /// # let smi = rocm_smi::RocmSmi::from_fake(&rocm_smi::fake::Fake::mi300_node());
    /// # let gpu = smi.device(0)?;
    /// assert_eq!(gpu.graphics_version()?.to_string(), "gfx942");
    /// # Ok::<(), rocm_smi::Error>(())
    /// ```
    #[doc(alias = "rsmi_dev_target_graphics_version_get")]
    #[inline]
    pub fn graphics_version(&self) -> Result<GraphicsVersion, Error> {
        answerable!(self.graphics_version());
        let number = self.encoded_graphics_version()?;
        u32::try_from(number).ok().and_then(GraphicsVersion::from_number).ok_or_else(|| {
            let message = format!("the library gave {number}, which is no graphics version");
            error(ErrorKind::InvalidData, "rsmi_dev_target_graphics_version_get", message)
        })
    }
}
