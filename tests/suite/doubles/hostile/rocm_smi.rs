//! `rocm-smi`.

use bindsmith_tests::{Built, Double, Transcript, run};
use serde_json::{Value, json};

use super::{COMBINED, assert_clean_under_valgrind, errors, length};
use crate::doubles::survey;
use crate::{EXAMPLE, LIBRARY_VARIABLE};

const CLOCKS: &str = "gpu.clock_levels(ClockType::Mem)";
const EVENTS: &str = "watch(smi, gpu, EventKind::ThermalThrottle)";
const SUPPORT: &str = "gpu.supported().map(with_choices)";

fn bad_values(survey: impl Fn(&str) -> Transcript) {
    let enums = survey("enums");
    assert_eq!(*enums.result("gpu.performance_level()"), json!({ "Unrecognized": 0x7777 }));
    assert_eq!(enums.result("gpu.retired_pages()")[1]["status"], json!({ "Unrecognized": 0x7777 }));
    assert!(enums.result(SUPPORT)[0].as_str().unwrap().contains("Unrecognized(30583)"));

    let status = survey("status");
    assert_eq!(status.result("gpu.metrics()"), "error: Vendor");
    assert!(errors(&status, "Vendor") > 100);

    let truth = survey("bool");
    assert_eq!(truth.result("gpu.can_access(other)"), true);
    assert_eq!(truth.result(CLOCKS)["has_deep_sleep"], true);

    let numbers = survey("numbers");
    assert_eq!(numbers.result("smi.process(4242)"), "error: InvalidData");
    assert_eq!(numbers.result("gpu.graphics_version()"), "error: InvalidData");
    assert_eq!(numbers.result("gpu.packed_pci_address()"), u64::MAX - 1);
}

fn bad_strings(survey: impl Fn(&str) -> Transcript) {
    let unterminated = survey("unterminated");
    assert_eq!(*unterminated.result("gpu.name()"), 1 << 20);
    assert_eq!(length(&unterminated.result(EVENTS)[0]["message"]), 96);
    assert_eq!(unterminated.result("gpu.compute_partition()"), "error: InvalidData");
    assert_eq!(survey("bad-utf8").result("gpu.name()"), "a\u{fffd}\u{fffd}");

    let null = survey("null");
    assert_eq!(null.result("smi.library_version()")["build"], Value::Null);
    assert_eq!(null.result(SUPPORT), "error: InvalidData");
}

fn bad_sizes(survey: impl Fn(&str) -> Transcript) {
    let counts = survey("counts");
    assert_eq!(length(&counts.result(CLOCKS)["frequency"]), 33);
    assert_eq!(length(&counts.result("gpu.pcie_levels()")["lanes"]), 33);
    assert_eq!(length(counts.result("gpu.retired_pages()")), 2);
    for call in [EVENTS, "gpu.voltage_regions()"] {
        assert_eq!(counts.result(call), "error: InvalidData", "{call}");
    }
    assert_eq!(survey("huge-count").result("gpu.retired_pages()"), "error: InvalidData");
    assert_eq!(length(survey("changing").result("smi.process_ids().map(sorted)")), 50);
    assert_eq!(survey("endless").result(SUPPORT), "error: InvalidData");

    let (grown, plain) = (survey("growth"), survey("plain"));
    for call in ["gpu.metrics()", CLOCKS, "smi.library_version()", "smi.process(4242)", SUPPORT] {
        assert_eq!(grown.result(call), plain.result(call));
    }
}

fn bad_exports(under_valgrind: bool) {
    // Its version still says which release it is.
    let double =
        Double::rocm_smi("7.0").without(["rsmi_dev_name_get", "rsmi_status_string"]).build();
    let lacking = survey(&double, "plain", under_valgrind);
    assert_eq!(lacking.result("gpu.name()"), "error: NotInRelease");
    assert!(lacking.result("gpu.metrics()").is_object());

    let double = Double::rocm_smi("7.0").version("1.0").without(["rsmi_dev_name_get"]).build();
    let unmatched = survey(&double, "plain", under_valgrind);
    assert_eq!(unmatched.result("release"), "unknown");
    assert_eq!(unmatched.result("gpu.serial_number()"), "serial_num");
    for call in ["gpu.metrics()", CLOCKS, "gpu.firmware_version(FirmwareBlock::Smc)"] {
        assert_eq!(unmatched.result(call), "error: UnknownAbi", "{call}");
    }
}

#[test]
fn a_hostile_library_gets_errors_or_clamped_values() {
    let double = Double::rocm_smi("7.0").build();
    let survey = |behaviour: &str| survey(&double, behaviour, false);
    bad_values(survey);
    bad_strings(survey);
    bad_sizes(survey);
    bad_exports(false);
}

/// `endless` is left out, since it repeats the same calls 100,000 times.
#[test]
#[ignore = "needs valgrind: run `cargo xtask test`"]
fn a_hostile_library_is_clean_under_valgrind() {
    let double = Double::rocm_smi("7.0").build();
    COMBINED.iter().for_each(|behaviours| assert_clean_under_valgrind(&double, behaviours));
    bad_exports(true);
}

#[test]
fn an_error_names_the_function_and_the_status() {
    let Built { file, .. } = &Double::rocm_smi("7.0").build();
    let example = |behaviour| {
        run(std::process::Command::new(EXAMPLE)
            .env(LIBRARY_VARIABLE, file)
            .env("DOUBLE_BEHAVIOUR", behaviour))
    };
    example("status")
        .exits(1)
        .says("rsmi_dev_name_get: failed with status 12345 (the double's message)");
    example("no-driver").exits(1).says("NoDriver: rsmi_init: the amdgpu driver is not loaded");
    example("devices").exits(1).says("the library gave a count of 4294967295");
}
