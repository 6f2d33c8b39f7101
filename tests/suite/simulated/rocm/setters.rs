//! Setters, by the files that they write.

use rocm_smi::units::{Microwatts, Millivolts, Percent};
use rocm_smi::*;
use simulated_gpu::{Machine, TWO_GPUS};

use crate::simulated::files::{assert_file, mhz, overdrive_commands};
use crate::simulated::{Case, with_more_files};

pub fn setters_write_their_files(case: Case) {
    case.on_with_preloaded(&with_more_files(), "keep-commands.c", || {
        let gpu = RocmSmi::init().unwrap().device(0).unwrap();
        gpu.set_power_cap(0, Microwatts::new(123_000_000)).unwrap();
        assert_file("hwmon/hwmon0/power1_cap", "123000000");
        gpu.set_fan_speed(0, 200).unwrap();
        assert_file("hwmon/hwmon0/pwm1", "200");
        assert_file("hwmon/hwmon0/pwm1_enable", "1");
        gpu.reset_fan(0).unwrap();
        assert_file("hwmon/hwmon0/pwm1_enable", "2");
        gpu.set_performance_level(PerformanceLevel::StablePeak).unwrap();
        assert_file("power_dpm_force_performance_level", "profile_peak");
        gpu.set_overdrive(Percent::new(12)).unwrap();
        assert_file("pp_sclk_od", "12");
        gpu.set_clock_levels(ClockType::Mem, 0b1010).unwrap();
        assert_file("pp_dpm_mclk", "1 3");
        assert_file("power_dpm_force_performance_level", "manual");
        gpu.set_pcie_levels(0b110).unwrap();
        assert_file("pp_dpm_pcie", "1 2");
        gpu.set_power_profile(PowerProfile::Compute).unwrap();
        assert_file("pp_power_profile_mode", "5");

        // Its number is 1 up to 6.1, and 5 after.
        match gpu.set_compute_partition(ComputePartition::Cpx) {
            Err(error) => {
                assert_eq!((case.release, error.kind()), ("5.2", ErrorKind::NotInRelease))
            }
            Ok(()) => assert_file("current_compute_partition", "CPX"),
        }

        let written = |set: &dyn Fn() -> Result<(), Error>| {
            overdrive_commands(set).map_err(|error| error.kind())
        };
        let range = |min, max, clock| written(&|| gpu.set_clock_range(clock, mhz(min), mhz(max)));
        assert_eq!(range(600, 1500, ClockType::Mem).unwrap(), "m 0 600 m 1 1500 c");
        assert_eq!(range(600, 600, ClockType::Mem), Err(ErrorKind::InvalidArgument));
        assert_eq!(range(600, 1500, ClockType::Soc), Err(ErrorKind::InvalidArgument));
        let clock = written(&|| gpu.set_overdrive_clock(ClockType::Sys, ClockLimit::Min, mhz(700)));
        assert_eq!(clock.unwrap(), "s 0 700 c");
        let point = written(&|| gpu.set_voltage_point(2, mhz(1800), Millivolts::new(1050)));
        assert_eq!(point.unwrap(), "vc 2 1800 1050 c");
        assert_eq!(written(&|| gpu.set_performance_determinism(mhz(1400))).unwrap(), "s 1 1400 c");
        assert_file("power_dpm_force_performance_level", "perf_determinism");
        match written(&|| gpu.set_clock_limit(ClockType::Sys, ClockLimit::Max, mhz(1600))) {
            Err(kind) => {
                assert!(case.release < "6.1" && kind == ErrorKind::NotInRelease, "{kind:?}")
            }
            Ok(commands) => assert_eq!(commands, "s 1 1600 c"),
        }

        gpu.reset_xgmi_status().unwrap();

        // The machine has no performance counters, so one can be made and freed but not started.
        let counter = gpu.create_counter(CounterEvent::Xgmi0BeatsTx).unwrap();
        assert_eq!(counter.read().unwrap_err().function(), Some("rsmi_counter_read"));
    });
}

pub fn setters_need_root(case: Case) {
    let machine = || Machine::new(TWO_GPUS).unwrap().with_uid(1000);
    case.on_custom_machine(
        machine,
        |_| (),
        || {
            let gpu = RocmSmi::init().unwrap().device(0).unwrap();
            let error = gpu.set_fan_speed(0, 200).unwrap_err();
            assert_eq!((error.kind(), error.status()), (ErrorKind::Permission, Some(4)));
            assert_eq!(error.function(), Some("rsmi_dev_fan_speed_set"));
            assert!(error.vendor_message().unwrap().contains("permission"), "{error}");
            assert_file("hwmon/hwmon0/pwm1", "102");
        },
    );
}
