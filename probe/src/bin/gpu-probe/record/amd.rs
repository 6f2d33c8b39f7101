//! The getters of AMD SMI.

use amd_smi::fake::Recorder;
use amd_smi::{
    AffinityScope, AmdSmi, ClockType, CounterGroup, Error, GpuBlock, LinkType, MemoryType,
    Processor, ProcessorKind, RegisterTable, Severity, TemperatureMetric, TemperatureType,
    UtilizationKind, VoltageMetric, VoltageType,
};

use super::{Failure, Record, SENSORS, TIME_LIMIT, read_each, started};

/// An error record has the board's serial number, and is the input of `fault_ids`. An MI300's power
/// management table has those of its chips, and an interface may be named after its MAC address.
const SECRETS: &[&str] = &[
    "asic_info.serial_number",
    "board_info.fru_id",
    "board_info.serial_number",
    "cuid",
    "error_records",
    "fabric_info.physical_id",
    "fault_ids",
    "identifiers.hip_uuid",
    "nic_asic.serial_number",
    "nic_ports.interface",
    "nic_ports.mac_address",
    "power_management_table",
    "processes.container_name",
    "processes.name",
    "processes_on.container_name",
    "processes_on.name",
    "rdma_devices.interface",
    "rdma_devices.node_guid",
    "rdma_devices.sys_image_guid",
    "uuid",
    "xgmi_hive_id",
];

pub(super) fn record(options: &Record) -> Result<(), Failure> {
    let recorder = Recorder::new();
    let own = recorder.clone();
    let (smi, gpus) = started(move || {
        let smi = own.record(&start()?);
        smi.gpus().map(|gpus| (smi, gpus))
    })?;
    recorder.set_note(&options.note);
    recorder.leave_out_unsupported();
    let mut secrets = options.secrets(SECRETS).iter();
    secrets.try_for_each(|name| recorder.leave_out(name)).map_err(Failure::Writing)?;

    read_each(std::slice::from_ref(&smi), read_library);
    read_each(&smi.cpus().unwrap_or_default(), read_cpu);
    read_each(&smi.cpu_cores().unwrap_or_default(), read_core);
    let sockets = smi.sockets().unwrap_or_default();
    read_each(
        &Vec::from_iter(sockets.iter().flat_map(|socket| socket.nics().unwrap_or_default())),
        read_nic,
    );
    let peers = gpus.clone();
    read_each(&gpus, move |gpu| {
        read_gpu(gpu, &smi);
        read_choices(gpu);
        peers.iter().for_each(|peer| read_link(gpu, peer));
    });
    // A build with assertions aborts on a profile that it has no name for, so the rest is saved first.
    recorder.save(&options.file).map_err(Failure::Writing)?;
    read_each(&gpus, |gpu| read!(gpu => power_profiles));
    recorder.save(&options.file).map_err(Failure::Writing)
}

/// A session with CPUs and network cards, as far as those work.
fn start() -> Result<AmdSmi, Error> {
    // Up to 6.4, a start that fails for the CPUs would make the next one list each GPU twice.
    let has_cpus =
        AmdSmi::init_cpus_only().and_then(|smi| smi.cpus()).is_ok_and(|cpus| !cpus.is_empty());
    let builder = AmdSmi::builder()
        .time_limit(TIME_LIMIT)
        .kinds(has_cpus.then_some(ProcessorKind::Cpu).as_slice());
    builder.clone().kinds(&[ProcessorKind::Nic]).init().or_else(|_| builder.init())
}

fn read_library(smi: &AmdSmi) {
    read!(smi => library_version tray ttm_page_limit);
    read!(smi => cpu_count cpu_family cpu_model first_cpu_clock_range threads_per_core threads_per_cpu);
    let gpus = smi.gpus().unwrap_or_default();
    _ = (smi.count_processors(&gpus), smi.processes_on(&gpus));
    for pid in smi.compute_process_ids().unwrap_or_default() {
        _ = (smi.compute_process(pid), smi.compute_process_gpu_indices(pid));
    }
    for socket in smi.sockets().unwrap_or_default() {
        _ = socket.name();
        ProcessorKind::all().for_each(|kind| _ = socket.processors_of_kind(kind));
    }
}

fn read_gpu(gpu: &Processor, smi: &AmdSmi) {
    read!(gpu => label asic_info board_info caches cuid driver_info firmware id identifiers kfd_info revision);
    read!(gpu => subsystem_id subsystem_name uuid vbios_info vendor_name virtualization_mode packed_pci_address);
    read!(gpu => energy has_power_management is_peak_limited peak_limit_formats power_cap_sensors power_info);
    read!(gpu => activity busy_percent video_busy_percent metrics metrics_header partition_metrics violations);
    read!(gpu => compute_die_count power_management_table processes available_counters);
    read!(gpu => bad_page_threshold bad_pages carveouts has_process_isolation retired_pages);
    read!(gpu => vram_info vram_usage vram_vendor ecc_blocks ras_features total_ecc_count);
    read!(gpu => performance_level soc_policies xgmi_policies overdrive memory_overdrive overdrive_info voltage_regions);
    read!(gpu => pcie_info pcie_levels pcie_replay_count pcie_throughput numa_affinity numa_node);
    read!(gpu => fabric_info link_metrics xgmi_hive_id xgmi_links xgmi_status);
    read!(gpu => allocation_mode compute_allocation_mode compute_partition memory_partition);
    read!(gpu => memory_partition_config partition_profile partition_profiles);
    _ = gpu.node().and_then(|node| node.power());
    _ = gpu.pci_address().and_then(|address| smi.processor_at(address));
    for counter in gpu.fabric_telemetry().unwrap_or_default() {
        _ = smi.fabric_counter_name(counter.id);
    }
    for record in gpu.error_records(&Vec::from_iter(Severity::all())).unwrap_or_default() {
        _ = smi.fault_ids(&record);
    }
}

/// The getters that take an input, with each value of that.
fn read_choices(gpu: &Processor) {
    for sensor in TemperatureType::all() {
        TemperatureMetric::all().for_each(|metric| _ = gpu.temperature(sensor, metric));
    }
    for sensor in VoltageType::all() {
        VoltageMetric::all().for_each(|metric| _ = gpu.voltage(sensor, metric));
    }
    for sensor in 0..SENSORS {
        _ = (
            gpu.fan_rpm(sensor),
            gpu.fan_speed(sensor),
            gpu.max_fan_speed(sensor),
            gpu.power_cap(sensor),
        );
    }
    MemoryType::all().for_each(|pool| _ = (gpu.memory_total(pool), gpu.memory_used(pool)));
    GpuBlock::all()
        .for_each(|block| _ = (gpu.ecc_count(block), gpu.ecc_state(block), gpu.ras_state(block)));
    ClockType::all().for_each(|clock| _ = (gpu.clock_info(clock), gpu.clock_levels(clock)));
    CounterGroup::all().for_each(|group| _ = gpu.supports_counters(group));
    UtilizationKind::all().for_each(|kind| _ = gpu.utilization_counters(&[kind]));
    RegisterTable::all().for_each(|table| _ = gpu.register_table(table));
    AffinityScope::all().for_each(|scope| _ = gpu.cpu_affinity(scope));
    LinkType::all().for_each(|link| _ = gpu.neighbors(link));
}

fn read_link(gpu: &Processor, peer: &Processor) {
    _ = (gpu.route(peer), gpu.link_weight(peer), gpu.link_bandwidth(peer));
    _ = (gpu.can_access(peer), gpu.peer_link(peer));
}

fn read_cpu(cpu: &Processor) {
    read!(cpu => kind label cpu_name cpu_firmware_version hsmp_driver_version hsmp_protocol first_online_core);
    read!(cpu => cpu_power cpu_power_cap max_cpu_power_cap cpu_and_dimm_power_cap cpu_rail_power cpu_efficiency);
    read!(cpu => cpu_microjoules cpu_temperature cpu_busy_percent cpu_memory_bandwidth cpu_metrics cpu_metrics_version);
    read!(cpu => active_cpu_clock_limit cpu_clock_floor cpu_clock_limit cpu_clock_range cpu_clocks);
    read!(cpu => effective_cpu_clock_floor cpu_xgmi_states is_cpu_cooling_abnormal is_cpu_hot);
    read!(cpu => has_cpu_core_sleep has_cpu_fabric_sleep has_cpu_package_sleep has_shared_cpu_rail_limit);
    _ = (cpu.hsmp_commands(true), cpu.hsmp_commands(false), cpu.cpu_rail_temperature(None));
}

fn read_core(core: &Processor) {
    read!(core => kind label core_boost_limit core_clock_floor core_clock_limit core_microjoules);
    read!(core => effective_core_clock_floor cpu_die_power);
}

fn read_nic(card: &Processor) {
    read!(card => kind nic_affinity nic_asic nic_bus nic_driver nic_firmware nic_pci_address rdma_devices);
    for port in 0..card.nic_ports().map_or(0, |all| all.ports.len() as u32) {
        _ = (
            card.nic_port_statistics(port),
            card.nic_vendor_statistics(port),
            card.rdma_port_statistics(port),
        );
    }
}
