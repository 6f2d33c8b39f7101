use std::fmt;

use bindsmith_runtime::safe::error;

use crate::{Device, Error, ErrorKind};

/// The instruction set of a GPU. It displays as compilers name it: `gfx90a`, `gfx1100`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct GraphicsVersion {
    /// The 9 of `gfx90a`.
    pub major: u32,
    /// The 0 of `gfx90a`.
    pub minor: u32,
    /// The 10 of `gfx90a`.
    pub stepping: u32,
}

impl fmt::Display for GraphicsVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("gfx{}{}{:x}", self.major, self.minor, self.stepping))
    }
}

impl Device {
    /// Reads which instruction set the device has.
    ///
    /// Releases: {rsmi_dev_target_graphics_version_get}.
    #[doc(alias = "rsmi_dev_target_graphics_version_get")]
    pub fn graphics_version(&self) -> Result<GraphicsVersion, Error> {
        let number = self.encoded_graphics_version()?;
        u32::try_from(number).ok().and_then(decode).ok_or_else(|| {
            let message = format!("the library gave {number}, which is no graphics version");
            error(ErrorKind::InvalidData, "rsmi_dev_target_graphics_version_get", message)
        })
    }
}

/// Decodes any of the three encodings. Later releases read the name's digits as hexadecimal.
/// Earlier ones add its parts up in decimal, with one more digit if the minor version is 0. For
/// major versions 7 to 16 the three ranges do not overlap, so this works even if the release is
/// uncertain.
fn decode(number: u32) -> Option<GraphicsVersion> {
    let (major, minor, stepping) = match number {
        0x700..=0x9ff | 0x1000..=0x16ff => {
            ((number >> 12) * 10 + (number >> 8 & 0xf), number >> 4 & 0xf, number & 0xf)
        }
        700..=1699 => (number / 100, number / 10 % 10, number % 10),
        7000..=16_999 => (number / 1000, 0, number % 1000),
        _ => return None,
    };
    (minor < 10 && stepping < 16).then_some(GraphicsVersion { major, minor, stepping })
}
