//! Claims on Windows. Each is a named event, which exists for as long as a copy holds it open.

use std::ffi::c_void;
use std::os::windows::io::{FromRawHandle, OwnedHandle};
use std::{io, process, ptr};

const ERROR_ALREADY_EXISTS: i32 = 183;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn CreateEventW(
        attributes: *const c_void,
        is_manual: i32,
        is_set: i32,
        name: *const u16,
    ) -> *mut c_void;
}

pub(super) struct EventClaim {
    /// `None` if the system would not make the event.
    _event: Option<OwnedHandle>,
}

impl EventClaim {
    /// `None` if another copy has the claim.
    pub(super) fn new(library: usize) -> Option<Self> {
        // Other versions look for this name, so it never changes.
        let name = format!("Local\\bindsmith-runs-{:x}-{library:x}\0", process::id());
        let name: Vec<u16> = name.encode_utf16().collect();
        // SAFETY: the name ends in NUL, and null attributes are the defaults.
        let event = unsafe { CreateEventW(ptr::null(), 0, 0, name.as_ptr()) };
        let is_taken = io::Error::last_os_error().raw_os_error() == Some(ERROR_ALREADY_EXISTS);
        // SAFETY: a handle that is not null is new, and nothing else closes it.
        let event = (!event.is_null()).then(|| unsafe { OwnedHandle::from_raw_handle(event) });
        (!is_taken).then_some(Self { _event: event })
    }
}
