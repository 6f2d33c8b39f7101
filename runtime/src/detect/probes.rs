//! Calls a loaded library's version and name probes.

use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr::{self, NonNull};

use super::{Version, Witness};
use crate::load::Handle;
use crate::safe::Buffer;
use crate::table::{Answer, Library, TextLength, VersionProbe};
use crate::{Arguments, bits};

/// The buffer's size for a version string, which is far more than any needs.
const TEXT_SIZE: u16 = 1024;

pub(crate) struct Probes {
    library: &'static Library,
    handle: Handle,
    is_started: bool,
}

impl Probes {
    /// # Safety
    ///
    /// The probe functions, where `handle` exports them, must have the signatures in `library`. If
    /// `is_started`, the library must stay initialised while this value lives.
    pub(crate) unsafe fn new(library: &'static Library, handle: Handle, is_started: bool) -> Self {
        Self { library, handle, is_started }
    }
}

impl Witness for Probes {
    fn exports(&self, symbol: &str) -> bool {
        self.handle.symbol(symbol).is_some()
    }

    fn version(&self) -> Option<Version> {
        let probe = self.library.version_probe.as_ref();
        let probe = probe.filter(|probe| self.is_started || !probe.needs_start)?;
        // SAFETY: the caller of `new` guaranteed this signature, and that the library is
        // initialised if the probe needs that.
        unsafe { call_version_probe(probe, self.handle.symbol(probe.function)?) }
    }

    fn knows_name(&self, name: &str) -> Option<bool> {
        let function = self.handle.symbol(self.library.name_probe?)?;
        let name = CString::new(name).ok()?;
        // SAFETY: the caller of `new` guaranteed this signature, and the name ends in NUL.
        let id: u32 = unsafe { (name.as_ptr(),).pass_to(function) };
        Some(id != 0)
    }
}

/// # Safety
///
/// `function` must have the signature that `probe` describes.
unsafe fn call_version_probe(probe: &VersionProbe, function: NonNull<c_void>) -> Option<Version> {
    // SAFETY: each arm passes what that signature takes, and each buffer has slack behind its size.
    // The library's own text is null or ends in NUL.
    unsafe {
        match probe.answer {
            Answer::ReturnsNumber { is_wide: true } => Version::new([().pass_to::<u64>(function)]),
            Answer::ReturnsNumber { is_wide: false } => {
                Version::new([().pass_to::<u32>(function).into()])
            }
            Answer::ReturnsText => in_text(().pass_to(function)),
            Answer::LendsText => {
                let mut text: *const c_char = ptr::null();
                succeeds(probe, function, (&raw mut text,)).then(|| in_text(text))?
            }
            Answer::FillsText(length) => {
                let mut buffer = Buffer::new(TEXT_SIZE.into());
                let text = buffer.as_mut_ptr();
                // Every target is little-endian, so C can read `wide` as 32 bits too.
                let (narrow, mut wide) = (u32::from(TEXT_SIZE), u64::from(TEXT_SIZE));
                let has_answer = match length {
                    TextLength::Absent => succeeds(probe, function, (text,)),
                    TextLength::Last { is_wide: true } => succeeds(probe, function, (text, wide)),
                    TextLength::Last { .. } => succeeds(probe, function, (text, narrow)),
                    TextLength::First { is_wide: true } => succeeds(probe, function, (wide, text)),
                    TextLength::First { .. } => succeeds(probe, function, (narrow, text)),
                    TextLength::LastByPointer => succeeds(probe, function, (text, &raw mut wide)),
                    TextLength::FirstByPointer => succeeds(probe, function, (&raw mut wide, text)),
                };
                has_answer.then(|| in_text(text.cast()))?
            }
            Answer::FillsNumbers { size, pointers, numbers } => {
                let mut buffer = Buffer::new(size);
                let start = buffer.as_mut_ptr();
                let at = |offset: usize| start.byte_add(offset);
                let has_answer = match *pointers {
                    [a] => succeeds(probe, function, (at(a),)),
                    [a, b] => succeeds(probe, function, (at(a), at(b))),
                    [a, b, c] => succeeds(probe, function, (at(a), at(b), at(c))),
                    [a, b, c, d] => succeeds(probe, function, (at(a), at(b), at(c), at(d))),
                    _ => false,
                };
                let number = |&(offset, width): &(usize, usize)| {
                    bits::get(&buffer.bytes()[offset..], 0, width * 8, false) as u64
                };
                Version::new(numbers.iter().map(number)).filter(|_| has_answer)
            }
        }
    }
}

/// # Safety
///
/// `function` must take these arguments, and return what `probe` says.
unsafe fn succeeds(
    probe: &VersionProbe,
    function: NonNull<c_void>,
    arguments: impl Arguments,
) -> bool {
    // SAFETY: the caller guarantees the signature.
    unsafe {
        if !probe.returns_status {
            arguments.pass_to::<()>(function);
            return true;
        }
        arguments.pass_to::<u32>(function) == 0
    }
}

/// # Safety
///
/// `text` must be null, or end in NUL.
unsafe fn in_text(text: *const c_char) -> Option<Version> {
    // SAFETY: the pointer is not null here, so the caller guarantees that it ends in NUL.
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) })?;
    Version::in_text(&text.to_string_lossy())
}
