//! Corrections for wrong GPU identifiers, most of which come from a missing render node.

use bindsmith_runtime::safe::{error, explained};

use crate::{AmdSmi, AsicInfo, Error, ErrorKind, PciAddress, Processor, sys};

/// The values that different releases leave in an unwritten vendor identifier.
const UNWRITTEN_VENDOR: [u32; 2] = [0, u32::MAX];

impl Processor {
    pub(crate) fn unpacked_pci_address(&self) -> Result<PciAddress, Error> {
        let id = self.packed_pci_address()?;
        let [low, bus, ..] = id.to_le_bytes();
        Ok(PciAddress { domain: (id >> 32) as u32, bus, device: low >> 3, function: low & 0b111 })
    }

    /// Reads the address through another call, since the library returns uninitialised memory if it
    /// cannot open the render node.
    pub(crate) fn address_without_render_node(
        &self,
        _: Result<PciAddress, Error>,
    ) -> Result<PciAddress, Error> {
        self.unpacked_pci_address()
    }

    /// Fills in the identifiers that the library leaves unwritten.
    ///
    /// # Errors
    ///
    /// - `NotSupported` if the library does not know the board's vendor.
    pub(crate) fn unwritten_identifiers(
        &self,
        info: Result<AsicInfo, Error>,
    ) -> Result<AsicInfo, Error> {
        let mut info = info?;
        // With no render node, 6.1 leaves these at 0, and gives the serial number in decimal.
        if info.device_id == 0 {
            info.device_id = self.id()?.into();
            info.revision = self.revision().ok().map(u32::from);
            info.serial_number = None;
        }
        // A partition other than the first has no sysfs files of its own, but is on the same board.
        if UNWRITTEN_VENDOR.contains(&info.subsystem_vendor_id) && self.pci_address()?.function > 0
        {
            let first = PciAddress { function: 0, ..self.pci_address()? };
            let first = AmdSmi { session: self.session.clone() }.processor_at(first)?;
            info.subsystem_vendor_id = first.uncorrected_asic_info()?.subsystem_vendor_id;
        }
        if info.subsystem_vendor_id == u32::MAX {
            let message = "the library does not know the board's vendor";
            return Err(error(ErrorKind::NotSupported, "amdsmi_get_gpu_asic_info", message));
        }
        Ok(info)
    }

    /// Rejects a UUID that has no serial number in it, since all GPUs of a model would share it.
    ///
    /// # Errors
    ///
    /// - `NotSupported` if the GPU has no serial number to make a UUID from.
    pub(crate) fn uuid_needs_serial_number(
        &self,
        uuid: Result<String, Error>,
    ) -> Result<String, Error> {
        let uuid = uuid?;
        if ["-000000000000", "-ffffffffffff"].iter().any(|serial| uuid.ends_with(serial)) {
            let message = "the GPU has no serial number to make one from";
            return Err(error(ErrorKind::NotSupported, "amdsmi_get_gpu_device_uuid", message));
        }
        Ok(uuid)
    }
}

impl AmdSmi {
    /// Searches the GPUs here if the library's search fails. The library has no status for "not
    /// found", and older releases compare with uninitialised addresses.
    ///
    /// # Errors
    ///
    /// - `NotFound` if every GPU has another address. If some GPU cannot be asked and no other
    ///   matches, its error is given instead.
    pub(crate) fn search_by_address(
        &self,
        address: PciAddress,
        found: Result<Processor, Error>,
    ) -> Result<Processor, Error> {
        let failure = match found {
            Err(failure) if failure.status() == Some(sys::AMDSMI_STATUS_API_FAILED.0.into()) => {
                failure
            }
            Ok(gpu) if gpu.pci_address()? != address => {
                error(ErrorKind::NotFound, "amdsmi_get_processor_handle_from_bdf", "")
            }
            outcome => return outcome,
        };
        let mut failure =
            explained(failure, ErrorKind::NotFound, format!("there is no GPU at {address}"));
        for gpu in self.gpus()? {
            match gpu.pci_address() {
                Ok(own) if own == address => return Ok(gpu),
                Ok(_) => {}
                // This GPU does not answer, and may be the wanted one.
                Err(unknown) => failure = unknown,
            }
        }
        Err(failure)
    }
}
