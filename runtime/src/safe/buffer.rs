//! Memory that C fills.

use std::ffi::c_void;

/// Structs have grown by over 5 KiB between releases, and sometimes grow in a patch release.
const SLACK: usize = 16 * 1024;

/// Zeroed heap memory, aligned for any C scalar, with slack behind what was asked for.
///
/// It is read as bytes and never as a C type, so nothing that C writes into it is an invalid value.
pub struct Buffer(Vec<u128>);

impl Buffer {
    pub fn new(size: usize) -> Self {
        Self(vec![0; (size + SLACK).div_ceil(size_of::<u128>())])
    }

    pub fn as_mut_ptr(&mut self) -> *mut c_void {
        self.0.as_mut_ptr().cast()
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        // SAFETY: these are the vector's own initialised bytes, borrowed for as long as it is.
        unsafe { std::slice::from_raw_parts(self.0.as_ptr().cast(), size_of_val(&self.0[..])) }
    }
}
