//! Builds of ROCm SMI that no package has.

use std::process::Command;

use bindsmith_tests::{Built, Double, Ran, run};
use rocm_smi::{ErrorKind, RocmSmi, sys};

use crate::doubles::survey;
use crate::{EXAMPLE, LIBRARY_VARIABLE};

const RESETS: [&str; 2] = ["rsmi_dev_compute_partition_reset", "rsmi_dev_memory_partition_reset"];

fn example(double: &Built, stated: &str) -> Ran {
    run(Command::new(EXAMPLE)
        .env(LIBRARY_VARIABLE, &double.file)
        .env("BINDSMITH_ROCM_SMI_RELEASE", stated))
}

/// Asserts that the example reports `release`, and reads the same values as from a plain 7.0.
#[track_caller]
fn assert_example(double: &Built, release: &str) {
    let plain = example(&Double::rocm_smi("7.0").build(), "").exits(0).out;
    assert!(plain.contains("hotspot"));
    assert_eq!(
        example(double, "").exits(0).out,
        plain.replace("ROCm 7.0", &format!("ROCm {release}"))
    );
}

#[test]
fn amds_own_6_4_is_told_from_7_0_by_its_version() {
    let double = Double::rocm_smi("6.4").without(RESETS).build();
    assert_example(&double, "6.4");
    let metrics = survey(&double, "plain", false).result("gpu.metrics()").clone();
    assert_eq!(metrics["partitions"][7]["jpeg_busy"].as_array().unwrap().len(), 32);

    let first =
        Double::rocm_smi("6.4").without(RESETS).without(["rsmi_dev_device_identifiers_get"]);
    assert_example(&first.build(), "6.4");
}

#[test]
fn release_6_1_0_gets_what_6_0_and_6_1_agree_on() {
    let double = Double::rocm_smi("6.1").version("7.0").with_mangled_sku();
    let (own, mut older) = (double.functions(), Double::rocm_smi("6.0").functions());
    older.retain(|function| !own.contains(function));
    assert_eq!(older.len(), 53);
    let double = double.with_undeclared(older).build();
    assert_example(&double, "6.0 to 6.1");
    let transcript = survey(&double, "plain", false);
    for call in ["gpu.sku()", "gpu.kfd_gpu_id()"] {
        assert!(transcript.result(call).is_u64(), "{call}");
    }
}

#[test]
fn a_7_2_that_reports_version_1_0_loses_only_what_6_4_and_7_0_dispute() {
    let double =
        Double::rocm_smi("7.0").version("1.0").with_undeclared(["rsmi_dev_npm_info_get"]).build();
    assert_example(&double, "6.4 or later");
    let transcript = survey(&double, "plain", false);
    let metrics = transcript.result("gpu.metrics()");
    assert!(metrics["hbm_thm_residency_acc"].is_u64());
    assert!(metrics["partitions"].is_null() && metrics["vram_max_bandwidth"].is_null());
    let board = "gpu.voltage(VoltageType::Board, VoltageMetric::Current)";
    assert_eq!(transcript.result(board), "error: UnknownAbi");

    example(&double, "7.0").exits(0).says("ROCm 7.0\n");
    example(&double, "5.7")
        .exits(1)
        .says("stated to be release 5.7, but the evidence says 6.4 or later");
    example(&double, "seven").exits(1).says("BINDSMITH_ROCM_SMI_RELEASE").says("none of 5.2, 5.3");
}

#[test]
fn a_version_that_no_rule_lists_names_no_release() {
    assert_example(&Double::rocm_smi("6.4").version("7.7").build(), "6.4 to 7.0");
}

#[test]
fn a_later_version_is_used_as_far_as_the_rules_vouch() {
    assert_example(&Double::rocm_smi("7.0").version("8.1").build(), "later than 7.0");
}

#[test]
fn a_refusal_says_how_to_end_it() {
    let double = Double::rocm_smi("7.0").version("1.0").without(["rsmi_dev_fan_reset"]).build();
    example(&double, "")
        .exits(1)
        .says("headers/rocm_smi/RELEASE/")
        .says("BINDSMITH_ROCM_SMI_RELEASE");

    // SAFETY: the double is a build of 7.0.
    let library = unsafe { sys::Library::open(&double.file) }.unwrap();
    let metrics = |library| RocmSmi::from_library(library)?.device(0)?.metrics();
    assert_eq!(metrics(&library).unwrap_err().kind(), ErrorKind::UnknownAbi);
    // SAFETY: as above.
    assert!(metrics(&unsafe { library.assume_release("7.0") }.unwrap()).is_ok());
}
