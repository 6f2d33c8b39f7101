//! `vendor`. `simulated/bump.rs` has it on the real packages.

use std::path::{Path, PathBuf};
use std::process::Command;

use bindsmith_tests::{Ran, read_tree, repository, run, scratch, write};

use super::{bare_project, bindsmith};

const DECLARATIONS_ONLY: &str = "[vendor]\ndeclarations_only = true\n";

fn vendor(project: &Path, release: &str, from: impl AsRef<Path>, more: &[&str]) -> Ran {
    bindsmith(
        project,
        &[&["vendor", "lib", release, "--from", from.as_ref().to_str().unwrap()], more].concat(),
    )
}

/// An installation whose header includes the vendor's files in three ways, and one of the system's.
fn prefix(field: &str) -> tempfile::TempDir {
    let prefix = scratch();
    let header = "/* Secret words. */\n#include <stdint.h>\n#include \"near.h\"\n#include <acme/far.h>\n\
                  /** More secret words. */\nint get(near_t *near, far_t far) __attribute__((deprecated(\"secret\")));\n";
    for (name, text) in [
        ("include/acme/lib.h", header),
        (
            "include/acme/near.h",
            &format!(
                "#include \"./inner.h\"\ntypedef struct {{ inner_t inner; {field} }} near_t;\n"
            ),
        ),
        ("include/acme/inner.h", "typedef struct { int a; } inner_t;\n"),
        ("include/acme/far.h", "typedef enum { FAR } far_t;\n"),
        ("include/acme/sub/unused.h", "int unused(void);\n"),
        ("old/include/lib.h", "#include \"../../include/acme/lib.h\"\n"),
    ] {
        write(prefix.path().join(name), text);
    }
    prefix
}

#[test]
fn a_header_is_copied_with_its_includes_from_a_prefix_a_folder_or_a_file() {
    let (project, prefix) = (bare_project("1", ""), prefix(""));
    let installed = |release: &str| read_tree(project.path().join("headers/lib").join(release));
    vendor(project.path(), "1", &prefix, &[]).exits(0).says("Next, run: bindsmith regen lib");
    let files = installed("1");
    assert_eq!(
        Vec::from_iter(files.keys()),
        ["acme/far.h", "inner.h", "lib.h", "near.h", "origin.toml"]
    );
    assert!(files["lib.h"].contains("Secret words"));

    let origin: toml::Table = files["origin.toml"].parse().unwrap();
    let header = prefix.path().join("include/acme/lib.h").canonicalize().unwrap();
    assert_eq!(origin["from"].as_str(), header.to_str());
    let sum = run(Command::new("sha256sum").arg(&header)).exits(0).out;
    assert_eq!(origin["sha256"]["lib.h"].as_str(), sum.split(' ').next());

    for (release, from) in [("2", "include/acme"), ("3", "include/acme/lib.h")] {
        vendor(project.path(), release, prefix.path().join(from), &[])
            .exits(0)
            .says("has the same ABI as 1");
        assert_eq!(installed(release), files);
    }
    drop(prefix);
    bindsmith(project.path(), &["regen"]).exits(0);
}

#[test]
fn declarations_only_leaves_none_of_the_vendors_text_and_shows_the_diff() {
    let project = bare_project("1", DECLARATIONS_ONLY);
    vendor(project.path(), "1", prefix(""), &[]).exits(0);
    vendor(project.path(), "2", prefix("int b;"), &[])
        .exits(0)
        .says("lib 1 -> 2: 1 breaking")
        .says("reaches get");
    let files = read_tree(project.path().join("headers/lib/2"));
    assert_eq!(Vec::from_iter(files.keys()), ["lib.h", "origin.toml"]);
    assert!(
        !files["lib.h"].to_lowercase().contains("secret") && files["lib.h"].contains("deprecated")
    );
}

#[test]
fn awkward_headers_are_declared_anew_with_the_same_abi_for_gcc_too() {
    let cases = unpack::entries(&repository().join("tests/header-cases"));
    // These need a [parse] section, or a later gcc.
    let others = [
        "only-valid-as-cxx.h",
        "c-taken-for-cxx.h",
        "second-forgotten-include.h",
        "together.h",
        "together-with-stdint.h",
        "enum-declared-with-a-type.h",
    ];
    let is_plain = |case: &&PathBuf| !others.iter().any(|other| case.ends_with(other));
    let cases: Vec<_> = cases.iter().filter(is_plain).collect();
    assert_eq!(cases.len(), 37);
    let mut refused = Vec::new();
    for case in cases {
        // `vendor` reads back what it writes, and fails on any difference.
        let project = bare_project("1", DECLARATIONS_ONLY);
        let ran = vendor(project.path(), "1", case, &[]);
        if ran.err.contains("cannot be vendored faithfully") {
            refused.push(case.file_stem().unwrap().to_str().unwrap());
            continue;
        }
        ran.exits(0);
        let mut gcc = Command::new("gcc");
        run(gcc
            .args(["-fsyntax-only", "-Werror", "-xc", "headers/lib/1/lib.h"])
            .current_dir(&project))
        .exits(0);
    }
    assert_eq!(
        refused,
        [
            "alignment-on-a-typedef",
            "callback-returns-callback",
            "macro-hides-a-function",
            "own-standard-typedef"
        ]
    );
}

#[test]
fn a_failure_or_a_refusal_leaves_nothing_behind() {
    let (project, good, bad) = (bare_project("1", DECLARATIONS_ONLY), prefix(""), prefix("int;;("));
    vendor(project.path(), "1", &good, &[]).exits(0);
    let state = || (read_tree(&project), unpack::entries(&project.path().join("headers/lib")));
    let before = state();
    let twice = scratch();
    write(twice.path().join("a/lib.h"), "struct s { struct { int x; } a, b; };");
    write(twice.path().join("b/lib.h"), "int b(void);");

    let refused = |release, from: &Path, more: &[&str], reason| {
        vendor(project.path(), release, from, more).exits(2).says(reason);
        assert_eq!(state(), before, "{reason}");
    };
    refused("1", good.path(), &[], "add --force");
    refused("1", bad.path(), &["--force"], "near.h:2:");
    refused("2", &good.path().join("absent"), &[], "cannot read");
    refused("2", &good.path().join("include/acme/sub"), &[], "there is no lib.h under");
    refused("2", twice.path(), &[], "several lib.h that differ");
    refused("2", &twice.path().join("a"), &[], "cannot be vendored faithfully: `s` would change");
    refused("v1", good.path(), &[], "same numbers");
    for name in ["../2", ".2", "latest"] {
        refused(name, good.path(), &[], "is no release name");
    }

    vendor(project.path(), "1", twice.path().join("b"), &["--force"]).exits(0);
    assert!(state().0["headers/lib/1/lib.h"].contains("int32_t b(void);"));
}
