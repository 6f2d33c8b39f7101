//! What C read from each real library, read again through the safe API.

use amd_smi::units::{Hertz, Microwatts};
use amd_smi::*;
use simulated_gpu::TWO_GPUS;

use crate::simulated::Case;
use crate::simulated::table::{failure, joined, or_none, rows};

pub fn every_expected_row_is_reproduced(case: Case) {
    case.on(TWO_GPUS, || {
        let (smi, rows) = (AmdSmi::init().unwrap(), rows(case.library));
        assert_eq!((smi.release().name(), rows.len()), (Some(case.release), 42));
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
    // With no serial number in it, every GPU of a model would have this UUID.
    if cell.ends_with("-000000000000\"") {
        return "NOT_SUPPORTED".into();
    }
    let cell = cell.replace("\\n\"", "\"").replace("=65535", "=none");
    // The version struct of 6.1 has a fourth number, which is always 0.
    let cell = if call == "amdsmi_get_lib_version" { cell.replace(".2.0", ".2") } else { cell };
    cell.replace("=\"\"", "=none").replace("=\"ffffffffffffffff\"", "=none")
}

fn quoted(text: Option<String>) -> String {
    or_none(text.map(|text| format!("{text:?}")))
}

fn answer(smi: &AmdSmi, call: &str) -> Result<String, Error> {
    let (function, arguments) = call.split_once('(').unwrap_or((call, ""));
    Ok(match function {
        "amdsmi_get_lib_version" => smi.library_version()?.to_string(),
        "amdsmi_get_socket_handles, amdsmi_get_processor_handles" => {
            format!("sockets={} processors={}", smi.sockets()?.len(), smi.gpus()?.len())
        }
        "amdsmi_get_gpu_compute_process_info" => format!("n={}", smi.compute_process_ids()?.len()),
        _ => {
            let arguments: Vec<_> = arguments.split(')').next().unwrap().split(", ").collect();
            let gpu = &super::gpus(smi)[arguments[0].parse::<usize>().unwrap()];
            let function = function.trim_start_matches("amdsmi_").trim_start_matches("get_");
            gpu_answer(gpu, function.trim_start_matches("gpu_"), &arguments[1..])?
        }
    })
}

fn gpu_answer(gpu: &Processor, function: &str, arguments: &[&str]) -> Result<String, Error> {
    Ok(match (function, arguments) {
        ("device_bdf", []) => {
            let PciAddress { domain, bus, device, function } = gpu.pci_address()?;
            let low = u16::from_be_bytes([bus, device << 3 | function]);
            format!("{:#x}", domain << 16 | u32::from(low))
        }
        ("id", []) => format!("{:#x}", gpu.id()?),
        ("device_uuid", []) => format!("{:?}", gpu.uuid()?),
        ("asic_info", []) => {
            let AsicInfo { market_name, device_id, revision, serial_number, .. } =
                gpu.asic_info()?;
            let (name, serial) = (quoted(market_name), quoted(serial_number));
            let revision = revision.unwrap();
            format!(
                "market_name={name} device_id={device_id:#x} rev_id={revision:#x} serial={serial}"
            )
        }
        ("board_info", []) => {
            let board = gpu.board_info()?;
            format!(
                "product_name={} serial={}",
                quoted(board.product_name),
                quoted(board.serial_number)
            )
        }
        ("vbios_info", []) => {
            let vbios = gpu.vbios_info()?;
            format!("part_number={} version={}", quoted(vbios.part_number), quoted(vbios.version))
        }
        ("driver_info", []) => {
            let driver = gpu.driver_info()?;
            format!("name={} version={}", quoted(driver.name), quoted(driver.version))
        }
        ("vram_usage", []) => {
            let usage = gpu.vram_usage()?;
            format!("total={} used={}", usage.total.get() >> 20, usage.used.get() >> 20)
        }
        ("memory_total", ["VRAM"]) => gpu.memory_total(MemoryType::Vram)?.get().to_string(),
        ("temp_metric", ["EDGE", "CURRENT"]) => {
            let edge = gpu.temperature(TemperatureType::Edge, TemperatureMetric::Current)?;
            edge.celsius().to_string()
        }
        ("power_info", []) => {
            let power = gpu.power_info()?;
            format!(
                "average={} gfx_voltage={} limit={}",
                or_none(power.average_socket_power.map(Microwatts::watts)),
                or_none(power.gfx_voltage.map(|voltage| voltage.get())),
                or_none(power.power_limit.map(Microwatts::get)),
            )
        }
        ("power_cap_info", ["0"]) => {
            let PowerCap { current, default, max, .. } = gpu.power_cap(0)?;
            format!("cap={} default={} max={}", current.get(), default.get(), max.get())
        }
        ("activity", []) => {
            let Activity { graphics, memory, multimedia, .. } = gpu.activity()?;
            let [gfx, umc, mm] =
                [graphics, memory, multimedia].map(|activity| activity.unwrap().get());
            format!("gfx={gfx} umc={umc} mm={mm}")
        }
        ("fan_speed", ["0"]) => gpu.fan_speed(0)?.to_string(),
        ("clk_freq", ["SOC"]) => {
            let levels = gpu.clock_levels(ClockType::Soc)?;
            let (sleep, count) = (u8::from(levels.has_deep_sleep), levels.frequency.len());
            let hertz = joined(levels.frequency.iter().map(|level| level.get()), ",");
            format!("deep_sleep={sleep} n={count} current={} Hz={hertz}", or_none(levels.current))
        }
        ("metrics_info", []) => metrics(gpu.metrics()?),
        ("ecc_count", ["UMC"]) => {
            let ErrorCount { correctable, uncorrectable, .. } = gpu.ecc_count(GpuBlock::Umc)?;
            format!("correctable={correctable} uncorrectable={uncorrectable}")
        }
        ("fw_info", []) => format!("n={}", gpu.firmware()?.blocks.len()),
        ("process_list", []) => format!("n={}", gpu.processes()?.len()),
        ("set_power_cap", ["0", cap]) => {
            gpu.set_power_cap(0, Microwatts::new(cap.parse().unwrap()))?;
            gpu.power_cap(0)?.current.get().to_string()
        }
        _ => panic!("no wrapper is known for {function} {arguments:?}"),
    })
}

fn metrics(metrics: Metrics) -> String {
    let header = metrics.header.unwrap();
    format!(
        "rev={}.{} edge={} energy={} gfxclk={} hbm3={}",
        header.format_revision,
        header.content_revision,
        or_none(metrics.temperature_edge.map(|edge| edge.celsius())),
        or_none(metrics.energy_accumulator),
        or_none(metrics.current_gfxclk.map(Hertz::megahertz)),
        or_none(metrics.temperature_hbm.unwrap()[3].map(|hbm| hbm.celsius())),
    )
}
