//! Every function, on the double.

use std::thread;

use adl_tests::{Double, NEW_DRIVER, OLD_DRIVER};
use amd_adl::fake::{Fake, Recorder};
use amd_adl::units::{Bytes, Hertz, Microwatts, Millicelsius, Millivolts, Percent, Rpm};
use amd_adl::{Adapter, Adl, ErrorKind, Gpu};

fn adapter(double: &Double, gpu: usize) -> Adapter {
    double.adl().gpus().unwrap()[gpu].adapter().clone()
}

#[test]
fn logical_adapters_are_grouped_into_amds_gpus() {
    let double = Double::new(NEW_DRIVER);
    let context = double.adl().context().unwrap();
    context.refresh().unwrap();
    let describe = |gpu: &Gpu| {
        let indices: Vec<_> = gpu.adapters().iter().map(Adapter::index).collect();
        format!("{} {} {indices:?}", gpu.pci_address(), gpu.adapter().name())
    };
    let gpus: Vec<_> = context.gpus().unwrap().iter().map(describe).collect();
    assert_eq!(gpus, ["0000:03:00.0 Double RX 7900 [0, 1]", "0000:c4:00.1 Double RX 5700 [7]"]);

    let all = context.adapters().unwrap();
    assert_eq!((all.len(), context.adapter_count()), (6, Ok(6)));
    assert_eq!((all[2].display_name(), all[5].pci_address()), (r"\\.\DISPLAY3", None));
    assert_eq!((all[0].has_desktop(), all[2].has_desktop()), (Ok(true), Ok(false)));
    assert_eq!((all[0].id(), all[3].id(), all[2].id()), (Ok(111), Ok(111), Ok(222)));
    assert_eq!(all[1].id().unwrap_err().kind(), ErrorKind::NotSupported);
}

#[test]
fn memory_and_versions_are_read_whatever_success_the_status_is() {
    for behaviour in ["", "positive", "growth"] {
        let double = Double::new(NEW_DRIVER);
        double.set_behaviour(behaviour);
        let gpu = adapter(&double, 0);
        let (memory, details) = (gpu.memory_info().unwrap(), gpu.memory_details().unwrap());
        assert_eq!((memory.size, memory.visible), (Bytes::new(20 << 30), Bytes::new(3)));
        assert_eq!((memory.kind.as_deref(), memory.bandwidth), (Some("GDDR6"), 800_000));
        assert_eq!((details.vendor_revision, details.bit_rate), (4, 6));
        assert_eq!(gpu.basic_memory_info().unwrap().size, memory.size);
        assert_eq!(gpu.memory_used(), Ok(Bytes::new(5000 << 20)));
        assert_eq!(gpu.dedicated_memory_used(), Ok(Bytes::new(4500 << 20)));

        let versions = adapter(&double, 1).versions().unwrap();
        assert_eq!((versions.driver.as_deref(), versions.catalyst), (Some("23.20"), None));
        assert_eq!(gpu.context().versions().unwrap().package.as_deref(), Some("25.3.1"));
    }
}

#[test]
fn a_new_gpu_is_read_through_shared_memory_though_it_has_no_overdrive() {
    let double = Double::new(NEW_DRIVER);
    let gpu = adapter(&double, 0);
    assert_eq!(gpu.overdrive().unwrap_err().kind(), ErrorKind::NotSupported);
    let mut reader = gpu.sensor_reader();
    drop(gpu);
    assert_eq!((reader.uses_shared_memory(), double.open_handles()), (true, 2));

    let sensors = reader.read().unwrap();
    assert_eq!(
        [sensors.graphics_clock, sensors.memory_clock],
        [2401, 2500].map(Hertz::from_megahertz).map(Some)
    );
    let temperatures = [55, 71].map(Millicelsius::from_celsius).map(Some);
    assert_eq!([sensors.edge_temperature, sensors.hotspot_temperature], temperatures);
    let shares = [sensors.graphics_activity, sensors.memory_activity, sensors.fan_percent];
    assert_eq!(shares, [97, 30, 45].map(Percent::new).map(Some));
    assert_eq!(
        (sensors.fan_rpm, sensors.graphics_voltage),
        (Some(Rpm::new(1500)), Some(Millivolts::new(1050)))
    );
    assert_eq!(
        (sensors.board_power, sensors.asic_power),
        (Some(Microwatts::from_watts(310)), None)
    );
    assert_eq!((sensors.pcie_width, sensors.raw[&60], sensors.raw.len()), (Some(16), -7, 12));
    assert_eq!(reader.read(), Ok(sensors));
}

#[test]
fn an_older_gpu_is_queried_and_what_it_lacks_is_none() {
    let double = Double::new(NEW_DRIVER);
    let gpu = adapter(&double, 1);
    let overdrive = gpu.overdrive().unwrap();
    assert_eq!((overdrive.is_supported, overdrive.is_enabled, overdrive.version), (true, false, 8));
    let mut reader = gpu.sensor_reader();
    let sensors = reader.read().unwrap();
    assert!(!reader.uses_shared_memory());
    assert_eq!((sensors.asic_power, sensors.board_power), (Some(Microwatts::from_watts(35)), None));
    assert_eq!((sensors.graphics_activity, sensors.raw[&19]), (None, 65535));
    assert_eq!((sensors.edge_temperature, sensors.fan_percent), (None, None));
    assert_eq!(sensors.hotspot_temperature, Some(Millicelsius::from_celsius(-5)));
}

#[test]
fn a_failed_step_of_sharing_is_undone_and_the_query_takes_over() {
    for behaviour in ["create-fails", "list-fails", "negative-list", "start-fails", "read-fails"] {
        let double = Double::new(NEW_DRIVER);
        double.set_behaviour(behaviour);
        let clock = adapter(&double, 0).sensor_reader().read().unwrap().graphics_clock;
        assert_eq!(clock, Some(Hertz::from_megahertz(2400)), "{behaviour}");
    }
}

#[test]
fn an_old_driver_loses_only_the_functions_that_it_lacks() {
    let double = Double::new(OLD_DRIVER);
    let gpu = adapter(&double, 0);
    assert_eq!(gpu.basic_memory_info().unwrap().size, Bytes::new(20 << 30));
    assert_eq!(gpu.context().basic_versions().unwrap().driver.as_deref(), Some("19.10"));
    assert_eq!(gpu.memory_info().unwrap_err().kind(), ErrorKind::NotInRelease);
    assert_eq!(gpu.sensor_reader().read().unwrap_err().kind(), ErrorKind::NotInRelease);
}

#[test]
fn a_hostile_driver_gets_errors_or_clamped_values() {
    let double = Double::new(NEW_DRIVER);
    let gpus = |behaviour| {
        double.set_behaviour(behaviour);
        double.adl().gpus().map_err(|error| (error.kind(), error.status()))
    };
    assert_eq!(gpus("none"), Ok(vec![]));
    assert_eq!(gpus("no-driver"), Err((ErrorKind::Vendor, Some(-1))));
    assert_eq!(gpus("status"), Err((ErrorKind::Vendor, Some(-100))));
    for behaviour in ["null", "negative", "huge"] {
        assert_eq!(gpus(behaviour), Err((ErrorKind::InvalidData, None)), "{behaviour}");
    }
    assert_eq!(gpus("unterminated").unwrap()[0].adapter().name().chars().count(), 256);
    let used = gpus("negative-use").unwrap()[0].adapter().memory_used();
    assert_eq!(used.unwrap_err().kind(), ErrorKind::InvalidData);
}

#[test]
fn calls_are_serialised_across_contexts() {
    let double = Double::new(NEW_DRIVER);
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                let mut reader = adapter(&double, 0).sensor_reader();
                (0..200).for_each(|_| assert_eq!(reader.read().unwrap().pcie_width, Some(16)));
            });
        }
    });
}

#[cfg(not(windows))]
#[test]
fn loading_says_that_adl_is_for_windows() {
    let error = amd_adl::Adl::init().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NoLibrary);
    assert!(error.to_string().contains("Windows-only"), "{error}");
}

#[test]
fn a_recording_replays_adapters_and_sensors() {
    let describe = |adl: &Adl| {
        let line = |gpu: &Gpu| {
            let adapter = gpu.adapter();
            format!(
                "{} {:?} {:?} {:?}",
                adapter.name(),
                adapter.id(),
                adapter.memory_info(),
                adapter.sensor_reader().read()
            )
        };
        Vec::from_iter(adl.gpus().unwrap().iter().map(line))
    };
    for driver in [OLD_DRIVER, NEW_DRIVER] {
        let (double, recorder) = (Double::new(driver), Recorder::new());
        let real = describe(&recorder.record(&double.adl()));
        let fake = Fake::from_recording(&recorder.text().unwrap()).unwrap();
        assert_eq!((real.len(), describe(&Adl::from_fake(&fake))), (2, real));
    }
}
