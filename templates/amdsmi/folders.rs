use std::path::{Path, PathBuf};

use bindsmith_runtime::safe::DeviceKey;

use crate::{AmdSmi, Error, PciAddress, Processor};

/// This folder has a link for each GPU that the driver is bound to.
const DRIVER_FOLDER: &str = "/sys/bus/pci/drivers/amdgpu";

/// Finds a device's sysfs folder. Some kernels report a partition's number as its PCI function; its
/// folder is then that of the whole GPU.
fn folder(address: PciAddress) -> Option<PathBuf> {
    let candidates = [address, PciAddress { function: 0, ..address }];
    candidates
        .into_iter()
        .map(|address| Path::new(DRIVER_FOLDER).join(address.to_string()))
        .find(|path| path.exists())
}

impl AmdSmi {
    pub(crate) fn device_folders(&self) -> Vec<(DeviceKey, PathBuf)> {
        let gpus = Path::new(DRIVER_FOLDER).exists().then(|| self.gpus().ok()).flatten();
        let located = |gpu: Processor| {
            Some((DeviceKey::Handle(gpu.handle as u64), folder(gpu.unpacked_pci_address().ok()?)?))
        };
        gpus.into_iter().flatten().filter_map(located).collect()
    }
}

impl Processor {
    /// Fails once any GPU has been removed. The kernel then renumbers its compute nodes, but the
    /// library keeps the old numbers.
    ///
    /// # Errors
    ///
    /// - `InvalidData` once another GPU has been removed, until the library is restarted.
    pub(crate) fn nodes_have_not_moved(&self) -> Result<(), Error> {
        self.session.check_none_is_lost(DeviceKey::Handle(self.handle as u64))
    }
}
