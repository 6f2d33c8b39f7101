//! Crates from several projects, each with its own copy of the runtime.

use std::fs;
use std::path::Path;
use std::process::Command;

use bindsmith_tests::{Downstream, append, cargo, read_tree, repository, run, scratch, write};

use crate::detection::shared_library;
use crate::generator::{bindsmith, edit};

/// Adds the library `name` to a project, and generates its crates.
fn bind(project: &Path, name: &str, soname: &str) {
    write(
        project.join("lib.h"),
        "void lib_init(void); void lib_shutdown(void); int lib_starts(void);",
    );
    bindsmith(project, &["init", name, "1", "--header", "lib.h", "--soname", soname]).exits(0);
    let rules = project.join("headers").join(name).join("rules.toml");
    append(rules, "[functions.lib_starts]\nname = \"starts\"\ndoc = \"Reads it.\"\n");
    bindsmith(project, &["regen", name]).exits(0);
}

/// Gives the runtime's copy the name and version that the first release wrote.
fn give_the_released_name(project: &Path) {
    let manifest = project.join("generated/bindsmith-runtime/Cargo.toml");
    let first_line = fs::read_to_string(&manifest).unwrap().lines().next().unwrap().to_owned();
    let package = "[package]\nname = \"bindsmith-runtime\"\nversion = \"0.1.0\"\n";
    write(manifest, format!("{first_line}\n{package}"));
}

#[test]
fn one_program_uses_three_projects_and_rocm_smi_and_no_library_gets_two_locks() {
    let folder = scratch();
    let root = folder.path();
    let source = "static int starts;
        void lib_init(void) { starts++; } void lib_shutdown(void) {} int lib_starts(void) { return starts; }";
    let mut program = Downstream::new("projects").on(&repository().join("generated/rocm-smi"), &[]);
    for (name, soname) in [("one", "libone.so"), ("twin", "libone.so"), ("old", "libold.so")] {
        bind(&root.join(name), name, soname);
        shared_library(root, soname, source);
        program = program.on(&root.join(name).join("generated").join(name), &[]);
    }
    give_the_released_name(&root.join("old"));
    bindsmith(&root.join("old"), &["regen"]).exits(0);

    let program = program.build(
        r#"fn main() -> Result<(), Box<dyn std::error::Error>> {
            assert_eq!(rocm_smi::RocmSmi::init().unwrap_err().kind(), rocm_smi::ErrorKind::NoLibrary);
            let (first, old) = (one::One::init()?, old::Old::init()?);
            assert_eq!(twin::Twin::init().unwrap_err().kind(), twin::ErrorKind::Conflict);
            println!("{} {}", first.starts()?, old.starts()?);
            drop(first);
            // With no descriptor left, neither copy can read /proc.
            let files: Vec<_> = std::iter::from_fn(|| std::fs::File::open("/dev/null").ok()).collect();
            let second = twin::Twin::init()?;
            assert_eq!(one::One::init().unwrap_err().kind(), one::ErrorKind::Conflict);
            drop(files);
            println!("{}", second.starts()?);
            Ok(())
        }"#,
    );
    let mut command = Command::new("sh");
    command.args(["-c", "ulimit -n 64 && exec \"$0\""]).arg(program).env("LD_LIBRARY_PATH", root);
    assert_eq!(
        run(command.env(crate::LIBRARY_VARIABLE, root.join("none"))).exits(0).out,
        "1 1\n2\n"
    );

    write(
        root.join("Cargo.toml"),
        "[workspace]\nresolver = \"3\"\nmembers = [\"*/generated/*\"]\n",
    );
    let members = cargo(root, "tree --workspace --depth 0").out;
    for name in ["bindsmith-runtime", "bindsmith-runtime-one-sys", "bindsmith-runtime-twin-sys"] {
        assert!(members.contains(&format!("{name} v")), "{members}");
    }
}

#[test]
fn the_crates_of_a_project_agree_on_the_runtimes_name_however_they_were_generated() {
    let folder = scratch();
    let root = folder.path();
    write(root.join("Cargo.toml"), "[workspace]\nresolver = \"3\"\nmembers = [\"generated/*\"]\n");
    let runtime = || {
        let members = cargo(root, "tree --workspace --depth 0").out;
        let line = members.lines().find(|line| line.starts_with("bindsmith-runtime")).unwrap();
        line.split(' ').take(2).map(String::from).collect::<Vec<_>>()
    };
    bind(root, "second", "lib.so");
    let alone = runtime();
    bind(root, "first", "lib.so");
    let together = runtime();
    assert!(alone[0] == together[0] && alone[1] != together[1], "{alone:?} {together:?}");
    bindsmith(root, &["regen", "--check"]).exits(0);

    // The other library's crates still ask for the old name, until they are generated too.
    edit(root.join("headers/second/rules.toml"), "\"second-sys\"", "\"third-sys\"");
    bindsmith(root, &["regen", "second", "--allow-breaking"]).exits(0);
    assert_eq!(runtime()[0], "bindsmith-runtime-second-sys");
    bindsmith(root, &["regen"]).exits(0);
    assert_eq!(runtime()[0], "bindsmith-runtime-first-sys");
    bindsmith(root, &["regen", "--out", "fresh"]).exits(0);
    assert!(read_tree(root.join("fresh")) == read_tree(root.join("generated")));
}
