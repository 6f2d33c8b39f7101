//! Sessions for CPUs, and the lists of CPUs and cores.

use bindsmith_runtime::safe::{Session, error};

use crate::api::API;
use crate::signatures::Function;
use crate::{AmdSmi, Error, ErrorKind, InitFlag, Processor, ProcessorKind, sys};

/// # Starting a session for CPUs
impl AmdSmi {
    /// Starts a session that finds CPUs and no GPUs, and so needs no GPU driver.
    ///
    /// While it is the first session that is open in the process, starting one for GPUs fails with
    /// `ErrorKind::Conflict`. For both, use [`AmdSmiBuilder::kinds`](crate::AmdSmiBuilder::kinds).
    ///
    /// # Errors
    ///
    /// - `NoLibrary` if the library cannot be found or loaded.
    /// - Those of [`cpus_only_from`](Self::cpus_only_from).
    pub fn init_cpus_only() -> Result<Self, Error> {
        // SAFETY: only places that the system or the user vouches for are searched.
        Self::cpus_only_from(&unsafe { sys::Library::load() }?)
    }

    /// Like [`init_cpus_only`](Self::init_cpus_only), with a library that is loaded already.
    ///
    /// # Errors
    ///
    /// - `Conflict` if the library is running, and was not started for CPUs.
    /// - `NotInRelease` or `UnknownAbi` if the release lacks the flag for CPUs, or may differ in
    ///   it.
    /// - Any that the library's start can give. Up to 7.13 it fails where it cannot use the CPUs.
    pub fn cpus_only_from(library: &sys::Library) -> Result<Self, Error> {
        // SAFETY: the tables were generated from this library's headers.
        let session =
            unsafe { Session::start_with_only(library.as_runtime(), &API, InitFlag::Cpus) };
        session.map(|session| Self { session })
    }
}

/// # Finding CPUs
impl AmdSmi {
    /// Lists the CPUs, one for each socket.
    ///
    /// It is empty unless the library was started for CPUs and found their driver.
    ///
    /// Releases: {amdsmi_get_processor_handles_by_type}.
    ///
    /// # Errors
    ///
    /// - `NotInRelease` if the library was built without CPU support.
    /// - Any that a call into the library can give.
    ///
    /// # Examples
    ///
    /// ```
    /// # use amd_smi::{AmdSmi, ProcessorKind, fake::Fake, units::Microwatts};
    /// # let fake = Fake::new();
    /// # fake.add_processor(ProcessorKind::Cpu).on_cpu_power(|| Ok(Microwatts::from_watts(180)));
    /// # let smi = AmdSmi::builder().kinds(&[ProcessorKind::Cpu]).init_from_fake(&fake);
    /// let cpus = smi.cpus()?;
    /// assert_eq!(cpus[0].cpu_power()?.watts(), 180.0);
    /// # Ok::<(), amd_smi::Error>(())
    /// ```
    #[doc(alias = "amdsmi_get_cpu_handles")]
    pub fn cpus(&self) -> Result<Vec<Processor>, Error> {
        answerable!(self.cpus());
        self.listed_cpus().or_else(|error| self.gathered(ProcessorKind::Cpu, error))
    }

    /// Lists the cores of all of [`cpus`](Self::cpus), in their order.
    ///
    /// The library takes core `n` for Linux's CPU `n`. It cannot reach the cores of any CPU but the
    /// first, so calls on those give `ErrorKind::NotSupported`.
    ///
    /// Releases: {amdsmi_get_processor_handles_by_type}.
    ///
    /// # Errors
    ///
    /// - `NotInRelease` if the library was built without CPU support.
    /// - Any that a call into the library can give.
    #[doc(alias = "amdsmi_get_cpucore_handles")]
    pub fn cpu_cores(&self) -> Result<Vec<Processor>, Error> {
        answerable!(self.cpu_cores());
        self.listed_cpu_cores().or_else(|error| self.gathered(ProcessorKind::CpuCore, error))
    }

    /// Asks each socket, if `error` says that the release has no list of its own to call.
    fn gathered(&self, kind: ProcessorKind, error: Error) -> Result<Vec<Processor>, Error> {
        if ![ErrorKind::NotInRelease, ErrorKind::UnknownAbi].contains(&error.kind()) {
            return Err(error);
        }
        self.has_cpu_support()?;
        let mut processors = Vec::new();
        for socket in self.sockets()? {
            processors.extend(socket.processors_of_kind(kind)?);
        }
        Ok(processors)
    }

    /// Fails with `ErrorKind::NotInRelease` on a build without the CPU functions. It looks up one
    /// that every other build has, and calls nothing.
    pub(crate) fn has_cpu_support(&self) -> Result<(), Error> {
        self.session.overlapping().call(Function::amdsmi_get_cpu_family).map(drop)
    }

    /// Without CPUs, the library answers a question about them with an I/O error, and prints it.
    ///
    /// # Errors
    ///
    /// - `NotSupported` if the library has found no CPU, or was not started for CPUs.
    /// - `NotInRelease` if the library was built without CPU support.
    pub(crate) fn has_cpus(&self) -> Result<(), Error> {
        (!self.cpus()?.is_empty()).then_some(()).ok_or_else(|| {
            let message = "the library has found no CPU, or was not started for CPUs";
            error(ErrorKind::NotSupported, "amdsmi_init", message)
        })
    }
}
