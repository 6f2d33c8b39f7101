//! What a release only renames keeps its rules, by the advice that `regen` and `diff` give.

use std::path::{Path, PathBuf};

use bindsmith_tests::{append, read_tree, scratch, write};

use super::compatibility::follow;
use super::{acme_project, bare_project, bindsmith, bump_acme, copy_library, edit};

/// Gives acme a reviewed release 3.0 with these edits, and gives the path of its rules.
fn review(project: &Path, edits: &[(&str, &str)]) -> PathBuf {
    bindsmith(project, &["regen"]).exits(0);
    let rules = bump_acme(project, edits);
    edit(&rules, "reviewed = \"2.0\"", "reviewed = \"3.0\"");
    rules
}

fn methods(project: &Path, name: &str) -> String {
    read_tree(project.join("generated").join(name).join("src/methods")).into_values().collect()
}

#[test]
fn a_renamed_parameter_does_not_lose_its_rule() {
    let project = acme_project();
    let (root, rules) = (project.path(), project.path().join("headers/acme/rules.toml"));
    edit(&rules, "\"Reads a value.\"", "\"Reads.\", params.kind.allowed = [\"ACME_KIND_COUNT\"]");
    edit(&rules, "\"Measures a string.\"", "\"Measures.\", params.length.missing = 77");
    review(
        root,
        &[
            ("acme_read(acme_kind_t kind", "acme_read(acme_kind_t sort"),
            ("const char *text, size_t *length", "const char *text, size_t *size"),
            ("uint8_t count", "uint8_t many"),
            ("double self", "double whole"),
        ],
    );
    let refusal = bindsmith(root, &["regen"]).exits(2).err;
    insta::assert_snapshot!(refusal);
    follow(&refusal, &rules);
    bindsmith(root, &["regen"]).exits(0);
    let methods = methods(root, "acme");
    assert!(methods.contains(".missing(77)") && methods.contains("call.require("), "{methods}");
}

#[test]
fn each_name_of_a_parameter_can_have_its_own_unit() {
    let api = "[api]\ncrate = \"lib\"\nreviewed = \"2\"\nsession.name = \"Lib\"\n\
        [functions.power]\nname = \"power\"\ndoc = \"Reads.\"\nparams.mw.unit = \"milliwatts\"\n";
    let folder = bare_project("2", api);
    let (project, library) = (folder.path(), folder.path().join("headers/lib"));
    write(library.join("1/lib.h"), "void power(int *mw);");
    write(library.join("2/lib.h"), "void power(int *uw); void other(void);");
    bindsmith(project, &["regen"]).exits(2).says("or else give `uw` a rule of its own");
    append(library.join("rules.toml"), "params.uw.unit = \"microwatts\"\n");
    bindsmith(project, &["regen"]).exits(0);
    let methods = methods(project, "lib").replace([' ', '\n'], "");
    assert!(methods.contains("0,Kind::I32).times(1000),at(since(V2),0,Kind::I32)"), "{methods}");
}

#[test]
fn a_renamed_device_or_length_is_named_with_its_list() {
    let project = scratch();
    copy_library("rocm_smi", project.path());
    let header = project.path().join("headers/rocm_smi/7.0/rocm_smi.h");
    edit(&header, "rsmi_dev_id_get(uint32_t dv_ind", "rsmi_dev_id_get(uint32_t gpu");
    edit(&header, "char *brand, uint32_t len", "char *brand, uint32_t room");
    bindsmith(project.path(), &["regen"])
        .exits(2)
        .says("add \"gpu\" to `params` under [api.device]")
        .says("add \"room\" to `lengths` under [api]");
}

#[test]
fn diff_names_the_rules_that_follow_a_renamed_function_value_and_field() {
    let project = acme_project();
    let root = project.path();
    edit(
        root.join("headers/acme/rules.toml"),
        "[types]",
        "[types]\nacme_switches_t.telemetry = true",
    );
    let rules = review(
        root,
        &[("acme_motto(", "acme_mottos("), ("_MODE_QUIET", "_MODE_CALM"), ("is_on", "is_up")],
    );
    let diff = || bindsmith(root, &["diff", "acme", "2.0", "3.0"]).exits(0).out;
    let before = diff();
    assert_eq!(before.matches("in the rule `").count(), 3, "{before}");
    follow(&before, &rules);
    let after = diff();
    assert!(!after.contains("lacks them") && !after.contains("`None` in"), "{after}");
    bindsmith(root, &["suggest", "acme"]).exits(0).says("# Every function of acme has an entry.");
}
