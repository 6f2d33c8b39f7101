//! `suggest`: what it prints can be appended as it is.

use std::fs;
use std::path::Path;

use bindsmith_tests::{Downstream, copy_tree, repository, scratch, write};

use super::{acme_project, bare_project, bindsmith, bump_acme, edit};
use crate::foreign::uncommented;

/// Accepts every suggestion, regenerates, and gives them with the summary.
fn accept(project: &Path, library: &str) -> (String, String) {
    let suggested = bindsmith(project, &["suggest", library]).exits(0).out;
    let rules = project.join("headers").join(library).join("rules.toml");
    write(
        &rules,
        fs::read_to_string(&rules).unwrap().trim_end().to_owned() + &uncommented(&suggested),
    );
    (suggested, bindsmith(project, &["regen"]).exits(0).out)
}

const NEW_FUNCTIONS: &str = "
typedef struct acme_job *acme_job_t;
typedef enum { ACME_FAN_OFF, ACME_FAN_ON } acme_fan_t;
typedef struct { int num_fans; acme_fan_t fans[8]; void *next; } acme_cooling_t;
acme_status_t acme_cooling_get(acme_cooling_t *cooling);
acme_status_t acme_fan_set(acme_fan_t fan, uint32_t reserved);
acme_status_t acme_name_get(char *name, size_t length);
acme_status_t acme_pids_get(uint32_t *num_pids, uint32_t *pids);
acme_status_t acme_range_get(int *low, int *high);
acme_status_t acme_weights_set(const float *weights, int count);
acme_status_t acme_fans_tune(const acme_cooling_t *goal, int num_speeds, const int *speeds);
acme_status_t acme_half_get(double *half);
acme_status_t acme_job_create(const char *name, acme_job_t *job);
acme_status_t acme_job_age_get(acme_job_t job, uint64_t *age);
void acme_job_destroy(acme_job_t job);
acme_status_t acme_on_event(void (*callback)(int));
void acme_touch(void);";

#[test]
fn a_release_that_is_not_reviewed_yet_gets_wrappers_that_compile() {
    let project = acme_project();
    bindsmith(project.path(), &["suggest", "acme"])
        .exits(0)
        .says("# Every function of acme has an entry.");
    bindsmith(project.path(), &["regen"]).exits(0);
    bump_acme(project.path(), &[("void acme_touch(void);", NEW_FUNCTIONS)]);
    let (suggested, summary) = accept(project.path(), "acme");
    insta::assert_snapshot!(suggested);
    assert!(summary.contains("0 skipped, 0 raw"), "{summary}");
    Downstream::new("acme-suggested").on(&project.path().join("generated/acme"), &[]).build(
        "fn main() { let _ = |it: acme::Acme| -> Result<_, acme::Error> {
            it.set_fan(acme::Fan::On)?;
            it.set_weights(&[0.5])?;
            let lists: (Vec<acme::Fan>, Vec<u32>) = (it.cooling()?.fans, it.pids()?);
            Ok((lists, it.name()?.len(), it.range()?.high, it.create_job(\"a\")?.job_age()?))
        }; }",
    );
}

#[test]
fn a_library_with_no_safe_crate_gets_one() {
    let project = bare_project("1", "status = \"int\"");
    write(project.path().join("headers/lib/1/lib.h"), "int x_a_get(int *a); int x_b_set(int b);");
    assert!(
        accept(project.path(), "lib").1.contains("lib: 2 generated, 0 manual, 0 skipped, 0 raw")
    );
}

#[test]
fn most_of_rocm_smi_is_drafted_from_its_conventions_alone() {
    let project = scratch();
    let headers = project.path().join("headers/rocm_smi");
    copy_tree(repository().join("headers/rocm_smi/7.0"), headers.join("7.0"));
    let conventions = "format = 1\nload.sonames = [\"a.so\"]\n\
        library = { header = \"rocm_smi.h\", root = \"7.0\", status = \"rsmi_status_t\" }\n\
        [api]\ncrate = \"drafted-smi\"\nreviewed = \"7.0\"\nprefix = \"rsmi_\"\nmarkers = [\"*_FIRST\", \"*_LAST\"]\n\
        session.name = \"Smi\"\nstatus.success = [0]\n";
    write(headers.join("rules.toml"), conventions);
    let (_, summary) = accept(project.path(), "rocm_smi");
    assert!(summary.contains("115 generated, 0 manual, 0 skipped, 1 raw"), "{summary}");
    Downstream::new("smi-suggested")
        .on(&project.path().join("generated/drafted-smi"), &[])
        .build("fn main() {}");
}

#[test]
fn a_name_that_a_hand_written_module_has_is_neither_drafted_nor_accepted() {
    let project = acme_project();
    let module = "pub struct Own;\nimpl crate::Acme {\n    pub fn level(&self) {}\n}\n";
    write(project.path().join("templates/acme/own.rs"), module);
    let rules = bump_acme(
        project.path(),
        &[("void acme_touch", "int acme_level_get(void); void acme_touch")],
    );
    assert!(accept(project.path(), "acme").0.contains("name = \"level_get\""));
    edit(&rules, "\"level_get\"", "\"level\"");
    edit(&rules, "\"ReadingKind\"", "\"Own\"");
    bindsmith(project.path(), &["regen"])
        .exits(2)
        .says("the name `level` is also used by the hand-written own.rs")
        .says("the name `Own` is also used by the hand-written own.rs");
}
