//! The generator, through its command line.

mod acme;
mod coverage;
mod determinism;
mod regen;
mod rules;
mod xtask;

use std::path::Path;
use std::process::Command;

use bindsmith_tests::{Ran, copy_tree, repository, run, scratch};
use tempfile::TempDir;

/// Runs the `bindsmith` command in `folder`.
pub fn bindsmith(folder: &Path, arguments: &[&str]) -> Ran {
    run(Command::new(crate::BINDSMITH).args(arguments).current_dir(folder))
}

/// Copies one of this repository's libraries into another project.
pub fn copy_library(library: &str, project: &Path) {
    let folders = ["headers", "templates"].map(|it| Path::new(it).join(library));
    for folder in folders.iter().filter(|it| repository().join(it).is_dir()) {
        copy_tree(repository().join(folder), project.join(folder));
    }
}

/// A project outside the checkout, with the headers and rules of `tests/acme`.
fn acme_project() -> TempDir {
    let project = scratch();
    copy_tree(repository().join("tests/acme/headers"), project.path().join("headers"));
    project
}

/// Replaces `old`, which must be there.
#[track_caller]
fn edit(path: impl AsRef<Path>, old: &str, new: &str) {
    let text = std::fs::read_to_string(&path).unwrap();
    assert!(text.contains(old), "no {old:?} in {:?}", path.as_ref());
    std::fs::write(path, text.replacen(old, new, 1)).unwrap();
}
