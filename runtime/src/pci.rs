//! PCI addresses.

use std::fmt;

use crate::safe::{Decode, Encode, Value, rejection};
use crate::{Error, Release};

/// Where a device is on the PCI bus. It displays as Linux writes it: `0000:03:00.0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PciAddress {
    /// The domain, or segment.
    pub domain: u32,
    /// The bus in that domain.
    pub bus: u8,
    /// The device on that bus, from 0 to 31.
    pub device: u8,
    /// The function of that device, from 0 to 7.
    pub function: u8,
}

impl fmt::Display for PciAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { domain, bus, device, function } = self;
        f.pad(&format!("{domain:04x}:{bus:02x}:{device:02x}.{function:x}"))
    }
}

/// The low 16 bits hold the bus, device and function, and the bits above them the domain.
impl Decode for PciAddress {
    fn decode(value: Value<'_>, release: &Release) -> Result<Self, Error> {
        let packed = u64::decode(value, release)?;
        let domain = u32::decode((packed >> 16).into(), release)?;
        let [low, bus, ..] = packed.to_le_bytes();
        Ok(Self { domain, bus, device: low >> 3, function: low & 0b111 })
    }
}

impl Encode for PciAddress {
    fn encode(self, _: &Release) -> Result<i128, Error> {
        if self.device > 31 || self.function > 7 {
            return Err(rejection(format!("{self} is no PCI address")));
        }
        let low = u16::from_le_bytes([self.device << 3 | self.function, self.bus]);
        Ok(i128::from(self.domain) << 16 | i128::from(low))
    }
}

/// Serialises as the `Display` text.
#[cfg(feature = "serde")]
impl serde::Serialize for PciAddress {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
