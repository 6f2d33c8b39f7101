//! Setters, counters and events. Some reach outside the simulated machine, so they are for doubles.

use std::time::Duration;

use amd_smi::units::{Hertz, Microwatts, Millivolts, Percent};
use amd_smi::*;

pub fn all(smi: &AmdSmi, gpu: &Processor, cpu: &Processor) {
    let (mhz, watts) = (Hertz::from_megahertz, Microwatts::from_watts);
    show! {
        smi.reload_driver(),
        smi.reset_ttm_page_limit(),
        smi.set_ttm_page_limit(4096),
        gpu.reset(),
        gpu.set_clock_levels(ClockType::Soc, 0b101),
        gpu.set_clock_limit(ClockType::Sys, ClockLimit::Max, mhz(1500)),
        gpu.set_clock_range(ClockType::Mem, mhz(500), mhz(1500)),
        gpu.set_performance_determinism(mhz(1400)),
        gpu.set_performance_level(PerformanceLevel::High),
        gpu.set_soc_policy(2),
        gpu.set_xgmi_policy(1),
        cpu.set_cpu_efficiency(4, Percent::new(60), watts(90)),
        cpu.set_cpu_power_cap(watts(120)),
        gpu.clean_local_data(),
        gpu.set_carveout(3),
        gpu.set_process_isolation(true),
        gpu.set_sram_clearing(true),
        gpu.set_overdrive(Percent::new(7)),
        gpu.set_overdrive_clock(ClockType::Sys, OverdriveLimit::Min, mhz(600)),
        gpu.set_voltage_point(2, mhz(1700), Millivolts::new(1100)),
        gpu.reset_compute_partition(),
        gpu.reset_memory_partition(),
        gpu.set_allocation_mode(AllocationMode::All),
        gpu.set_compute_allocation_mode(ComputeAllocationMode::Even),
        gpu.set_compute_partition(ComputePartition::Cpx),
        gpu.set_memory_partition(MemoryPartition::Nps4),
        gpu.set_memory_partition_mode(MemoryPartition::Nps2),
        gpu.set_partition_profile(2),
        gpu.set_pcie_levels(0b11),
        gpu.set_peak_limit_formats(DataFormat::F16, DataFormat::F64),
        gpu.set_peak_limited(true),
        gpu.set_power_cap(0, watts(250)),
        gpu.set_power_profile(PowerProfile::Compute),
        gpu.reset_fan(1),
        gpu.set_fan_speed(1, 200),
        gpu.reset_xgmi_status(),
        count(gpu),
        watch(smi, gpu),
    }
}

fn count(gpu: &Processor) -> Result<CounterReading, Error> {
    let counter = gpu.create_counter(CounterEvent::XgmiDataOut2)?;
    let reading = counter.start().and_then(|()| counter.read());
    counter.stop().and(reading)
}

fn watch(smi: &AmdSmi, gpu: &Processor) -> Result<Option<(bool, EventKind, String)>, Error> {
    let mut watch = smi.watch_events(std::slice::from_ref(gpu), &[EventKind::PreReset])?;
    let event = watch.wait(Duration::from_micros(1500))?;
    Ok(event.map(|event| (event.gpu.as_ref() == Some(gpu), event.kind, event.message)))
}
