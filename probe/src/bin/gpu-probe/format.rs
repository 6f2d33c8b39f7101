//! One sample of each GPU, as text.

use bindsmith_probe::units::{Bytes, Hertz};
use bindsmith_probe::{Gpu, Process, Sample, Status};
use serde_json::{Value, json};

fn megahertz(clock: Option<Hertz>) -> Option<u64> {
    clock.map(|clock| clock.megahertz().round() as u64)
}

pub fn json(gpus: &[Gpu], samples: &[Sample]) -> String {
    let process = |process: &Process| json!({ "pid": process.pid, "memory_bytes": process.memory.map(Bytes::get) });
    let entry = |(gpu, sample): (&Gpu, &Sample)| {
        json!({
            "status": sample.status.to_string(),
            "source": gpu.source().to_string(),
            "pci_address": gpu.pci_address().to_string(),
            "name": gpu.name(),
            "driver": gpu.driver(),
            "uuid": gpu.uuid(),
            "utilization_percent": sample.utilization.map(|busy| busy.get()),
            "temperature_celsius": sample.temperature.map(|temperature| temperature.celsius()),
            "power_watts": sample.power.map(|power| power.value.watts()),
            "power_kind": sample.power.map(|power| power.kind.to_string()),
            "power_limit_watts": sample.power_limit.map(|limit| limit.watts()),
            "graphics_clock_mhz": megahertz(sample.graphics_clock),
            "memory_clock_mhz": megahertz(sample.memory_clock),
            "fan_percent": sample.fan.map(|fan| fan.get()),
            "pcie_width": sample.pcie_width,
            "memory_used_bytes": sample.memory_used.map(Bytes::get),
            "memory_total_bytes": sample.memory_total.map(Bytes::get),
            "energy_joules": sample.energy_microjoules.map(|microjoules| microjoules as f64 / 1e6),
            "ecc_correctable": sample.ecc.map(|ecc| ecc.correctable),
            "ecc_uncorrectable": sample.ecc.map(|ecc| ecc.uncorrectable),
            "processes": sample.processes.as_ref().map(|all| all.iter().map(process).collect::<Value>()),
        })
    };
    json!({ "gpus": gpus.iter().zip(samples).map(entry).collect::<Value>() }).to_string()
}

const TITLES: [&str; 11] =
    ["PCI", "NAME", "BUSY", "TEMP", "POWER", "LIMIT", "GFX", "MEM", "FAN", "PCIE", "MEMORY"];

fn row((gpu, sample): (&Gpu, &Sample)) -> [String; 11] {
    let mebibytes =
        |size: Option<Bytes>| size.map_or("-".into(), |bytes| (bytes.get() >> 20).to_string());
    let memory =
        format!("{}/{} MiB", mebibytes(sample.memory_used), mebibytes(sample.memory_total));
    let cells = [
        Some(gpu.pci_address().to_string()),
        gpu.name().map(|name| name.replace(char::is_control, " ")),
        match sample.status {
            Status::Ok => sample.utilization.map(|busy| format!("{}%", busy.get())),
            status => Some(status.to_string()),
        },
        sample.temperature.map(|temperature| format!("{:.0} °C", temperature.celsius())),
        sample.power.map(|power| format!("{:.0} W", power.value.watts())),
        sample.power_limit.map(|limit| format!("{:.0} W", limit.watts())),
        megahertz(sample.graphics_clock).map(|clock| format!("{clock} MHz")),
        megahertz(sample.memory_clock).map(|clock| format!("{clock} MHz")),
        sample.fan.map(|fan| format!("{}%", fan.get())),
        sample.pcie_width.map(|lanes| format!("x{lanes}")),
        sample.memory_used.or(sample.memory_total).map(|_| memory),
    ];
    cells.map(|cell| cell.unwrap_or("-".into()))
}

pub fn table(gpus: &[Gpu], samples: &[Sample]) -> String {
    let rows: Vec<_> =
        [TITLES.map(String::from)].into_iter().chain(gpus.iter().zip(samples).map(row)).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let line = |row: &[String; 11]| {
        let pad = |(column, cell)| format!("{cell:0$}  ", width(column).unwrap_or_default());
        row.iter().enumerate().map(pad).collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
