//! `init`, on an invented library.

use std::fs;
use std::process::Command;

use bindsmith_tests::{Downstream, cargo, read_tree, repository, run, scratch, write};

use super::{accept_drafts, compile, init, wrappers};
use crate::generator::bindsmith;

#[test]
fn an_empty_folder_gets_crates_that_work_with_no_rule_written_by_hand() {
    let (folder, vendor, own) = (scratch(), scratch(), repository().join("tests/widget"));
    let (project, header) = (folder.path(), own.join("include/widget/widget.h"));
    let includes =
        ["include", "elsewhere"].map(|folder| format!("-I{}", own.join(folder).display()));
    init(project, "widget", &header, &["--", &includes[1], "-D", "WDGT_PREVIEW"]).exits(0);
    insta::assert_snapshot!(fs::read_to_string(project.join("headers/widget/rules.toml")).unwrap());
    let files = read_tree(project.join("headers/widget/1.0"));
    assert!(
        files.keys().eq(["extra.h", "origin.toml", "widget.h", "widget/types.h"]),
        "{:?}",
        files.keys()
    );

    // Those three start and end the library, and describe a status.
    bindsmith(project, &["regen"]).exits(0).says("widget: 3 generated");
    cargo(&project.join("generated/widget"), "check");
    assert_eq!(wrappers(&accept_drafts(project, "widget")), 15);
    let rules = fs::read_to_string(project.join("headers/widget/rules.toml")).unwrap();
    let raw: Vec<_> = rules.lines().filter(|line| line.contains("stays raw")).collect();
    insta::assert_snapshot!("what_stays_raw", raw.join("\n"));
    for (name, text) in read_tree(project.join("generated")) {
        assert!(!text.contains(repository().to_str().unwrap()), "{name}");
    }

    let source = fs::read_to_string(own.join("widget.c")).unwrap();
    compile(vendor.path(), &source, "libwidget.so.1", &[&includes[0], &includes[1]]);
    let program = Downstream::new("widget-user").on(&project.join("generated/widget"), &["fake"]);
    let mut program = Command::new(program.build(include_str!("../../widget/program.rs")));
    assert_eq!(
        run(program.env("LD_LIBRARY_PATH", vendor.path())).exits(0).out,
        "init\ndestroy\nshutdown\n"
    );
}

#[test]
fn what_cannot_be_started_leaves_the_folder_empty() {
    let (folder, vendor) = (scratch(), scratch());
    let (project, header) = (&folder.path().join("project"), &vendor.path().join("a.h"));
    fs::create_dir(project).unwrap();
    write(header, "int f(void);");
    let start = |library: &str, release: &str, soname: &str| {
        let names = ["init", library, release, "--soname", soname, "--header"];
        bindsmith(project, &[&names[..], &[header.to_str().unwrap()]].concat()).exits(2)
    };
    for name in ["../out", "../../out", "/tmp/out", "a/b", "..", "", "a\"]"] {
        start(name, "1.0", "liba.so").says("a library's name is");
        start("a", &format!("{name}/1"), "liba.so").says("is no release name");
    }
    start("a", "latest", "liba.so").says("use a version number");
    start("a", "1.0", "/lib/liba.so").says("is no soname");
    init(project, "a", header, &["--", "-m32"]).exits(2).says("the rules cannot record `-m32`");
    init(project, "a", &vendor.path().join("b.h"), &[]).exits(2).says("cannot read");
    write(header, "int f(void);\nint g(;");
    start("a", "1.0", "liba.so").says("a.h:2:");
    assert_eq!((unpack::entries(folder.path()).len(), unpack::entries(project).len()), (1, 0));

    write(header, "int f(void);");
    init(project, "a", header, &[]).exits(0);
    start("a", "2.0", "liba.so").says("add a release to it with `vendor`");
}

#[test]
fn any_name_for_a_library_gives_crates_that_build_or_is_refused() {
    let (folder, vendor) = (scratch(), scratch());
    let (project, header) = (folder.path(), &vendor.path().join("a.h"));
    write(header, "typedef struct { int a; } thing_t;\nvoid f(thing_t *thing);");
    for name in ["type", "core", "std", "serde", "bindsmith-runtime"] {
        init(project, name, header, &[]).exits(2).says("choose another");
    }
    for name in ["Error", "libA_2", "x-1"] {
        init(project, name, header, &[]).exits(0);
    }
    bindsmith(project, &["regen"]).exits(0);
    bindsmith_tests::assert_lints_pass(project);
}

#[test]
fn a_header_for_windows_is_told_its_target() {
    let (folder, vendor) = (scratch(), scratch());
    let (project, header) = (folder.path(), &vendor.path().join("a.h"));
    write(header, "#include <stdlib.h>\n__declspec(dllimport) long __stdcall f(size_t size);");
    init(project, "a", header, &[]).exits(2).says("it is for Windows");
    init(project, "a", header, &["--", "--target=x86_64-pc-windows-msvc"]).exits(0);
    bindsmith(project, &["regen"]).exits(0);
    let methods = &read_tree(project.join("generated"))["a-sys/src/methods/every_release.rs"];
    assert!(methods.contains("f(&self, size: usize) -> Result<i32, Error>"), "{methods}");
}
