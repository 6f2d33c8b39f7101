//! Bad input gets exit code 2 and a message with its place, and changes nothing.

use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};

use bindsmith_tests::{Ran, append, assert_lints_pass, read_tree, write};

use super::{acme_project, bare_project, bindsmith, edit};

#[track_caller]
fn refused(project: &Path) -> Ran {
    let before = read_tree(project.join("generated"));
    let mut command = Command::new(crate::BINDSMITH);
    let ran =
        bindsmith_tests::run(command.arg("regen").env("RUST_BACKTRACE", "1").current_dir(project))
            .exits(2);
    assert!(
        !["panic", "backtrace", "Stack dump"].iter().any(|word| ran.err.contains(word)),
        "{}",
        ran.err
    );
    assert!(before == read_tree(project.join("generated")) && unpack::entries(project).len() == 2);
    ran
}

#[test]
fn a_bad_header_is_named_with_its_line_and_the_likely_fix() {
    let project = acme_project();
    bindsmith(project.path(), &["regen"]).exits(0);
    let chain: String = (0..300)
        .map(|level| format!("typedef struct {{ t{level} a; }} t{};\n", level + 1))
        .collect();
    let brackets = format!("int a[{}1{}];", "(".repeat(300), ")".repeat(300));
    let stars = format!("extern int {}a;", "*".repeat(100_000));
    let cases: [(&[u8], &str, &str); 10] = [
        (
            b"int f(void);\nint g(int a\nint h(void);",
            "acme.h:3:1: expected ')'",
            "or just before it",
        ),
        (
            b"\n#include \"gone.h\"",
            "acme.h:2:10: 'gone.h' file not found",
            "put it in the release's folder",
        ),
        (
            b"bool f(void);",
            "acme.h:1:1: unknown type name 'bool'",
            "force_include = [\"stdbool.h\"]",
        ),
        (b"#include \"acme.h\"", "acme.h:1:10: #include nested too deeply", "help:"),
        (b"", "acme.h:1:1: it declares nothing", "the right file"),
        (b"\x7fELF\n\x02\0\0", "acme.h:2:1: it is binary", "name a text file"),
        (b"#pragma clang __debug crash", "acme.h: libclang or bindgen crashed", "help:"),
        (brackets.as_bytes(), "acme.h:1:", "exceeded maximum of 256"),
        (
            &format!("typedef int t0;\n{chain}").into_bytes(),
            "nested deeper than the limit of 256",
            "flatten",
        ),
        (stars.as_bytes(), "acme.h", "help:"),
    ];
    for (text, place, fix) in cases {
        write(project.path().join("headers/acme/2.0/acme.h"), text);
        refused(project.path()).says(place).says(fix);
    }
}

#[test]
fn what_is_beyond_a_limit_is_refused() {
    for (name, mebibytes) in [("2.0/acme.h", 32), ("rules.toml", 4)] {
        let project = acme_project();
        bindsmith(project.path(), &["regen"]).exits(0);
        let file =
            File::options().append(true).open(project.path().join("headers/acme").join(name));
        file.unwrap().set_len((mebibytes << 20) + 1).unwrap();
        refused(project.path())
            .says(&format!("{name}: it is larger than the limit of {mebibytes} MiB"));
    }
    let project = bare_project("1.0", "");
    let library = project.path().join("headers/lib");
    write(library.join("1.0/lib.h"), "int f(void);");
    bindsmith(project.path(), &["regen"]).exits(0);
    append(library.join("rules.toml"), &format!("title = {}", "[".repeat(100_000)));
    refused(project.path()).says("rules.toml:6:");
    (1..=256).for_each(|minor| write(library.join(format!("1.{minor}/lib.h")), ""));
    refused(project.path()).says("it has 257 releases, and the limit is 256");
}

#[test]
fn every_kind_of_mistake_in_the_rules_is_reported_in_one_run() {
    let project = acme_project();
    bindsmith(project.path(), &["regen"]).exits(0);
    let rules = project.path().join("headers/acme/rules.toml");
    edit(&rules, "prefix = \"acme_\"", "prefx = \"acme_\"");
    edit(&rules, "fields.steps.count = \"step_count\"", "fields.step_count.type = \"u64\"");
    edit(&rules, "acme_motto =", "acme_moto =");
    edit(&rules, "name = \"touch\"", "name = \"half\"");
    edit(&rules, "name = \"length\", doc = \"Measures a string.\"", "skip = \"\"");
    edit(&rules, "{ until = \"1.0\", unit", "{ until = \"2.0\", unit");
    insta::assert_snapshot!(refused(project.path()).err);
}

#[test]
fn no_name_in_the_rules_leads_outside_the_project() {
    let edits = [
        ("header = \"acme.h\"", "header = \"../../../acme.h\""),
        ("header = \"acme.h\"", "header = \"/usr/include/stdio.h\""),
        ("crate = \"acme\"", "crate = \"../acme\""),
        ("name = \"age\"", "name = \"age\"\nmodule = \"../../age\""),
        ("[load]", "[parse]\nreplace_includes.\"../../a.h\" = \"b.h\"\n[load]"),
    ];
    for (old, new) in edits {
        let project = acme_project();
        bindsmith(project.path(), &["regen"]).exits(0);
        edit(project.path().join("headers/acme/rules.toml"), old, new);
        refused(project.path()).says("rules.toml:");
    }
    bindsmith(acme_project().path(), &["regen", "../headers/acme"])
        .exits(2)
        .says("there is no library");
}

#[test]
fn text_from_the_rules_stays_text_in_rust_toml_and_markdown() {
    const TEXT: &str = r#"*/ "] {{x}} <b> [a] \ | # ```"#;
    const MARKDOWN: &str = r#"\*/ "\] {{x}} \<b\> \[a\] \\ \| # \`\`\`"#;
    let (project, quoted) = (acme_project(), toml::Value::from(TEXT));
    let rules = project.path().join("headers/acme/rules.toml");
    edit(&rules, "[load]", &format!("title = {quoted}\n[package]\nrepository = {quoted}\n[load]"));
    edit(
        &rules,
        "\"libacme.so.1\"",
        &format!("\"libacme.so.1\", {}", toml::Value::from(&TEXT[3..])),
    );
    edit(&rules, "session.name", &format!("session.doc = {quoted}\nsession.name"));
    edit(&rules, "name = \"touch\", doc = \"Does nothing.\"", &format!("skip = {quoted}"));
    edit(&rules, "name = \"ReadingKind\"", &format!("name = \"ReadingKind\", doc = {quoted}"));
    bindsmith(project.path(), &["regen"]).exits(0);
    let files = read_tree(project.path().join("generated"));
    for name in ["acme", "acme-sys"] {
        let manifest: toml::Table = files[&format!("{name}/Cargo.toml")].parse().unwrap();
        assert!(manifest["package"]["description"].as_str().unwrap().contains(TEXT));
        assert_eq!(manifest["package"]["repository"], quoted);
        assert!(files[&format!("{name}/README.md")].contains(MARKDOWN));
    }
    assert!(files["acme/src/session.rs"].contains(MARKDOWN));
    assert_lints_pass(project.path());
}

#[test]
fn regens_at_once_leave_whole_output() {
    let project = acme_project();
    bindsmith(project.path(), &["regen", "--out", "alone"]).exits(0);
    for round in 0..3 {
        let start = |_| {
            Command::new(crate::BINDSMITH)
                .arg("regen")
                .stdout(Stdio::null())
                .current_dir(&project)
                .spawn()
                .unwrap()
        };
        for mut child in [(); 4].map(start) {
            assert!(child.wait().unwrap().success());
        }
        assert!(
            read_tree(project.path().join("generated")) == read_tree(project.path().join("alone"))
        );
        assert_eq!(unpack::entries(project.path()).len(), 3);
        std::fs::remove_dir_all(
            project.path().join(["generated", "generated/acme", "generated/acme-sys/src"][round]),
        )
        .unwrap();
    }
}
