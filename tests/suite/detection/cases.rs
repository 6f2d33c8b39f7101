//! The headers in `tests/release-cases/`, each of which is two releases.

use std::fs;
use std::path::Path;
use std::process::Command;

use bindsmith_tests::{Downstream, append, repository, run, scratch, write};

use super::shared_library;
use crate::generator::{bindsmith, edit};

const TASKS: &str = "[functions.acme_get_tasks]\nname = \"tasks\"\ndoc = \"Reads it.\"\nparams.tasks.count = \"count\"\n";
const JOB: &str = "[functions.acme_get_job]\nname = \"job\"\ndoc = \"Reads it.\"\n";
const STATE: &str = "[functions.acme_get_state]\nname = \"state\"\ndoc = \"Reads it.\"\n";
const HEAT: &str = "[functions.acme_get_heat]\nname = \"heat\"\ndoc = \"Reads it.\"\n";

/// Starts the library `name` from a case, and builds both releases as `<release>/lib<name>.so`.
fn start(root: &Path, name: &str, case: &str, rules: &[&str]) {
    let read = |file: &str| {
        fs::read_to_string(repository().join("tests/release-cases").join(file)).unwrap()
    };
    let (soname, selector) = (format!("lib{name}.so"), case.to_uppercase().replace('-', "_"));
    for release in ["1", "2"] {
        let header = format!("#define ACME_RELEASE {release}\n{}", read(&format!("{case}.h")));
        write(root.join(release).join("acme.h"), header);
        let source = format!("#define CASE \"acme.h\"\n#define {selector}\n{}", read("library.c"));
        shared_library(&root.join(release), &soname, &source);
    }
    bindsmith(root, &["init", name, "1.0", "--header", "1/acme.h", "--soname", &soname]).exits(0);
    append(root.join(format!("headers/{name}/rules.toml")), &rules.concat());
}

/// Like [`start`], with 2.0 vendored too.
fn start_both(root: &Path, name: &str, case: &str, reviewed: &str, rules: &[&str]) {
    start(root, name, case, rules);
    bindsmith(root, &["vendor", name, "2.0", "--from", "2/acme.h"]).exits(0);
    let file = root.join(format!("headers/{name}/rules.toml"));
    edit(file, "reviewed = \"1.0\"", &format!("reviewed = {reviewed:?}"));
}

#[test]
fn each_case_of_two_releases_has_its_result() {
    let project = scratch();
    let root = project.path();
    start(root, "grown", "later-release-grows-an-element", &[TASKS]);
    start_both(root, "kept", "old-symbol-still-exported", "2.0", &[HEAT]);
    start_both(root, "moved", "typedefs-move", "2.0", &[TASKS, STATE]);
    let jobs = [
        ("early", "1.0", ""),
        ("late", "2.0", ""),
        ("forward", "2.0", "[types.acme_job_t]\nalso = [\"acme_job_v2_t\"]\n"),
        ("backward", "2.0", "[types.acme_job_v2_t]\nalso = [\"acme_job_t\"]\n"),
        ("first", "2.0", ""),
    ];
    for (name, reviewed, rule) in jobs {
        start_both(root, name, "struct-becomes-a-typedef", reviewed, &[JOB, rule]);
    }
    edit(root.join("headers/first/rules.toml"), "format = 2", "format = 1");
    let said = bindsmith(root, &["regen"]).exits(0).out;
    assert!(!said.contains("refuses"), "{said}");

    let names = ["grown", "kept", "moved"].into_iter().chain(jobs.map(|(name, ..)| name));
    let program = names.fold(Downstream::new("release-cases"), |program, name| {
        program.on(&root.join("generated").join(name), &[])
    });
    let program = program.build(
        r#"fn main() -> Result<(), grown::Error> {
            let (grown, kept, moved) = (grown::Grown::init()?, kept::Kept::init()?, moved::Moved::init()?);
            let last = grown.tasks().map(|tasks| tasks[1].pid);
            println!("{}: {:?}", grown.release(), last.map_err(|error| error.kind()));
            println!("{}: {:?}", kept.release(), kept.heat().map(|heat| heat.degrees).map_err(|error| error.kind()));
            let task: &moved::Task = &moved.tasks()?[1];
            println!("{} {} {:?} {:?}", task.pid, task.place.cpu, task.bytes, moved.state()?);
            // Raising `reviewed` keeps the type's name, and format 1 keeps the name that it always gave.
            let jobs: (early::Job, late::Job, first::JobV2) =
                (early::Early::init()?.job()?, late::Late::init()?.job()?, first::First::init()?.job()?);
            let joined = [forward::Forward::init()?.job()?.pid, backward::Backward::init()?.job()?.pid];
            println!("{:?} {joined:?}", [jobs.0.pid, jobs.1.pid, jobs.2.pid]);
            Ok(())
        }"#,
    );
    for (release, expected) in [
        ("1", "1.0: Ok(101)\n1.0: Err(NotInRelease)\n101 7 None Busy"),
        ("2", "later than 1.0: Err(UnknownAbi)\n2.0 or later: Ok(45)\n101 7 Some(0) Busy"),
    ] {
        let ran = run(Command::new(&program).env("LD_LIBRARY_PATH", root.join(release))).exits(0);
        assert_eq!(ran.out, format!("{expected}\n[100, 100, 100] [100, 100]\n"));
    }
}

#[test]
fn also_does_not_read_one_struct_with_the_layout_of_another() {
    let project = scratch();
    let also = "[types.acme_task_v2_t]\nalso = [\"acme_task_v1_t\"]\n";
    start_both(project.path(), "moved", "typedefs-move", "2.0", &[TASKS, also]);
    bindsmith(project.path(), &["regen"]).exits(0).says("`tasks` refuses 1.0");
}

#[test]
fn what_cannot_be_guessed_about_a_release_is_asked_for() {
    let project = scratch();
    let root = project.path();
    let header = |more| format!("int acme_get_version(int *version); {more}");
    write(root.join("1/acme.h"), header("int acme_old(int); int acme_open(int);"));
    write(root.join("2/acme.h"), header("int acme_open_ex(int, int);"));
    bindsmith(root, &["init", "acme", "1.0", "--header", "1/acme.h", "--soname", "libacme.so"])
        .exits(0);
    // One integer could stand for 1.0 in many ways.
    bindsmith(root, &["regen"]).exits(0).says("write what acme_get_version gives in 1.0 as");
    bindsmith(root, &["vendor", "acme", "2.0", "--from", "2/acme.h"])
        .exits(0)
        .says("2.0 no longer declares acme_old. A build that still exports");
    let source = "void acme_get_version() {} void acme_open() {} void acme_open_ex() {}";
    let library = shared_library(root, "libacme.so", source);
    bindsmith(root, &["verify", "acme", "--library", library.to_str().unwrap()])
        .exits(0)
        .says("matches acme 2.0\n");
}
