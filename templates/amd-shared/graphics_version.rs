use std::fmt;

/// The instruction set of a GPU. It displays as compilers name it: `gfx90a`, `gfx1100`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("gfx{}{}{:x}", self.major, self.minor, self.stepping))
    }
}

impl GraphicsVersion {
    /// Decodes any of the three encodings. Later releases read the name's digits as hexadecimal.
    /// Earlier ones add its parts up in decimal, with one more digit if the minor version is 0. For
    /// major versions 7 to 16 the three ranges do not overlap, so this works even if the release is
    /// uncertain.
    #[inline]
    pub(super) fn from_number(number: u32) -> Option<Self> {
        let (major, minor, stepping) = match number {
            0x700..=0x9ff | 0x1000..=0x16ff => {
                ((number >> 12) * 10 + (number >> 8 & 0xf), number >> 4 & 0xf, number & 0xf)
            }
            700..=1699 => (number / 100, number / 10 % 10, number % 10),
            7000..=16_999 => (number / 1000, 0, number % 1000),
            _ => return None,
        };
        (minor < 10 && stepping < 16).then_some(Self { major, minor, stepping })
    }
}
