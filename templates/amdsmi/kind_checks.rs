//! Checks for calls in which the library mistakes one kind of processor for another.

use bindsmith_runtime::safe::error;

use crate::{Error, ErrorKind, Processor, ProcessorKind, Socket};

impl Processor {
    /// Fails unless this is a CPU, since the library would use any processor's number as a CPU's.
    pub(crate) fn is_a_cpu(&self) -> Result<(), Error> {
        self.is_of_kind(ProcessorKind::Cpu)
    }

    pub(crate) fn is_a_core(&self) -> Result<(), Error> {
        self.is_of_kind(ProcessorKind::CpuCore)
    }

    fn is_of_kind(&self, wanted: ProcessorKind) -> Result<(), Error> {
        let kind = self.kind()?;
        (kind == wanted).then_some(()).ok_or_else(|| {
            let message = format!("the call is for a {wanted:?}, and this is a {kind:?}");
            error(ErrorKind::InvalidArgument, "amdsmi_get_processor_type", message)
        })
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
