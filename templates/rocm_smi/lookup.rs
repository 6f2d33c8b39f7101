//! Finding one GPU, under the names that both SMI crates have.

use super::search;
use crate::{Device, Error, PciAddress, RocmSmi};

/// What the modules that both crates share call a GPU.
pub(super) type Gpu = Device;

/// The numbers that a UUID of this GPU may hold.
#[inline]
pub(super) fn unique_ids(gpu: &Gpu) -> Result<Vec<u64>, Error> {
    Ok(vec![gpu.unique_id()?])
}

/// # Finding a GPU
impl RocmSmi {
    /// Does what [`devices`](Self::devices) does, under the name that `amd-smi` has for it.
    ///
    /// # Errors
    ///
    /// Those of [`devices`](Self::devices).
    #[inline]
    pub fn gpus(&self) -> Result<Vec<Device>, Error> {
        self.devices()
    }

    /// Finds the GPU that has a PCI address.
    ///
    /// Some kernels give each partition its number as its PCI function. Where partitions share an
    /// address instead, this is the first that the library lists. A GPU that fails is passed over.
    ///
    /// # Errors
    ///
    /// - `NotFound` if every GPU has another address.
    /// - Those of [`Device::pci_address`] if none matches and some GPU could not be asked.
    /// - Those of [`gpus`](Self::gpus).
    ///
    /// # Examples
    ///
    /// ```
    /// use rocm_smi::PciAddress;
    ///
    /// # let smi = rocm_smi::RocmSmi::from_fake(&rocm_smi::fake::Fake::mi300_node());
    /// let address = PciAddress { domain: 0, bus: 0x1c, device: 0, function: 0 };
    /// assert_eq!(smi.device_at(address)?, smi.device(1)?);
    /// # Ok::<(), rocm_smi::Error>(())
    /// ```
    #[inline]
    pub fn device_at(&self, address: PciAddress) -> Result<Device, Error> {
        search::by_address(self.gpus()?, address)
    }

    /// Finds the GPU that has a UUID, in upper or lower case.
    ///
    /// It may be in the ROCm runtime's form, `GPU-8f3a5c7e12345678`, or in AMD SMI's,
    /// `8fff740f-0000-1000-803a-5c7e12345678`. The number in it is compared with
    /// [`Device::unique_id`]. Where the compute driver has another number for a GPU than sysfs has,
    /// the runtime and AMD SMI from 7.12 use that one, which this library may not know.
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
    /// - Those of [`Device::unique_id`] if none matches and some GPU could not be asked.
    /// - Those of [`gpus`](Self::gpus).
    ///
    /// # Examples
    ///
    /// ```
    /// # let smi = rocm_smi::RocmSmi::from_fake(&rocm_smi::fake::Fake::mi300_node());
    /// let gpu = smi.device_with_uuid("GPU-5a1700000000abc1")?;
    /// assert_eq!(gpu.pci_address()?.to_string(), "0000:1c:00.0");
    /// # Ok::<(), rocm_smi::Error>(())
    /// ```
    #[inline]
    pub fn device_with_uuid(&self, uuid: &str) -> Result<Device, Error> {
        answerable!(self.device_with_uuid(uuid));
        search::by_uuid(self.gpus()?, uuid)
    }
}
