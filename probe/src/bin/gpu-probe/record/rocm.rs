//! The getters of ROCm SMI.

use rocm_smi::fake::Recorder;
use rocm_smi::{
    ClockType, CounterGroup, Device, FirmwareBlock, GpuBlock, MemoryType, RocmSmi,
    TemperatureMetric, TemperatureType, UtilizationKind, VoltageMetric, VoltageType,
};

use super::{Failure, Record, SENSORS, TIME_LIMIT, read_each, started};

const SECRETS: &[&str] = &["serial_number", "unique_id", "xgmi_hive_id"];

pub(super) fn record(options: &Record) -> Result<(), Failure> {
    let recorder = Recorder::new();
    let own = recorder.clone();
    let (smi, gpus) = started(move || {
        let smi = own.record(&RocmSmi::builder().time_limit(TIME_LIMIT).init()?);
        smi.devices().map(|gpus| (smi, gpus))
    })?;
    recorder.set_note(&options.note);
    recorder.leave_out_unsupported();
    let mut secrets = options.secrets(SECRETS).iter();
    secrets.try_for_each(|name| recorder.leave_out(name)).map_err(Failure::Writing)?;

    read_each(std::slice::from_ref(&smi), read_library);
    let peers = gpus.clone();
    read_each(&gpus, move |gpu| {
        read_gpu(gpu);
        read_choices(gpu, &smi);
        peers.iter().for_each(|peer| read_link(gpu, peer));
    });
    // A build with assertions aborts on a profile that it has no name for, so the rest is saved first.
    recorder.save(&options.file).map_err(Failure::Writing)?;
    read_each(&gpus, |gpu| read!(gpu => power_profiles));
    recorder.save(&options.file).map_err(Failure::Writing)
}

fn read_library(smi: &RocmSmi) {
    read!(smi => driver_version library_version);
    for pid in smi.process_ids().unwrap_or_default() {
        _ = smi.process(pid);
        let indices = smi.process_device_indices(pid).unwrap_or_default();
        indices
            .into_iter()
            .for_each(|index| _ = smi.device(index).and_then(|gpu| gpu.process(pid)));
    }
}

fn read_gpu(gpu: &Device) {
    read!(gpu => name market_name brand vendor_name subsystem_name id revision sku vendor_id subsystem_id);
    read!(gpu => subsystem_vendor_id serial_number unique_id vbios_version graphics_version identifiers);
    read!(gpu => drm_render_minor kfd_gpu_id kfd_node_id pci_address packed_pci_address);
    read!(gpu => power socket_power energy default_power_cap);
    read!(gpu => busy_percent memory_busy_percent activity multimedia_activity metrics metrics_header);
    read!(gpu => compute_die_count vram_vendor retired_pages ecc_blocks);
    read!(gpu => performance_level overdrive memory_overdrive overdrive_info voltage_regions);
    read!(gpu => pcie_levels pcie_replay_count pcie_throughput numa_affinity numa_node);
    read!(gpu => xgmi_hive_id xgmi_physical_id xgmi_status available_counters supported);
    read!(gpu => partition_id compute_partition memory_partition memory_partition_capabilities);
}

/// The getters that take an input, with each value of that.
fn read_choices(gpu: &Device, smi: &RocmSmi) {
    for sensor in TemperatureType::all() {
        TemperatureMetric::all().for_each(|metric| _ = gpu.temperature(sensor, metric));
    }
    for sensor in VoltageType::all() {
        VoltageMetric::all().for_each(|metric| _ = gpu.voltage(sensor, metric));
    }
    for sensor in 0..SENSORS {
        _ = (gpu.fan_rpm(sensor), gpu.fan_speed(sensor), gpu.max_fan_speed(sensor));
        _ = (gpu.average_power(sensor), gpu.power_cap(sensor), gpu.power_cap_range(sensor));
    }
    MemoryType::all().for_each(|pool| _ = (gpu.memory_total(pool), gpu.memory_used(pool)));
    GpuBlock::all().for_each(|block| _ = (gpu.ecc_count(block), gpu.ecc_state(block)));
    FirmwareBlock::all().for_each(|block| _ = gpu.firmware_version(block));
    CounterGroup::all().for_each(|group| _ = gpu.supports_counters(group));
    UtilizationKind::all().for_each(|kind| _ = gpu.utilization_counters(&[kind]));
    // Debian's 5.2 aborts on a clock that has a deep-sleep level.
    if !smi.release().candidates().contains(&"5.2") {
        ClockType::all().for_each(|clock| _ = gpu.clock_levels(clock));
    }
}

fn read_link(gpu: &Device, peer: &Device) {
    _ = (gpu.link(peer), gpu.link_weight(peer), gpu.link_bandwidth(peer), gpu.can_access(peer));
}
