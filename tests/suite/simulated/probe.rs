//! One build of `gpu-probe`, on every real library.

use serde_json::{Value, json};
use simulated_gpu::{TWO_GPUS, VENDOR_OPTIONS};

use super::Case;
use crate::PROBE;

fn sample(case: Case, node: &str) -> Vec<Value> {
    let printed: Value =
        serde_json::from_str(&case.run(node, PROBE, &["--json"]).exits(0).out).unwrap();
    printed["gpus"].as_array().unwrap().clone()
}

/// The values are those of `node.toml`.
fn expected(source: &str) -> [Value; 2] {
    [
        json!({
            "source": source, "pci_address": "0000:03:00.0", "name": "Simulated Accelerator A",
            "driver": "6.8.5", "utilization_percent": 73, "temperature_celsius": 45.0,
            "power_watts": 187.0, "power_kind": "average", "power_limit_watts": 280.0,
            "graphics_clock_mhz": 1200, "memory_clock_mhz": 1600, "fan_percent": 40,
            "pcie_width": 16, "memory_used_bytes": 20_u64 << 30, "memory_total_bytes": 64_u64 << 30,
            "status": "ok", "uuid": "GPU-8f3a5c7e12345678",
            "ecc_correctable": 5_000_000_023_u64, "ecc_uncorrectable": 3,
        }),
        json!({
            "source": source, "pci_address": "0001:c4:00.0", "name": "Simulated Desktop B",
            "driver": "6.8.5", "utilization_percent": 12, "temperature_celsius": 33.0,
            "power_watts": 24.0, "power_kind": "average", "power_limit_watts": 203.0,
            "graphics_clock_mhz": 510, "memory_clock_mhz": 96, "fan_percent": null,
            "pcie_width": 4, "memory_used_bytes": 1 << 30, "memory_total_bytes": 16368_u64 << 20,
            "status": "ok", "uuid": null, "ecc_correctable": null, "ecc_uncorrectable": null,
        }),
    ]
}

/// Our keys, and those of the vendor's program.
const VENDOR_KEYS: [(&str, &str); 9] = [
    ("utilization_percent", "GPU use (%)"),
    ("temperature_celsius", "Temperature (Sensor edge) (C)"),
    ("power_watts", "Average Graphics Package Power (W)"),
    ("power_limit_watts", "Max Graphics Package Power (W)"),
    ("graphics_clock_mhz", "sclk clock speed:"),
    ("memory_clock_mhz", "mclk clock speed:"),
    ("fan_percent", "Fan speed (%)"),
    ("memory_used_bytes", "VRAM Total Used Memory (B)"),
    ("memory_total_bytes", "VRAM Total Memory (B)"),
];

/// AMD SMI 6.1 fails for a process that is not in `/proc`, as the simulated ones are not.
fn lists_processes(case: Case) -> bool {
    case.library != "amd-smi-6.1.2"
}

/// What `rocm-smi --json` of 7.0.2 prints.
fn vendors_sample(case: Case) -> Value {
    let case = Case { library: "rocm-smi-7.0.2", ..case };
    let bin = case.unpacked().include.with_file_name("bin");
    let script = bin.join("rocm-smi");
    let arguments: Vec<_> = script.to_str().into_iter().chain(VENDOR_OPTIONS.split(' ')).collect();
    let out = case.run(TWO_GPUS, "python3", &arguments).exits(0).out;
    serde_json::from_str(out.lines().last().unwrap()).unwrap()
}

pub fn the_probe_agrees_with_the_node_and_the_vendors_program(case: Case) {
    let mut gpus = sample(case, TWO_GPUS);
    let mut take = |gpu: usize, key| gpus[gpu].as_object_mut().unwrap().remove(key).unwrap();
    // The step is 15.3 µJ, or in some releases 15.259.
    let step = take(1, "energy_joules").as_f64().unwrap() / 4.321;
    assert!((15.25..15.31).contains(&step) && take(0, "energy_joules").is_f64(), "{step}");
    // 5.2 cannot say what a process holds of one GPU.
    let process = |pid: u32, bytes: u64| json!({ "pid": pid, "memory_bytes": (case.release != "5.2").then_some(bytes) });
    let processes =
        [vec![process(4242, 5 << 30)], vec![process(4242, 256 << 20), process(4343, 128 << 20)]];
    for (gpu, all) in processes.into_iter().enumerate() {
        assert_eq!(take(gpu, "processes"), json!(lists_processes(case).then_some(all)));
    }
    assert_eq!(gpus, expected(case.library.rsplit_once('-').unwrap().0));

    let vendor = vendors_sample(case);
    for (gpu, card) in gpus.iter().zip([&vendor["card0"], &vendor["card1"]]) {
        for (ours, theirs) in VENDOR_KEYS {
            let digits = |text: &str| text.trim_matches(|c: char| !c.is_ascii_digit()).parse().ok();
            assert_eq!(gpu[ours].as_f64(), card[theirs].as_str().and_then(digits), "{ours}");
        }
        assert_eq!(gpu["pci_address"], card["PCI Bus"].as_str().unwrap().to_lowercase());
        assert_eq!(gpu["driver"], vendor["system"]["Driver version"]);
        let link = card["pcie clock level"].as_str().unwrap();
        assert!(link.ends_with(&format!("x{})", gpu["pcie_width"])), "{link}");
    }
}

pub fn the_probe_reports_what_a_bare_gpu_lacks_as_null(case: Case) {
    let gone = [
        "temp",
        "power1_",
        "pwm1",
        "fan1_",
        "gpu_busy_percent",
        "metrics",
        "pp_dpm_",
        "ras",
        "unique_id",
    ];
    let mut node: toml::Table = TWO_GPUS.parse().unwrap();
    remove(&mut node, &gone);
    for gpu in sample(case, &node.to_string()) {
        let present = gpu.as_object().unwrap().iter().filter(|(_, value)| !value.is_null());
        let keys: Vec<_> = present.map(|(key, _)| key.as_str()).collect();
        let list = if lists_processes(case) { "processes " } else { "" };
        let rest = format!(
            "driver memory_total_bytes memory_used_bytes name pci_address {list}source status"
        );
        assert_eq!(keys.join(" "), rest, "{gpu}");
    }
}

fn remove(table: &mut toml::Table, prefixes: &[&str]) {
    table.retain(|name, _| !prefixes.iter().any(|prefix| name.starts_with(prefix)));
    for (_, value) in table.iter_mut() {
        match value {
            toml::Value::Table(inner) => remove(inner, prefixes),
            toml::Value::Array(items) => {
                let tables = items.iter_mut().filter_map(toml::Value::as_table_mut);
                tables.for_each(|table| remove(table, prefixes));
            }
            _ => {}
        }
    }
}
