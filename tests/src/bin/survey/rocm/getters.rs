//! The wrappers that change nothing.

use rocm_smi::*;

pub fn all(smi: &RocmSmi, gpu: &Device, other: &Device) {
    show! {
        smi.device_count(),
        smi.library_version(),
        smi.driver_version(),
        smi.process_ids().map(sorted),
        smi.process(4242),
        smi.process(1),
        smi.process_device_indices(4242).map(sorted),
        gpu.process(4242),

        gpu.id(),
        gpu.revision(),
        gpu.vendor_id(),
        gpu.subsystem_id(),
        gpu.subsystem_vendor_id(),
        gpu.sku(),
        gpu.unique_id(),
        gpu.name(),
        gpu.brand(),
        gpu.market_name(),
        // These two depend on the host's list of PCI identifiers.
        gpu.vendor_name().map(|name| name.is_empty()),
        gpu.subsystem_name().map(|name| name.is_empty()),
        gpu.serial_number(),
        gpu.vbios_version(),
        gpu.firmware_version(FirmwareBlock::Smc),
        gpu.firmware_version(FirmwareBlock::Mes),
        gpu.drm_render_minor(),
        gpu.kfd_gpu_id(),
        gpu.kfd_node_id(),
        gpu.identifiers(),
        gpu.graphics_version(),

        gpu.packed_pci_address(),
        gpu.pci_address(),
        gpu.pcie_levels(),
        gpu.pcie_throughput(),
        gpu.pcie_replay_count(),

        gpu.power(),
        gpu.average_power(0),
        gpu.socket_power(),
        gpu.energy(),
        gpu.energy().map(|it| (it.joules() * 1e6).round()),
        gpu.power_cap(0),
        gpu.default_power_cap(),
        gpu.power_cap_range(0),
        gpu.power_profiles(),

        gpu.memory_total(MemoryType::VisibleVram),
        gpu.memory_used(MemoryType::Gtt),
        gpu.memory_total(MemoryType::Unrecognized(9)),
        gpu.memory_busy_percent(),
        gpu.vram_vendor(),
        gpu.retired_pages(),

        gpu.temperature(TemperatureType::Junction, TemperatureMetric::Critical),
        gpu.temperature(TemperatureType::Hbm3, TemperatureMetric::Current),
        gpu.voltage(VoltageType::Graphics, VoltageMetric::Current),
        gpu.voltage(VoltageType::Board, VoltageMetric::Current),
        gpu.fan_rpm(0),
        gpu.fan_speed(0),
        gpu.max_fan_speed(0),

        gpu.busy_percent(),
        gpu.activity(),
        gpu.multimedia_activity(),
        gpu.utilization_counters(&[UtilizationKind::Memory, UtilizationKind::Graphics]),
        gpu.metrics(),
        gpu.metrics_header(),
        gpu.compute_die_count(),
        gpu.log_metrics(),

        gpu.clock_levels(ClockType::Mem),
        gpu.clock_levels(ClockType::Pcie),
        gpu.performance_level(),
        gpu.overdrive(),
        gpu.memory_overdrive(),
        gpu.overdrive_info(),
        gpu.voltage_regions(),

        gpu.ecc_blocks(),
        gpu.ecc_state(GpuBlock::Gfx),
        gpu.ecc_count(GpuBlock::Sdma),

        gpu.numa_affinity(),
        gpu.numa_node(),
        gpu.link(other),
        gpu.link(gpu),
        gpu.link_weight(other),
        gpu.link_bandwidth(other),
        gpu.can_access(other),
        gpu.xgmi_hive_id(),
        gpu.xgmi_physical_id(),
        gpu.xgmi_status(),

        gpu.partition_id(),
        gpu.compute_partition(),
        gpu.memory_partition(),
        gpu.memory_partition_capabilities(),

        gpu.supports_counters(CounterGroup::XgmiDataOut),
        gpu.available_counters(),
        gpu.supported().map(with_choices),
        gpu.supports("rsmi_dev_id_get", None, None),
        gpu.supports("id", None, None),
    }
}

fn sorted(mut numbers: Vec<u32>) -> Vec<u32> {
    numbers.sort();
    numbers
}

/// The entries for three functions: one with variants, one with sensors, and one with both.
fn with_choices(table: Vec<Capability>) -> Vec<String> {
    let wanted = ["firmware_version_get", "fan_rpms_get", "temp_metric_get"];
    let entries =
        table.iter().filter(|entry| wanted.iter().any(|name| entry.function.ends_with(name)));
    let mut entries: Vec<_> =
        entries.map(|entry| format!("{:?} {:?}", entry.variant, entry.sensor)).collect();
    entries.sort();
    entries
}
