//! What `regen` and `--check` do to the disk.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{fs, thread};

use bindsmith_tests::{read_tree, run, scratch, write};
use tempfile::TempDir;

use super::{acme_project, bindsmith, copy_library, edit};
use crate::BINDSMITH;

const RULES: &str = "headers/acme/rules.toml";

fn generated_project() -> (TempDir, BTreeMap<String, String>) {
    let project = acme_project();
    bindsmith(project.path(), &["regen"]).exits(0).says("acme: 1.0, 2.0\n  acme-sys: 17 functions");
    let files = output(project.path());
    (project, files)
}

fn output(project: &Path) -> BTreeMap<String, String> {
    read_tree(project.join("generated"))
}

/// The runtime's version is left out, since it follows the crates that are beside it.
fn keeps_every_crate(before: &BTreeMap<String, String>, after: &BTreeMap<String, String>) -> bool {
    before.iter().all(|(name, text)| name == "bindsmith-runtime/Cargo.toml" || after[name] == *text)
}

#[test]
fn check_shows_each_difference_writes_nothing_and_names_the_cure() {
    let (project, clean) = generated_project();
    let (root, source) = (project.path(), project.path().join("generated/acme/src"));
    bindsmith(root, &["regen", "--check"]).exits(0).says("generated is up to date");
    edit(source.join("lib.rs"), "mod api;", "this does not compile");
    fs::rename(source.join("api.rs"), source.join("old.rs")).unwrap();
    let damaged = output(root);

    run(Command::new(BINDSMITH).args(["regen", "--check", "--root"]).arg(root))
        .exits(1)
        .says("-this does not compile\n+mod api;")
        .says(&format!("missing: {}/api.rs", source.display()))
        .says(&format!("extra: {}/old.rs", source.display()))
        .says(&format!("run:\n  bindsmith --root {} regen\n", root.display()));
    assert_eq!(output(root), damaged);
    bindsmith(root, &["regen"])
        .exits(0)
        .says("2 written, 1 removed")
        .says("removed generated/acme/src/old.rs");
    assert_eq!(output(root), clean);
}

#[test]
fn only_its_own_stale_files_are_removed() {
    let (project, _) = generated_project();
    let (root, generated) = (project.path(), project.path().join("generated"));
    let foreign = ["notes.txt", "mine/src/lib.rs", "acme/src/mine.rs", "acme-sys/NOTES.md"];
    foreign.iter().for_each(|name| write(generated.join(name), "mine"));
    edit(root.join(RULES), "crate = \"acme\"", "crate = \"acme-safe\"");
    bindsmith(root, &["regen", "--allow-breaking"])
        .exits(0)
        .says("kept generated/acme-sys/NOTES.md");

    let files = output(root);
    assert!(foreign.iter().all(|name| files[*name] == "mine"));
    assert_eq!(files.keys().filter(|name| name.starts_with("acme/")).count(), 1);
    bindsmith(root, &["regen", "--check"])
        .exits(1)
        .says("rm generated/acme-sys/NOTES.md")
        .says("rm generated/notes.txt");
}

#[test]
fn a_copy_of_a_crate_and_another_projects_crates_are_left_alone() {
    let (project, _) = generated_project();
    let (other, out) = (scratch(), project.path().join("generated"));
    bindsmith_tests::copy_tree(out.join("acme"), out.join("my-fork"));
    let before = read_tree(&out);
    bindsmith(project.path(), &["regen"]).exits(0).says("0 removed");

    copy_library("libsmctrl", other.path());
    bindsmith(other.path(), &["regen", "--out", out.to_str().unwrap()]).exits(0).says("0 removed");
    let after = read_tree(&out);
    assert!(keeps_every_crate(&before, &after));
}

#[test]
fn naming_a_library_leaves_the_others_alone() {
    let (project, acme) = generated_project();
    copy_library("libsmctrl", project.path());
    edit(project.path().join(RULES), "format = 2", "broken");
    bindsmith(project.path(), &["regen", "libsmctrl"]).exits(0);
    let both = output(project.path());
    assert!(both.contains_key("smctrl-sys/src/lib.rs") && keeps_every_crate(&acme, &both));
    bindsmith(project.path(), &["regen", "libsmctl"]).exits(2).says("did you mean `libsmctrl`?");
}

#[test]
fn a_failure_leaves_the_output_as_it_was() {
    let (project, before) = generated_project();
    let root = project.path();
    edit(root.join(RULES), "Halves a number.", "Halves.");
    copy_library("libsmctrl", root);
    edit(root.join("headers/libsmctrl/2025.0/libsmctrl.h"), "int dev);", "int dev");
    bindsmith(root, &["regen"]).exits(2).says("headers/libsmctrl/2025.0/libsmctrl.h:");
    assert_eq!(output(root), before);

    // Here it is the writing that fails.
    fs::remove_dir_all(root.join("headers/libsmctrl")).unwrap();
    edit(root.join(RULES), "crate = \"acme\"", "crate = \"blocked\"");
    write(root.join("generated/blocked"), "a file where the crate would go");
    let before = output(root);
    bindsmith(root, &["regen"]).exits(2).says("generated/blocked");
    assert_eq!(output(root), before);
}

#[test]
fn the_run_after_a_kill_clears_up_and_keeps_the_users_files() {
    let (project, _) = generated_project();
    let root = project.path();
    let staging = root.join("generated/.bindsmith-staging");
    write(root.join("generated/mine/notes.txt"), "mine");
    let start = Instant::now();
    // Whether the kill lands while it writes is up to the scheduler, so try until one has.
    for round in 0.. {
        assert!(start.elapsed().as_secs() < 300, "it was never caught writing");
        edit(root.join(RULES), "Halves a number.", &format!("Halves a number. {round}"));
        let mut command = Command::new(BINDSMITH);
        let mut child =
            command.arg("regen").current_dir(root).stdout(Stdio::null()).spawn().unwrap();
        while !staging.exists() && child.try_wait().unwrap().is_none() {
            thread::yield_now();
        }
        child.kill().unwrap();
        child.wait().unwrap();
        if staging.exists() {
            break;
        }
    }
    bindsmith(root, &["regen"]).exits(0);
    bindsmith(root, &["regen", "--out", "fresh"]).exits(0);
    write(root.join("fresh/mine/notes.txt"), "mine");
    assert!(!staging.exists() && output(root) == read_tree(root.join("fresh")));
}

#[test]
fn what_a_killed_run_had_moved_aside_is_put_back_before_anything_is_read() {
    let (project, _) = generated_project();
    let root = project.path();
    let before = read_tree(root);
    for (folder, name) in [("generated", "acme/api.toml"), ("headers/acme", "2.0")] {
        let aside = root.join(folder).join(".bindsmith-staging/old").join(name);
        fs::create_dir_all(aside.parent().unwrap()).unwrap();
        fs::rename(root.join(folder).join(name), aside).unwrap();
    }
    write(root.join("headers/.bindsmith-staging/new/other/rules.toml"), "half written");
    fs::create_dir(root.join("headers/.bindsmith-staging/old")).unwrap();

    let interrupted = read_tree(root);
    assert_ne!(bindsmith(root, &["regen", "--check"]).code, Some(0));
    assert!(read_tree(root) == interrupted);
    bindsmith(root, &["regen"]).exits(0).says("0 written, 0 removed");
    assert!(read_tree(root) == before && !root.join("headers/.bindsmith-staging").exists());
}

#[test]
fn a_crate_that_somebody_wrote_is_not_overwritten() {
    let (project, out) = (acme_project(), scratch());
    write(out.path().join("acme/Cargo.toml"), "mine");
    bindsmith(project.path(), &["regen", "--out", out.path().to_str().unwrap()])
        .exits(2)
        .says("was not written by bindsmith");
    assert_eq!(read_tree(&out).into_values().collect::<Vec<_>>(), ["mine"]);
}

#[test]
fn bad_usage_is_exit_code_2() {
    let empty = scratch();
    bindsmith(empty.path(), &["regen"]).exits(2).says("headers/<lib>/rules.toml");
    bindsmith(empty.path(), &["regen", "--no-such-flag"]).exits(2);
    let mut without_libclang = Command::new(BINDSMITH);
    let project = acme_project();
    without_libclang.arg("regen").env("LIBCLANG_PATH", empty.path()).current_dir(&project);
    run(&mut without_libclang).exits(2).says("install it with: ");
    assert!(!project.path().join("generated").exists());
}
