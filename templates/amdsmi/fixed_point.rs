//! The binary fractions of a CPU's metrics table.

use std::fmt;

use bindsmith_runtime::safe::{Decode, Value};

use crate::{Error, Release};

/// A number in steps of 1/1024. The field that holds it names its unit.
///
/// It is displayed and serialised as [`to_f64`](Self::to_f64) gives it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FixedPoint(i128);

/// An energy, in steps of 1/65536 of a joule.
///
/// It is displayed and serialised in joules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CpuEnergy(u64);

impl FixedPoint {
    /// The step that is nearest to `number`.
    pub fn from_f64(number: f64) -> Self {
        Self((number * 1024.0).round() as i128)
    }

    /// The number.
    pub fn to_f64(self) -> f64 {
        self.0 as f64 / 1024.0
    }

    /// The number of steps, for an exact difference between two large sums.
    pub fn steps(self) -> i128 {
        self.0
    }
}

impl CpuEnergy {
    /// The step that is nearest to `joules`.
    pub fn from_joules(joules: f64) -> Self {
        Self((joules * 65536.0).round() as u64)
    }

    /// The energy in joules.
    pub fn joules(self) -> f64 {
        self.0 as f64 / 65536.0
    }

    /// The number of steps, for an exact difference between two large totals.
    pub fn steps(self) -> u64 {
        self.0
    }
}

impl Decode for FixedPoint {
    fn decode(value: Value<'_>, release: &Release) -> Result<Self, Error> {
        // The table has signed and unsigned numbers of 64 bits.
        let signed = i64::decode(value, release).map(i128::from);
        signed.or_else(|_| u64::decode(value, release).map(i128::from)).map(Self)
    }
}

impl Decode for CpuEnergy {
    fn decode(value: Value<'_>, release: &Release) -> Result<Self, Error> {
        u64::decode(value, release).map(Self)
    }
}

impl fmt::Display for FixedPoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_f64().fmt(f)
    }
}

impl fmt::Display for CpuEnergy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.joules().fmt(f).and_then(|()| f.write_str(" J"))
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for FixedPoint {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(self.to_f64())
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for CpuEnergy {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(self.joules())
    }
}

/// From the nearest step to a number.
#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for FixedPoint {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        f64::deserialize(deserializer).map(Self::from_f64)
    }
}

/// From the nearest step to a number of joules.
#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for CpuEnergy {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        f64::deserialize(deserializer).map(Self::from_joules)
    }
}
