//! Four real libraries that the generator was not written for.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use bindsmith_tests::{
    Downstream, Subject, append, assert_agreement, assert_lints_pass, cargo, examples, repository,
    run, scratch,
};

use super::{accept_drafts, init, wrappers};
use crate::generator::bindsmith;

fn prefix() -> PathBuf {
    unpack::tools::other_vendors().unwrap()
}

fn with_libraries(program: impl AsRef<Path>) -> Command {
    let mut command = Command::new(program.as_ref());
    command.env(
        "LD_LIBRARY_PATH",
        unpack::library_path_with(&prefix().join("lib/x86_64-linux-gnu")).unwrap(),
    );
    command
}

fn assert_gcc_agrees(project: &Path, subject: Subject, fewest_facts: usize) {
    let name = subject.module.replace('_', "-");
    let program =
        Downstream::new(&format!("{name}-facts")).on(&project.join("generated").join(name), &[]);
    assert!(assert_agreement(program, &[subject]).len() >= fewest_facts);
}

/// Accepts every draft, and counts the functions with this prefix that a program can then reach from
/// the session.
fn assert_nearly_all_can_be_called(project: &Path, library: &str, prefix: &str) {
    let warnings = accept_drafts(project, library).err;
    let listed = bindsmith(project, &["coverage", "--format", "json"]).exits(0).out;
    let listed: Vec<serde_json::Value> = serde_json::from_str(&listed).unwrap();
    let (mut all, mut lacking) = (0, Vec::new());
    for row in &listed {
        let function = row["function"].as_str().unwrap();
        // The wrapper of `f` also serves `f_v2`, if a macro gives `f` that symbol.
        let mut names =
            [function].into_iter().chain(function.rsplit_once("_v").map(|(name, _)| name));
        let is_cut_off = names.any(|name| warnings.contains(&format!("the wrapper of `{name}`")));
        if function.starts_with(prefix) {
            all += 1;
            lacking.extend((row["status"] != "generated" || is_cut_off).then_some(function));
        }
    }
    println!("{library}: {} of {all}, and not {lacking:?}", all - lacking.len());
    assert!(
        all > 100 && lacking.len() * 20 <= all,
        "of {all}, these cannot be called: {lacking:?}"
    );
}

#[test]
#[ignore = "needs Debian's packages: run `cargo xtask test`"]
fn sqlite_from_debian_is_bound_as_the_tutorial_says() {
    let folder = scratch();
    let (project, mut printed, mut programs) = (folder.path(), None, 0);
    for (language, code) in examples("docs/your-header.md") {
        match &*language {
            "sh" => {
                for line in code.lines() {
                    let words = line.strip_prefix("bindsmith ").unwrap().split(' ');
                    let words = words.map(|word| {
                        word.strip_prefix("/usr/").map_or(word.into(), |rest| prefix().join(rest))
                    });
                    run(Command::new(crate::BINDSMITH).args(words).current_dir(project)).exits(0);
                }
            }
            "toml" => append(project.join("headers/sqlite/rules.toml"), &code),
            "rust" => {
                let name = if code.contains("sqlite_sys") { "sqlite-sys" } else { "sqlite" };
                let program = Downstream::new(&format!("{name}-user"))
                    .on(&project.join("generated").join(name), &[]);
                printed = Some(run(&mut with_libraries(program.build(&code))).exits(0).out);
                programs += 1;
            }
            _ => assert_eq!(printed.take(), Some(code)),
        }
    }
    assert_eq!((programs, printed), (2, None));
    assert_gcc_agrees(project, Subject::of(project, "sqlite", "3.40", "sqlite3.h"), 1500);
    assert!(wrappers(&accept_drafts(project, "sqlite")) >= 150);
    assert_lints_pass(project);
}

#[test]
#[ignore = "needs Debian's packages: run `cargo xtask test`"]
fn libnuma_from_debian_is_called_in_both_elf_versions() {
    let (folder, own) = (scratch(), repository().join("tests/numa"));
    let (project, rules) = (folder.path(), folder.path().join("headers/numa/rules.toml"));
    let mut init = with_libraries(crate::BINDSMITH);
    init.args(["init", "numa", "2.0", "--soname", "libnuma.so.1", "--header"])
        .arg(own.join("versions.h"));
    run(init.args(["--", "-I"]).arg(prefix().join("include")).current_dir(project)).exits(0);
    let drafted = fs::read_to_string(&rules).unwrap();
    assert!(
        drafted.contains(
            "#   functions.numa_node_to_cpus.symbols = [\"numa_node_to_cpus@libnuma_1.2\"]"
        ),
        "{drafted}"
    );
    append(&rules, &fs::read_to_string(own.join("more-rules.toml")).unwrap());
    // Most of the rest take a `struct bitmask`, whose pointer a wrapper would leave null.
    assert!(wrappers(&accept_drafts(project, "numa")) >= 25);

    let program = Downstream::new("numa-user").on(&project.join("generated/numa"), &[]);
    let printed =
        run(&mut with_libraries(program.build(include_str!("../../numa/program.rs")))).exits(0).out;
    let ask =
        |program: &str, argument| run(Command::new(program).env_clear().arg(argument)).exits(0).out;
    let cpus = ask("/usr/bin/nproc", "--");
    assert_eq!(printed, format!("{} {cpus}{}", cpus.trim(), ask("/usr/bin/getconf", "PAGESIZE")));
    let mut subject = Subject::of(project, "numa", "2.0", "versions.h");
    subject.flags.push(format!("-I{}", project.join("headers/numa/2.0").display()));
    assert_gcc_agrees(project, subject, 15);
}

#[test]
#[ignore = "needs Debian's packages: run `cargo xtask test`"]
fn level_zero_from_debian_compiles_and_agrees_with_gcc() {
    let folder = scratch();
    let project = folder.path();
    init(project, "sysman", &prefix().join("include/level_zero/zes_api.h"), &[]).exits(0);
    assert_nearly_all_can_be_called(project, "sysman", "zes");
    assert_gcc_agrees(project, Subject::of(project, "sysman", "1.0", "zes_api.h"), 4000);
    assert_lints_pass(project);
    bindsmith(project, &["regen", "--check"]).exits(0);
}

#[test]
#[ignore = "needs NVIDIA's header: run `cargo xtask test`"]
fn nearly_all_of_the_nvml_stubs_header_gets_wrappers_from_drafts_alone() {
    let folder = scratch();
    let (project, cuda) = (folder.path(), unpack::tools::nvml_stubs("13.1").unwrap());
    init(project, "nvml", &cuda.join("include/nvml.h"), &[]).exits(0);
    assert_nearly_all_can_be_called(project, "nvml", "nvml");
    cargo(&project.join("generated/nvml"), "check");
}
