//! What CI does beside the tests.

use std::fs;
use std::path::Path;
use std::process::Command;

use bindsmith_tests::{Ran, repository, run, scratch};

use super::{acme_project, bindsmith, bump_acme};

fn git(folder: &Path, arguments: &str) -> Ran {
    let mut git = Command::new("git");
    git.args([
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.org",
        "-c",
        "commit.gpgsign=false",
    ]);
    run(git.args(arguments.split(' ')).current_dir(folder)).exits(0)
}

fn committed_project() -> tempfile::TempDir {
    let project = acme_project();
    bindsmith(project.path(), &["regen"]).exits(0);
    fs::copy(repository().join(".gitattributes"), project.path().join(".gitattributes")).unwrap();
    ["init -q", "add -A", "commit -qm first"]
        .iter()
        .for_each(|command| _ = git(project.path(), command));
    project
}

#[test]
fn the_summary_has_the_diff_of_each_release_that_changed() {
    let project = committed_project();
    let summary = || {
        git(project.path(), "add -A");
        let mut script = Command::new(repository().join(".ci/abi-summary"));
        let printed =
            run(script.arg("HEAD").env("BINDSMITH", crate::BINDSMITH).current_dir(&project))
                .exits(0)
                .out;
        Vec::from_iter(
            printed.lines().filter_map(|line| line.strip_prefix("## ")).map(String::from),
        )
    };
    assert_eq!(summary(), [""; 0]);
    bump_acme(project.path(), &[("double gain;", "float gain;")]);
    let headers = project.path().join("headers/acme");
    fs::rename(headers.join("3.0"), headers.join("10.0")).unwrap();
    assert_eq!(summary(), ["acme 2.0 to 10.0: 1 breaking (1 silent), 0 compatible"]);

    git(project.path(), "commit -qm second");
    fs::remove_dir_all(headers.join("10.0")).unwrap();
    assert_eq!(summary(), ["acme 10.0 is removed"]);
}

#[test]
fn a_checkout_with_the_settings_of_windows_passes_the_check() {
    let (project, clone) = (committed_project(), scratch());
    git(
        clone.path(),
        &format!("clone -q -c core.autocrlf=true -c core.eol=crlf {} .", project.path().display()),
    );
    bindsmith(clone.path(), &["regen", "--check"]).exits(0);
    git(clone.path(), "check-attr linguist-generated generated/acme/src/lib.rs").says(": set");
}
