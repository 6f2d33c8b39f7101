//! Finding one GPU, under the names that both SMI crates have.

use bindsmith_runtime::safe::rejection;

use super::search;
use super::uuid::Uuid;
use crate::{AmdSmi, Error, ErrorKind, PciAddress, Processor, ProcessorKind};

/// What the modules that both crates share call a GPU.
pub(super) type Gpu = Processor;

/// The numbers that a UUID of this GPU may hold. From 7.12 the library makes its UUID from the
/// compute driver's number, which need not be the chip's serial number.
pub(super) fn unique_ids(gpu: &Gpu) -> Result<Vec<u64>, Error> {
    let in_uuid = Uuid::parse(&gpu.uuid()?).map(|uuid| uuid.unique_id);
    Ok(in_uuid.into_iter().chain(gpu.unique_id().ok()).collect())
}

/// # Finding a GPU
impl AmdSmi {
    /// Lists the GPUs of every socket, or their partitions.
    ///
    /// Releases: {amdsmi_get_socket_handles, amdsmi_get_processor_handles}.
    ///
    /// # Errors
    ///
    /// Those of [`sockets`](Self::sockets), [`Socket::processors`](crate::Socket::processors) and
    /// [`Processor::kind`].
    ///
    /// # Examples
    ///
    /// ```
    /// # let smi = amd_smi::AmdSmi::from_fake(&amd_smi::fake::Fake::mi300_node());
    /// let mut lines = Vec::new();
    /// for gpu in smi.gpus()? {
    ///     lines.push(format!("{} {}", gpu.pci_address()?, gpu.graphics_version()?));
    /// }
    /// assert_eq!(lines[..2], ["0000:0c:00.0 gfx942", "0000:1c:00.0 gfx942"]);
    /// # Ok::<(), amd_smi::Error>(())
    /// ```
    pub fn gpus(&self) -> Result<Vec<Processor>, Error> {
        let mut gpus = Vec::new();
        for socket in self.sockets()? {
            for processor in socket.processors()? {
                match processor.kind() {
                    Ok(ProcessorKind::Gpu | ProcessorKind::Apu) => gpus.push(processor),
                    // An unknown release's numbers for kinds are uncertain, so assume a GPU.
                    Err(error) if error.kind() == ErrorKind::UnknownAbi => gpus.push(processor),
                    other => _ = other?,
                }
            }
        }
        Ok(gpus)
    }

    /// Does what [`gpus`](Self::gpus) does, under the name that `rocm-smi` has for it. CPUs and
    /// network cards are not listed.
    ///
    /// # Errors
    ///
    /// Those of [`gpus`](Self::gpus).
    pub fn devices(&self) -> Result<Vec<Processor>, Error> {
        self.gpus()
    }

    /// Counts the GPUs, or their partitions.
    ///
    /// # Errors
    ///
    /// Those of [`gpus`](Self::gpus).
    pub fn device_count(&self) -> Result<u32, Error> {
        Ok(self.gpus()?.len() as u32)
    }

    /// The GPU at this position in [`gpus`](Self::gpus). ROCm SMI and HIP may number it otherwise.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if `index` is not below [`device_count`](Self::device_count).
    /// - Those of [`gpus`](Self::gpus).
    pub fn device(&self, index: u32) -> Result<Processor, Error> {
        let gpus = self.gpus()?;
        gpus.get(index as usize).cloned().ok_or_else(|| {
            rejection(format!("there is no device {index}: the library has {}", gpus.len()))
        })
    }

    /// Finds the GPU that has a PCI address.
    ///
    /// Some kernels give each partition its number as its PCI function. Where partitions share an
    /// address instead, this is the first that the library lists. A GPU that fails is passed over.
    ///
    /// # Errors
    ///
    /// - `NotFound` if every GPU has another address.
    /// - Those of [`Processor::pci_address`] if none matches and some GPU could not be asked.
    /// - Those of [`gpus`](Self::gpus).
    ///
    /// # Examples
    ///
    /// ```
    /// use amd_smi::PciAddress;
    ///
    /// # let smi = amd_smi::AmdSmi::from_fake(&amd_smi::fake::Fake::mi300_node());
    /// let address = PciAddress { domain: 0, bus: 0x1c, device: 0, function: 0 };
    /// assert_eq!(smi.device_at(address)?, smi.device(1)?);
    /// # Ok::<(), amd_smi::Error>(())
    /// ```
    pub fn device_at(&self, address: PciAddress) -> Result<Processor, Error> {
        search::by_address(self.gpus()?, address)
    }

    /// Finds the GPU that has a UUID, in upper or lower case.
    ///
    /// It may be in the ROCm runtime's form, `GPU-8f3a5c7e12345678`, or in AMD SMI's,
    /// `8fff740f-0000-1000-803a-5c7e12345678`. The number in it is compared with that in
    /// [`Processor::uuid`] and with [`Processor::unique_id`], so a UUID that an earlier release
    /// made is found too.
    ///
    /// From 7.12, AMD SMI puts a partition's number in place of the `ff`, and such a UUID finds
    /// that partition. Where several partitions match, this is the first that the library lists.
    ///
    /// A GPU that fails is passed over. Once a GPU has been removed, the library cannot tell the
    /// others apart, so each one's `unique_id` is read from sysfs, and no other number is found.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if `uuid` has neither form.
    /// - `NotFound` if every GPU has another UUID, or none.
    /// - Those of [`Processor::uuid`] if none matches and some GPU could not be asked.
    /// - Those of [`gpus`](Self::gpus).
    ///
    /// # Examples
    ///
    /// ```
    /// # let smi = amd_smi::AmdSmi::from_fake(&amd_smi::fake::Fake::mi300_node());
    /// let gpu = smi.device_with_uuid("GPU-5a1700000000abc1")?;
    /// assert_eq!(gpu.pci_address()?.to_string(), "0000:1c:00.0");
    /// # Ok::<(), amd_smi::Error>(())
    /// ```
    pub fn device_with_uuid(&self, uuid: &str) -> Result<Processor, Error> {
        answerable!(self.device_with_uuid(uuid));
        search::by_uuid(self.gpus()?, uuid)
    }
}
