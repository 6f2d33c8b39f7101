//! Which release a library is detected as, and which calls that allows.

mod amd_smi;
mod cases;
mod invented;
mod nvml;
mod others;
mod probes;
mod rocm_smi;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use bindsmith_tests::{Ran, run, write};

/// Builds `source` as a shared library called `name` in `folder`.
pub fn shared_library(folder: &Path, name: &str, source: &str) -> PathBuf {
    let (file, c_file) = (folder.join(name), folder.join(format!("{name}.c")));
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    write(&c_file, source);
    run(Command::new("cc")
        .args(["-shared", "-fPIC", "-I"])
        .args([folder, &c_file])
        .arg("-o")
        .arg(&file))
    .exits(0);
    file
}

/// Runs a program of a project whose library is called `lib`.
pub fn run_on(program: &Path, library: &Path, stated: &str) -> Ran {
    let mut command = Command::new(program);
    run(command.env("BINDSMITH_LIB_LIBRARY", library).env("BINDSMITH_LIB_RELEASE", stated))
}
