//! What C read from each real library, read again through the safe API.

use std::fs;

use rocm_smi::units::{Hertz, Microwatts};
use rocm_smi::*;
use simulated_gpu::TWO_GPUS;

use crate::simulated::Case;
use crate::simulated::table::{failure, joined, or_none, rows};

pub fn every_expected_row_is_reproduced(case: Case) {
    case.on(TWO_GPUS, || {
        let smi = RocmSmi::init().unwrap();
        // 7.2.4 has no column, and must read what 7.0.2 does.
        let rows = rows(if case.release == "7.0" { "rocm-smi-7.0.2" } else { case.library });
        assert_eq!(rows.len(), if case.release == "5.2" { 99 } else { 100 });
        for (call, cell) in rows {
            assert_eq!(
                answer(&smi, call).unwrap_or_else(failure),
                normalized(call, cell),
                "{call}"
            );
        }
    });
}

/// Converts a cell to what the safe API returns, where releases report one thing in several ways.
fn normalized(call: &str, cell: &str) -> String {
    match (call, cell) {
        ("rsmi_dev_unique_id_get(1)", "0x0") => "NOT_SUPPORTED".into(),
        ("rsmi_dev_target_graphics_version_get(0)", "0x2332" | "0x90a") => "gfx90a".into(),
        ("rsmi_dev_target_graphics_version_get(1)", "0x406" | "0x1030") => "gfx1030".into(),
        _ => cell.replace("=65535", "=none").replace("=18446744073709551606", "=none"),
    }
}

fn levels(levels: &Frequencies) -> String {
    let deep_sleep = levels.has_deep_sleep.map(|has| format!("deep_sleep={} ", u8::from(has)));
    let (count, hertz) =
        (levels.frequency.len(), joined(levels.frequency.iter().map(|level| level.get()), ","));
    format!("{}n={count} current={} Hz={hertz}", deep_sleep.unwrap_or_default(), levels.current)
}

/// The number that C has for a value, which is its position among `all`.
fn number<T: PartialEq>(value: T, all: impl IntoIterator<Item = T>) -> usize {
    all.into_iter().position(|known| known == value).unwrap()
}

fn answer(smi: &RocmSmi, call: &str) -> Result<String, Error> {
    let (function, arguments) = call.split_once('(').unwrap_or((call, ""));
    Ok(match function.trim() {
        "rsmi_version_get" => {
            let version = smi.library_version()?;
            joined([version.major, version.minor, version.patch], ".")
        }
        "rsmi_version_str_get" => format!("{:?}", smi.driver_version()?),
        "rsmi_num_monitor_devices" => smi.device_count()?.to_string(),
        "rsmi_compute_process_info_get" => {
            let mut pids = smi.process_ids()?;
            pids.sort();
            format!("n={} pids={}", pids.len(), joined(&pids, ","))
        }
        "rsmi_compute_process_info_by_pid_get" => {
            let process = smi.process(4242)?;
            let (vram, sdma) = (process.vram.get(), process.sdma_time.get() / 1000);
            let occupancy = or_none(process.cu_occupancy.map(|share| share.get()));
            format!("vram={vram} sdma={sdma} cu_occupancy={occupancy}")
        }
        "rsmi_compute_process_gpus_get" => {
            let indices = smi.process_device_indices(4343)?;
            format!("n={} index={}", indices.len(), joined(&indices, ","))
        }
        _ => {
            let arguments: Vec<_> = arguments.split(')').next().unwrap().split(", ").collect();
            let gpu = smi.device(arguments[0].parse().unwrap())?;
            let function = function.trim_start_matches("rsmi_").trim_start_matches("dev_");
            device_answer(&gpu, function, &arguments[1..], &smi.device(1)?)?
        }
    })
}

fn device_answer(
    gpu: &Device,
    function: &str,
    arguments: &[&str],
    other: &Device,
) -> Result<String, Error> {
    use {PerformanceLevel as Level, TemperatureMetric as Metric, TemperatureType as Sensor};
    let temperature =
        |sensor, metric| gpu.temperature(sensor, metric).map(|reading| reading.get().to_string());
    let level = || {
        let all = [Level::Auto, Level::Low, Level::High, Level::Manual];
        gpu.performance_level().map(|level| number(level, all).to_string())
    };
    Ok(match (function, arguments) {
        ("id_get", _) => format!("{:#x}", gpu.id()?),
        ("vendor_id_get", _) => format!("{:#x}", gpu.vendor_id()?),
        ("subsystem_id_get", _) => format!("{:#x}", gpu.subsystem_id()?),
        ("unique_id_get", _) => format!("{:#x}", gpu.unique_id()?),
        ("pci_id_get", _) => format!("{:#x}", gpu.packed_pci_address()?),
        ("drm_render_minor_get", _) => gpu.drm_render_minor()?.to_string(),
        ("name_get", _) => format!("{:?}", gpu.name()?),
        ("serial_number_get", _) => format!("{:?}", gpu.serial_number()?),
        ("vbios_version_get", _) => format!("{:?}", gpu.vbios_version()?),
        ("vram_vendor_get", _) => format!("{:?}", gpu.vram_vendor()?),
        ("firmware_version_get", ["SMC"]) => {
            format!("{:#x}", gpu.firmware_version(FirmwareBlock::Smc)?)
        }
        ("guid_get", _) => gpu.kfd_gpu_id()?.to_string(),
        ("target_graphics_version_get", _) => gpu.graphics_version()?.to_string(),
        ("temp_metric_get", ["EDGE", "CURRENT"]) => temperature(Sensor::Edge, Metric::Current)?,
        ("temp_metric_get", ["JUNCTION", "CRITICAL"]) => {
            temperature(Sensor::Junction, Metric::Critical)?
        }
        ("temp_metric_get", ["MEMORY", "CURRENT"]) => temperature(Sensor::Memory, Metric::Current)?,
        ("temp_metric_get", ["EDGE", "CRITICAL_HYST"]) => {
            temperature(Sensor::Edge, Metric::CriticalHysteresis)?
        }
        ("volt_metric_get", _) => {
            gpu.voltage(VoltageType::Graphics, VoltageMetric::Current)?.get().to_string()
        }
        ("power_ave_get", _) => gpu.average_power(0)?.get().to_string(),
        ("power_get", _) => {
            let power = gpu.power()?;
            format!("{} type={}", power.value.get(), number(power.kind, [PowerKind::Average]))
        }
        ("power_cap_get", _) => gpu.power_cap(0)?.get().to_string(),
        ("power_cap_range_get", _) => {
            let range = gpu.power_cap_range(0)?;
            format!("max={} min={}", range.max.get(), range.min.get())
        }
        ("energy_count_get", _) => {
            let Energy { count, resolution, timestamp, .. } = gpu.energy()?;
            let timestamp = or_none(timestamp.map(|time| time.get()));
            format!("count={count} resolution={resolution} timestamp={timestamp}")
        }
        ("fan_speed_get", _) => gpu.fan_speed(0)?.to_string(),
        ("fan_rpms_get", _) => gpu.fan_rpm(0)?.get().to_string(),
        ("busy_percent_get", _) => gpu.busy_percent()?.get().to_string(),
        ("memory_busy_percent_get", _) => gpu.memory_busy_percent()?.get().to_string(),
        ("memory_total_get", ["VRAM"]) => gpu.memory_total(MemoryType::Vram)?.get().to_string(),
        ("memory_total_get", ["GTT"]) => gpu.memory_total(MemoryType::Gtt)?.get().to_string(),
        ("memory_usage_get", ["VRAM"]) => gpu.memory_used(MemoryType::Vram)?.get().to_string(),
        ("perf_level_get", _) => level()?,
        ("overdrive_level_get", _) => gpu.overdrive()?.get().to_string(),
        ("gpu_clk_freq_get", ["SYS"]) => levels(&gpu.clock_levels(ClockType::Sys)?),
        ("gpu_clk_freq_get", ["MEM"]) => levels(&gpu.clock_levels(ClockType::Mem)?),
        ("gpu_clk_freq_get", ["SOC"]) => levels(&gpu.clock_levels(ClockType::Soc)?),
        ("pci_bandwidth_get", _) => {
            let pcie = gpu.pcie_levels()?;
            format!("{} lanes={}", levels(&pcie.transfer_rate), joined(pcie.lanes, ","))
        }
        ("pci_throughput_get", _) => {
            let PcieThroughput { sent, received, max_packet_size, .. } = gpu.pcie_throughput()?;
            format!("sent={sent} received={received} max_packet={}", max_packet_size.get())
        }
        ("pci_replay_counter_get", _) => gpu.pcie_replay_count()?.to_string(),
        ("gpu_metrics_info_get", _) => metrics(gpu.metrics()?),
        ("ecc_enabled_get", _) => format!("{:#x}", gpu.ecc_blocks()?),
        ("ecc_count_get", ["UMC"]) => {
            let ErrorCount { correctable, uncorrectable, .. } = gpu.ecc_count(GpuBlock::Umc)?;
            format!("correctable={correctable} uncorrectable={uncorrectable}")
        }
        ("memory_reserved_pages_get", _) => {
            let all = [PageStatus::Reserved, PageStatus::Pending, PageStatus::Unreservable];
            let page = |page: &RetiredPage| {
                format!("{:#x}/{}/{}", page.address, page.size.get(), number(page.status, all))
            };
            let pages = gpu.retired_pages()?;
            format!("n={} {}", pages.len(), joined(pages.iter().map(page), " "))
        }
        ("topo_numa_affinity_get", _) => gpu.numa_affinity()?.to_string(),
        ("topo_get_link_weight", _) => gpu.link_weight(other)?.to_string(),
        ("topo_get_link_type", _) => {
            let Link { hops, kind, .. } = gpu.link(other)?;
            format!("hops={hops} type={}", number(kind, [LinkType::Undefined, LinkType::Pcie]))
        }
        ("power_cap_set", [_, cap]) => {
            gpu.set_power_cap(0, Microwatts::new(cap.parse().unwrap()))?;
            gpu.power_cap(0)?.get().to_string()
        }
        ("fan_speed_set", [_, speed]) => {
            gpu.set_fan_speed(0, speed.parse().unwrap())?;
            gpu.fan_speed(0)?.to_string()
        }
        ("perf_level_set_v1", ["HIGH"]) => {
            gpu.set_performance_level(Level::High).and_then(|()| level())?
        }
        ("gpu_clk_freq_set", ["SYS", "0b101"]) => {
            gpu.set_clock_levels(ClockType::Sys, 0b101)?;
            let file = fs::read_to_string("/sys/class/drm/card0/device/pp_dpm_sclk").unwrap();
            format!("file={:?}", file.trim_end_matches('\n'))
        }
        _ => panic!("no wrapper is known for {function} {arguments:?}"),
    })
}

fn metrics(metrics: Metrics) -> String {
    let header = metrics.header.unwrap();
    format!(
        "rev={}.{} edge={} gfx_activity={} power={} energy={} gfxclk={} pcie_width={} hbm3={}",
        header.format_revision,
        header.content_revision,
        or_none(metrics.temperature_edge.map(|edge| edge.celsius())),
        or_none(metrics.average_gfx_activity.map(|activity| activity.get())),
        or_none(metrics.average_socket_power.map(Microwatts::watts)),
        or_none(metrics.energy_accumulator),
        or_none(metrics.current_gfxclk.map(Hertz::megahertz)),
        or_none(metrics.pcie_link_width),
        or_none(metrics.temperature_hbm.unwrap()[3].map(|hbm| hbm.celsius())),
    )
}
