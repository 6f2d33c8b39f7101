//! Every wrapper on every release.

use bindsmith_tests::{Double, releases, repository, side_by_side};
use serde_json::Value;

use super::survey;
use crate::generator::bindsmith;

/// Their `_v1` twins are called in their place.
const SUPERSEDED: [&str; 2] = ["rsmi_dev_perf_level_set", "rsmi_dev_overdrive_level_set"];
/// The library never writes its result.
const REPLACED: &str = "rsmi_dev_activity_avg_mm_get";
/// Only a failure is described.
const DESCRIBES: &str = "rsmi_status_string";

fn survey_all(is_checked: bool) {
    let coverage = bindsmith(repository(), &["coverage", "rocm_smi", "--format", "json"]).exits(0);
    let coverage: Vec<Value> = serde_json::from_str(&coverage.out).unwrap();
    let is_skipped =
        |name: &str| coverage.iter().any(|it| it["function"] == name && it["status"] == "skipped");

    let mut runs = Vec::new();
    for release in releases("rocm_smi") {
        let double = Double::rocm_smi(&release);
        let mut unreached = double.functions();
        let transcript = survey(&double.build(), "", is_checked);
        let reached = transcript.functions();
        unreached.retain(|it| !reached.contains(&**it) && !is_skipped(it));
        unreached
            .retain(|it| !SUPERSEDED.contains(&&**it) && ![REPLACED, DESCRIBES].contains(&&**it));
        assert_eq!(unreached, [""; 0], "no wrapper called these on {release}");
        runs.push((release, transcript));
    }
    assert_eq!(runs.len(), 11);
    insta::allow_duplicates! { insta::assert_snapshot!("every_release", side_by_side(&runs)); }
}

#[test]
fn every_wrapper_runs_on_every_release() {
    survey_all(false);
}

#[test]
#[ignore = "needs valgrind: run `cargo xtask test`"]
fn every_wrapper_is_clean_under_valgrind() {
    survey_all(true);
}

#[test]
fn the_next_symbol_is_called_when_the_first_is_missing() {
    let double = Double::rocm_smi("5.7").without(SUPERSEDED.map(|it| format!("{it}_v1")));
    let transcript = survey(&double.build(), "", false);
    assert!(SUPERSEDED.iter().all(|it| transcript.functions().contains(it)));
}
