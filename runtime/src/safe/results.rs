//! What a call gets back from C, and the buffers that grow until it fits.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::{self, NonNull};
use std::slice;

use super::array::Array;
use super::record::clamped;
use super::value::before_nul;
use super::{Buffer, Call, Decode, Place, Record, Value, Verdict};
use crate::{Error, ErrorKind};

/// Some functions report success with a different string when the right one does not fit, so the
/// first buffer is as large as a sysfs file can be.
const FIRST_TEXT_SIZE: usize = 4096;
const LARGEST_TEXT_SIZE: usize = 1 << 20;
/// A count above this is garbage, and must not be allocated for.
pub(super) const LARGEST_COUNT: usize = 1 << 20;
/// Room for a list to grow between the two calls. Unused room also proves that it was not
/// truncated.
const SPARE_ELEMENTS: usize = 8;
const LIST_ATTEMPTS: usize = 8;

/// The integer type through which C takes a capacity and returns a count.
pub trait Count: Copy + Default + TryFrom<i128> + Into<Value<'static>> {}
impl<T: Copy + Default + TryFrom<i128> + Into<Value<'static>>> Count for T {}

pub(super) fn checked_count(count: impl Count) -> Result<usize, Error> {
    let count = count.into().integer()?;
    usize::try_from(count).ok().filter(|count| *count <= LARGEST_COUNT).ok_or_else(|| {
        Error::new(ErrorKind::InvalidData, format!("the library gave a count of {count}"))
    })
}

impl Call<'_> {
    /// Converts a result to its Rust type.
    #[inline]
    pub fn decode<'v, T: Decode>(&self, result: impl Into<Value<'v>>) -> Result<T, Error> {
        self.own(T::decode(result.into(), self.release()))
    }

    /// Fails if the library gave a null pointer for a handle.
    pub fn require_handles(&self, handles: &[usize]) -> Result<(), Error> {
        let null = || Error::new(ErrorKind::InvalidData, "the library gave a null handle");
        self.own(if handles.contains(&0) { Err(null()) } else { Ok(()) })
    }

    /// Converts a result whose unit, marker or bound is given in `places`.
    pub fn read<T: Decode>(&self, bytes: &[u8], places: &[Place]) -> Result<T, Error> {
        let record = Record { bytes, release: self.release() };
        self.own(record.field("the result", places).required())
    }

    /// Converts the first `count` elements of an array, limited to its bound if it has one.
    pub fn read_list<T: Decode>(
        &self,
        buffer: &Buffer,
        places: &[Place],
        count: impl Count,
    ) -> Result<T, Error> {
        let place = self.element_place(places)?;
        let bound = self.place(places)?.length.unwrap_or(usize::MAX);
        let length = clamped(self.own(count.into().integer())?, bound);
        self.decode(Value::Array(Array::new(buffer.bytes(), &place, length)))
    }

    /// Reads an array that the library allocated with `malloc`, and frees it.
    ///
    /// # Safety
    ///
    /// `array` must be null, or such an array of `count` elements that nothing else uses.
    pub unsafe fn take_list<T: Decode>(
        &self,
        array: *mut c_void,
        places: &[Place],
        count: impl Count,
    ) -> Result<T, Error> {
        unsafe extern "C" {
            fn free(_: *mut c_void);
        }
        let list = self.element_place(places).and_then(|place| {
            let length = self.own(checked_count(count))?;
            if array.is_null() && length > 0 {
                let message = format!("the library gave no array for its {length} entries");
                return self.own(Err(Error::new(ErrorKind::InvalidData, message)));
            }
            let start = NonNull::new(array.cast::<u8>()).unwrap_or(NonNull::dangling());
            // SAFETY: the caller guarantees the length, and the releases agree on the stride.
            let bytes = unsafe { slice::from_raw_parts(start.as_ptr(), length * place.step()) };
            self.decode(Value::Array(Array::new(bytes, &place, length)))
        });
        // SAFETY: it came from `malloc`, and the list holds copies.
        unsafe { free(array) };
        list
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
        self.grown_text(fill, |text| self.decode(Value::Text(text)))
    }

    /// Like [`Self::text`], where `places` say which texts mean "no value".
    pub fn text_unless_blank<T: Decode, L: TryFrom<i128>>(
        &self,
        places: &[Place],
        fill: impl FnMut(*mut c_char, L) -> Result<(), Error>,
    ) -> Result<T, Error> {
        let place = self.place(places)?;
        self.grown_text(fill, |text| self.decode(place.text(text).unwrap_or(Value::Missing)))
    }

    fn grown_text<T, L: TryFrom<i128>>(
        &self,
        mut fill: impl FnMut(*mut c_char, L) -> Result<(), Error>,
        convert: impl FnOnce(&[u8]) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut size = FIRST_TEXT_SIZE;
        loop {
            let mut buffer = Buffer::new(size);
            let outcome = fill(buffer.as_mut_ptr().cast(), self.encode(size)?);
            let text = before_nul(&buffer.bytes()[..size]);
            let may_be_truncated = match &outcome {
                // Some functions truncate the string and report success.
                Ok(()) => text.len() + 1 >= size,
                Err(error) => self.is_too_short(error),
            };
            if !may_be_truncated || size >= LARGEST_TEXT_SIZE {
                return outcome.and_then(|()| convert(text));
            }
            size *= 16;
        }
    }

    /// Reads a list. `fill` gets a buffer and a pointer to its capacity, which it overwrites with
    /// the count.
    ///
    /// If `capacity` is `None`, `fill` is first called with a null buffer to get the count.
    pub fn list<T: Decode, C: Count>(
        &self,
        capacity: Option<usize>,
        places: &[Place],
        mut fill: impl FnMut(*mut c_void, *mut C) -> Result<(), Error>,
    ) -> Result<T, Error> {
        let place = self.element_place(places)?;
        let (mut buffer_length, mut announced) = (capacity.unwrap_or(0), None);
        for _ in 0..LIST_ATTEMPTS {
            let previously_announced = announced;
            if capacity.is_none() {
                let mut count = C::default();
                fill(ptr::null_mut(), &raw mut count)?;
                let count = self.own(checked_count(count))?;
                if count == 0 {
                    return self.decode(Value::Array(Array::new(&[], &place, 0)));
                }
                (buffer_length, announced) =
                    (buffer_length.max(count + SPARE_ELEMENTS), Some(count));
            }
            let (mut buffer, mut count) =
                (Buffer::array(buffer_length, place.step()), self.encode(buffer_length)?);
            let length = match fill(buffer.as_mut_ptr(), &raw mut count) {
                Ok(()) => {
                    match (clamped(self.own(C::into(count).integer())?, buffer_length), announced) {
                        (length, Some(_)) if length < buffer_length => Some(length),
                        // A full buffer may hold a truncated list, so accept it only if two attempts in
                        // a row announced the same count.
                        (_, Some(_)) => announced.filter(|_| announced == previously_announced),
                        (length, None) => Some(length),
                    }
                }
                Err(error) if self.is_too_short(&error) => None,
                Err(error) => return Err(error),
            };
            if let Some(length) = length {
                return self.decode(Value::Array(Array::new(buffer.bytes(), &place, length)));
            }
            buffer_length = LARGEST_COUNT.min(buffer_length * 4);
        }
        let message = format!("the list still did not fit after {LIST_ATTEMPTS} attempts");
        self.own(Err(Error::new(ErrorKind::InvalidData, message)))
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
