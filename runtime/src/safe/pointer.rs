//! The memory that a struct's pointer fields lead to.

use std::ffi::c_void;
use std::{ptr, slice};

use super::array::Array;
use super::results::largest_count;
use super::{Buffer, Call, Place, Pointee, Value};

/// An array that the wrapper has put in a pointer field.
pub(super) struct ProvidedArray {
    address: usize,
    length: usize,
    _memory: Buffer,
}

/// The address of memory from `malloc`, which is freed when this is dropped.
pub(super) struct Allocation(usize);

impl Allocation {
    /// # Safety
    ///
    /// `address` must be null or from `malloc`, and nothing else may free it.
    pub(super) unsafe fn new(address: usize) -> Self {
        Self(address)
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        unsafe extern "C" {
            fn free(_: *mut c_void);
        }
        // SAFETY: the caller of `new` guaranteed it.
        unsafe { free(ptr::with_exposed_provenance_mut(self.0)) };
    }
}

impl Call<'_> {
    /// Keeps the buffer until the call is over, and gives its address.
    pub(super) fn provide(&self, mut buffer: Buffer) -> usize {
        let (address, length) = (buffer.as_mut_ptr().expose_provenance(), buffer.length());
        self.kept().arrays.push(ProvidedArray { address, length, _memory: buffer });
        address
    }

    /// What the pointer at the start of `bytes` leads to: `count` elements, or one value if `place`
    /// is no array.
    pub(super) fn follow<'a>(
        &'a self,
        bytes: &[u8],
        place: &'a Place,
        pointee: Pointee,
        count: i128,
    ) -> Value<'a> {
        let address = bytes.first_chunk().map_or(0, |word| usize::from_ne_bytes(*word));
        if pointee == Pointee::Allocated {
            self.free_later(address);
        }
        let most = largest_count(place.step());
        let Some(length) = usize::try_from(count).ok().filter(|length| *length <= most) else {
            return Value::Invalid("a count that cannot be right");
        };
        let fits = |array: &ProvidedArray| array.address == address && length <= array.length;
        let elements: &[u8] = match (length, address) {
            (0, _) => &[],
            (_, 0) if place.length.is_none() => return Value::Missing,
            (_, 0) => return Value::Invalid("a count with no array"),
            _ if pointee == Pointee::Provided && !self.kept().arrays.iter().any(fits) => {
                return Value::Invalid(
                    "another array than the one that it was given, or a longer one",
                );
            }
            // SAFETY: either this call provided that many elements and keeps them, or the rules say
            // that the library's pointer and count are right until its next call.
            _ => unsafe {
                slice::from_raw_parts(ptr::with_exposed_provenance(address), length * place.step())
            },
        };
        match place.length {
            Some(_) => Value::Array(Array::starting(elements, place, length, Some(self))),
            None => place.element(elements, Some(self)).unwrap_or(Value::Missing),
        }
    }

    fn free_later(&self, address: usize) {
        let allocations = &mut self.kept().allocations;
        if allocations.iter().all(|known| known.0 != address) {
            // SAFETY: the rules say that it is from `malloc` and the caller's, and it is listed once.
            allocations.push(unsafe { Allocation::new(address) });
        }
    }
}
