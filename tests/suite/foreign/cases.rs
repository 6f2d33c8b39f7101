//! The awkward C in `tests/header-cases/`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use bindsmith_tests::{
    Downstream, Subject, assert_agreement, assert_lints_pass, cargo, read_tree, repository, run,
    scratch,
};
use tempfile::TempDir;

use super::{compile, init};
use crate::generator::{bindsmith, edit};

/// The cases that are libraries of their own.
fn headers() -> Vec<(String, PathBuf)> {
    let together = concat!(
        include_str!("../../header-cases/together.h"),
        include_str!("../../header-cases/together-with-stdint.h"),
    );
    let files = unpack::entries(&repository().join("tests/header-cases")).into_iter();
    files
        .map(|file| (file.file_stem().unwrap().to_str().unwrap().to_owned(), file))
        .filter(|(name, _)| !together.contains(&format!("\"{name}.h\"")))
        .collect()
}

/// What gcc 12 needs to read a case.
fn gcc_flags(case: &str) -> &'static str {
    match case {
        "only-valid-as-cxx" | "enum-declared-with-a-type" => "-xc++",
        "c-taken-for-cxx" => "-std=gnu2x -include assert.h -include stdalign.h",
        "second-forgotten-include" => "-include stdint.h -include stddef.h",
        _ => "",
    }
}

/// A project with a library for each case.
fn project() -> TempDir {
    let project = scratch();
    for (name, header) in headers() {
        init(project.path(), &name, &header, &[]).exits(0);
    }
    project
}

fn on_all(name: &str, project: &Path) -> Downstream {
    let raw = headers().into_iter().map(|(case, _)| project.join(format!("generated/{case}-sys")));
    raw.fold(Downstream::new(name), |program, folder| program.on(&folder, &[]))
}

#[test]
fn each_case_has_its_result() {
    let folder = project();
    let project = folder.path();
    let said = bindsmith(project, &["regen"]).exits(0).out;
    let left_out: Vec<_> = said.lines().filter(|line| line.contains("left out")).collect();
    insta::assert_snapshot!(left_out.join("\n"));
    let files = read_tree(project.join("generated"));
    files.iter().for_each(|(name, text)| assert!(!text.contains("__bindgen"), "{name}"));
    assert!(
        files["platform-types-sys/FUNCTIONS.md"]
            .contains("| Rust has no `long double` | all | acme_scale |")
    );
    let methods = &files["attributes-and-callbacks-sys/src/methods/every_release.rs"];
    assert!(methods.contains("#[deprecated = \"call acme_attach\"]"));
    assert!(methods.contains("`uuid` is declared with 16 elements."));
    insta::assert_snapshot!("doxygen", files["doxygen-comments-sys/src/methods/every_release.rs"]);

    let subject = |(name, _): (String, _)| {
        let flags = gcc_flags(&name).split_whitespace().map(String::from).collect();
        Subject { flags, ..Subject::of(project, &name, "1.0", &format!("{name}.h")) }
    };
    // bindgen panics on this one, and the thread that is then given up would keep the tests from ending.
    let readable = headers().into_iter().filter(|(name, _)| name != "unknown-calling-convention");
    let subjects: Vec<_> = readable.map(subject).collect();
    assert_agreement(on_all("case-facts", project), &subjects);

    let sources = repository().join("tests/cases");
    let include = format!("-I{}", repository().join("tests/header-cases").display());
    compile(
        project,
        &fs::read_to_string(sources.join("library.c")).unwrap(),
        "libcases.so",
        &[&include, sources.join("together.c").to_str().unwrap()],
    );
    let source = include_str!("../../cases/program.rs").to_owned();
    let program =
        on_all("case-calls", project).build(&(source + include_str!("../../cases/together.rs")));
    run(Command::new(program).arg(project.join("libcases.so"))).exits(0);

    assert_lints_pass(project);
    let listed =
        cargo(project, "test --doc -p doxygen-comments-sys -p text-in-comments-sys -- --list").out;
    let doctests: Vec<_> = listed.lines().filter(|line| line.ends_with(": test")).collect();
    assert!(
        doctests.len() == 2
            && doctests
                .iter()
                .all(|doctest| doctest.contains("README") || doctest.contains("lib.rs")),
        "{listed}"
    );
}

#[test]
fn a_typedef_that_is_more_aligned_than_a_wrappers_buffer_has_no_shape() {
    let project = scratch();
    let header = repository().join("tests/header-cases/alignment-on-a-typedef.h");
    init(project.path(), "acme", &header, &[]).exits(0);
    let drafts = bindsmith(project.path(), &["suggest", "acme"]).exits(0).out;
    let entries: Vec<_> = drafts.lines().filter(|line| line.contains("[functions.")).collect();
    assert_eq!(entries, ["[functions.acme_read_pair]"], "{drafts}");
    assert_eq!(drafts.matches("bytes has no shape").count(), 5, "{drafts}");
}

#[test]
fn a_header_that_is_only_valid_as_cxx_names_the_rule_to_add() {
    let (project, name) = (scratch(), "only-valid-as-cxx");
    let header = repository().join(format!("tests/header-cases/{name}.h"));
    init(project.path(), name, &header, &[]).exits(0);
    edit(project.path().join(format!("headers/{name}/rules.toml")), "language = \"c++\"", "");
    bindsmith(project.path(), &["regen"])
        .exits(2)
        .says("only-valid-as-cxx.h:16:")
        .says("under [parse], write `language = \"c++\"`");
}

#[test]
#[ignore = "needs two libclangs: run `cargo xtask test`"]
fn libclang_14_and_19_read_the_cases_alike() {
    let project = project();
    for (version, arguments) in [(14, &["regen"][..]), (19, &["regen", "--check"])] {
        let mut command = Command::new(crate::BINDSMITH);
        command.envs(unpack::tools::libclang(Some(version)).unwrap());
        run(command.args(arguments).current_dir(&project)).exits(0);
    }
}
