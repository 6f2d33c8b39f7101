//! Setters, by the files that they write.

use amd_smi::units::{Microwatts, Millivolts, Percent};
use amd_smi::*;
use simulated_gpu::{Machine, TWO_GPUS};

use crate::simulated::files::{assert_file, mhz, overdrive_commands};
use crate::simulated::{Case, with_more_files};

pub fn setters_write_their_files(case: Case) {
    case.on_with_preloaded(&with_more_files(), "keep-commands.c", || {
        let gpu = &super::gpus(&AmdSmi::init().unwrap())[0];
        gpu.set_power_cap(0, Microwatts::from_watts(123)).unwrap();
        assert_file("hwmon/hwmon0/power1_cap", "123000000");
        gpu.set_fan_speed(0, 200).unwrap();
        assert_file("hwmon/hwmon0/pwm1", "200");
        gpu.reset_fan(0).unwrap();
        assert_file("hwmon/hwmon0/pwm1_enable", "2");
        gpu.set_performance_level(PerformanceLevel::StablePeak).unwrap();
        assert_file("power_dpm_force_performance_level", "profile_peak");
        gpu.set_overdrive(Percent::new(12)).unwrap();
        assert_file("pp_sclk_od", "12");
        gpu.set_clock_levels(ClockType::Mem, 0b1010).unwrap();
        assert_file("pp_dpm_mclk", "1 3");
        gpu.set_pcie_levels(0b110).unwrap();
        assert_file("pp_dpm_pcie", "1 2");
        gpu.set_power_profile(PowerProfile::Compute).unwrap();
        assert_file("pp_power_profile_mode", "5");
        gpu.set_compute_partition(ComputePartition::Cpx).unwrap();
        assert_file("current_compute_partition", "CPX");

        let written = |set: &dyn Fn() -> Result<(), Error>| {
            overdrive_commands(set).map_err(|error| error.kind())
        };
        let clock = || gpu.set_overdrive_clock(ClockType::Sys, OverdriveLimit::Min, mhz(700));
        assert_eq!(written(&clock).unwrap(), "s 0 700 c");
        let point = written(&|| gpu.set_voltage_point(2, mhz(1800), Millivolts::new(1050)));
        assert_eq!(point.unwrap(), "vc 2 1800 1050 c");
        assert_eq!(written(&|| gpu.set_performance_determinism(mhz(1400))).unwrap(), "s 1 1400 c");
        let range = written(&|| gpu.set_clock_range(ClockType::Mem, mhz(600), mhz(1500)));
        let limit = written(&|| gpu.set_clock_limit(ClockType::Sys, ClockLimit::Max, mhz(1600)));
        let (has, lacks, commands) = match case.release {
            "6.1" => (range, limit, "m 0 600 m 1 1500 c"),
            _ => (limit, range, "s 1 1600 c"),
        };
        assert_eq!((has, lacks), (Ok(commands.into()), Err(ErrorKind::NotInRelease)));

        // The machine has no performance counters, so one can be made and freed but not started.
        let counter = gpu.create_counter(CounterEvent::Xgmi0BeatsTx).unwrap();
        assert_eq!(counter.read().unwrap_err().function(), Some("amdsmi_gpu_read_counter"));
    });
}

pub fn setters_need_root(case: Case) {
    let machine = || Machine::new(TWO_GPUS).unwrap().with_uid(1000);
    let body = || {
        let error = super::gpus(&AmdSmi::init().unwrap())[0].set_fan_speed(0, 200).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Permission);
        assert_file("hwmon/hwmon0/pwm1", "102");
    };
    case.on_custom_machine(machine, |_| (), body);
}
