//! Memory that C fills.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::{hint, ptr, slice};

/// A field's offset, size and value.
pub(super) type Preset = (usize, usize, i128);

/// Extra bytes after each buffer, in case C writes a larger struct than its header declares.
/// Structs have grown by over 5 KiB between releases, and sometimes grow in a patch release.
const SLACK: usize = 16 * 1024;
/// Limits the slack of a long array to 16 MiB, none of which is touched unless C writes to it.
const MAX_PADDED_ELEMENTS: usize = 1024;

/// Zeroed heap memory, aligned for any C scalar, with slack after the requested size.
///
/// It is read as bytes and never as a C type, so nothing that C writes into it is an invalid value.
#[derive(Clone)]
pub struct Buffer {
    words: Vec<u128>,
    /// How many elements it is for.
    length: usize,
    /// The distance from one to the next.
    step: usize,
}

impl Buffer {
    pub(super) const NULL: Self = Self { words: Vec::new(), length: 0, step: 0 };

    pub fn new(size: usize) -> Self {
        Self { words: vec![0; (size + SLACK).div_ceil(size_of::<u128>())], length: 1, step: size }
    }

    /// A buffer with slack for each element, since an element that has grown moves all later ones.
    pub(super) fn array(length: usize, step: usize) -> Self {
        Self { length, step, ..Self::new(length * step + length.min(MAX_PADDED_ELEMENTS) * SLACK) }
    }

    pub(super) fn with_bytes(bytes: &[u8], size: usize) -> Self {
        let mut buffer = Self::new(size.max(bytes.len()));
        buffer.bytes_mut()[..bytes.len()].copy_from_slice(bytes);
        Self { length: bytes.len(), step: 1, ..buffer }
    }

    /// The bytes of a struct that C returned by value.
    pub(super) fn with_struct<T>(value: MaybeUninit<T>) -> Self {
        let mut buffer = Self::new(size_of::<T>());
        // SAFETY: the buffer is new, and has room for a `T`.
        unsafe { buffer.as_mut_ptr().cast::<MaybeUninit<T>>().write_unaligned(value) };
        // The compiler must now assume that anything was written, as when C fills a struct. Its
        // padding is then some bytes, of which no field is made.
        hint::black_box(buffer.as_mut_ptr());
        buffer
    }

    /// The struct that it holds, to be passed by value.
    pub fn to_struct<T>(&self) -> MaybeUninit<T> {
        let (mut value, bytes) = (MaybeUninit::<T>::zeroed(), self.bytes());
        let size = size_of::<T>().min(bytes.len());
        // SAFETY: both have that many bytes, and a `MaybeUninit` may hold any.
        unsafe { ptr::copy_nonoverlapping(bytes.as_ptr(), value.as_mut_ptr().cast(), size) };
        value
    }

    pub fn as_mut_ptr(&mut self) -> *mut c_void {
        if self.words.is_empty() { ptr::null_mut() } else { self.words.as_mut_ptr().cast() }
    }

    pub(super) fn length(&self) -> usize {
        self.length
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: these are the vector's own initialised bytes, borrowed for as long as it is.
        unsafe { slice::from_raw_parts(self.words.as_ptr().cast(), size_of_val(&self.words[..])) }
    }

    pub(super) fn bytes_mut(&mut self) -> &mut [u8] {
        let size = size_of_val(&self.words[..]);
        // SAFETY: as in `bytes`, and any bytes make a valid integer.
        unsafe { slice::from_raw_parts_mut(self.words.as_mut_ptr().cast(), size) }
    }

    /// Sets these fields in each element.
    pub(super) fn preset(&mut self, fields: &[Preset]) {
        let (length, step) = (self.length, self.step);
        for (offset, size, value) in fields {
            for start in (0..length).map(|index| index * step + offset) {
                crate::bits::set(self.bytes_mut(), start * 8, size * 8, *value);
            }
        }
    }
}
