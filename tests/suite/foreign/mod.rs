//! Other vendors' headers, from `init` in an empty folder to a program that runs.

mod cases;
mod drafts;
mod init;
mod libraries;
mod nvml;
mod records;
mod signatures;

use std::path::Path;
use std::process::Command;

use bindsmith_tests::{Ran, run};

use crate::generator::bindsmith;

/// Starts the library `name`, with release 1.0.
fn init(project: &Path, name: &str, header: &Path, more: &[&str]) -> Ran {
    let soname = format!("lib{name}.so.1");
    let own = ["init", name, "1.0", "--header", header.to_str().unwrap(), "--soname", &soname];
    bindsmith(project, &[&own[..], more].concat())
}

/// Builds `source` in `folder` as the shared library `file`.
fn compile(folder: &Path, source: &str, file: &str, flags: &[&str]) {
    bindsmith_tests::write(folder.join("library.c"), source);
    let mut gcc = Command::new("gcc");
    run(gcc
        .args(["-w", "-shared", "-fPIC", "library.c", "-o", file])
        .args(flags)
        .current_dir(folder))
    .exits(0);
}

/// Removes the `# ` before each draft that has a question, as its reader does who answers yes.
pub fn uncommented(drafts: &str) -> String {
    drafts.lines().map(|line| format!("{}\n", line.strip_prefix("# ").unwrap_or(line))).collect()
}

/// Appends every draft, ready or not, and regenerates.
fn accept_drafts(project: &Path, library: &str) -> Ran {
    let drafts = uncommented(&bindsmith(project, &["suggest", library]).exits(0).out);
    bindsmith_tests::append(project.join("headers").join(library).join("rules.toml"), &drafts);
    let said = bindsmith(project, &["regen", library]).exits(0);
    assert!(!said.err.contains("may be unsound"), "{}", said.err);
    said
}

/// How many functions `regen` says that the safe crate serves.
fn wrappers(said: &Ran) -> usize {
    said.out.split_once(" generated,").unwrap().0.rsplit(' ').next().unwrap().parse().unwrap()
}
