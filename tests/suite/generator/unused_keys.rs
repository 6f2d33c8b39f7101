//! What `regen` and `coverage` say of keys that have no effect, in each format.

use std::fs;
use std::path::PathBuf;

use bindsmith_tests::{copy_tree, read_tree, repository, scratch, write};
use tempfile::TempDir;

use super::{acme_project, bare_project, bindsmith, edit};

/// acme in this format, with one edit of its rules.
fn acme(format: u8, old: &str, new: &str) -> (TempDir, PathBuf) {
    let project = acme_project();
    let rules = project.path().join("headers/acme/rules.toml");
    edit(&rules, "format = 2", &format!("format = {format}"));
    edit(&rules, old, new);
    (project, rules)
}

const COUNTED: &str = "params.ports.count = \"count\"";

#[test]
fn a_key_with_no_effect_is_a_warning_in_format_1_and_an_error_in_format_2() {
    let misplaced = format!("{COUNTED}\nparams.ports.nullable = true");
    let (project, rules) = acme(1, COUNTED, &misplaced);
    let text = fs::read_to_string(&rules).unwrap();
    let line = 1 + text.lines().position(|line| line.contains("nullable")).unwrap();
    let message = format!("headers/acme/rules.toml:{line}:25: `nullable` has no effect on `ports`");
    for command in [&["regen"][..], &["regen"], &["regen", "--check"]] {
        let ran = bindsmith(project.path(), command).exits(0);
        ran.says(&format!("warning: {message}")).says("help: it is for a string that goes in");
    }
    let generated = read_tree(project.path().join("generated"));

    edit(&rules, "format = 1", "format = 2");
    bindsmith(project.path(), &["regen"]).exits(2).says(&format!("error: {message}"));
    edit(&rules, &misplaced, COUNTED);
    let ran = bindsmith(project.path(), &["regen"]).exits(0);
    assert!(!ran.err.contains("no effect"), "{}", ran.err);
    assert_eq!(read_tree(project.path().join("generated")), generated);
}

#[test]
fn the_report_says_why_where_it_can() {
    let refused = |old, new: &str| bindsmith(acme(2, old, new).0.path(), &["regen"]).exits(2);
    refused("name = \"touch\", ", "")
        .says("`doc` has no effect on `acme_touch`")
        .says("the function has no wrapper");
    refused("limit.unit = \"kibibytes\"", "limit = { unit = \"bytes\", decoder = \"Own\" }")
        .says("`decoder` has no effect on `limit`")
        .says("a `unit` for the same value overrides it");
    refused(COUNTED, &format!("{COUNTED}\nasks_support = false")).says("`false` is the default");
    refused("prefix = \"acme_\"", "prefix = \"acme_\"\nblanks = [\"N/A\"]")
        .says("`blanks` has no effect on `api`");

    let raw_only = bare_project("1", "[functions.f]\nparams.x.unit = \"watts\"");
    write(raw_only.path().join("headers/lib/1/lib.h"), "int f(int x);");
    bindsmith(raw_only.path(), &["regen"]).exits(0).says("needs an [api] section");
}

#[test]
fn format_1_keeps_the_types_that_it_always_gave() {
    let types = |format: u8| {
        let project = scratch();
        copy_tree(repository().join("tests/shapes/headers"), project.path().join("headers"));
        edit(
            project.path().join("headers/shapes/rules.toml"),
            "format = 2",
            &format!("format = {format}"),
        );
        let ran = bindsmith(project.path(), &["regen"]).exits(0);
        assert_eq!(ran.err.contains("format 1 ignores it here"), format == 1, "{}", ran.err);
        let record = fs::read_to_string(project.path().join("generated/shapes/api.toml")).unwrap();
        let items = &record.parse::<toml::Table>().unwrap()["items"];
        ["Gauge::ratio", "Shapes::power"].map(|item| items[item][0].as_str().unwrap().to_owned())
    };
    assert_eq!(types(1), ["f32", "fn() -> u32"]);
    assert_eq!(types(2), ["Option<f32>", "fn() -> Microwatts"]);
}

#[test]
fn a_manual_function_counts_only_once_a_module_calls_it() {
    let (project, rules) =
        acme(1, "name = \"touch\", doc = \"Does nothing.\"", "manual = \"By hand.\"");
    let module = project.path().join("templates/acme/own.rs");
    write(&module, "//! Will call acme_touch.\n");
    bindsmith(project.path(), &["regen"]).exits(0).says("`manual` has no effect on `acme_touch`");
    bindsmith(project.path(), &["coverage"]).exits(0).says("0 manual, 0 skipped, 1 raw");
    bindsmith(project.path(), &["suggest", "acme"])
        .exits(0)
        .says("Every function of acme has an entry");

    edit(&rules, "format = 1", "format = 2");
    bindsmith(project.path(), &["regen"]).exits(2).says("no module in the library's folder");
    write(&module, "use crate::calls::acme_touch;\n");
    bindsmith(project.path(), &["regen"]).exits(0).says("1 manual, 0 skipped, 0 raw");
}

#[test]
fn a_record_that_lists_from_str_for_a_flag_set_is_still_accepted() {
    let (project, _) = acme(1, "set_name = \"Modes\",", "set_name = \"Modes\", text = true,");
    bindsmith(project.path(), &["regen"]).exits(0).says("`text` has no effect on `acme_mode_t`");
    let record = project.path().join("generated/acme/api.toml");
    edit(
        &record,
        "[items]\n",
        "[items]\n\"Modes::from_str\" = [\"text\", \"types.acme_mode_t.text\"]\n",
    );
    bindsmith(project.path(), &["regen"]).exits(0).says("1 written");
}
