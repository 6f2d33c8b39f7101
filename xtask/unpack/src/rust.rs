//! The standard library for other targets, with nothing added to the toolchain.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{cached, conda, output};

/// A part of the standard library from conda-forge, of the version that the compiler has.
pub fn component(name: &str) -> Result<PathBuf> {
    let version = output(Command::new("rustc").arg("--version"))?;
    let version = version.split(' ').nth(1).context("rustc gave no version")?;
    let fill = |folder: &Path| conda::unpack(&format!("{name}={version}"), folder);
    cached(&format!("{name}-{version}"), "conda-forge", fill)
}

/// Whether the toolchain has the standard library for `target`.
pub fn has_target(target: &str) -> Result<bool> {
    let folder =
        output(Command::new("rustc").args(["--print", "target-libdir", "--target", target]))?;
    Ok(Path::new(folder.trim()).is_dir())
}

/// The variables under which cargo builds for `target`, from the standard library's source if it must.
pub fn building_for(target: &str) -> Result<Vec<(&'static str, PathBuf)>> {
    let mut variables = vec![("CARGO_BUILD_TARGET", target.into())];
    if !has_target(target)? {
        let source = component("rust-src")?.join("lib/rustlib/src/rust/library");
        variables.extend([
            ("RUSTC_BOOTSTRAP", "1".into()),
            ("CARGO_UNSTABLE_BUILD_STD", "std".into()),
            // This one is cargo's own, and may change.
            ("__CARGO_TESTS_ONLY_SRC_ROOT", source),
        ]);
    }
    Ok(variables)
}
