//! Memory that C fills.

use std::ffi::c_void;

/// Extra bytes after each buffer, in case C writes a larger struct than its header declares.
/// Structs have grown by over 5 KiB between releases, and sometimes grow in a patch release.
const SLACK: usize = 16 * 1024;
/// Limits the slack of a long array to 16 MiB, none of which is touched unless C writes to it.
const MAX_PADDED_ELEMENTS: usize = 1024;

/// Zeroed heap memory, aligned for any C scalar, with slack after the requested size.
///
/// It is read as bytes and never as a C type, so nothing that C writes into it is an invalid value.
pub struct Buffer(Vec<u128>);

impl Buffer {
    pub(super) const NULL: Self = Self(Vec::new());

    pub fn new(size: usize) -> Self {
        Self(vec![0; (size + SLACK).div_ceil(size_of::<u128>())])
    }

    /// A buffer with slack for each element, since an element that has grown moves all later ones.
    pub(super) fn array(length: usize, element_size: usize) -> Self {
        Self::new(length * element_size + length.min(MAX_PADDED_ELEMENTS) * SLACK)
    }

    pub fn as_mut_ptr(&mut self) -> *mut c_void {
        if self.0.is_empty() { std::ptr::null_mut() } else { self.0.as_mut_ptr().cast() }
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: these are the vector's own initialised bytes, borrowed for as long as it is.
        unsafe { std::slice::from_raw_parts(self.0.as_ptr().cast(), size_of_val(&self.0[..])) }
    }

    pub(super) fn bytes_mut(&mut self) -> &mut [u8] {
        let size = size_of_val(&self.0[..]);
        // SAFETY: as in `bytes`, and any bytes make a valid integer.
        unsafe { std::slice::from_raw_parts_mut(self.0.as_mut_ptr().cast(), size) }
    }
}
