//! PCI addresses.

use std::fmt;
use std::str::FromStr;

use crate::safe::{Decode, Encode, Value, rejection};
use crate::{Error, Release};

/// Where a device is on the PCI bus. It displays as Linux writes it: `0000:03:00.0`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

/// From `0000:03:00.0`, or from `03:00.0` for domain 0, in either case.
impl FromStr for PciAddress {
    type Err = Error;

    #[inline]
    fn from_str(text: &str) -> Result<Self, Error> {
        let number = |digits: &str| {
            // `from_str_radix` alone would take a sign.
            u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
        };
        let below = |digits, end| u8::try_from(number(digits).filter(|number| *number < end)?).ok();
        let parse = || {
            let (rest, function) = text.split_once('.')?;
            let (rest, device) = rest.rsplit_once(':')?;
            let (domain, bus) = rest.split_once(':').unwrap_or(("0", rest));
            let (bus, device, function) =
                (below(bus, 256)?, below(device, 32)?, below(function, 8)?);
            Some(Self { domain: number(domain)?, bus, device, function })
        };
        parse().ok_or_else(|| rejection(format!("{text:?} is no PCI address such as 0000:03:00.0")))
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

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for PciAddress {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;

    #[test]
    fn an_address_parses_as_linux_and_lspci_write_it() {
        let address = PciAddress { domain: 0x10000, bus: 0xc3, device: 0x1f, function: 7 };
        assert_eq!(address.to_string().parse(), Ok(address));
        assert_eq!("C3:1F.7".parse(), Ok(PciAddress { domain: 0, ..address }));
        for text in
            ["", "03:00", "03:20.0", "03:00.8", "100:00.0", "+3:00.0", "0:0:03:00.0", "03:00.0 "]
        {
            assert_eq!(
                text.parse::<PciAddress>().unwrap_err().kind(),
                ErrorKind::InvalidArgument,
                "{text}"
            );
        }
    }
}
