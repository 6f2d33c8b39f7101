//! `diff`, on this repository's headers and on small ones.

use bindsmith_tests::{repository, write};
use serde_json::{Value, json};

use super::{acme_project, bare_project, bindsmith, bump_acme, copy_library};

/// The changes between releases of a library of this repository, with no rule but the required ones.
fn changes(library: &str, old: &str, new: &str) -> Vec<Value> {
    let read = |release| {
        std::fs::read_to_string(
            repository().join(format!("headers/{library}/{release}/{library}.h")),
        )
    };
    between(&read(old).unwrap(), &read(new).unwrap())
}

pub fn between(old: &str, new: &str) -> Vec<Value> {
    let project = bare_project("1", "");
    write(project.path().join("headers/lib/1/lib.h"), old);
    write(project.path().join("headers/lib/2/lib.h"), new);
    let printed =
        bindsmith(project.path(), &["diff", "lib", "1", "2", "--format", "json"]).exits(0).out;
    serde_json::from_str::<Value>(&printed).unwrap()["changes"].as_array().unwrap().clone()
}

/// The change of this item, which must be silent and have this detail.
#[track_caller]
fn silent<'a>(
    changes: &'a [Value],
    name: &str,
    (member, aspect): (&str, &str),
    values: [&str; 2],
) -> &'a Value {
    let change =
        changes.iter().find(|change| change["name"] == name).unwrap_or_else(|| panic!("no {name}"));
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let fits = |detail: &Value| {
        ["member", "aspect", "old", "new"].map(|key| text(&detail[key]))
            == [member, aspect, values[0], values[1]]
    };
    assert!(
        change["silent"] == true && change["details"].as_array().unwrap().iter().any(fits),
        "{change:#}"
    );
    change
}

#[test]
fn the_known_changes_of_rocm_smi_are_found() {
    let six = changes("rocm_smi", "5.7", "6.0");
    let frequencies =
        silent(&six, "rsmi_frequencies_t", ("has_deep_sleep", "added"), ["", "bool at 0"]);
    assert_eq!(
        frequencies["reaches"],
        json!(["rsmi_dev_gpu_clk_freq_get", "rsmi_dev_pci_bandwidth_get"])
    );
    silent(&six, "rsmi_frequencies_t", ("num_supported", "offset"), ["0", "4"]);
    silent(&six, "rsmi_frequencies_t", ("frequency", "bound"), ["32", "33"]);
    silent(&six, "rsmi_fw_block_t", ("RSMI_FW_BLOCK_SMC", "value"), ["14", "16"]);
    assert!(six.is_sorted_by_key(|change| (change["silent"] != true, change["breaking"] != true)));

    silent(&changes("rocm_smi", "5.2", "7.0"), "rsmi_gpu_metrics_t", ("", "size"), ["96", "4544"]);
    let partitions = changes("rocm_smi", "6.1", "6.2");
    silent(
        &partitions,
        "rsmi_compute_partition_type_t",
        ("RSMI_COMPUTE_PARTITION_CPX", "value"),
        ["1", "5"],
    );
    silent(
        &changes("rocm_smi", "6.0", "6.1"),
        "rsmi_dev_sku_get",
        ("sku", "type"),
        ["char *", "uint16_t *"],
    );
}

#[test]
fn the_known_changes_of_rdc_are_found() {
    let seven = changes("rdc", "6.2", "7.0");
    let devices = silent(&seven, "RDC_MAX_NUM_DEVICES", ("", "value"), ["16", "128"]);
    assert_eq!(
        devices["reaches"],
        json!(["rdc_device_get_all", "rdc_diagnostic_run", "rdc_test_case_run"])
    );
    for (old, new) in [("5.5", "6.1"), ("6.1", "6.2")] {
        let changes = changes("rdc", old, new);
        assert!(
            changes
                .iter()
                .all(|change| change["kind"] != "function" || change["action"] == "changed")
        );
        assert_eq!(changes[0]["silent"], true, "{old} to {new}");
    }
}

#[test]
fn each_kind_of_change_has_its_class() {
    let class = |old: &str, new: &str| {
        let worst =
            between(old, new).into_iter().next().unwrap_or_else(|| panic!("{old} and {new}"));
        ["compatible", "loud", "silent"]
            [usize::from(worst["breaking"] == true) + usize::from(worst["silent"] == true)]
    };
    for (old, new, expected) in [
        ("void f(int a);", "void f(int b);", "compatible"),
        ("void f(int a, int b);", "void f(int b, int a);", "silent"),
        ("void f(int a);", "void f(int a, int b);", "silent"),
        ("void f(int *a);", "void f(const int *a);", "compatible"),
        ("void f(const int *a);", "void f(int *a);", "silent"),
        ("void f(int a[4]);", "void f(int a[2]);", "compatible"),
        ("void f(int a[4]);", "void f(int a[8]);", "silent"),
        ("void f(void (*g)(int));", "void f(void (*g)(long));", "silent"),
        ("void f(int a);", "typedef int t; void f(t a);", "compatible"),
        ("int f(void);", "long f(void);", "silent"),
        ("void f(void);", "void f(void) __asm__(\"f2\");", "loud"),
        ("typedef int t;", "typedef long t;", "silent"),
        ("struct s { char a; int b; };", "struct s { char a, c; int b; };", "compatible"),
        ("struct s { int a; };", "struct s { int a, b; };", "silent"),
        ("struct s { int a; };", "struct s { int b; };", "loud"),
        ("struct s { int a; };", "struct s { float a; };", "silent"),
        ("struct s { int a : 3; };", "struct s { int a : 4; };", "silent"),
        ("struct s { int a; };", "union s { int a; };", "silent"),
        (
            "struct s { struct { int a, b; }; };",
            "struct s { struct { int a; float b; }; };",
            "silent",
        ),
        ("enum e { A };", "enum e { A, B };", "compatible"),
        ("enum e { A, B };", "enum e { A };", "loud"),
        ("enum e { A, B };", "enum e { A, C };", "silent"),
        ("#define A 1", "#define A 1U", "compatible"),
        ("#define A \"x\"", "#define A \"y\"", "silent"),
    ] {
        assert_eq!(class(old, new), expected, "{old} to {new}");
    }
}

#[test]
fn a_bump_is_reported_with_what_it_does_to_the_safe_api() {
    let project = acme_project();
    let edits = [
        ("uint32_t step_count;", "uint64_t step_count;\n    int spare;"),
        ("char label[8];", "char title[8];"),
        ("acme_heat(uint32_t *heat)", "acme_heat(uint32_t *heat, int zone)"),
        ("void acme_touch(void);", "void acme_wipe(void);"),
        ("ACME_KIND_LABEL }", "ACME_KIND_LABEL, ACME_KIND_FLAG }"),
        ("\"acme\"", "\"<b>`a`\""),
    ];
    bump_acme(project.path(), &edits);
    let diff = |options: &[&str]| {
        bindsmith(project.path(), &[&["diff", "acme", "2.0", "3.0"], options].concat())
    };
    insta::assert_snapshot!("text", diff(&[]).exits(0).out);
    insta::assert_snapshot!(
        "markdown",
        diff(&["--format", "markdown", "--deny-breaking"]).exits(1).out
    );
    bindsmith(project.path(), &["diff", "acme", "2.0", "2.0", "--deny-breaking"])
        .exits(0)
        .says("no change");
    bindsmith(project.path(), &["diff", "acme", "2.0", "4"]).exits(2).says("it has 1.0, 2.0, 3.0");
}

#[test]
fn the_conventions_of_the_rules_make_markers_and_reserved_fields_harmless() {
    let project = bindsmith_tests::scratch();
    copy_library("amdsmi", project.path());
    let printed = bindsmith(project.path(), &["diff", "amdsmi", "7.2", "10.1"]).exits(0).out;
    let compatible = printed.split_once("\nCompatible\n").unwrap().1;
    assert!(
        compatible.contains("changed struct amdsmi_asic_info_t")
            && compatible.contains("reserved bound")
    );
}
