//! Every getter, on every real release.

use bindsmith_tests::{Transcript, side_by_side};
use rocm_smi::*;
use serde_json::Value;
use simulated_gpu::TWO_GPUS;

use crate::SURVEY;
use crate::simulated::{Case, with_more_files, with_peer_links};

/// The values that really differ between releases, each with the reason.
const DIFFERENCES: &[(&str, &str)] = &[
    ("release", "it is the release"),
    ("smi.library_version()", "it is the release"),
    ("timestamp", "5.x reads the firmware's clock"),
    ("system_clock_counter", "5.x reads the firmware's clock"),
    ("gpu.voltage_regions()", "only 5.x reads them"),
    ("gpu.compute_die_count()", "6.1 counts none in a table older than revision 1.4"),
];

/// Asserts that two values agree, unless a release lacks one.
#[track_caller]
fn assert_agree(key: &str, a: &Value, b: &Value) {
    match (a, b) {
        _ if DIFFERENCES.iter().any(|(known, _)| *known == key) => {}
        _ if a.is_null() || b.is_null() || a == "error: NotInRelease" => {}
        (Value::Object(a), Value::Object(b)) => {
            a.iter().for_each(|(key, a)| assert_agree(key, a, &b[key]))
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() || key == "jpeg_busy" => {
            a.iter().zip(b).for_each(|(a, b)| assert_agree(key, a, b));
        }
        _ => assert_eq!(a, b, "{key}"),
    }
}

pub fn every_getter_agrees_with_rocm_smi_7_0_2(case: Case) {
    for index in ["0", "1"] {
        let survey = |library| {
            let ran =
                Case { library, ..case }.run(&with_more_files(), SURVEY, &["rocm_smi", index]);
            Transcript::parse(&ran.exits(0).out)
        };
        let (own, newest) = (survey(case.library), survey("rocm-smi-7.0.2"));
        own.results().for_each(|(call, result)| assert_agree(call, result, newest.result(call)));
        if case.release == "7.0" {
            let is_lacking =
                |result: &Value| result == "error: NotInRelease" || result == "error: UnknownAbi";
            for (call, result) in own.results() {
                assert_eq!(is_lacking(result), is_lacking(newest.result(call)), "{call}");
            }
            let partitions = &own.result("gpu.metrics()")["partitions"];
            assert_eq!(
                partitions.is_null(),
                newest.result("gpu.metrics()")["partitions"].is_null()
            );
        }
        if (case.library, index) == ("rocm-smi-7.0.2", "0") {
            insta::assert_snapshot!("real_7_0_2", side_by_side(&[(String::new(), own)]));
        }
    }
}

pub fn every_listed_capability_works(case: Case) {
    case.on(TWO_GPUS, || {
        let smi = RocmSmi::init().unwrap();
        let (first, second) = (smi.device(0).unwrap(), smi.device(1).unwrap());
        let mut tried = 0;
        for Capability { function, variant, sensor, .. } in first.supported().unwrap() {
            let outcome = match (variant, sensor) {
                (Some(Variant::Clock(clock)), None) => first.clock_levels(clock).map(drop),
                (Some(Variant::Ecc(block)), None) => first.ecc_count(block).map(drop),
                (Some(Variant::Firmware(block)), None) => first.firmware_version(block).map(drop),
                (Some(Variant::Memory(pool)), None) => first.memory_total(pool).map(drop),
                (Some(Variant::Temperature(metric)), Some(Sensor::Temperature(sensor))) => {
                    first.temperature(sensor, metric).map(drop)
                }
                (Some(Variant::Voltage(metric)), Some(Sensor::Voltage(sensor))) => {
                    first.voltage(sensor, metric).map(drop)
                }
                (None, None | Some(Sensor::Index(0))) => continue,
                other => panic!("{function} is listed with {other:?}"),
            };
            outcome.unwrap_or_else(|error| panic!("{variant:?} {sensor:?}: {error}"));
            tried += 1;
        }
        // Clocks and pools for two functions each, blocks, firmwares, temperatures and a voltage.
        assert_eq!(tried, 2 * 4 + 2 * 3 + 3 + 5 + 8 + 1);

        let fan =
            |gpu: &Device| gpu.supports("rsmi_dev_fan_rpms_get", None, Some(Sensor::Index(0)));
        assert_eq!((fan(&first), fan(&second)), (Ok(true), Ok(false)));
        let sdma = Some(Variant::Firmware(FirmwareBlock::Sdma));
        let firmware = |gpu: &Device| gpu.supports("rsmi_dev_firmware_version_get", sdma, None);
        assert_eq!((firmware(&first), firmware(&second)), (Ok(true), Ok(false)));
    });
}

pub fn graphics_versions_have_one_spelling(case: Case) {
    let node = TWO_GPUS.replace("= 90010", "= 110001").replace("= 100300", "= 90402");
    case.on(&node, || {
        let gpus = RocmSmi::init().unwrap().devices().unwrap();
        let name = |gpu: &Device| {
            gpu.graphics_version().map(|version| version.to_string()).map_err(|error| error.kind())
        };
        let names: Result<Vec<_>, _> = gpus.iter().map(name).collect();
        match case.release {
            "5.2" | "5.7" => assert_eq!(names, Err(ErrorKind::NotInRelease)),
            _ => assert_eq!(names.unwrap(), ["gfx1101", "gfx942"]),
        }
    });
}

/// On the plain machine, which lists no peer links, the survey shows the call to be refused.
pub fn peer_access_is_read_where_the_kernel_lists_it(case: Case) {
    case.on(&with_peer_links(), || {
        let gpus = RocmSmi::init().unwrap().devices().unwrap();
        assert_eq!(gpus[0].can_access(&gpus[1]), Ok(true));
        assert_eq!(gpus[1].can_access(&gpus[0]), Ok(false));
    });
}
