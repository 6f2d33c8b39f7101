//! What `regen` and `coverage` say of keys that have no effect, in each format.

use std::fs;
use std::path::PathBuf;

use bindsmith_tests::{read_tree, write};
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
    const HEADER: &str = "typedef struct { float ratio; } gauge_t; int gauge(gauge_t *gauge);
        typedef struct { unsigned id, power; } sensor_t; int power(sensor_t *sensor);";
    const RULES: &str = r#"status = "int"
        [api]
        crate = "shapes"
        reviewed = "1"
        session.name = "Shapes"
        status.success = [0]
        [types]
        gauge_t.fields.ratio.missing = 2147483647
        [functions]
        gauge = { name = "gauge", doc = "It." }
        power = { name = "power", doc = "It.", params.sensor = { output_field = "power", unit = "watts" } }"#;
    let types = |format: u8| {
        let project = bare_project("1", RULES);
        write(project.path().join("headers/lib/1/lib.h"), HEADER);
        edit(
            project.path().join("headers/lib/rules.toml"),
            "format = 1",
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

/// The warnings for a library that has this header in releases 1 and 2, and these rules in format 1.
fn warnings(header: &str, rules: &str, module: &str) -> String {
    let api = "status = \"int\"\n[api]\ncrate = \"lib\"\nreviewed = \"2\"\nsession.name = \"Lib\"\nstatus.success = [0]\n";
    let project = bare_project("2", &format!("{api}{rules}"));
    for release in ["1", "2"] {
        write(project.path().join(format!("headers/lib/{release}/lib.h")), header);
    }
    write(project.path().join("templates/lib/own.rs"), module);
    bindsmith(project.path(), &["regen"]).exits(0).err
}

const WRAPPED: &str = "[functions.f]\nname = \"f\"\ndoc = \"Does it.\"\n";

#[test]
fn a_key_whose_effect_is_indirect_is_not_reported() {
    let renamed_twice =
        "params.t = [{ until = \"1\", name = \"limit\" }, { since = \"2\", name = \"limit\" }]";
    let private = "[functions.g]\nname = \"g\"\nmanual = \"By hand.\"\n";
    let cases = [
        ("int f(int t);", format!("{WRAPPED}{renamed_twice}"), ""),
        ("int f(int a, int c, int b);", format!("{WRAPPED}params.a.first = true\nparams.b.first = true"), ""),
        ("int f(void); int g(void);", format!("{WRAPPED}requires = \"g\"\n{private}"), ""),
        ("int g(void);", format!("{private}correct = \"mend\""), "impl Lib { fn mend(&self) { self.uncorrected_g() } }"),
        (
            "typedef void *job_t; void end(job_t *job);",
            "[types.job_t]\ndoc = \"A job.\"\ndestructor = \"end\"\n[functions.end]\nparams.job.direction = \"in\"".into(),
            "",
        ),
        (
            "typedef void *job_t; int f(job_t *job);",
            format!("{WRAPPED}ask_first = true\n[types.job_t]\nmanual = \"By hand.\""),
            "",
        ),
    ];
    for (header, rules, module) in cases {
        assert_eq!(warnings(header, &rules, module), "", "{rules}");
    }
}

#[test]
fn a_key_for_something_that_is_left_out_is_reported() {
    let both = "[types.mode_t]\nset_name = \"Modes\"\nvariants.BOTH.doc = \"Both.\"";
    let said = warnings("typedef enum { ONE = 1, BOTH = 3 } mode_t; int f(void);", both, "");
    assert!(said.contains("`doc` has no effect on `BOTH`"), "{said}");

    let too_early = format!(
        "{WRAPPED}symbols = [{{ symbol = \"f\", since = \"2\" }}]\ncorrect = {{ until = \"1\", with = \"mend\" }}"
    );
    let said = warnings("int f(void);", &too_early, "impl Lib { fn mend(&self) {} }");
    assert!(said.contains("`correct` has no effect on `f`"), "{said}");

    let said = warnings("int f(const char *s);", &format!("{WRAPPED}params.s.bool = true"), "");
    assert!(said.contains("it is for an integer"), "{said}");
}
