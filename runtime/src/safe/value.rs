//! Conversions between what C holds and the types of a safe API.

use std::any::type_name;
use std::ffi::CStr;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::array::Array;
use super::handle::GivenHandle;
use super::record::Record;
use super::{Buffer, Call};
use crate::{Error, ErrorKind, Release};

/// Something that C wrote, before it has a Rust type.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    Integer(i128),
    Float(f64),
    /// Characters, up to the first NUL if there is one.
    Text(&'a [u8]),
    Struct(Filled<'a>),
    Array(Array<'a>),
    Handle(GivenHandle<'a>),
    /// The "no value" marker.
    Missing,
    /// It cannot be read. The text says what the library gave.
    Invalid(&'static str),
}

/// The call that gave a value. Handles, pointers and tags can be read only with it.
pub(super) type Origin<'a> = Option<&'a Call<'a>>;

/// The bytes of a struct that C filled. Only this crate can create one, since decoding may follow
/// pointers in it.
#[derive(Clone, Copy)]
pub struct Filled<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) call: Origin<'a>,
}

/// A type that C's values are read into.
pub trait Decode: Sized {
    fn decode(value: Value<'_>, release: &Release) -> Result<Self, Error>;

    /// Whether this means "no value" without being the marker, as a struct may through one of its
    /// fields.
    fn is_missing(_value: Value<'_>, _release: &Release) -> bool {
        false
    }

    /// The result for an array of this many "no value" markers, or `None` if there is no shortcut.
    fn all_missing(_length: usize) -> Option<Vec<Self>> {
        None
    }
}

/// A type that is passed to C as an integer.
pub trait Encode {
    fn encode(self, release: &Release) -> Result<i128, Error>;
}

impl<'a> Value<'a> {
    #[inline]
    pub(crate) fn integer(self) -> Result<i128, Error> {
        match self {
            Self::Integer(number) => Ok(number),
            _ => Err(self.type_mismatch("number")),
        }
    }

    pub fn record(self, release: &'a Release) -> Result<Record<'a>, Error> {
        match self {
            Self::Struct(Filled { bytes, call }) => Ok(Record { bytes, release, call }),
            _ => Err(self.type_mismatch("struct")),
        }
    }

    pub fn handle(self) -> Result<GivenHandle<'a>, Error> {
        match self {
            Self::Handle(handle) => Ok(handle),
            _ => Err(self.type_mismatch("handle")),
        }
    }

    #[cold]
    fn type_mismatch(self, expected: &str) -> Error {
        match self {
            Self::Missing => Error::new(ErrorKind::NotSupported, "the library has no value for it"),
            Self::Invalid(what) => {
                Error::new(ErrorKind::InvalidData, format!("the library gave {what}"))
            }
            _ => Error::new(ErrorKind::InvalidData, format!("the library gave no {expected}")),
        }
    }
}

impl<'a> From<&'a Buffer> for Value<'a> {
    fn from(buffer: &'a Buffer) -> Self {
        Self::Struct(Filled { bytes: buffer.bytes(), call: None })
    }
}

impl<'a> From<&'a CStr> for Value<'a> {
    fn from(text: &'a CStr) -> Self {
        Self::Text(text.to_bytes())
    }
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Value<'_> {
            fn from(number: $integer) -> Self {
                Self::Integer(number as i128)
            }
        }

        impl Decode for $integer {
            #[inline]
            fn decode(value: Value<'_>, _: &Release) -> Result<Self, Error> {
                let number = value.integer()?;
                number.try_into().map_err(|_| out_of_range(number, type_name::<Self>()))
            }
        }

        impl Encode for $integer {
            fn encode(self, _: &Release) -> Result<i128, Error> {
                Ok(self as i128)
            }
        }
    )*};
}

integers!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

#[cold]
fn out_of_range(number: i128, expected: &str) -> Error {
    let message = format!("the library gave {number}, which is outside the range of {expected}");
    Error::new(ErrorKind::InvalidData, message)
}

macro_rules! floats {
    ($($float:ty),*) => {$(
        impl From<$float> for Value<'_> {
            fn from(number: $float) -> Self {
                Self::Float(number.into())
            }
        }

        impl Decode for $float {
            fn decode(value: Value<'_>, _: &Release) -> Result<Self, Error> {
                match value {
                    Value::Float(number) => Ok(number as $float),
                    _ => Err(value.type_mismatch("floating-point number")),
                }
            }
        }
    )*};
}

floats!(f32, f64);

impl Decode for bool {
    fn decode(value: Value<'_>, _: &Release) -> Result<Self, Error> {
        Ok(value.integer()? != 0)
    }
}

impl Encode for bool {
    fn encode(self, _: &Release) -> Result<i128, Error> {
        Ok(self.into())
    }
}

/// Decodes nanoseconds since 1970.
impl Decode for SystemTime {
    fn decode(value: Value<'_>, _: &Release) -> Result<Self, Error> {
        const BILLION: i128 = 1_000_000_000;
        let number = value.integer()?;
        let seconds = u64::try_from(number.div_euclid(BILLION)).ok();
        let since =
            seconds.map(|seconds| Duration::new(seconds, number.rem_euclid(BILLION) as u32));
        since
            .and_then(|since| UNIX_EPOCH.checked_add(since))
            .ok_or_else(|| out_of_range(number, "a time"))
    }

    /// An invalid time counts as missing, so that garbage in an unused row does not fail the other
    /// rows.
    fn is_missing(value: Value<'_>, release: &Release) -> bool {
        Self::decode(value, release).is_err()
    }
}

/// Encodes nanoseconds since 1970.
impl Encode for SystemTime {
    fn encode(self, _: &Release) -> Result<i128, Error> {
        Ok(match self.duration_since(UNIX_EPOCH) {
            Ok(since) => since.as_nanos() as i128,
            Err(before) => -(before.duration().as_nanos() as i128),
        })
    }
}

impl Decode for String {
    fn decode(value: Value<'_>, _: &Release) -> Result<Self, Error> {
        match value {
            Value::Text(bytes) => Ok(String::from_utf8_lossy(before_nul(bytes)).into_owned()),
            _ => Err(value.type_mismatch("text")),
        }
    }
}

pub(super) fn before_nul(bytes: &[u8]) -> &[u8] {
    bytes.split(|byte| *byte == 0).next().unwrap_or_default()
}

impl<T: Decode> Decode for Option<T> {
    #[inline]
    fn decode(value: Value<'_>, release: &Release) -> Result<Self, Error> {
        match value {
            Value::Missing => Ok(None),
            value if T::is_missing(value, release) => Ok(None),
            value => T::decode(value, release).map(Some),
        }
    }

    #[inline]
    fn all_missing(length: usize) -> Option<Vec<Self>> {
        Some((0..length).map(|_| None).collect())
    }
}

/// An element that can fail by itself, without failing its list.
impl<T: Decode> Decode for Result<T, Error> {
    fn decode(value: Value<'_>, release: &Release) -> Result<Self, Error> {
        Ok(T::decode(value, release))
    }
}

impl<T: Decode> Decode for Vec<T> {
    fn decode(value: Value<'_>, release: &Release) -> Result<Self, Error> {
        match value {
            Value::Array(array) => array.decode(release),
            _ => Err(value.type_mismatch("array")),
        }
    }
}
