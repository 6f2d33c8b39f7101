//! `verify`, on doubles. `simulated/bump.rs` has it on the real libraries.

use std::path::Path;

use bindsmith_tests::{Double, Ran, repository, scratch, write};

use super::bindsmith;

fn verify(file: &Path) -> Ran {
    bindsmith(repository(), &["verify", "rdc", "--library", file.to_str().unwrap()])
}

#[test]
fn it_says_what_exports_cannot_settle() {
    let double = Double::new("rdc", "6.1").with_undeclared(["rdc_secret"]).build();
    verify(&double.file)
        .exits(0)
        .says("matches rdc 5.0, 5.5, 6.1, 6.2\n")
        .says("whether it is 5.5 or 6.1, and no probe does either")
        .says("whether it is 6.1 or 6.2, but get_field_id_from_name does")
        .says(
            "Exported, and not declared:\n  rdc_double_obey\n  rdc_double_security\n  rdc_secret\n",
        );
    let between =
        Double::new("rdc", "6.2").with_undeclared(["rdc_device_get_component_version"]).build();
    verify(&between.file)
        .exits(0)
        .says("has no header here (6.2 to 7.0), and is held to 6.2, dev-2024-12-20");
}

#[test]
fn a_library_that_matches_nothing_is_a_difference() {
    let double = Double::new("rdc", "6.2").without(["rdc_job_remove"]).build();
    verify(&double.file)
        .exits(1)
        .says("the nearest is 6.2")
        .says("not exported:\n  rdc_job_remove (6.2)\n");
}

#[test]
fn other_files_are_bad_input() {
    let (folder, other) = (scratch(), Double::new("libsmctrl", "2025.0").build());
    let cut = folder.path().join("cut.so");
    write(&cut, &std::fs::read(&other.file).unwrap()[..200]);
    verify(&other.file).exits(2).says("it exports no function of rdc");
    for file in [&cut, folder.path(), &repository().join("README.md")] {
        verify(file).exits(2).says("it is no shared library");
    }
}

#[test]
fn regen_warns_of_releases_that_nothing_tells_apart() {
    let project = scratch();
    super::copy_library("rdc", project.path());
    let ran = bindsmith(project.path(), &["regen"]).exits(0);
    assert_eq!(ran.out.matches("nothing tells").count(), 1);
    ran.says("nothing tells 5.5 from 6.1")
        .says("raw calls are refused: rdc_diagnostic_run, rdc_test_case_run\n");
}
