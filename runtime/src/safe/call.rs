//! One call of a C function, and its status.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::{self, NonNull};
use std::sync::OnceLock;

use super::access::Permit;
use super::call_state::CallState;
use super::{Api, Describe, DeviceKey, Meaning, Session};
use crate::{Arguments, Error, ErrorKind, Release, Shim};

/// A resolved function, together with the locks that are needed to call it.
pub struct Call<'a> {
    pub(super) shim: &'a Shim,
    api: &'static Api,
    function: usize,
    /// `None` on a fake, where a wrapper runs only to have its arguments checked.
    address: Option<NonNull<c_void>>,
    #[cfg_attr(not(feature = "tracing"), allow(dead_code, reason = "only spans name it"))]
    device: Option<DeviceKey>,
    /// `None` while the library is started or ended.
    pub(super) session: Option<&'a Session>,
    permit: Permit<'a>,
    /// It comes after `permit`, so that it is dropped once the locks are free.
    pub(super) state: OnceLock<Box<CallState>>,
}

impl<'a> Call<'a> {
    #[inline]
    pub(super) fn new(shim: &'a Shim, api: &'static Api, function: usize) -> Result<Self, Error> {
        let address = Some(shim.address(function)?);
        Ok(Self { address, ..Self::without_function(shim, api, function) })
    }

    #[inline]
    pub(super) fn without_function(shim: &'a Shim, api: &'static Api, function: usize) -> Self {
        let (permit, state) = (Permit::default(), OnceLock::new());
        Self { shim, api, function, address: None, device: None, session: None, permit, state }
    }

    #[inline]
    pub(super) fn holding(
        self,
        session: &'a Session,
        device: Option<DeviceKey>,
        permit: Permit<'a>,
    ) -> Self {
        Self { session: Some(session), device, permit, ..self }
    }

    pub(super) fn release(&self) -> &Release {
        self.shim.release()
    }

    /// Fails unless this is a call of `function`, whose signature the caller's arguments have.
    #[inline]
    pub fn require_function(&self, function: impl Into<usize>) -> Result<(), Error> {
        let function = function.into();
        (self.function == function).then_some(()).ok_or_else(|| {
            let (actual, other) =
                (self.shim.function_name(self.function), self.shim.function_name(function));
            Error::new(
                ErrorKind::InvalidArgument,
                format!("{actual} was given the arguments of {other}"),
            )
        })
    }

    /// Adds this function's name to an error, and changes it to `DeviceLost` if the device is gone.
    #[inline]
    pub(super) fn own<T>(&self, outcome: Result<T, Error>) -> Result<T, Error> {
        outcome.map_err(|error| self.annotate_error(error))
    }

    #[cold]
    pub(super) fn annotate_error(&self, error: Error) -> Error {
        let error = match self.permit.folder.map(|folder| folder.check_presence()) {
            Some(Err(lost)) => error.explained(lost.kind(), lost.message().into()),
            _ => error,
        };
        error.in_function(self.shim.function_name(self.function))
    }

    /// Fails unless the device's files that match these patterns can be read.
    pub fn confirm(&self, files: &[&str]) -> Result<(), Error> {
        self.own(self.permit.folder.map_or(Ok(()), |folder| folder.check_files(files)))
    }

    /// Sleeps with the locks held, until the library's cached result of an earlier call has
    /// expired.
    pub fn after_pause(&self, milliseconds: u64) -> &Self {
        std::thread::sleep(std::time::Duration::from_millis(milliseconds));
        self
    }

    /// Calls a function that returns a status, and turns a failure into an error.
    ///
    /// # Safety
    ///
    /// The arguments must have the types of the signature, and meet the function's contract.
    #[inline]
    pub unsafe fn invoke(&self, arguments: impl Arguments) -> Result<(), Error> {
        // SAFETY: the caller guarantees the arguments, and a status is 32 bits wide.
        let status = unsafe { self.enter(arguments, |bits: &u32| Some(self.status(*bits))) }?;
        self.check_closures()?;
        self.check_status(status)?;
        if self.permit.files.is_empty() { Ok(()) } else { self.confirm(self.permit.files) }
    }

    /// Turns a status that means failure into an error.
    #[inline]
    pub(super) fn check_status(&self, bits: u32) -> Result<(), Error> {
        let status = self.status(bits);
        match self.meaning(status) {
            Meaning::Success => Ok(()),
            Meaning::TooShort => self.fail(ErrorKind::Vendor, status),
            Meaning::Failure(kind) => self.fail(kind, status),
        }
    }

    /// Calls a function that returns `R`.
    ///
    /// # Safety
    ///
    /// As for [`Self::invoke`].
    #[inline]
    pub unsafe fn invoke_for_value<R>(&self, arguments: impl Arguments) -> Result<R, Error> {
        // SAFETY: the caller guarantees the signature and the arguments.
        unsafe { self.enter(arguments, |_| None) }
    }

    /// Like [`Self::invoke_for_value`], for hand-written modules from before there were fakes.
    ///
    /// # Safety
    ///
    /// As for [`Self::invoke`].
    #[inline]
    pub unsafe fn invoke_plain<R>(&self, arguments: impl Arguments) -> R {
        // SAFETY: the caller guarantees the signature and the arguments.
        unsafe { self.invoke_for_value(arguments) }.expect("a fake needs `invoke_for_value` here")
    }

    /// The one place where a wrapper enters C. `status` finds the status in what that returns.
    ///
    /// # Safety
    ///
    /// As for [`Self::invoke`].
    #[inline]
    #[cfg_attr(
        not(feature = "tracing"),
        allow(unused_variables, reason = "only spans have a status")
    )]
    unsafe fn enter<R>(
        &self,
        arguments: impl Arguments,
        status: impl FnOnce(&R) -> Option<i64>,
    ) -> Result<R, Error> {
        let Some(address) = self.address else { return self.own(Err(super::unanswered())) };
        #[cfg(feature = "tracing")]
        let span = super::span::CallSpan::enter(
            self.release().library.name,
            self.shim.function_name(self.function),
            self.device,
        );
        set_errno(0);
        // SAFETY: the caller guarantees the signature and the arguments.
        let returned = unsafe { arguments.pass_to(address) };
        #[cfg(feature = "tracing")]
        {
            // A subscriber's own system calls must not hide why the function failed.
            let errno = std::io::Error::last_os_error().raw_os_error();
            span.close(status(&returned));
            set_errno(errno.unwrap_or(0));
        }
        Ok(returned)
    }

    /// Asks whether a function is supported, by calling it with null output pointers. It fails only
    /// with `NotSupported` or `DeviceLost`.
    ///
    /// # Safety
    ///
    /// As for [`Self::invoke`]. The function must accept null output pointers as a query for
    /// support.
    pub unsafe fn ask_support(&self, arguments: impl Arguments) -> Result<(), Error> {
        // SAFETY: the caller guarantees the arguments.
        match unsafe { self.invoke(arguments) } {
            Err(error)
                if [ErrorKind::NotSupported, ErrorKind::DeviceLost].contains(&error.kind()) =>
            {
                Err(error)
            }
            _ => Ok(()),
        }
    }

    /// Turns success into `true` and "not supported" into `false`.
    pub fn is_supported(&self, outcome: Result<(), Error>) -> Result<bool, Error> {
        match outcome {
            Err(error) if error.is_not_supported() => Ok(false),
            outcome => outcome.map(|()| true),
        }
    }

    pub(super) fn is_too_short(&self, error: &Error) -> bool {
        error.status().is_some_and(|status| self.meaning(status) == Meaning::TooShort)
    }

    fn status(&self, bits: u32) -> i64 {
        if self.api.statuses.is_signed { i64::from(bits as i32) } else { bits.into() }
    }

    fn meaning(&self, status: i64) -> Meaning {
        let meaning = self.api.statuses.meanings.find(status.into(), self.release());
        meaning.unwrap_or(match self.api.statuses.is_positive_success && status > 0 {
            true => Meaning::Success,
            false => Meaning::Failure(ErrorKind::Vendor),
        })
    }

    #[cold]
    fn fail(&self, kind: ErrorKind, status: i64) -> Result<(), Error> {
        // Libraries report a busy driver with any status, even "not supported", so check `errno`.
        let errno = std::io::Error::last_os_error().raw_os_error();
        let is_busy =
            self.permit.folder.zip(errno).is_some_and(|(folder, errno)| folder.means_busy(errno));
        let kind = if is_busy && kind != ErrorKind::Permission { ErrorKind::Busy } else { kind };
        let name = self.api.statuses.names.find(status.into(), self.release());
        let name = name.map_or_else(|| format!("status {status}"), str::to_owned);
        // Only `init` can mean that the driver is missing: once it has succeeded, the driver is
        // there.
        let is_init = self.api.init.is_none_or(|(init, _)| init == self.function);
        // Some libraries start their text with the status's name.
        let text = self.describe(status);
        let text =
            text.map(|text| text.strip_prefix(&format!("{name}: ")).unwrap_or(&text).to_owned());
        let error = match kind {
            ErrorKind::NoDriver if is_init => self.api.no_driver(name),
            ErrorKind::NoDriver => Error::new(ErrorKind::Vendor, format!("failed with {name}")),
            _ => Error::new(kind, format!("failed with {name}")),
        };
        self.own(Err(error.with_status(status, text)))
    }

    fn describe(&self, status: i64) -> Option<String> {
        let describe @ (Describe::Fills(index) | Describe::Returns(index)) = self.api.describe?;
        let function = self.shim.address(index).ok()?;
        let mut text: *const c_char = ptr::null();
        // SAFETY: the generator checked the signature, and the library's text is copied at once.
        unsafe {
            if let Describe::Fills(_) = describe {
                let outcome = self.status((status as u32, &raw mut text).pass_to(function));
                (self.meaning(outcome) == Meaning::Success).then_some(())?;
            } else {
                text = (status as u32,).pass_to(function);
            }
            (!text.is_null()).then(|| CStr::from_ptr(text).to_string_lossy().trim().to_owned())
        }
    }
}

/// Some functions assert that `errno` is zero, and never clear it first.
#[inline]
#[cfg_attr(not(target_os = "linux"), allow(unused_variables, reason = "only Linux needs it"))]
fn set_errno(value: i32) {
    #[cfg(target_os = "linux")]
    {
        unsafe extern "C" {
            fn __errno_location() -> *mut std::ffi::c_int;
        }
        // SAFETY: the C library gives this thread's own, always valid, `errno`.
        unsafe { *__errno_location() = value };
    }
}
