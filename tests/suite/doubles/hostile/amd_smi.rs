//! `amd-smi`, on every release.

use std::process::Command;

use bindsmith_tests::{Double, Transcript, releases, run};
use serde_json::{Value, json};

use super::{COMBINED, assert_clean_under_valgrind, errors, length};
use crate::doubles::survey;

const CLOCKS: &str = "gpu.clock_levels(ClockType::Mem)";
const EVENT: &str = "watch(smi, gpu)";
const FAULTS: &str = "faults(smi, gpu)";
const NEIGHBOURS: &str = "gpu.neighbors(LinkType::Pcie).map(found)";
const TABLE: &str = "gpu.power_management_table()";

/// Every call that fails in `hostile` and not in `plain`, with its error.
fn new_errors(plain: &Transcript, hostile: &Transcript) -> Vec<String> {
    let is_error = |result: &Value| result.as_str().is_some_and(|text| text.starts_with("error: "));
    let failed = hostile
        .results()
        .filter(|(call, result)| is_error(result) && plain.result(call) != *result);
    failed.map(|(call, result)| format!("{call} {}", result.as_str().unwrap())).collect()
}

/// 6.4.1 reads error records, which `FAULTS` does first, but cannot look up their faults.
fn is_present(plain: &Transcript, call: &str) -> bool {
    plain.result(call) != "error: NotInRelease"
        || call == FAULTS && plain.result("release") == "6.4.1"
}

/// Each of `calls` that the release has fails with `kind`, and no other call does.
#[track_caller]
fn assert_only(plain: &Transcript, hostile: &Transcript, kind: &str, calls: &[&str]) {
    let present = calls.iter().filter(|call| is_present(plain, call));
    let expected: Vec<_> = present.map(|call| format!("{call} error: {kind}")).collect();
    assert_eq!(new_errors(plain, hostile), expected);
}

fn bad_values(plain: &Transcript, survey: impl Fn(&str) -> Transcript) {
    let enums = survey("enums");
    let unknown = json!({ "Unrecognized": 0x7777 });
    assert_eq!(enums.result("gpu.firmware()")["blocks"][2]["block"], unknown);
    assert_eq!(enums.result("gpu.route(other)")["kind"], unknown);
    assert_eq!(enums.result(EVENT)[1], unknown);

    let status = survey("status");
    assert_eq!(status.result("gpu.metrics()"), "error: Vendor");
    assert!(errors(&status, "Vendor") > 80);

    let truth = survey("bool");
    assert!(plain.results().eq(truth.results()));

    let (numbers, release) = (survey("numbers"), plain.result("release").as_str().unwrap());
    // Up to 7.9 the address is unpacked from the integer form, in which any bits are valid.
    let address = numbers.result("gpu.pci_address()");
    let is_packed = ["6.", "7.0", "7.9"].iter().any(|prefix| release.starts_with(prefix));
    assert_eq!(address, if is_packed { "ffffffff:ff:1f.6" } else { "error: InvalidData" });
    assert_eq!(numbers.result("gpu.packed_pci_address()"), u64::MAX - 1);
    assert!(numbers.result(FAULTS).as_str().unwrap().starts_with("error: "));
}

fn bad_strings(plain: &Transcript, survey: impl Fn(&str) -> Transcript) {
    let unterminated = survey("unterminated");
    assert!([32, 256].contains(&length(&unterminated.result("gpu.board_info()")["fru_id"])));
    let mut spelled = vec!["gpu.compute_partition()", "gpu.memory_partition()"];
    // 6.3 takes the profile's kind from the first of these.
    spelled.extend((plain.result("release") == "6.3").then_some("gpu.partition_profile()"));
    assert_only(plain, &unterminated, "InvalidData", &spelled);
    let not_utf8 = survey("bad-utf8");
    assert_eq!(not_utf8.result("gpu.driver_info()")["name"], "a\u{fffd}\u{fffd}");

    let null = survey("null");
    let pointers = [
        "gpu.pci_address().and_then(|it| smi.processor_at(it)).map(|it| it == *gpu)",
        "gpu.node().and_then(|node| node.power())",
        FAULTS,
        TABLE,
        "gpu.register_table(RegisterTable::Pcie)",
        "gpu.fabric_telemetry()",
    ];
    for call in pointers.iter().filter(|call| is_present(plain, call)) {
        assert_eq!(null.result(call), "error: InvalidData", "{call}");
    }
    assert!(null.result("smi.fabric_counter_name(1)").as_str().unwrap().starts_with("error: "));
    assert_eq!(null.result(EVENT)[0], false);
}

fn bad_sizes(plain: &Transcript, survey: impl Fn(&str) -> Transcript) {
    let counts = survey("counts");
    assert_eq!(length(&counts.result(CLOCKS)["frequency"]), 33);
    assert_eq!(length(&counts.result("gpu.caches()")["kinds"]), 10);
    assert_eq!(length(counts.result("gpu.processes()")), 2);
    let refused = [
        NEIGHBOURS,
        "smi.compute_process_gpu_indices(4242).map(sorted)",
        FAULTS,
        "gpu.voltage_regions()",
        "gpu.fabric_telemetry()",
        EVENT,
    ];
    assert_only(plain, &counts, "InvalidData", &refused);

    let huge = survey("huge-count");
    for call in ["gpu.bad_pages()", "gpu.processes()", TABLE] {
        assert_eq!(huge.result(call), "error: InvalidData", "{call}");
    }
    let changing = survey("changing");
    assert_eq!(length(changing.result("smi.compute_process_ids().map(sorted)")), 50);
    assert_only(plain, &survey("endless"), "InvalidData", &[FAULTS]);

    let grown = survey("growth");
    for call in ["gpu.metrics()", "gpu.asic_info()", CLOCKS, "smi.library_version()", EVENT] {
        assert_eq!(grown.result(call), plain.result(call), "{call}");
    }
}

fn all_behaviours(release: &str) {
    println!("release {release}");
    let double = Double::amdsmi(release).build();
    let survey = |behaviour: &str| survey(&double, behaviour, false);
    let plain = survey("plain");
    bad_values(&plain, survey);
    bad_strings(&plain, survey);
    bad_sizes(&plain, survey);
}

#[test]
fn every_hostile_release_gets_errors_or_clamped_values() {
    releases("amdsmi").iter().for_each(|release| all_behaviours(release));
}

/// The newest has every shape, and all releases share the code that reads them.
#[test]
#[ignore = "needs valgrind: run `cargo xtask test`"]
fn the_newest_hostile_release_is_clean_under_valgrind() {
    let double = Double::amdsmi("10.1").build();
    for behaviours in COMBINED.into_iter().chain(["endless"]) {
        assert_clean_under_valgrind(&double, behaviours);
    }
}

#[test]
fn a_library_with_no_driver_or_no_usable_handles_is_an_error() {
    let double = Double::amdsmi("7.0").build();
    let example = |behaviour| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_amd-smi-processors"));
        run(command.env(double.variable(), &double.file).env("DOUBLE_BEHAVIOUR", behaviour))
    };
    example("plain").exits(0).says("AMD SMI 26.0.0 of ROCm 7.0\n0000:03:00.0 product_name: ");
    example("no-driver").exits(1).says("NoDriver: amdsmi_init: the amdgpu driver is not loaded");
    example("devices").exits(1).says("the library gave a count of 4294967295");
    example("null-handles").exits(1).says("InvalidData: amdsmi_get_socket_handles");
}

#[test]
fn a_later_release_refuses_the_structs_that_no_rule_vouches_for() {
    let newer = survey(&Double::amdsmi("10.1").version("28.0").build(), "plain", false);
    assert_eq!(newer.result("release"), "later than 10.1");
    assert_eq!(newer.result("smi.gpus().map(found)"), &json!([false, true]));
    assert!(newer.result("gpu.busy_percent()").is_u64());
    assert_eq!(length(&newer.result(CLOCKS)["frequency"]), 3);
    for call in ["gpu.metrics()", "gpu.asic_info()", TABLE] {
        assert_eq!(newer.result(call), "error: UnknownAbi", "{call}");
    }
}
