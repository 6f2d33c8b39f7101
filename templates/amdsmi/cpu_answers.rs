//! Checks that a CPU's firmware has answered, and for the CPU that was asked.

use std::io;

use bindsmith_runtime::safe::{error, failure};

use crate::{AmdSmi, Error, ErrorKind, Processor};

const EBUSY: i32 = 16;
const EREMOTEIO: i32 = 121;
/// The protocol of the MI300A, whose metrics table is the one that the header declares.
const PROTOCOL_OF_THE_TABLE: u32 = 6;

/// Turns a false success into an error. The library has no status for two of the driver's failures,
/// and returns success for them with nothing written. `errno` is cleared before each call, and
/// still shows them, so this must come straight after the call.
pub(crate) fn if_answered<T>(outcome: Result<T, Error>) -> Result<T, Error> {
    let (errno, value) = (io::Error::last_os_error().raw_os_error(), outcome?);
    let (kind, message) = match errno {
        Some(EBUSY) => (ErrorKind::Busy, "the CPU's firmware is busy"),
        Some(EREMOTEIO) => (ErrorKind::Vendor, "the CPU is not in a state that allows the command"),
        _ => return Ok(value),
    };
    Err(failure(kind, message))
}

impl AmdSmi {
    /// # Errors
    ///
    /// - `Busy` if the CPU's firmware is busy, and `Vendor` if the CPU's state forbids the command.
    pub(crate) fn if_answered<T>(&self, outcome: Result<T, Error>) -> Result<T, Error> {
        if_answered(outcome)
    }
}

// A correction also gets the inputs of its wrapper, so there is one for each number of them.
impl Processor {
    /// # Errors
    ///
    /// - `Busy` if the CPU's firmware is busy, and `Vendor` if the CPU's state forbids the command.
    pub(crate) fn if_answered<T>(&self, outcome: Result<T, Error>) -> Result<T, Error> {
        if_answered(outcome)
    }

    /// # Errors
    ///
    /// - `Busy` if the CPU's firmware is busy, and `Vendor` if the CPU's state forbids the command.
    pub(crate) fn if_answered_for_one<A, T>(
        &self,
        _: A,
        outcome: Result<T, Error>,
    ) -> Result<T, Error> {
        if_answered(outcome)
    }

    /// # Errors
    ///
    /// - `Busy` if the CPU's firmware is busy, and `Vendor` if the CPU's state forbids the command.
    pub(crate) fn if_answered_for_two<A, B, T>(
        &self,
        _: A,
        _: B,
        outcome: Result<T, Error>,
    ) -> Result<T, Error> {
        if_answered(outcome)
    }

    /// # Errors
    ///
    /// - `Busy` if the CPU's firmware is busy, and `Vendor` if the CPU's state forbids the command.
    pub(crate) fn if_answered_for_three<A, B, C, T>(
        &self,
        _: A,
        _: B,
        _: C,
        outcome: Result<T, Error>,
    ) -> Result<T, Error> {
        if_answered(outcome)
    }

    /// # Errors
    ///
    /// - `Busy` if the CPU's firmware is busy, and `Vendor` if the CPU's state forbids the command.
    pub(crate) fn if_answered_for_four<A, B, C, D, T>(
        &self,
        _: A,
        _: B,
        _: C,
        _: D,
        outcome: Result<T, Error>,
    ) -> Result<T, Error> {
        if_answered(outcome)
    }

    /// # Errors
    ///
    /// - `Busy` if the CPU's firmware is busy, and `Vendor` if the CPU's state forbids the command.
    pub(crate) fn if_answered_for_five<A, B, C, D, E, T>(
        &self,
        _: A,
        _: B,
        _: C,
        _: D,
        _: E,
        outcome: Result<T, Error>,
    ) -> Result<T, Error> {
        if_answered(outcome)
    }

    /// For a call that reads the first CPU, whichever it is given.
    ///
    /// # Errors
    ///
    /// - `NotSupported` up to 6.3, for any CPU but the first.
    pub(crate) fn of_the_first_cpu_alone<T>(&self, outcome: Result<T, Error>) -> Result<T, Error> {
        let value = outcome?;
        (self.smi().cpus()?.first() == Some(self)).then_some(value).ok_or_else(|| {
            failure(ErrorKind::NotSupported, "this release reads that from the first CPU alone")
        })
    }

    /// The library copies the start of a later CPU's table too, although it has other fields.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if this is not a CPU.
    /// - `NotSupported` if the CPU's firmware has another protocol than an MI300A's.
    pub(crate) fn has_the_declared_cpu_table(&self) -> Result<(), Error> {
        let protocol = self.hsmp_protocol()?;
        (protocol == PROTOCOL_OF_THE_TABLE).then_some(()).ok_or_else(|| {
            let message = format!("a CPU with protocol {protocol} does not have this table");
            error(ErrorKind::NotSupported, "amdsmi_get_hsmp_metrics_table", message)
        })
    }
}
