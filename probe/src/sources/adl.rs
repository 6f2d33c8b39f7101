//! GPUs through ADL.

use std::sync::{Mutex, PoisonError};

use amd_adl::{Adapter, Adl, Error, SensorReader};

use super::{FoundDevice, Identity, Reader, if_meaningful, status_from};
use crate::{PowerKind, Sample, Status};

struct AdlGpu {
    adapter: Adapter,
    sensors: Mutex<SensorReader>,
}

pub(crate) fn gpus(adl: &Adl) -> Result<Vec<FoundDevice>, Error> {
    let found = |gpu: amd_adl::Gpu| {
        let adapter = gpu.adapter().clone();
        let reader = Box::new(AdlGpu { sensors: adapter.sensor_reader().into(), adapter });
        FoundDevice { address: gpu.pci_address(), reader }
    };
    Ok(adl.gpus()?.into_iter().map(found).collect())
}

impl Reader for AdlGpu {
    fn identity(&self) -> Identity {
        let adapter = &self.adapter;
        let versions = adapter.versions().or_else(|_| adapter.context().versions());
        let from_oldest_function = || adapter.context().basic_versions().ok()?.driver;
        Identity {
            name: if_meaningful(Some(adapter.name().into())),
            driver: versions
                .ok()
                .and_then(|versions| versions.driver)
                .or_else(from_oldest_function),
            ..Identity::default()
        }
    }

    fn status(&self) -> Status {
        status_from(self.adapter.basic_memory_info())
    }

    fn sample(&self) -> Sample {
        let adapter = &self.adapter;
        let size = adapter.memory_info().map(|info| info.size);
        let memory = Sample {
            memory_used: adapter.dedicated_memory_used().or_else(|_| adapter.memory_used()).ok(),
            memory_total: size.or_else(|_| adapter.basic_memory_info().map(|info| info.size)).ok(),
            ..Sample::default()
        };
        let Ok(sensors) = self.sensors.lock().unwrap_or_else(PoisonError::into_inner).read() else {
            return memory;
        };
        Sample {
            utilization: sensors.graphics_activity,
            temperature: sensors.edge_temperature.or(sensors.hotspot_temperature),
            power: PowerKind::Board
                .of(sensors.board_power)
                .or(PowerKind::Asic.of(sensors.asic_power)),
            graphics_clock: sensors.graphics_clock,
            memory_clock: sensors.memory_clock,
            fan: sensors.fan_percent,
            pcie_width: sensors.pcie_width,
            ..memory
        }
    }
}
