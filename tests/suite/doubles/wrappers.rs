//! Every wrapper on every release.

use bindsmith_tests::{Double, releases, repository, side_by_side};
use serde_json::Value;

use super::survey;
use crate::generator::bindsmith;

/// The wrappers call the `_v1` versions of these functions instead.
const SUPERSEDED: [&str; 2] = ["rsmi_dev_perf_level_set", "rsmi_dev_overdrive_level_set"];
/// The first never writes its result. The second describes failures, and there are none.
const UNUSED: [&str; 2] = ["rsmi_dev_activity_avg_mm_get", "rsmi_status_string"];

/// Whether a release has this function in a form that the crate does not call.
fn is_avoided(release: &str, function: &str) -> bool {
    match function {
        // In 7.14 it returns its text, and in later releases a status.
        "amdsmi_fabric_telem_id_to_string" => release == "7.14",
        // Before 7.13 they can abort.
        "amdsmi_get_cpu_handles" | "amdsmi_get_cpucore_handles" => {
            !["7.13", "7.14", "10.0", "10.1"].contains(&release)
        }
        _ => false,
    }
}

/// Asserts that each release's wrappers call all its functions except `unused`. It returns the
/// number of releases, and the results.
fn survey_all(
    library: &str,
    double: fn(&str) -> Double,
    unused: &[&str],
    under_valgrind: bool,
) -> (usize, String) {
    let coverage = bindsmith(repository(), &["coverage", library, "--format", "json"]).exits(0);
    let coverage: Vec<Value> = serde_json::from_str(&coverage.out).unwrap();
    let is_skipped = |name: &str| {
        coverage.iter().any(|row| row["function"] == name && row["status"] == "skipped")
    };

    let mut runs = Vec::new();
    for release in releases(library) {
        let double = double(&release);
        let mut unreached = double.functions();
        let transcript = survey(&double.build(), "", under_valgrind);
        let reached = transcript.functions();
        unreached.retain(|function| !reached.contains(&**function) && !is_skipped(function));
        unreached
            .retain(|function| !unused.contains(&&**function) && !is_avoided(&release, function));
        assert_eq!(unreached, [""; 0], "no wrapper called these on {release}");
        assert_eq!(*transcript.result("release"), release);
        runs.push((release, transcript));
    }
    (runs.len(), side_by_side(&runs))
}

fn survey_rocm_smi(under_valgrind: bool) {
    let unused = [SUPERSEDED, UNUSED].concat();
    let (releases, results) = survey_all("rocm_smi", Double::rocm_smi, &unused, under_valgrind);
    assert_eq!(releases, 11);
    insta::allow_duplicates! { insta::assert_snapshot!("every_release", results); }
}

fn survey_amd_smi(under_valgrind: bool) {
    let unused = ["amdsmi_status_code_to_string"];
    let (releases, results) = survey_all("amdsmi", Double::amdsmi, &unused, under_valgrind);
    assert_eq!(releases, 15);
    insta::allow_duplicates! { insta::assert_snapshot!("every_amd_smi", results); }
}

#[test]
fn every_wrapper_of_rocm_smi_runs_on_every_release() {
    survey_rocm_smi(false);
}

#[test]
fn every_wrapper_of_amd_smi_runs_on_every_release() {
    survey_amd_smi(false);
}

#[test]
#[ignore = "needs valgrind: run `cargo xtask test`"]
fn every_wrapper_of_rocm_smi_is_clean_under_valgrind() {
    survey_rocm_smi(true);
}

#[test]
#[ignore = "needs valgrind: run `cargo xtask test`"]
fn every_wrapper_of_amd_smi_is_clean_under_valgrind() {
    survey_amd_smi(true);
}

#[test]
fn the_next_symbol_is_called_when_the_first_is_missing() {
    let double =
        Double::rocm_smi("5.7").without(SUPERSEDED.map(|function| format!("{function}_v1")));
    let transcript = survey(&double.build(), "", false);
    assert!(SUPERSEDED.iter().all(|function| transcript.functions().contains(function)));
}
