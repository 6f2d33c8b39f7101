//! What the getters give while nothing is wrong.

use serde_json::Value;
use simulated_gpu::SimulatedGpu;

use super::faults::TIME_LIMIT;
use super::getters::{Smi, gpu_of};
use super::values::{is_marker, leaves};
use super::{Log, Trial};
use crate::simulated::Case;

/// Each row is a getter's call, a path in its result, and the file that has the same number.
const FILE_CHECKS: &[(&str, &str, &str)] = &[
    ("gpu.id()", "", "device"),
    ("gpu.asic_info()", "/device_id", "device"),
    ("gpu.busy_percent()", "", "gpu_busy_percent"),
    ("gpu.activity()", "/graphics", "gpu_busy_percent"),
    ("gpu.metrics()", "/average_gfx_activity", "gpu_busy_percent"),
    ("gpu.metrics()", "/temperature_edge", "hwmon/*/temp1_input"),
    ("gpu.metrics()", "/temperature_hotspot", "hwmon/*/temp2_input"),
    ("gpu.metrics()", "/current_socket_power", "hwmon/*/power1_input"),
    ("gpu.metrics()", "/average_socket_power", "hwmon/*/power1_average"),
    (
        "gpu.temperature(TemperatureType::Edge, TemperatureMetric::Current)",
        "",
        "hwmon/*/temp1_input",
    ),
    (
        "gpu.temperature(TemperatureType::Junction, TemperatureMetric::Current)",
        "",
        "hwmon/*/temp2_input",
    ),
    ("gpu.power_info()", "/current_socket_power", "hwmon/*/power1_input"),
    ("gpu.power_info()", "/average_socket_power", "hwmon/*/power1_average"),
    ("gpu.power_info()", "/power_limit", "hwmon/*/power1_cap"),
    ("gpu.power_cap(0)", "/current", "hwmon/*/power1_cap"),
    ("gpu.power_cap(0)", "", "hwmon/*/power1_cap"),
    ("gpu.socket_power()", "", "hwmon/*/power1_input"),
    ("gpu.memory_used(MemoryType::Vram)", "", "mem_info_vram_used"),
    ("gpu.vram_usage()", "/used", "mem_info_vram_used"),
];

/// What may be 0 on a simulated machine: a getter's name, or the last name of a path.
const MAY_BE_ZERO: &[&str] = &[
    // Indices and identifiers.
    "card_index",
    "current",
    "default_index",
    "gpu_index",
    "hip_id",
    "id",
    "index",
    "numa_affinity",
    "numa_node",
    "oam_id",
    "partition_id",
    "partition_ids",
    "profile_index",
    "resources",
    "sensors",
    "compute_process_gpu_indices",
    "process_device_indices",
    "xgmi_hive_id",
    "xgmi_physical_id",
    // Parts of versions.
    "chip_revision",
    "external_revision",
    "minor",
    "patch",
    "stepping",
    "content_revision",
    // What the machines' files give as 0.
    "flags",
    "gfxclk_lock_status",
    "indep_throttle_status",
    "throttle_status",
    "min",
    "value",
    "hbm_thm_residency_acc",
    "prochot_residency_acc",
    "socket_thm_residency_acc",
    "vr_thm_residency_acc",
    "memory_heat_cycles",
    "processor_hot_cycles",
    "regulator_heat_cycles",
    "socket_heat_cycles",
    "uncorrectable",
    "cpu_cores",
    "cpus",
    "resource_count",
    // What the library leaves at 0 where the kernel has no such line, as the guides say.
    "deferred",
    "evicted_time",
    "encoder",
    "graphics",
    "cpu",
    "gtt",
];

fn number(text: &str) -> Option<u64> {
    text.strip_prefix("0x").map_or(text.parse().ok(), |digits| u64::from_str_radix(digits, 16).ok())
}

fn may_be_zero(getter: &str, path: &str) -> bool {
    let name = path.rsplit('/').find(|part| !part.is_empty() && part.parse::<u32>().is_err());
    path.ends_with('#') || MAY_BE_ZERO.contains(&name.or(getter.split(['.', '(']).nth(1)).unwrap())
}

pub fn check(case: Case, log: &Log) {
    let (smi, gpus) = (Smi::start(case, TIME_LIMIT), SimulatedGpu::all("/sys").unwrap());
    let mut compared = 0;
    // Only the first two partitions of each GPU are checked.
    let devices = smi
        .addresses()
        .into_iter()
        .enumerate()
        .filter(|(_, address)| address.ends_with(['0', '1']));
    for (device, address) in devices {
        let gpu = gpus.iter().find(|gpu| gpu_of(&gpu.address()) == gpu_of(address)).expect(address);
        for getter in smi.getters() {
            let mut judge = |(path, leaf): (String, Value)| {
                let file =
                    FILE_CHECKS.iter().find(|&&(call, field, _)| call == getter && field == path);
                let truth = file.and_then(|(.., file)| number(&gpu.read(file)?));
                compared += usize::from(truth.is_some());
                let is_wrong = truth.is_some_and(|expected| leaf != expected)
                    || is_marker(&leaf)
                    || leaf == ""
                    || (leaf == 0 && !may_be_zero(getter, &path));
                is_wrong.then(|| format!("{path} is {leaf} at {address}"))
            };
            log.check(Trial::healthy(getter), || {
                let wrong = Vec::from_iter(
                    leaves(&smi.get(getter, device).ok()?).into_iter().filter_map(&mut judge),
                );
                (!wrong.is_empty()).then(|| wrong.join("; "))
            });
        }
    }
    assert!(compared >= 4 * gpus.len(), "only {compared} values were compared with files");
}
