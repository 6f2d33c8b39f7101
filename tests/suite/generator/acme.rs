//! Another vendor's library, in a project of its own, with the shapes that AMD's do not need.

use std::path::Path;
use std::process::Command;

use bindsmith_tests::{Downstream, read_tree, repository, run, write};

use super::{acme_project, bindsmith, edit};

fn build_library(project: &Path, release: &str, flags: &[&str]) -> String {
    let file = format!("{}/libacme-{release}-{}.so", project.display(), flags.len());
    write(project.join("versions"), "ACME_1 { global: acme_*; local: *; }; ACME_2 {} ACME_1;");
    let mut cc = Command::new("gcc");
    cc.args(["-shared", "-fPIC", "-Wl,--version-script=versions", "-o", &file]).args(flags);
    cc.arg(format!("-DRELEASE={}", &release[..1])).arg(format!("-Iheaders/acme/{release}"));
    run(cc.arg(repository().join("tests/acme/acme.c")).current_dir(project)).exits(0);
    file
}

#[test]
fn one_program_uses_every_shape_on_both_releases() {
    let project = acme_project();
    bindsmith(project.path(), &["regen"])
        .exits(0)
        .says("left out ACME_TWICE (releases: all): it is a function-like macro");
    let generated = project.path().join("generated");
    let checkout = repository().to_str().unwrap();
    for (name, text) in read_tree(&generated) {
        assert!(!text.contains("__bindgen") && !text.contains(checkout), "{name}");
    }
    let program = Downstream::new("acme-user").on(&generated.join("acme"), &["serde"]);
    let program = program.build(include_str!("../../acme/program.rs"));
    let builds: [(_, &[&str], u64); 3] =
        [("1.0", &[], 16), ("2.0", &[], 1 << 33), ("2.0", &["-DONLY_OLD_WIDTH"], 16)];
    for (release, flags, width) in builds {
        let library = build_library(project.path(), release, flags);
        run(Command::new(&program).args([&library, release, &width.to_string()])).exits(0);
    }
}

#[test]
fn a_release_that_is_not_reviewed_changes_no_type_and_refuses_a_new_signature() {
    let project = acme_project();
    let (headers, types) =
        (project.path().join("headers/acme"), project.path().join("generated/acme/src/types"));
    let declarations = || {
        let files = read_tree(&types).into_values();
        files
            .flat_map(|text| {
                text.lines()
                    .filter(|line| line.contains("pub "))
                    .map(String::from)
                    .collect::<Vec<_>>()
            })
            .collect::<Vec<_>>()
    };
    bindsmith(project.path(), &["regen"]).exits(0);
    let before = declarations();

    write(headers.join("3.0/acme.h"), std::fs::read(headers.join("2.0/acme.h")).unwrap());
    edit(headers.join("3.0/acme.h"), "double gain;", "double gain;\n    int extra;");
    edit(
        headers.join("3.0/acme.h"),
        "acme_heat(uint32_t *heat)",
        "acme_heat(uint32_t *heat, int zone)",
    );
    bindsmith(project.path(), &["regen"]).exits(0).says("`heat` refuses 3.0 and later");
    assert_eq!(declarations(), before);
}
