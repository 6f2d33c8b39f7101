//! Every wrapper on every release.

use std::collections::BTreeSet;

use bindsmith_tests::{Declared, Double, Transcript, releases, repository, side_by_side};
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

/// Asserts that each release's wrappers call all its functions except `unused`, and returns the
/// results.
fn survey_all(
    library: &str,
    releases: Vec<String>,
    double: fn(&str) -> Double,
    unused: &[&str],
    under_valgrind: bool,
) -> Vec<(String, Transcript)> {
    let coverage = bindsmith(repository(), &["coverage", library, "--format", "json"]).exits(0);
    let coverage: Vec<Value> = serde_json::from_str(&coverage.out).unwrap();
    let is_skipped = |name: &str| {
        coverage.iter().any(|row| row["function"] == name && row["status"] == "skipped")
    };

    let mut runs = Vec::new();
    for release in releases {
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
    runs
}

fn survey_rocm_smi(releases: Vec<String>, under_valgrind: bool) -> Vec<(String, Transcript)> {
    let unused = [SUPERSEDED, UNUSED].concat();
    survey_all("rocm_smi", releases, Double::rocm_smi, &unused, under_valgrind)
}

fn survey_amd_smi(releases: Vec<String>, under_valgrind: bool) -> Vec<(String, Transcript)> {
    let unused = ["amdsmi_status_code_to_string"];
    survey_all("amdsmi", releases, Double::amdsmi, &unused, under_valgrind)
}

/// A few releases that between them have every signature of every function.
///
/// The signature decides which pointers C gets, and those are what valgrind checks. Fields are read
/// from slices, so a wrong layout is a wrong value, which the runs without valgrind show.
fn releases_with_every_signature(library: &str) -> Vec<String> {
    let signatures = |release: String| {
        let functions = Declared::new(library, &release).model.functions.into_iter();
        let signatures = functions.map(|(name, function)| {
            let params: Vec<_> = function.params.iter().map(|param| &param.ty).collect();
            format!("{name} {params:?} {:?}", function.returns)
        });
        (release, signatures.collect::<BTreeSet<_>>())
    };
    let mut uncovered: Vec<_> = releases(library).into_iter().map(signatures).collect();
    let mut chosen = Vec::new();
    while let Some((release, covered)) = uncovered.iter().max_by_key(|(_, set)| set.len()).cloned()
    {
        uncovered.iter_mut().for_each(|(_, set)| set.retain(|it| !covered.contains(it)));
        uncovered.retain(|(_, set)| !set.is_empty());
        chosen.push(release);
    }
    println!("releases {chosen:?}");
    chosen
}

#[test]
fn every_wrapper_of_rocm_smi_runs_on_every_release() {
    let runs = survey_rocm_smi(releases("rocm_smi"), false);
    assert_eq!(runs.len(), 11);
    insta::assert_snapshot!("every_release", side_by_side(&runs));
}

#[test]
fn every_wrapper_of_amd_smi_runs_on_every_release() {
    let runs = survey_amd_smi(releases("amdsmi"), false);
    assert_eq!(runs.len(), 15);
    insta::assert_snapshot!("every_amd_smi", side_by_side(&runs));
}

#[test]
#[ignore = "needs valgrind: run `cargo xtask test`"]
fn every_wrapper_of_rocm_smi_is_clean_under_valgrind() {
    assert!(survey_rocm_smi(releases_with_every_signature("rocm_smi"), true).len() > 1);
}

#[test]
#[ignore = "needs valgrind: run `cargo xtask test`"]
fn every_wrapper_of_amd_smi_is_clean_under_valgrind() {
    assert!(survey_amd_smi(releases_with_every_signature("amdsmi"), true).len() > 1);
}

#[test]
fn the_next_symbol_is_called_when_the_first_is_missing() {
    let double =
        Double::rocm_smi("5.7").without(SUPERSEDED.map(|function| format!("{function}_v1")));
    let transcript = survey(&double.build(), "", false);
    assert!(SUPERSEDED.iter().all(|function| transcript.functions().contains(function)));
}
