//! GPUs through AMD SMI.

use amd_smi::{
    AmdSmi, ClockType, Error, ErrorKind, MemoryType, PciAddress, Processor, TemperatureMetric,
    TemperatureType,
};

use super::{FoundDevice, Identity, Reader, if_meaningful, microjoules, status_from, uuid};
use crate::sample::percent_of;
use crate::{EccCounts, PowerKind, Process, Sample, Status};

pub(crate) fn gpus(smi: &AmdSmi) -> Result<Vec<FoundDevice>, Error> {
    let found = |processor: Processor| {
        let address =
            processor.packed_pci_address().map(unpacked).or_else(|_| processor.pci_address())?;
        Ok(FoundDevice { address, reader: Box::new(processor) })
    };
    smi.gpus()?.into_iter().map(found).collect()
}

/// Unpacks an address from a plain integer, which can be read even on an unknown release.
fn unpacked(id: u64) -> PciAddress {
    let [low, bus, ..] = id.to_le_bytes();
    PciAddress { domain: (id >> 32) as u32, bus, device: low >> 3, function: low & 0b111 }
}

impl Reader for Processor {
    fn identity(&self) -> Identity {
        let product = if_meaningful(self.board_info().ok().and_then(|board| board.product_name));
        let (market_name, serial) =
            self.asic_info().map(|asic| (asic.market_name, asic.serial_number)).unwrap_or_default();
        Identity {
            name: product.or_else(|| if_meaningful(market_name)),
            driver: self.driver_info().ok().and_then(|driver| driver.version),
            uuid: serial.and_then(|serial| {
                uuid(u64::from_str_radix(serial.trim_start_matches("0x"), 16).ok()?)
            }),
            is_limited: self.metrics().is_err_and(|error| error.kind() == ErrorKind::UnknownAbi),
        }
    }

    fn sample(&self) -> Sample {
        let metrics = self.metrics().ok();
        let metrics = metrics.as_ref();
        let temperature = |sensor| self.temperature(sensor, TemperatureMetric::Current).ok();
        let level = |clock| {
            let levels = self.clock_levels(clock).ok()?;
            levels.frequency.get(levels.current? as usize).copied()
        };
        let power = self.power_info().ok().and_then(|info| {
            let current = info.current_socket_power.filter(|power| power.get() > 0);
            PowerKind::Socket.of(current).or(PowerKind::Average.of(info.average_socket_power))
        });
        Sample {
            utilization: self.busy_percent().ok().or_else(|| metrics?.average_gfx_activity),
            temperature: temperature(TemperatureType::Edge)
                .or_else(|| temperature(TemperatureType::Junction)),
            power,
            power_limit: self.power_cap(0).ok().map(|cap| cap.current),
            graphics_clock: metrics
                .and_then(|metrics| metrics.current_gfxclk)
                .or_else(|| level(ClockType::Sys)),
            memory_clock: metrics
                .and_then(|metrics| metrics.current_uclk)
                .or_else(|| level(ClockType::Mem)),
            fan: percent_of(self.fan_speed(0).ok(), self.max_fan_speed(0).ok()),
            pcie_width: metrics.and_then(|metrics| metrics.pcie_link_width).map(u32::from).or_else(
                || {
                    let levels = self.pcie_levels().ok()?;
                    levels.lanes.get(levels.transfer_rate.current? as usize).copied()
                },
            ),
            memory_used: self.memory_used(MemoryType::Vram).ok(),
            memory_total: self.memory_total(MemoryType::Vram).ok(),
            energy_microjoules: self.energy().ok().map(|energy| microjoules(energy.joules())),
            ecc: self.total_ecc_count().ok().map(|count| EccCounts {
                correctable: count.correctable,
                uncorrectable: count.uncorrectable,
            }),
            ..Sample::default()
        }
    }

    fn status(&self) -> Status {
        status_from(self.id())
    }

    fn processes(&self) -> Option<Vec<Process>> {
        let all = Processor::processes(self).ok()?.into_iter();
        Some(
            all.map(|process| Process {
                pid: process.pid,
                memory: Some(process.memory_by_pool.vram),
            })
            .collect(),
        )
    }
}
