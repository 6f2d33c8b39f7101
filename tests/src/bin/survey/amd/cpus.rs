//! The wrappers for CPUs and their cores. Only a double has those in a session for GPUs.

use amd_smi::units::{Hertz, Microwatts};
use amd_smi::*;

pub fn getters(smi: &AmdSmi, cpu: &Processor, core: &Processor) {
    show! {
        smi.cpus().map(|cpus| cpus == [cpu.clone()]),
        smi.cpu_cores().map(|cores| cores == [core.clone()]),
        smi.cpu_count(),
        smi.cpu_family(),
        smi.cpu_model(),
        smi.first_cpu_clock_range(),
        smi.threads_per_core(),
        smi.threads_per_cpu(),
        cpu.cpu_firmware_version(),
        cpu.cpu_name(),
        cpu.first_online_core(),
        cpu.hsmp_commands(true),
        cpu.hsmp_driver_version(),
        cpu.hsmp_protocol(),
        cpu.label(),

        cpu.cpu_and_dimm_power_cap(),
        cpu.cpu_busy_percent(),
        cpu.cpu_microjoules(),
        cpu.has_cpu_core_sleep(),
        cpu.has_cpu_fabric_sleep(),
        cpu.has_cpu_package_sleep(),

        cpu.active_cpu_clock_limit(),
        cpu.cpu_clock_floor(),
        cpu.cpu_clock_limit(),
        cpu.cpu_clock_range(),
        cpu.cpu_clocks(),
        cpu.cpu_io_levels(3),
        cpu.effective_cpu_clock_floor(),
        cpu.has_shared_cpu_rail_limit(),

        cpu.cpu_io_megabits_per_second("G1"),
        cpu.cpu_xgmi_megabits_per_second("G1", TrafficDirection::Write),
        cpu.cpu_xgmi_states(),

        cpu.cpu_memory_bandwidth(),
        cpu.cpu_metrics().map(|table| (table.cycles, table.power_watts, table.energy)),
        cpu.cpu_metrics_version(),
        cpu.cpu_rail_temperature(None),
        cpu.cpu_rail_temperature(Some(2)),
        cpu.cpu_temperature(),
        cpu.dimm_power(128),
        cpu.dimm_refresh(128),
        cpu.dimm_register(128, 10, 704, true),
        cpu.dimm_temperature(128),
        cpu.is_cpu_cooling_abnormal(),
        cpu.is_cpu_hot(),

        core.core_boost_limit(),
        core.core_clock_floor(),
        core.core_clock_limit(),
        core.core_microjoules(),
        core.effective_core_clock_floor(),

        core.cpu_clocks(),
        cpu.core_boost_limit(),
    }
}

pub fn setters(cpu: &Processor, core: &Processor) {
    let (mhz, watts) = (Hertz::from_megahertz, Microwatts::from_watts);
    show! {
        cpu.hold_cpu_fabric_state(1),
        cpu.release_cpu_fabric_state(),
        cpu.set_cpu_and_dimm_power_cap(watts(300)),
        cpu.set_cpu_boost_limit(mhz(3200)),
        cpu.set_cpu_clock_floor(mhz(1200)),
        cpu.set_cpu_core_sleep(true),
        cpu.set_cpu_die_link_widths(1, 2),
        cpu.set_cpu_fabric_sleep(true),
        cpu.set_cpu_fabric_states(2, 0),
        cpu.set_cpu_io_levels(3, 1, 2),
        cpu.set_cpu_package_sleep(true),
        cpu.set_cpu_pcie_rate(2),
        cpu.set_cpu_xgmi_states(1, 0),
        cpu.set_cpu_xgmi_widths(1, 2),
        cpu.set_dimm_register(128, 10, 704, false, 17),
        cpu.set_shared_cpu_rail_limit(true),
        core.set_core_boost_limit(mhz(3300)),
        core.set_core_clock_floor(mhz(1300)),
        core.set_core_clock_floor_by_msr(mhz(1400)),
    }
}
