//! One call of a C function: its arguments, status and results.

use std::any::type_name;
use std::ffi::{CStr, c_char, c_void};
use std::ptr::{self, NonNull};

use super::session::Turn;
use super::value::before_nul;
use super::{Api, Buffer, Decode, Encode, Meaning, Record, Value, Verdict, if_equal, verdict};
use crate::table::Span;
use crate::{Arguments, Error, ErrorKind, Release, Shim};

/// Some functions report success with another string when the right one does not fit, so the first
/// buffer holds the most that a sysfs file can.
const FIRST_TEXT_SIZE: u32 = 4096;
const LARGEST_TEXT_SIZE: u32 = 1 << 20;

/// A function that has been found, and the right to call it.
pub struct Call<'a> {
    shim: &'a Shim,
    api: &'static Api,
    function: usize,
    address: NonNull<c_void>,
    _turn: Option<Turn<'a>>,
}

impl<'a> Call<'a> {
    #[inline]
    pub(super) fn new(shim: &'a Shim, api: &'static Api, function: usize) -> Result<Self, Error> {
        Ok(Self { shim, api, function, address: shim.address(function)?, _turn: None })
    }

    #[inline]
    pub(super) fn holding(self, turn: Turn<'a>) -> Self {
        Self { _turn: Some(turn), ..self }
    }

    fn release(&self) -> &Release {
        self.shim.release()
    }

    fn blame(&self, error: Error) -> Error {
        error.in_function(self.shim.function_name(self.function))
    }

    /// An argument as the loaded release wants it.
    pub fn encode<C: TryFrom<i128>>(&self, argument: impl Encode) -> Result<C, Error> {
        let number = argument.encode(self.release()).map_err(|error| self.blame(error))?;
        self.narrow(number)
    }

    /// A quantity in C's unit, one of which is `factors` of the Rust type's.
    pub fn encode_scaled<C: TryFrom<i128>>(
        &self,
        argument: impl Encode,
        factors: &[(Span, u64)],
    ) -> Result<C, Error> {
        let (number, factor) = (self.encode::<i128>(argument)?, self.factor(factors)?);
        if number % factor != 0 {
            let message = format!("{number} is not a multiple of {factor}, the library's unit");
            return Err(self.blame(Error::new(ErrorKind::InvalidArgument, message)));
        }
        self.narrow(number / factor)
    }

    fn narrow<C: TryFrom<i128>>(&self, number: i128) -> Result<C, Error> {
        C::try_from(number).map_err(|_| {
            let message = format!("{number} is outside the range of {}", type_name::<C>());
            self.blame(Error::new(ErrorKind::InvalidArgument, message))
        })
    }

    fn factor(&self, factors: &[(Span, u64)]) -> Result<i128, Error> {
        match verdict(self.release(), factors.iter().copied(), if_equal) {
            Verdict::Agreed(factor) => Ok(factor.into()),
            _ => Err(self.blame(self.release().refusal("the unit"))),
        }
    }

    /// A result as its Rust type.
    pub fn decode<'v, T: Decode>(&self, result: impl Into<Value<'v>>) -> Result<T, Error> {
        T::decode(result.into(), self.release()).map_err(|error| self.blame(error))
    }

    /// A result in C's unit, one of which is `factors` of the Rust type's.
    pub fn decode_scaled<'v, T: Decode>(
        &self,
        result: impl Into<Value<'v>>,
        factors: &[(Span, u64)],
    ) -> Result<T, Error> {
        let number = result.into().integer()?.saturating_mul(self.factor(factors)?);
        self.decode(Value::Integer(number))
    }

    /// Calls a function that returns a status, and turns a failure into an error.
    ///
    /// # Safety
    ///
    /// The arguments must have the types of the signature, and meet the function's contract.
    pub unsafe fn invoke(&self, arguments: impl Arguments) -> Result<(), Error> {
        // SAFETY: the caller vouches for the arguments, and a status is 32 bits wide.
        let bits: u32 = unsafe { arguments.pass_to(self.address) };
        let status = if self.api.statuses.is_signed { i64::from(bits as i32) } else { bits.into() };
        match self.meaning(status) {
            Meaning::Success => Ok(()),
            Meaning::TooShort => Err(self.failure(ErrorKind::Vendor, status)),
            Meaning::Failure(kind) => Err(self.failure(kind, status)),
        }
    }

    fn meaning(&self, status: i64) -> Meaning {
        let meaning = self.api.statuses.meanings.find(status.into(), self.release());
        meaning.unwrap_or(Meaning::Failure(ErrorKind::Vendor))
    }

    #[cold]
    fn failure(&self, kind: ErrorKind, status: i64) -> Error {
        let name = self.api.statuses.names.find(status.into(), self.release());
        let name = name.map_or_else(|| format!("status {status}"), str::to_owned);
        let message = match kind {
            ErrorKind::NoDriver => {
                format!("the {} driver is not loaded, or has no device: {name}", self.api.driver)
            }
            _ => format!("failed with {name}"),
        };
        self.blame(Error::new(kind, message).with_status(status, self.describe(status)))
    }

    fn describe(&self, status: i64) -> Option<String> {
        let function = self.shim.address(self.api.describe?).ok()?;
        let mut text: *const c_char = ptr::null();
        // SAFETY: the generator checked this signature, and the library's text is copied at once.
        unsafe {
            let bits: u32 = (status as u32, &raw mut text).pass_to(function);
            let is_valid = self.meaning(bits.into()) == Meaning::Success && !text.is_null();
            is_valid.then(|| CStr::from_ptr(text).to_string_lossy().trim().to_owned())
        }
    }

    /// Has `fill` write a string into a buffer of the length given, and grows it while too short.
    pub fn text<L: TryFrom<i128>>(
        &self,
        mut fill: impl FnMut(*mut c_char, L) -> Result<(), Error>,
    ) -> Result<String, Error> {
        let mut size = FIRST_TEXT_SIZE;
        loop {
            let mut buffer = Buffer::new(size as usize);
            let outcome = fill(buffer.as_mut_ptr().cast(), self.narrow(size.into())?);
            let text = before_nul(&buffer.bytes()[..size as usize]);
            let may_be_cut = match &outcome {
                // Some functions cut the string and report success.
                Ok(()) => text.len() + 1 >= size as usize,
                Err(error) => {
                    error.status().is_some_and(|it| self.meaning(it) == Meaning::TooShort)
                }
            };
            if !may_be_cut || size >= LARGEST_TEXT_SIZE {
                return outcome.and_then(|()| self.decode(Value::Text(text)));
            }
            size *= 16;
        }
    }
}

impl<'a> From<&'a Buffer> for Value<'a> {
    fn from(buffer: &'a Buffer) -> Self {
        Self::Record(Record(buffer.bytes()))
    }
}
