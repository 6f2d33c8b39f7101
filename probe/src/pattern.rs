//! PCI addresses as people write them.

use std::fmt;
use std::str::FromStr;

use crate::{Error, PciAddress};

/// A PCI address that may lack its domain or function: `[DOMAIN:]BUS:DEVICE[.FUNCTION]`, in hexadecimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PciPattern {
    domain: Option<u32>,
    bus: u8,
    device: u8,
    function: Option<u8>,
}

impl PciPattern {
    /// Whether `address` matches every part that this pattern has.
    pub fn fits(self, address: PciAddress) -> bool {
        (self.bus, self.device) == (address.bus, address.device)
            && self.domain.is_none_or(|domain| domain == address.domain)
            && self.function.is_none_or(|function| function == address.function)
    }

    fn parse(text: &str) -> Option<Self> {
        let number = |digits: &str| {
            u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
        };
        let below =
            |limit, digits| number(digits).filter(|value| *value < limit).map(|value| value as u8);
        let (rest, function) = match text.split_once('.') {
            Some((rest, function)) => (rest, Some(below(8, function)?)),
            None => (text, None),
        };
        let (domain, bus, device) = match rest.split(':').collect::<Vec<_>>()[..] {
            [bus, device] => (None, bus, device),
            [domain, bus, device] => (Some(number(domain)?), bus, device),
            _ => return None,
        };
        Some(Self { domain, bus: below(256, bus)?, device: below(32, device)?, function })
    }
}

impl From<PciAddress> for PciPattern {
    fn from(PciAddress { domain, bus, device, function }: PciAddress) -> Self {
        Self { domain: Some(domain), bus, device, function: Some(function) }
    }
}

impl FromStr for PciPattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text.trim()).ok_or_else(|| Error::BadAddress(text.into()))
    }
}

impl fmt::Display for PciPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let domain = self.domain.map(|domain| format!("{domain:04x}:")).unwrap_or_default();
        let function = self.function.map(|function| format!(".{function}")).unwrap_or_default();
        f.pad(&format!("{domain}{:02x}:{:02x}{function}", self.bus, self.device))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_as_tools_write_them() {
        let read = |text: &str| text.parse::<PciPattern>().map(|pattern| pattern.to_string()).ok();
        assert_eq!(read("00000001:C4:00.0").as_deref(), Some("0001:c4:00.0"));
        assert_eq!(read("3:0").as_deref(), Some("03:00"));
        for bad in ["", "03", "100:00", "03:20", "03:00.8", "03:00.", "0:0:0:0", "+3:00", "g:0"] {
            assert_eq!(read(bad), None, "{bad}");
        }
    }
}
