//! Single identifiers, under the names that `rocm-smi` has for them.

use bindsmith_runtime::safe::failure;

use super::search::first_answer;
use crate::{AmdSmi, Error, ErrorKind, FirmwareBlock, GraphicsVersion, Processor, VbiosInfo};

/// Makes a field that has no value the error that `rocm-smi` gives for it.
pub(super) fn present<T>(value: Option<T>, what: &str) -> Result<T, Error> {
    value.ok_or_else(|| failure(ErrorKind::NotSupported, &format!("the library gives no {what}")))
}

fn invalid(what: &str) -> Error {
    failure(ErrorKind::InvalidData, &format!("the library's {what} cannot be right"))
}

/// PCI identifiers have 16 bits, but the library keeps them in 32, with 0 or all ones for none.
fn narrowed(id: u32, what: &str) -> Result<u16, Error> {
    let id = present(Some(id).filter(|id| ![0, u32::MAX].contains(id)), what)?;
    id.try_into().map_err(|_| invalid(what))
}

/// # The driver
impl AmdSmi {
    /// Reads the driver's version, or the kernel's if the driver has none of its own. The library
    /// gives it only for a GPU, so this asks each until one answers.
    ///
    /// Releases: {amdsmi_get_gpu_driver_info}.
    ///
    /// # Errors
    ///
    /// - `NotSupported` if there is no GPU, or none has a version.
    /// - Those of [`Processor::driver_info`] if none has a version and some GPU could not be asked.
    /// - Those of [`gpus`](Self::gpus).
    pub fn driver_version(&self) -> Result<String, Error> {
        answerable!(self.driver_version());
        present(first_answer(self.gpus()?, |gpu| Ok(gpu.driver_info()?.version))?, "driver version")
    }
}

/// # Names and identifiers, one at a time
impl Processor {
    /// Reads the product's name.
    ///
    /// Releases: {amdsmi_get_gpu_board_info}.
    ///
    /// # Errors
    ///
    /// - `NotSupported` if the library knows no name for it.
    /// - Those of [`board_info`](Self::board_info).
    pub fn name(&self) -> Result<String, Error> {
        answerable!(self.name());
        present(self.board_info()?.product_name, "name")
    }

    /// Reads the board's serial number. The chip's is [`unique_id`](Self::unique_id).
    ///
    /// Releases: {amdsmi_get_gpu_board_info}.
    ///
    /// # Errors
    ///
    /// - `NotSupported` if the board has none.
    /// - Those of [`board_info`](Self::board_info).
    pub fn serial_number(&self) -> Result<String, Error> {
        answerable!(self.serial_number());
        present(self.board_info()?.serial_number, "serial number")
    }

    /// Reads the number that is this GPU's alone, which is the chip's serial number.
    ///
    /// Releases: {amdsmi_get_gpu_asic_info}.
    ///
    /// # Errors
    ///
    /// - `NotSupported` if the GPU has none, or in 6.1 if its render node cannot be opened.
    /// - Those of [`asic_info`](Self::asic_info).
    pub fn unique_id(&self) -> Result<u64, Error> {
        answerable!(self.unique_id());
        const WHAT: &str = "unique identifier";
        let digits = present(self.asic_info()?.serial_number, WHAT)?;
        let id =
            u64::from_str_radix(digits.trim_start_matches("0x"), 16).map_err(|_| invalid(WHAT))?;
        present(Some(id).filter(|id| ![0, u64::MAX].contains(id)), WHAT)
    }

    /// Reads the PCI vendor identifier.
    ///
    /// Releases: {amdsmi_get_gpu_asic_info}.
    ///
    /// # Errors
    ///
    /// Those of [`asic_info`](Self::asic_info).
    pub fn vendor_id(&self) -> Result<u16, Error> {
        answerable!(self.vendor_id());
        narrowed(self.asic_info()?.vendor_id, "vendor identifier")
    }

    /// Reads the PCI identifier of the board's vendor.
    ///
    /// Releases: {amdsmi_get_gpu_asic_info}.
    ///
    /// # Errors
    ///
    /// Those of [`asic_info`](Self::asic_info).
    pub fn subsystem_vendor_id(&self) -> Result<u16, Error> {
        answerable!(self.subsystem_vendor_id());
        narrowed(self.asic_info()?.subsystem_vendor_id, "identifier of the board's vendor")
    }

    /// Reads which instruction set the GPU has.
    ///
    /// Releases: {amdsmi_get_gpu_asic_info}.
    ///
    /// # Errors
    ///
    /// - `NotSupported` if the library does not give it, as 6.1 never does.
    /// - Those of [`asic_info`](Self::asic_info).
    pub fn graphics_version(&self) -> Result<GraphicsVersion, Error> {
        answerable!(self.graphics_version());
        present(self.asic_info()?.graphics_version, "graphics version")
    }

    /// Reads the video BIOS's version as the driver's `vbios_version` file has it. That is
    /// [`VbiosInfo::part_number`], and not [`VbiosInfo::version`].
    ///
    /// Releases: {amdsmi_get_gpu_vbios_info}.
    ///
    /// # Errors
    ///
    /// - `NotSupported` if the GPU has no video BIOS.
    /// - Those of [`vbios_info`](Self::vbios_info).
    pub fn vbios_version(&self) -> Result<String, Error> {
        answerable!(self.vbios_version());
        let VbiosInfo { name, part_number, version, .. } = self.vbios_info()?;
        // With no render node, older releases fill in only `version`, and from that file.
        present(part_number.or(version.filter(|_| name.is_none())), "video BIOS version")
    }

    /// Reads the version of one block's firmware.
    ///
    /// Releases: {amdsmi_get_fw_info}.
    ///
    /// # Errors
    ///
    /// - `NotSupported` if the library does not list the block.
    /// - Those of [`firmware`](Self::firmware).
    pub fn firmware_version(&self, block: FirmwareBlock) -> Result<u64, Error> {
        answerable!(self.firmware_version(block));
        let listed = self.firmware()?.blocks.into_iter().find(|firmware| firmware.block == block);
        present(listed.map(|firmware| firmware.version), &format!("firmware for {block:?}"))
    }

    /// Reads the `N` of `/dev/dri/renderDN`.
    ///
    /// Releases: {amdsmi_get_gpu_enumeration_info}.
    ///
    /// # Errors
    ///
    /// - `NotSupported` if the GPU has no render node.
    /// - Those of [`identifiers`](Self::identifiers).
    pub fn drm_render_minor(&self) -> Result<u32, Error> {
        answerable!(self.drm_render_minor());
        present(self.identifiers()?.drm_render_minor, "render node")
    }

    /// Reads the compute driver's identifier for the GPU.
    ///
    /// Releases: {amdsmi_get_gpu_kfd_info}.
    ///
    /// # Errors
    ///
    /// - `NotSupported` if the compute driver does not know the GPU.
    /// - Those of [`kfd_info`](Self::kfd_info).
    pub fn kfd_gpu_id(&self) -> Result<u64, Error> {
        answerable!(self.kfd_gpu_id());
        present(self.kfd_info()?.gpu_id, "identifier in the compute driver")
    }

    /// Reads the GPU's node in the compute driver's topology.
    ///
    /// Releases: {amdsmi_get_gpu_kfd_info}.
    ///
    /// # Errors
    ///
    /// - `NotSupported` if the compute driver does not know the GPU.
    /// - Those of [`kfd_info`](Self::kfd_info).
    pub fn kfd_node_id(&self) -> Result<u32, Error> {
        answerable!(self.kfd_node_id());
        present(self.kfd_info()?.node_id, "compute node")
    }

    /// Reads which of its GPU's partitions this is.
    ///
    /// Releases: {amdsmi_get_gpu_kfd_info}.
    ///
    /// # Errors
    ///
    /// - `NotSupported` if the library does not know.
    /// - Those of [`kfd_info`](Self::kfd_info).
    pub fn partition_id(&self) -> Result<u32, Error> {
        answerable!(self.partition_id());
        present(self.kfd_info()?.partition_id, "partition number")
    }
}
