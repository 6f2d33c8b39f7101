//! The arrays that C fills, and the buffers that grow until a list fits.

use std::ffi::c_void;
use std::ptr::{self, NonNull};
use std::slice;

use super::array::Array;
use super::pointer::Allocation;
use super::record::clamped;
use super::results::{Count, count_within, largest_count};
use super::store::invalid;
use super::{Buffer, Call, Decode, Place, Value};
use crate::{Error, ErrorKind};

/// Room for a list to grow between the two calls. Unused room also proves that it was not
/// truncated.
pub(super) const SPARE_ELEMENTS: usize = 8;
pub(super) const LIST_ATTEMPTS: usize = 8;
/// A count of more than this many times a list's capacity is taken for a fault. Believing it would
/// give a list of zeroes that the library never wrote.
const MOST_GROWTH: usize = 64;

/// The highest count that C's integer can hold.
fn largest_of<C: Count>() -> usize {
    let limits = [i8::MAX.into(), u8::MAX.into(), i16::MAX.into(), u16::MAX.into(), i32::MAX];
    let fitting = limits.into_iter().rfind(|limit| C::try_from((*limit).into()).is_ok());
    fitting.unwrap_or(1) as usize
}

/// A second array that C fills beside the list that grows, with as many elements.
pub struct ParallelList {
    place: Place,
    buffer: Buffer,
}

impl ParallelList {
    /// The address of a buffer for this attempt, which is null if the list's is.
    pub fn renewed(&mut self, call: &Call<'_>) -> *mut c_void {
        let length = call.kept().list_length;
        self.buffer =
            if length == 0 { Buffer::NULL } else { Buffer::array(length, self.place.step()) };
        self.buffer.as_mut_ptr()
    }
}

impl Call<'_> {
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
        self.elements(buffer.bytes(), &place, length)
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
        // SAFETY: the caller guarantees that it is from `malloc`, and the list will hold copies.
        let _freed_on_return = unsafe { Allocation::new(array.expose_provenance()) };
        let place = self.element_place(places)?;
        let length = self.own(count_within(count, largest_count(place.step())))?;
        if array.is_null() && length > 0 {
            let message = format!("the library gave no array for its {length} entries");
            return self.own(Err(Error::new(ErrorKind::InvalidData, message)));
        }
        let start = NonNull::new(array.cast::<u8>()).unwrap_or(NonNull::dangling());
        // SAFETY: the caller guarantees the length, and the releases agree on the stride.
        let bytes = unsafe { slice::from_raw_parts(start.as_ptr(), length * place.step()) };
        self.elements(bytes, &place, length)
    }

    /// Reads a list. `fill` gets a buffer and a pointer to its capacity, which it overwrites with
    /// the count.
    ///
    /// If `capacity` is `None`, `fill` is first called with a null buffer to get the count. It may
    /// then succeed, or say that the buffer is too short. Otherwise a count above the room makes
    /// the buffer grow, or is an error if it is far above the capacity.
    pub fn list<T: Decode, C: Count>(
        &self,
        capacity: Option<usize>,
        places: &[Place],
        mut fill: impl FnMut(*mut c_void, *mut C) -> Result<(), Error>,
    ) -> Result<T, Error> {
        let place = self.element_place(places)?;
        let most = largest_count(place.step()).min(largest_of::<C>());
        let (mut room, mut announced) = (capacity.unwrap_or(0), None);
        for _ in 0..LIST_ATTEMPTS {
            let previously_announced = announced;
            if capacity.is_none() {
                let mut count = C::default();
                self.note_list_length(0);
                let is_too_short = self.said_too_short(fill(ptr::null_mut(), &raw mut count))?;
                let count = self.own(count_within(count, most))?;
                if count == 0 && !is_too_short {
                    return self.elements(&[], &place, 0);
                }
                (room, announced) =
                    (room.max(most.min(count + SPARE_ELEMENTS)), (count > 0).then_some(count));
            }
            let (mut buffer, mut count) = (Buffer::array(room, place.step()), self.encode(room)?);
            if let Some(kept) = self.kept_if_any() {
                buffer.preset(&kept.element_presets);
            }
            self.note_list_length(room);
            if !self.said_too_short(fill(buffer.as_mut_ptr(), &raw mut count))? {
                let reported = self.own(C::into(count).integer())?;
                if announced.is_none() && reported > room as i128 {
                    // The library has more than it was given room for.
                    let credible = capacity.unwrap_or(room).saturating_mul(MOST_GROWTH);
                    let needed = self.own(count_within(count, most.min(credible)))?;
                    room = most.min(needed + SPARE_ELEMENTS);
                    continue;
                }
                let length = match (clamped(reported, room), announced) {
                    (length, Some(_)) if length < room => Some(length),
                    // A full buffer may hold a truncated list, so accept it only if two attempts in
                    // a row announced the same count.
                    (_, Some(_)) => announced.filter(|_| announced == previously_announced),
                    (length, None) => Some(length),
                };
                if let Some(length) = length {
                    self.note_list_length(length);
                    return self.elements(buffer.bytes(), &place, length);
                }
            }
            room = most.min(room * 4);
        }
        Err(self.never_fitted())
    }

    /// A zeroed buffer for `length` elements.
    pub fn room_for(&self, length: impl Count, places: &[Place]) -> Result<Buffer, Error> {
        let step = self.element_place(places)?.step();
        let most = largest_count(step);
        let too_long = |_| invalid(format!("the length must be from 0 to {most}"));
        Ok(Buffer::array(self.own(count_within(length, most).map_err(too_long))?, step))
    }

    /// A zeroed buffer for an array that has a bound.
    pub fn room_for_array(&self, places: &[Place]) -> Result<Buffer, Error> {
        self.room_for(self.place(places)?.length.unwrap_or(1), places)
    }

    /// Converts each element of a buffer from [`Self::room_for`].
    pub fn read_all<T: Decode>(&self, buffer: &Buffer, places: &[Place]) -> Result<T, Error> {
        self.read_written(buffer, places, buffer.length())
    }

    /// Converts those that C says it has `written`.
    pub fn read_written<T: Decode>(
        &self,
        buffer: &Buffer,
        places: &[Place],
        written: impl Count,
    ) -> Result<T, Error> {
        let length = clamped(self.own(written.into().integer())?, buffer.length());
        self.elements(buffer.bytes(), &self.element_place(places)?, length)
    }

    /// Like [`Self::read_written`], where the caller could not choose the length, and so must not
    /// get a part for the whole.
    pub fn read_whole<T: Decode>(
        &self,
        buffer: &Buffer,
        places: &[Place],
        written: impl Count,
    ) -> Result<T, Error> {
        self.read_written(buffer, places, self.own(count_within(written, buffer.length()))?)
    }

    pub fn parallel_list(&self, places: &[Place]) -> Result<ParallelList, Error> {
        // The list that grows records its length only in a call that has a state.
        self.state();
        Ok(ParallelList { place: self.element_place(places)?, buffer: Buffer::NULL })
    }

    pub fn read_parallel<T: Decode>(&self, list: &ParallelList) -> Result<T, Error> {
        let length = self.kept().list_length;
        self.elements(list.buffer.bytes(), &list.place, length)
    }

    fn note_list_length(&self, length: usize) {
        if let Some(mut kept) = self.kept_if_any() {
            kept.list_length = length;
        }
    }

    fn elements<T: Decode>(&self, bytes: &[u8], place: &Place, length: usize) -> Result<T, Error> {
        self.decode(Value::Array(Array::new(bytes, place, length, Some(self))))
    }

    /// Whether the call said that its buffer is too short. Any other failure is the error.
    pub(super) fn said_too_short(&self, outcome: Result<(), Error>) -> Result<bool, Error> {
        match outcome {
            Err(error) if self.is_too_short(&error) => Ok(true),
            outcome => outcome.map(|()| false),
        }
    }

    pub(super) fn never_fitted(&self) -> Error {
        let message = format!("the list still did not fit after {LIST_ATTEMPTS} attempts");
        self.annotate_error(Error::new(ErrorKind::InvalidData, message))
    }
}
