//! Mistakes in a rule file.

use std::fs;

use bindsmith_tests::Ran;

use super::{acme_project, bindsmith, edit};

/// Runs on acme's rules with these edits, which must be refused at the line of each.
#[track_caller]
fn refused(edits: &[(&str, &str)]) -> Ran {
    let project = acme_project();
    let rules = project.path().join("headers/acme/rules.toml");
    edits.iter().for_each(|(old, new)| edit(&rules, old, new));
    let mut ran = bindsmith(project.path(), &["regen"]).exits(2);
    assert!(!project.path().join("generated").exists());
    let text = fs::read_to_string(rules).unwrap();
    for (_, new) in edits {
        let line = text[..text.find(new).unwrap() + new.len()].lines().count();
        ran = ran.says(&format!("headers/acme/rules.toml:{line}:"));
    }
    ran
}

#[test]
fn unknown_keys_and_values_are_all_reported_with_suggestions() {
    refused(&[
        ("root =", "roots ="),
        ("\"kibibytes\"", "\"kibibyte\""),
        ("since = \"2.0\"", "since = \"2.1\""),
    ])
    .says("unknown key `roots`")
    .says("did you mean `root`?")
    .says("did you mean `kibibytes`?")
    .says("the choices are: 1.0, 2.0");
}

#[test]
fn a_rule_must_match_something() {
    refused(&[
        ("acme_touch =", "acme_tuoch ="),
        ("fields.limit.", "fields.limits."),
        ("params.ports.", "params.port."),
    ])
    .says("did you mean `acme_touch`?")
    .says("did you mean `limit`?")
    .says("did you mean `ports`?");
    refused(&[("[\"acme_age_v2\"", "[\"acme_age_v3\"")]).says("did you mean `acme_age_v2`?");
}

#[test]
fn rules_must_not_conflict() {
    refused(&[("{ until = \"1.0\", unit", "{ until = \"2.0\", unit")])
        .says("two rules give `heat` a `unit` in 2.0");
    refused(&[("name = \"touch\"", "name = \"half\" ")]).says("the name `half` is also used");
    refused(&[("name = \"touch\",", "name = \"touch\", skip = \"Why not.\",")])
        .says("`skip` conflicts");
    refused(&[("name = \"touch\", doc = \"Does nothing.\"", "manual = \"\"")])
        .says("a string that is not empty");
}

#[test]
fn a_retype_must_keep_the_abi_and_the_value() {
    let retype = "acme_config_t.fields.step_count.type = \"u64\"";
    refused(&[("acme_config_t.fields.steps.count = \"step_count\"", retype)])
        .says("would change the ABI")
        .says("such as `u32`");
    refused(&[("format = 2", "format = 2\nconstants.ACME_ALL.type = \"i64\"")])
        .says("which `i64` cannot hold");
}

#[test]
fn a_function_with_no_shape_is_refused_with_the_reason() {
    let without_direction = "[functions.acme_double]\nparams.numbers.count = \"count\"";
    let project = acme_project();
    let rules = project.path().join("headers/acme/rules.toml");
    edit(&rules, "params.numbers = { count = \"count\", direction = \"inout\" }", "");
    edit(&rules, "[functions.acme_double]", without_direction);
    bindsmith(project.path(), &["regen"])
        .exits(2)
        .says("`acme_double` cannot be wrapped: parameter `numbers`: say with `direction`");
}

#[test]
fn broken_toml_and_later_formats_are_refused() {
    refused(&[("format = 2", "format = = 2")]);
    refused(&[("format = 2", "format = 3")]).says("it reads formats 1 to 2");
}

#[test]
fn an_array_of_no_fixed_length_is_not_taken_for_one_result() {
    let project = acme_project();
    edit(project.path().join("headers/acme/2.0/acme.h"), "corners[3]", "corners[]");
    bindsmith(project.path(), &["regen"]).exits(2).says("needs a `count` or a `bound`");
}

#[test]
fn rules_that_would_give_a_broken_crate_are_refused() {
    refused(&[("status.success = [\"ACME_OK\"]", "status.success = []")]).says("needs a status");
    refused(&[("name = \"touch\"", "name = \"clone\"")]).says("also used by the crate itself");
    refused(&[("name = \"read\",", "name = \"read\", params.kind.value = 9,")])
        .says("the `value` 9");
}

#[test]
fn a_check_that_only_an_old_release_needs_is_made() {
    let project = acme_project();
    let guarded = "\"Reads.\", params.kind = { until = \"1.0\", allowed = [\"ACME_KIND_COUNT\"] }";
    edit(project.path().join("headers/acme/rules.toml"), "\"Reads a value.\"", guarded);
    bindsmith(project.path(), &["regen"]).exits(0);
    let methods = bindsmith_tests::read_tree(project.path().join("generated/acme/src/methods"));
    let methods: String = methods.into_values().collect();
    assert_eq!(methods.matches("[ReadingKind::Count].contains(&kind)").count(), 1, "{methods}");
}

#[test]
fn a_layout_that_differs_from_the_header_must_fit() {
    let old = "acme_config_t.fields.limit.unit = \"kibibytes\"";
    let with = |more: &str| refused(&[(old, &format!("acme_config_t.{more}"))]);
    with("fields.gain.offset = 4000").says("it ends after the");
    with("fields.gain.bound = 2").says("only an array can have a `bound`");
    with("fields.limit.when = { field = \"step_count\", skip = \"No.\" }")
        .says("must leave some numbers, and not all");
    with("fields.limit.when = { field = \"step_cont\", from = 1, skip = \"No.\" }")
        .says("did you mean `step_count`?");
    with("fields.limit.when = { field = \"step_count\", from = 1 }").says("`when` needs either");
    with("fields.limit = { unit = \"bytes\", when = { field = \"step_count\", from = 1, unit = \"watts\" } }")
        .says("must measure what the usual `unit` does");
}

#[test]
fn a_check_must_be_one_that_can_be_made() {
    let old = "name = \"heat\"";
    let with = |more: &str| refused(&[(old, &format!("{old}\n{more}"))]);
    with("reads = [\"../temp\"]").says("a relative path");
    with("reads = [\"temp\"]").says("`reads` is for a method of a device");
    with("requires = \"acme_sum\"").says("that takes and requires nothing");
    with("requires = \"is_warm\"").says("no hand-written module gives `Acme` a method `is_warm`");
    with("correct = \"mend\"").says("no hand-written module gives `Acme` a method `mend`");
    with("overlaps = true\nunless = { param = \"heat\", is = [\"ACME_OK\"] }")
        .says("`param` must name an input that is an enum");
}
