//! The wrappers that change nothing.

use amd_smi::*;

pub fn of_the_library(smi: &AmdSmi, socket: &Socket, gpu: &Processor, other: &Processor) {
    let both = [gpu.clone(), other.clone()];
    // Which of the two each processor is.
    let found =
        |list: Vec<Processor>| Vec::from_iter(list.iter().map(|processor| processor == gpu));
    let sorted = |mut list: Vec<u32>| {
        list.sort();
        list
    };
    show! {
        smi.gpus().map(found),
        gpu.pci_address().and_then(|it| smi.processor_at(it)).map(|it| it == *gpu),
        gpu.neighbors(LinkType::Pcie).map(found),
        gpu.node().and_then(|node| node.power()),
        smi.compute_process_ids().map(sorted),
        smi.compute_process_gpu_indices(4242).map(sorted),
        faults(smi, gpu),
        smi.library_version(),
        smi.count_processors(&both),
        smi.processes_on(&both),
        smi.compute_process(4242),
        smi.tray(),
        smi.ttm_page_limit(),
        smi.fabric_counter_name(1),
        socket.name(),
        socket.nics().map(found),
        socket.processors_of_kind(ProcessorKind::Gpu).map(found),
    }
}

fn faults(smi: &AmdSmi, gpu: &Processor) -> Result<Vec<(Severity, usize, Vec<u64>)>, Error> {
    let describe = |record: &ErrorRecord| {
        Ok((record.severity(), record.as_bytes().len(), smi.fault_ids(record)?))
    };
    gpu.error_records(&[Severity::Fatal, Severity::Corrected])?.iter().map(describe).collect()
}

pub fn of_a_gpu(gpu: &Processor, other: &Processor) {
    show! {
        gpu.kind(),
        gpu.label(),
        gpu.asic_info(),
        gpu.board_info(),
        gpu.caches(),
        gpu.compute_die_count(),
        gpu.cuid(),
        gpu.driver_info(),
        gpu.firmware(),
        gpu.id(),
        gpu.identifiers(),
        gpu.kfd_info(),
        gpu.pci_address(),
        gpu.packed_pci_address(),
        gpu.revision(),
        gpu.subsystem_id(),
        gpu.subsystem_name(),
        gpu.uuid(),
        gpu.vbios_info(),
        gpu.vendor_name(),
        gpu.virtualization_mode(),

        gpu.pcie_info(),
        gpu.pcie_levels(),
        gpu.pcie_replay_count(),
        gpu.pcie_throughput(),
        gpu.energy(),
        gpu.has_power_management(),
        gpu.is_peak_limited(),
        gpu.peak_limit_formats(),
        gpu.power_cap(0),
        gpu.power_cap_sensors(),
        gpu.power_info(),
        gpu.power_profiles(),
        gpu.violations(),

        gpu.bad_page_threshold(),
        gpu.bad_pages(),
        gpu.carveouts(),
        gpu.has_process_isolation(),
        gpu.memory_total(MemoryType::Vram),
        gpu.memory_used(MemoryType::Gtt),
        gpu.retired_pages(),
        gpu.validate_bad_page_record(),
        gpu.vram_info(),
        gpu.vram_usage(),
        gpu.vram_vendor(),

        gpu.fan_rpm(0),
        gpu.fan_speed(0),
        gpu.max_fan_speed(0),
        gpu.temperature(TemperatureType::Junction, TemperatureMetric::Current),
        gpu.temperature(TemperatureType::Hbm0, TemperatureMetric::Current),
        gpu.voltage(VoltageType::Graphics, VoltageMetric::Current),

        gpu.activity(),
        gpu.busy_percent(),
        gpu.metrics(),
        gpu.metrics_header(),
        gpu.partition_metrics().map(|it| it.temperature_hotspot),
        gpu.power_management_table(),
        gpu.register_table(RegisterTable::Pcie),
        gpu.utilization_counters(&[UtilizationKind::Memory]),
        gpu.video_busy_percent(),

        gpu.clock_info(ClockType::Sys),
        gpu.clock_levels(ClockType::Mem),
        gpu.performance_level(),
        gpu.soc_policies(),
        gpu.xgmi_policies(),
        gpu.memory_overdrive(),
        gpu.overdrive(),
        gpu.overdrive_info(),
        gpu.voltage_regions(),

        gpu.ecc_blocks(),
        gpu.ecc_count(GpuBlock::Umc),
        gpu.ecc_state(GpuBlock::Gfx),
        gpu.ras_features(),
        gpu.ras_state(GpuBlock::Gfx),
        gpu.total_ecc_count(),
        gpu.processes(),
        gpu.available_counters(),
        gpu.supports_counters(CounterGroup::Xgmi),

        gpu.can_access(other),
        gpu.cpu_affinity(AffinityScope::Node).map(|it| it[0]),
        gpu.fabric_info(),
        gpu.fabric_telemetry(),
        gpu.link_bandwidth(other),
        gpu.link_metrics(),
        gpu.link_weight(other),
        gpu.numa_affinity(),
        gpu.numa_node(),
        gpu.peer_link(other),
        gpu.route(other),
        gpu.xgmi_hive_id(),
        gpu.xgmi_links(),
        gpu.xgmi_status(),

        gpu.allocation_mode(),
        gpu.compute_allocation_mode(),
        gpu.compute_partition(),
        gpu.memory_partition(),
        gpu.memory_partition_config(),
        gpu.partition_profile(),
        gpu.partition_profiles(),
    }
}

/// A real library must refuse a GPU for each of these.
pub fn of_other_processors(it: &Processor, cpu: &Processor, core: &Processor) {
    show! {
        it.cpu_power(),
        core.cpu_die_power(),
        cpu.cpu_efficiency(),
        cpu.cpu_power(),
        cpu.cpu_power_cap(),
        cpu.cpu_rail_power(),
        cpu.max_cpu_power_cap(),
        it.nic_affinity(),
        it.nic_asic(),
        it.nic_bus(),
        it.nic_driver(),
        it.nic_firmware(),
        it.nic_pci_address(),
        it.nic_port_statistics(1),
        it.nic_ports(),
        it.nic_vendor_statistics(1),
        it.rdma_devices(),
        it.rdma_port_statistics(1),
    }
}
