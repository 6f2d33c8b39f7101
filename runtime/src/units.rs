//! Quantities that carry their unit.
//!
//! Each is a 64-bit integer in a unit fine enough for every vendor's readings. `get()` returns that
//! integer, serde serialises it, and `Display` prints it with the unit's symbol. Quantities of one
//! unit compare, add and subtract as their integers do, overflow included.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Sub, SubAssign};
use std::time::Duration;

use crate::safe::{Decode, Encode, Value, rejection};
use crate::{Error, Release};

macro_rules! operator {
    ($name:ident, $trait:ident::$method:ident, $assigning:ident::$assign:ident, $sign:tt) => {
        impl $trait for $name {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(self.0 $sign other.0)
            }
        }

        impl $assigning for $name {
            #[inline]
            fn $assign(&mut self, other: Self) {
                *self = Self(self.0 $sign other.0);
            }
        }
    };
}

macro_rules! unit {
    ($(#[$doc:meta])* $name:ident($integer:ty), $symbol:literal
     $(, $(#[$float_doc:meta])* $float:ident = $divisor:literal)?) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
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

            /// The difference, or `None` if that does not fit, as when a counter has started again.
            #[inline]
            pub fn checked_sub(self, other: Self) -> Option<Self> {
                self.0.checked_sub(other.0).map(Self)
            }

            $($(#[$float_doc])*
            #[inline]
            pub fn $float(self) -> f64 {
                self.0 as f64 / $divisor
            })?
        }

        operator!($name, Add::add, AddAssign::add_assign, +);
        operator!($name, Sub::sub, SubAssign::sub_assign, -);

        impl Sum for $name {
            fn sum<I: Iterator<Item = Self>>(quantities: I) -> Self {
                Self(quantities.map(Self::get).sum())
            }
        }

        impl<'a> Sum<&'a Self> for $name {
            fn sum<I: Iterator<Item = &'a Self>>(quantities: I) -> Self {
                quantities.copied().sum()
            }
        }

        impl fmt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                // `pad` would cut the text to a precision; `pad_integral` only aligns it.
                let text = format!("{} {}", self.0, $symbol);
                f.pad_integral(!text.starts_with('-'), "", text.trim_start_matches('-'))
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

impl From<Nanoseconds> for Duration {
    #[inline]
    fn from(time: Nanoseconds) -> Self {
        Self::from_nanos(time.0)
    }
}

/// It fails for more than 584 years.
impl TryFrom<Duration> for Nanoseconds {
    type Error = Error;

    #[inline]
    fn try_from(time: Duration) -> Result<Self, Error> {
        let too_long = |_| rejection(format!("{time:?} is too long to count in nanoseconds"));
        time.as_nanos().try_into().map(Self).map_err(too_long)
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

    #[test]
    fn quantities_add_up_and_times_convert() {
        let mut total: Microwatts = [100, 250].map(Microwatts::from_watts).iter().sum();
        total -= Microwatts::from_watts(50);
        assert_eq!(total + Microwatts::new(1), Microwatts::new(300_000_001));
        assert_eq!(Bytes::new(1).checked_sub(Bytes::new(2)), None);
        assert_eq!(Duration::from(Nanoseconds::new(1_500)), Duration::from_nanos(1_500));
        assert!(Nanoseconds::try_from(Duration::MAX).is_err());
    }
}
