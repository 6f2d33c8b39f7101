//! Quantities that carry their unit.
//!
//! Each is a 64-bit integer in a unit fine enough for every vendor's readings. `get()` returns that
//! integer, serde serialises it, and `Display` prints it with the unit's symbol.

use std::fmt;

use crate::safe::{Decode, Encode, Value};
use crate::{Error, Release};

macro_rules! unit {
    ($(#[$doc:meta])* $name:ident($integer:ty), $symbol:literal
     $(, $(#[$float_doc:meta])* $float:ident = $divisor:literal)?) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name($integer);

        impl $name {
            /// Creates a quantity from a number in this unit.
            pub const fn new(value: $integer) -> Self {
                Self(value)
            }

            /// The number in this unit.
            pub const fn get(self) -> $integer {
                self.0
            }

            $($(#[$float_doc])*
            pub fn $float(self) -> f64 {
                self.0 as f64 / $divisor
            })?
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                // `pad` would cut the text to a precision; `pad_integral` only aligns it.
                let text = format!("{} {}", self.0, $symbol);
                f.pad_integral(!text.starts_with('-'), "", text.trim_start_matches('-'))
            }
        }

        #[cfg(feature = "serde")]
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.0.serialize(serializer)
            }
        }

        impl Decode for $name {
            #[inline]
            fn decode(value: Value<'_>, release: &Release) -> Result<Self, Error> {
                <$integer>::decode(value, release).map(Self)
            }
        }

        impl Encode for $name {
            fn encode(self, _: &Release) -> Result<i128, Error> {
                Ok(self.0.into())
            }
        }
    };
}

unit! {
    /// An amount of memory or data.
    Bytes(u64), "B"
}
unit! {
    /// A frequency.
    Hertz(u64), "Hz",
    /// The frequency in megahertz.
    megahertz = 1e6
}
unit! {
    /// A temperature, in thousandths of a degree Celsius.
    Millicelsius(i64), "m°C",
    /// The temperature in degrees Celsius.
    celsius = 1e3
}
unit! {
    /// Power.
    Microwatts(u64), "µW",
    /// The power in watts.
    watts = 1e6
}
unit! {
    /// A voltage.
    Millivolts(i64), "mV",
    /// The voltage in volts.
    volts = 1e3
}
unit! {
    /// A span or point of time on a device's or driver's clock.
    Nanoseconds(u64), "ns",
    /// The time in seconds.
    seconds = 1e9
}
unit! {
    /// A percentage.
    Percent(u64), "%"
}
unit! {
    /// A speed of rotation, in revolutions a minute.
    Rpm(u64), "rpm"
}

impl Hertz {
    /// Converts from megahertz.
    pub const fn from_megahertz(megahertz: u32) -> Self {
        Self(megahertz as u64 * 1_000_000)
    }
}

impl Microwatts {
    /// Converts from watts.
    pub const fn from_watts(watts: u32) -> Self {
        Self(watts as u64 * 1_000_000)
    }
}

impl Millicelsius {
    /// Converts from degrees Celsius.
    pub const fn from_celsius(degrees: i32) -> Self {
        Self(degrees as i64 * 1000)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quantity_displays_its_integer_and_unit_whole() {
        assert_eq!(Millicelsius::new(-273_150).to_string(), "-273150 m°C");
        assert_eq!(format!("{:>8.1}|", Percent::new(73)), "    73 %|");
        assert_eq!(Millicelsius::new(45_500).celsius(), 45.5);
    }
}
