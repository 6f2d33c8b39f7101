//! Puts questions to a loaded library.

use std::ffi::CString;

use super::Witness;
use crate::Arguments;
use crate::load::Handle;
use crate::safe::Buffer;
use crate::table::{Library, Version};

pub(super) struct Probes {
    library: &'static Library,
    handle: Handle,
}

impl Probes {
    /// # Safety
    ///
    /// The probe functions, where `handle` exports them, must have the signatures in `library`.
    pub(super) unsafe fn new(library: &'static Library, handle: Handle) -> Self {
        Self { library, handle }
    }
}

impl Witness for Probes {
    fn exports(&self, symbol: &str) -> bool {
        self.handle.symbol(symbol).is_some()
    }

    fn version(&self) -> Option<Version> {
        let probe = self.library.version_probe.as_ref()?;
        let function = self.handle.symbol(probe.function)?;
        let mut version = Buffer::new(probe.struct_size);
        // SAFETY: `new` was promised this signature, and the buffer holds the struct with slack.
        let status: u32 = unsafe { (version.as_mut_ptr(),).pass_to(function) };
        let number = |at| Some(u32::from_ne_bytes(*version.bytes().get(at..)?.first_chunk()?));
        number(probe.major_offset).zip(number(probe.minor_offset)).filter(|_| status == 0)
    }

    fn knows_name(&self, name: &str) -> Option<bool> {
        let function = self.handle.symbol(self.library.name_probe.as_ref()?.function)?;
        let name = CString::new(name).ok()?;
        // SAFETY: `new` was promised this signature, and the name ends in NUL.
        let id: u32 = unsafe { (name.as_ptr(),).pass_to(function) };
        Some(id != 0)
    }
}
