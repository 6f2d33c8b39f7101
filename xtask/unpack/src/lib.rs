//! Unpacks packages under `target/unpacked/`, so that nothing is installed and nothing needs root.

pub mod apt;
pub mod conda;
pub mod nvml;
pub mod pip;
pub mod rust;
pub mod tools;

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, iter};

use anyhow::{Context, Result, ensure};

/// The root of this repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is two deep")
}

/// Cargo's target folder.
pub fn target() -> PathBuf {
    repository().join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// Returns the folder `name` under `target/unpacked/`. The first call fills it with `fill`, and
/// prints that it comes from `source`.
pub fn cached(name: &str, source: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let store = target().join("unpacked");
    let (folder, done) = (store.join(name), store.join(format!("{name}.done")));
    let is_there = || done.exists() && folder.is_dir();
    if is_there() {
        return Ok(folder);
    }
    fs::create_dir_all(&store).with_context(|| format!("cannot create {}", store.display()))?;
    // Tests that run in parallel may ask for the same folder.
    let lock = File::create(store.join(format!("{name}.lock")))?;
    lock.lock()?;
    if !is_there() {
        eprintln!("Unpacking {name} from {source} into {}", folder.display());
        _ = fs::remove_file(&done);
        _ = fs::remove_dir_all(&folder);
        fill(&folder).inspect_err(|_| _ = fs::remove_dir_all(&folder))?;
        fs::write(&done, "")?;
    }
    Ok(folder)
}

/// Runs a program, and gives its standard output. If it fails, the error has what it said.
pub fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command.stdin(Stdio::null()).output();
    let output = output.with_context(|| format!("cannot run {program}"))?;
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{program} failed ({}): {}", output.status, said.trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The program's place on `PATH`.
pub fn installed(program: &str) -> Option<PathBuf> {
    let folders = env::var_os("PATH")?;
    env::split_paths(&folders).map(|folder| folder.join(program)).find(|path| path.is_file())
}

/// `LD_LIBRARY_PATH` with `folder` in front. An empty entry would mean the working directory.
pub fn library_path_with(folder: &Path) -> Result<OsString> {
    let current = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let others = env::split_paths(&current).filter(|entry| !entry.as_os_str().is_empty());
    Ok(env::join_paths(iter::once(folder.to_owned()).chain(others))?)
}

/// The paths in a folder, sorted.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// Whether a path's last part starts with `prefix`.
pub fn is_named(path: &Path, prefix: &str) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(prefix))
}
