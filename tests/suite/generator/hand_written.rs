//! Hand-written modules: how they are copied, and that a bump changes nothing under them.

use std::fs;
use std::process::Command;

use bindsmith_tests::{Downstream, read_tree, run, write};
use tempfile::TempDir;

use super::compatibility::follow;
use super::{bare_project, bindsmith, edit};
use crate::detection::{run_on, shared_library};

const RULES: &str = "status = \"int\"
[api]\ncrate = \"manual\"\nreviewed = \"1\"\nsession.name = \"Manual\"\nstatus.success = [0]
[functions.set]\nmanual = \"It takes a struct by value.\"
[functions.send]\nname = \"send_at\"\nmanual = \"It takes a pointer.\"\nparams.it.raw = true\n";

const MODULE: &str = "use crate::{Error, Manual, calls, signatures::Function, sys};
impl Manual {
    /// Both calls.
    pub fn set_watts(&self, value: i64) -> [Result<(), Error>; 2] {
        let setting = sys::setting { kind: 2, value };
        // SAFETY: one takes the struct, and the other a pointer to it.
        unsafe {
            let set = self.session.call(Function::set).and_then(|call| calls::set(&call, setting));
            [set, self.send_at((&raw const setting).expose_provenance())]
        }
    }
}";

fn header(fields: &str, more: &str) -> String {
    format!(
        "struct setting {{ {fields} }}; int set(struct setting it); int send(const struct setting *it); {more}"
    )
}

#[test]
fn hand_written_calls_are_made_only_on_the_abi_that_they_were_written_for() {
    let project = bare_project("1", RULES);
    let (root, rules) = (project.path(), project.path().join("headers/lib/rules.toml"));
    let headers = [
        header("int kind; long value;", ""),
        header("long id; int kind; long value;", "int two(void);"),
    ];
    write(root.join("templates/lib/settings.rs"), MODULE);
    write(root.join("headers/lib/1/lib.h"), &headers[0]);
    write(root.join("headers/lib/2/lib.h"), &headers[1]);
    edit(&rules, "reviewed = \"1\"", "reviewed = \"2\"");
    bindsmith(root, &["regen"]).exits(0);
    let program = Downstream::new("written-for").on(&root.join("generated/manual"), &[]).build(
        "fn main() { println!(\"{:?}\", manual::Manual::init().unwrap().set_watts(300).map(|it| it.map_err(|it| it.kind()))) }",
    );
    let bodies = "int set(struct setting it) { return it.kind != 2 || it.value != 300; }
        int send(const struct setting *it) { return set(*it); }";
    for (source, expected) in [
        (format!("{}{bodies}", headers[0]), "[Ok(()), Ok(())]\n"),
        (
            format!("{}{bodies} int two(void) {{ return 0; }}", headers[1]),
            "[Err(UnknownAbi), Err(UnknownAbi)]\n",
        ),
    ] {
        assert_eq!(run_on(&program, &shared_library(root, "lib.so", &source), "").out, expected);
    }

    // The module would no longer compile, since it builds the root's struct.
    edit(&rules, "[functions.set]", "[functions.set]\nwritten_for = \"2\"");
    bindsmith(root, &["regen"]).exits(0);
    let calls = &read_tree(root.join("generated"))["manual/src/calls.rs"];
    assert!(calls.contains("it: sys::v2::setting"), "{calls}");
}

#[test]
fn a_release_that_is_added_below_reviewed_adds_no_name() {
    let api = "[api]\ncrate = \"lib\"\nreviewed = \"3\"\nsession.name = \"Lib\"\n\
        [functions.get]\nname = \"get\"\ndoc = \"Reads.\"\n";
    let project = bare_project("3", api);
    let (root, library) = (project.path(), project.path().join("headers/lib"));
    let header = |value, field| {
        format!(
            "enum mode {{ ON, {value} }}; struct state {{ {field} enum mode mode; }}; void get(struct state *it);"
        )
    };
    write(library.join("3/lib.h"), header("", ""));
    bindsmith(root, &["regen"]).exits(0);
    let record = || fs::read_to_string(root.join("generated/lib/api.toml")).unwrap();
    let before = record();

    write(library.join("2/lib.h"), header("TRIAL", "int draft;"));
    let refusal = bindsmith(root, &["regen"])
        .exits(2)
        .says("2 was added below `reviewed`, and would put names into the API unreviewed: `Mode::Trial`, `State::draft`");
    follow(&refusal.err, &library.join("rules.toml"));
    bindsmith(root, &["regen"]).exits(0);
    assert_eq!(record(), before);
    let generated = read_tree(root.join("generated"));
    assert!(generated["lib/src/layouts/state.rs"].contains("at(until(V2), 4,"), "it is still read");
    assert!(generated["lib/src/methods/lib.rs"].contains("Releases: all."));

    edit(library.join("rules.toml"), "[\"3\"]", "[\"2\", \"3\"]");
    bindsmith(root, &["regen"]).exits(0);
    assert!(record().contains("Mode::Trial"));
}

/// A project with releases 1 to 3 and this module. `set` changes its ABI in 3, `send` is in all
/// releases, and `two` arrives in 2.
fn project_with_module(module: &str) -> TempDir {
    let project = bare_project("1", RULES);
    let library = project.path().join("headers/lib");
    write(library.join("1/lib.h"), header("int kind;", ""));
    write(library.join("2/lib.h"), header("int kind;", "int two(void);"));
    write(library.join("3/lib.h"), header("long kind;", "int two(void);"));
    write(project.path().join("templates/lib/settings.rs"), module);
    project
}

#[test]
fn a_compile_error_in_a_copy_has_the_line_number_of_its_original() {
    let module = "//! Settings.\n\n/// Releases: {two}.\npub const WATTS: u32 = no_such_name;\n";
    let project = project_with_module(module);
    let root = project.path();
    let example = "fn main() {\n    also_unknown();\n}\n";
    write(root.join("templates/lib/examples/demo.rs"), example);
    bindsmith(root, &["regen"]).exits(0);
    for (copy, place) in
        [("src/manual/settings.rs", "settings.rs:4:24"), ("examples/demo.rs", "demo.rs:2:5")]
    {
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition=2024", "--crate-type=lib", "--emit=metadata"]).current_dir(root);
        run(rustc.arg(root.join("generated/manual").join(copy))).exits(1).says(place);
    }
}

#[test]
fn a_copy_whose_original_is_gone_is_removed_whichever_marker_it_has() {
    let project = project_with_module("");
    let (root, copies) = (project.path(), project.path().join("generated/manual/src/manual"));
    bindsmith(root, &["regen"]).exits(0);
    let on_its_own_line = "// @generated by bindsmith from templates/lib/old.rs. Do not edit.\n\n";
    write(copies.join("old.rs"), on_its_own_line);
    fs::rename(root.join("templates/lib/settings.rs"), root.join("templates/lib/new.rs")).unwrap();
    bindsmith(root, &["regen", "lib"]).exits(0);
    assert_eq!(Vec::from_iter(read_tree(copies).into_keys()), ["mod.rs", "new.rs"]);
}

#[test]
fn a_releases_line_says_where_all_its_functions_can_be_called() {
    let project = project_with_module(
        "\n/// Releases: {two}.\n/// Releases: {set}, but {not} on Sundays.\n\
         /// Releases: {set, two}.\n/// Releases: as written.\npub struct Settings;\n",
    );
    bindsmith(project.path(), &["regen"]).exits(0);
    let copy = &read_tree(project.path().join("generated"))["manual/src/manual/settings.rs"];
    assert_eq!(
        Vec::from_iter(copy.lines().skip(1)),
        [
            "/// Releases: 2 and later.",
            "/// Releases: 1 to 2, but {not} on Sundays.",
            "/// Releases: 2.",
            "/// Releases: as written.",
            "pub struct Settings;",
        ]
    );
}

#[test]
fn every_wrong_releases_line_is_reported_with_its_place() {
    let project = project_with_module(
        "/// Releases: {set, tow}.\n    /// Releases: {set\n/// Releases: {set, three}.\nstruct A;",
    );
    let third = header("long kind;", "int two(void); int three(void);");
    write(project.path().join("headers/lib/3/lib.h"), third);
    bindsmith(project.path(), &["regen"])
        .exits(2)
        .says("templates/lib/settings.rs:1:15: no release has a function `tow`")
        .says("did you mean `two`?")
        .says("templates/lib/settings.rs:2:19: this list of C functions has no closing `}`")
        .says("templates/lib/settings.rs:3:15: no release can call all of: set, three");
    assert!(!project.path().join("generated").exists());
}

#[test]
fn a_module_whose_file_name_is_no_identifier_is_refused() {
    for name in ["fan-speed", "2d", "type", "settings copy"] {
        let project = project_with_module("");
        write(project.path().join(format!("templates/lib/{name}.rs")), "");
        let message =
            format!("templates/lib/{name}.rs: `{name}` cannot be the name of a Rust module");
        bindsmith(project.path(), &["regen"]).exits(2).says(&message);
    }
}
