use std::fmt;

use crate::{AmdSmi, Error, RawVersion};

/// The library's own version, which is not that of ROCm. It displays as `27.1.0`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct LibraryVersion {
    /// The first number, which up to 6.3 is a year.
    pub major: u32,
    /// The second number.
    pub minor: u32,
    /// The third number.
    pub patch: u32,
}

impl fmt::Display for LibraryVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}.{}.{}", self.major, self.minor, self.patch))
    }
}

/// # Sockets, processors and the library
impl AmdSmi {
    /// Reads the library's own version. `release` gives that of ROCm.
    ///
    /// Releases: {amdsmi_get_lib_version}.
    ///
    /// # Errors
    ///
    /// Any that a call into the library can give.
    #[doc(alias = "amdsmi_get_lib_version")]
    pub fn library_version(&self) -> Result<LibraryVersion, Error> {
        answerable!(self.library_version());
        let RawVersion { year, major, minor, release, .. } = self.raw_version()?;
        // 6.4 repeats its first number as the year.
        let year = year.filter(|year| *year != major);
        let [major, minor, patch] =
            year.map_or([major, minor, release], |year| [year, major, minor]);
        Ok(LibraryVersion { major, minor, patch })
    }
}
