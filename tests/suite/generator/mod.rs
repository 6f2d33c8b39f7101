//! The generator, through its command line.

mod acme;
mod bad_input;
mod ci;
mod command_line;
mod compatibility;
mod coverage;
mod determinism;
mod diff;
mod doubling;
mod guard;
mod hand_written;
mod imports;
mod key_matrix;
mod manual;
mod mutations;
mod regen;
mod renames;
mod review;
mod rules;
mod rustdoc;
mod saved_input;
mod shapes;
mod stamps;
mod suggest;
mod unused_keys;
mod vendor;
mod verify;
mod xtask;

use std::path::{Path, PathBuf};
use std::process::Command;

use bindsmith_tests::{Ran, copy_tree, repository, run, scratch, write};
use tempfile::TempDir;

/// Runs the `bindsmith` command in `folder`.
pub fn bindsmith(folder: &Path, arguments: &[&str]) -> Ran {
    run(Command::new(crate::BINDSMITH).args(arguments).current_dir(folder))
}

/// Copies one of this repository's libraries into another project.
pub fn copy_library(library: &str, project: &Path) {
    let folders = ["headers", "templates"].map(|parent| Path::new(parent).join(library));
    for folder in folders.iter().filter(|folder| repository().join(folder).is_dir()) {
        copy_tree(repository().join(folder), project.join(folder));
    }
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        std::fs::copy(repository().join(licence), project.join(licence)).unwrap();
    }
}

/// A project outside the checkout, with the headers and rules of `tests/acme`.
fn acme_project() -> TempDir {
    let project = scratch();
    copy_tree(repository().join("tests/acme/headers"), project.path().join("headers"));
    project
}

/// A project with one library, `lib`, that has these rules after the required ones, and no release.
pub fn bare_project(root: &str, more: &str) -> TempDir {
    let project = scratch();
    let rules = format!(
        "format = 1\nload.sonames = [\"lib.so\"]\n[library]\nheader = \"lib.h\"\nroot = \"{root}\"\n{more}"
    );
    write(project.path().join("headers/lib/rules.toml"), rules);
    project
}

/// Gives acme a release 3.0, which is 2.0 with these edits, and gives the path of its rules.
fn bump_acme(project: &Path, edits: &[(&str, &str)]) -> PathBuf {
    let headers = project.join("headers/acme");
    copy_tree(headers.join("2.0"), headers.join("3.0"));
    edits.iter().for_each(|(old, new)| edit(headers.join("3.0/acme.h"), old, new));
    headers.join("rules.toml")
}

/// Replaces `old`, which must be there.
#[track_caller]
pub fn edit(path: impl AsRef<Path>, old: &str, new: &str) {
    let text = std::fs::read_to_string(&path).unwrap();
    assert!(text.contains(old), "no {old:?} in {:?}", path.as_ref());
    std::fs::write(path, text.replacen(old, new, 1)).unwrap();
}
