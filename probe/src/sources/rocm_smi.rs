//! GPUs through ROCm SMI.

use rocm_smi::{
    ClockType, Device, Error, ErrorKind, GpuBlock, MemoryType, RocmSmi, TemperatureMetric,
    TemperatureType,
};

use super::{FoundDevice, Identity, Reader, if_meaningful, microjoules, status_from, uuid};
use crate::sample::percent_of;
use crate::{EccCounts, PowerKind, Process, Sample, Status};

const BLOCKS: &[GpuBlock] = {
    use GpuBlock::*;
    &[Umc, Sdma, Gfx, Mmhub, Athub, PcieBif, Hdp, XgmiWafl, Df, Smn, Sem, Mp0, Mp1, Fuse]
};

struct RocmGpu {
    smi: RocmSmi,
    device: Device,
    /// Debian's 5.2 aborts on a clock that has a deep-sleep level.
    can_list_levels: bool,
}

pub(crate) fn gpus(smi: &RocmSmi) -> Result<Vec<FoundDevice>, Error> {
    let can_list_levels = !smi.release().candidates().contains(&"5.2");
    let found = |device: Device| {
        let address = device.pci_address()?;
        Ok(FoundDevice {
            address,
            reader: Box::new(RocmGpu { smi: smi.clone(), device, can_list_levels }),
        })
    };
    smi.devices()?.into_iter().map(found).collect()
}

impl RocmGpu {
    /// The total over all blocks. `None` if no block counts its errors, or if one that does cannot
    /// be read.
    fn ecc(&self) -> Option<EccCounts> {
        let is_absent = |error: &Error| {
            [ErrorKind::NotSupported, ErrorKind::NotInRelease].contains(&error.kind())
        };
        let counts = BLOCKS.iter().map(|block| self.device.ecc_count(*block));
        let counts: Result<Vec<_>, _> =
            counts.filter(|count| !count.as_ref().is_err_and(is_absent)).collect();
        let by_block = counts.ok()?.into_iter().map(|count| EccCounts {
            correctable: count.correctable,
            uncorrectable: count.uncorrectable,
        });
        by_block.reduce(|total, block| EccCounts {
            correctable: total.correctable.saturating_add(block.correctable),
            uncorrectable: total.uncorrectable.saturating_add(block.uncorrectable),
        })
    }
}

impl Reader for RocmGpu {
    fn identity(&self) -> Identity {
        let device = &self.device;
        Identity {
            name: if_meaningful(device.name().ok())
                .or_else(|| if_meaningful(device.market_name().ok())),
            driver: if_meaningful(self.smi.driver_version().ok()),
            uuid: device.unique_id().ok().and_then(uuid),
            is_limited: device
                .memory_total(MemoryType::Vram)
                .is_err_and(|error| error.kind() == ErrorKind::UnknownAbi),
        }
    }

    fn sample(&self) -> Sample {
        let (device, metrics) = (&self.device, self.device.metrics().ok());
        let metrics = metrics.as_ref();
        let heat = |sensor| device.temperature(sensor, TemperatureMetric::Current).ok();
        let level = |clock| {
            let levels = self.can_list_levels.then(|| device.clock_levels(clock))?.ok()?;
            levels.frequency.get(levels.current as usize).copied()
        };
        let lanes = || {
            let levels = device.pcie_levels().ok()?;
            levels.lanes.get(levels.transfer_rate.current as usize).copied()
        };
        let average = || PowerKind::Average.of(device.average_power(0).ok());
        Sample {
            utilization: device.busy_percent().ok().or_else(|| metrics?.average_gfx_activity),
            temperature: heat(TemperatureType::Edge).or_else(|| heat(TemperatureType::Junction)),
            power: PowerKind::Socket.of(device.socket_power().ok()).or_else(average),
            power_limit: device.power_cap(0).ok(),
            graphics_clock: metrics
                .and_then(|metrics| metrics.current_gfxclk)
                .or_else(|| level(ClockType::Sys)),
            memory_clock: metrics
                .and_then(|metrics| metrics.current_uclk)
                .or_else(|| level(ClockType::Mem)),
            fan: percent_of(device.fan_speed(0).ok(), device.max_fan_speed(0).ok()),
            pcie_width: metrics
                .and_then(|metrics| metrics.pcie_link_width)
                .map(u32::from)
                .or_else(lanes),
            memory_used: device.memory_used(MemoryType::Vram).ok(),
            memory_total: device.memory_total(MemoryType::Vram).ok(),
            energy_microjoules: device.energy().ok().map(|energy| microjoules(energy.joules())),
            ecc: self.ecc(),
            ..Sample::default()
        }
    }

    fn status(&self) -> Status {
        status_from(self.device.id())
    }

    fn processes(&self) -> Option<Vec<Process>> {
        let mut here = Vec::new();
        for pid in self.smi.process_ids().ok()? {
            match self.smi.process_device_indices(pid) {
                Ok(devices) if devices.contains(&self.device.index()) => {
                    here.push(Process {
                        pid,
                        memory: self.device.process(pid).ok().map(|process| process.vram),
                    });
                }
                Ok(_) => {}
                // The process has just ended.
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(_) => return None,
            }
        }
        Some(here)
    }
}
