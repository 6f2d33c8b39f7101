//! Checks for calls in which the library mistakes one kind of processor for another.

use bindsmith_runtime::safe::error;
use bindsmith_runtime::table::until;

use crate::sys::releases::V7_12;
use crate::{AmdSmi, Error, ErrorKind, Processor, ProcessorKind, Socket};

impl Processor {
    /// Fails unless this is a CPU, since the library would use any processor's number as a CPU's.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if this is not a CPU.
    /// - `NotInRelease` if the library was built without CPU support.
    pub(crate) fn is_a_cpu(&self) -> Result<(), Error> {
        self.is_of_kind(ProcessorKind::Cpu)
    }

    /// Fails unless this is a core that the library can reach. It numbers each CPU's cores from 0,
    /// and then uses the lowest byte of that as a number in the whole machine.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if this is not a CPU's core.
    /// - `NotSupported` for a core of any CPU but the first, or one numbered above 255.
    /// - `NotInRelease` if the library was built without CPU support.
    pub(crate) fn is_a_core(&self) -> Result<(), Error> {
        self.is_of_kind(ProcessorKind::CpuCore)?;
        let (number, cores) = (self.label()?.parse::<u8>(), self.smi().cpu_cores()?);
        let is_reached = number.is_ok_and(|number| cores.get(usize::from(number)) == Some(self));
        is_reached.then_some(()).ok_or_else(|| {
            let message = "the library would take this core for one of the first CPU";
            error(ErrorKind::NotSupported, "amdsmi_get_processor_info", message)
        })
    }

    /// Up to 7.12 the label is for CPUs and cores alone. The library prints any other processor's
    /// uninitialised number, at first into a buffer that is too short for it.
    ///
    /// # Errors
    ///
    /// - `NotInRelease` up to 7.12, if this is neither a CPU nor a core.
    pub(crate) fn can_be_labelled(&self) -> Result<(), Error> {
        const FUNCTION: &str = "amdsmi_get_processor_info";
        let can_be = self.session.is_among(&[until(V7_12)], FUNCTION) == Ok(false)
            || matches!(self.kind()?, ProcessorKind::Cpu | ProcessorKind::CpuCore);
        can_be.then_some(()).ok_or_else(|| {
            error(ErrorKind::NotInRelease, FUNCTION, "up to 7.12 only CPUs and cores have a label")
        })
    }

    fn is_of_kind(&self, wanted: ProcessorKind) -> Result<(), Error> {
        let kind = self.kind()?;
        if kind == wanted {
            return Ok(());
        }
        // In a build without CPU support, no other processor would do either.
        self.smi().has_cpu_support()?;
        let message = format!("the call is for a {wanted:?}, and this is a {kind:?}");
        Err(error(ErrorKind::InvalidArgument, "amdsmi_get_processor_type", message))
    }

    pub(crate) fn smi(&self) -> AmdSmi {
        AmdSmi { session: self.session.clone() }
    }
}

impl Socket {
    /// Adds AMD's network cards, since the library lists only Broadcom's.
    pub(crate) fn with_amds_own_cards(
        &self,
        cards: Result<Vec<Processor>, Error>,
    ) -> Result<Vec<Processor>, Error> {
        let (mut cards, own) = (cards?, self.processors_of_kind(ProcessorKind::Nic)?);
        for card in own {
            if !cards.contains(&card) && card.kind()? == ProcessorKind::Nic {
                cards.push(card);
            }
        }
        Ok(cards)
    }
}
