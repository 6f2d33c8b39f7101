use crate::{Device, Error, PciAddress};

/// # Names and identifiers
impl Device {
    /// Reads where the device is on the PCI bus. The partitions of one GPU share its bus and device.
    ///
    /// Releases: {rsmi_dev_pci_id_get}.
    ///
    /// # Errors
    ///
    /// Those of [`packed_pci_address`](Self::packed_pci_address).
    #[inline]
    pub fn pci_address(&self) -> Result<PciAddress, Error> {
        answerable!(self.pci_address());
        let id = self.packed_pci_address()?;
        Ok(PciAddress {
            domain: (id >> 32) as u32,
            bus: (id >> 8) as u8,
            device: (id as u8) >> 3,
            function: id as u8 & 0b111,
        })
    }
}
