//! What a call gets back from C, other than lists.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use super::value::{Filled, before_nul};
use super::{Buffer, Call, Decode, Place, Record, Value, Verdict};
use crate::{Error, ErrorKind};

/// Some functions report success with a different string when the right one does not fit, so the
/// first buffer is as large as a sysfs file can be.
const FIRST_TEXT_SIZE: usize = 4096;
const LARGEST_TEXT_SIZE: usize = 1 << 20;
/// A count above this is garbage, and must not be allocated for.
const LARGEST_COUNT: usize = 1 << 20;
const LARGEST_BYTE_COUNT: usize = 1 << 28;

/// The integer type through which C takes a capacity and returns a count.
pub trait Count: Copy + Default + TryFrom<i128> + Into<Value<'static>> {}
impl<T: Copy + Default + TryFrom<i128> + Into<Value<'static>>> Count for T {}

/// The most elements of this size that a list can have.
pub(super) fn largest_count(step: usize) -> usize {
    if step == 1 { LARGEST_BYTE_COUNT } else { LARGEST_COUNT }
}

pub(super) fn checked_count(count: impl Count) -> Result<usize, Error> {
    count_within(count, LARGEST_COUNT)
}

pub(super) fn count_within(count: impl Count, most: usize) -> Result<usize, Error> {
    let count = count.into().integer()?;
    usize::try_from(count).ok().filter(|count| *count <= most).ok_or_else(|| {
        Error::new(ErrorKind::InvalidData, format!("the library gave a count of {count}"))
    })
}

impl Call<'_> {
    /// Converts a result to its Rust type.
    #[inline]
    pub fn decode<'v, T: Decode>(&self, result: impl Into<Value<'v>>) -> Result<T, Error> {
        let value = match result.into() {
            Value::Struct(filled) => {
                Value::Struct(Filled { bytes: filled.bytes, call: Some(self) })
            }
            other => other,
        };
        self.own(T::decode(value, self.release()))
    }

    /// Converts a struct that C returned by value.
    pub fn decode_struct<T: Decode, C>(&self, result: MaybeUninit<C>) -> Result<T, Error> {
        self.decode(&Buffer::with_struct(result))
    }

    /// Converts a result whose unit, marker or bound is given in `places`.
    pub fn read<T: Decode>(&self, bytes: &[u8], places: &[Place]) -> Result<T, Error> {
        let record = Record { bytes, release: self.release(), call: Some(self) };
        self.own(record.field("the result", places).required())
    }

    /// Copies a string that the library owns.
    ///
    /// # Safety
    ///
    /// `text` must be null, or end in NUL.
    pub unsafe fn copy_text<T: Decode>(&self, text: *const c_char) -> Result<T, Error> {
        // SAFETY: the pointer is not null here, so the caller guarantees that it ends in NUL.
        let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) });
        self.decode(text.map_or(Value::Missing, Value::from))
    }

    /// Reads a string. `fill` gets a buffer and its length, and is called again with a larger
    /// buffer while the string does not fit.
    pub fn text<T: Decode, L: TryFrom<i128>>(
        &self,
        fill: impl FnMut(*mut c_char, L) -> Result<(), Error>,
    ) -> Result<T, Error> {
        self.grown_text(LARGEST_TEXT_SIZE, fill, |text| self.decode(Value::Text(text)))
    }

    /// Like [`Self::text`], where `places` say which texts mean "no value".
    pub fn text_unless_blank<T: Decode, L: TryFrom<i128>>(
        &self,
        places: &[Place],
        fill: impl FnMut(*mut c_char, L) -> Result<(), Error>,
    ) -> Result<T, Error> {
        self.text_within(LARGEST_TEXT_SIZE, places, fill)
    }

    /// Like [`Self::text_unless_blank`], for a function that takes no size above `largest`.
    pub fn text_within<T: Decode, L: TryFrom<i128>>(
        &self,
        largest: usize,
        places: &[Place],
        fill: impl FnMut(*mut c_char, L) -> Result<(), Error>,
    ) -> Result<T, Error> {
        let place = self.place(places)?;
        self.grown_text(largest.min(LARGEST_TEXT_SIZE), fill, |text| {
            self.decode(place.text(text).unwrap_or(Value::Missing))
        })
    }

    fn grown_text<T, L: TryFrom<i128>>(
        &self,
        largest: usize,
        mut fill: impl FnMut(*mut c_char, L) -> Result<(), Error>,
        convert: impl FnOnce(&[u8]) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut size = FIRST_TEXT_SIZE.min(largest);
        loop {
            let mut buffer = Buffer::new(size);
            let outcome = fill(buffer.as_mut_ptr().cast(), self.encode(size)?);
            let text = before_nul(&buffer.bytes()[..size]);
            let may_be_truncated = match &outcome {
                // Some functions truncate the string and report success.
                Ok(()) => text.len() + 1 >= size,
                Err(error) => self.is_too_short(error),
            };
            if !may_be_truncated || size >= largest {
                return outcome.and_then(|()| convert(text));
            }
            size = largest.min(size * 16);
        }
    }

    pub(super) fn place(&self, places: &[Place]) -> Result<Place, Error> {
        match Place::agreed(places, self.release(), usize::max) {
            Verdict::Agreed(place) => Ok(*place),
            _ => self.own(Err(self.release().refusal("the layout"))),
        }
    }

    /// Like [`Self::place`], but the candidate releases must also agree on the size.
    pub(super) fn element_place(&self, places: &[Place]) -> Result<Place, Error> {
        self.place(&places.iter().map(|place| place.array(0)).collect::<Vec<_>>())
    }
}
