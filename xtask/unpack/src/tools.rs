//! The programs and libraries that generating and testing need.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow};

use crate::apt::Apt;
use crate::{cached, conda, entries, installed, is_named, library_path_with};

/// The variables under which a process loads an unpacked libclang: any, or this major `version`.
pub fn libclang(version: Option<u32>) -> Result<[(&'static str, OsString); 2]> {
    let (name, debian, conda) = match version {
        Some(major) => {
            (format!("libclang-{major}"), format!("libclang1-{major}"), format!("libclang={major}"))
        }
        None => ("libclang".into(), "libclang1".into(), "libclang".into()),
    };
    let file = from_either(&name, &debian, &conda, |root| {
        let folders = [root.join("lib")].into_iter().chain(entries(&root.join("usr/lib")));
        let is_libclang = |file: &PathBuf| {
            (is_named(file, "libclang-") || is_named(file, "libclang.so"))
                && !is_named(file, "libclang-cpp")
                && file.is_file()
        };
        folders.flat_map(|folder| entries(&folder)).find(is_libclang)
    })?;
    let folder = file.parent().context("libclang is in no folder")?;
    Ok([("LD_LIBRARY_PATH", library_path_with(folder)?), ("LIBCLANG_PATH", file.into())])
}

/// The `bwrap` that is installed, or else an unpacked one.
pub fn bubblewrap() -> Result<PathBuf> {
    program("bwrap", "bubblewrap")
}

/// The `actionlint` that is installed, or else an unpacked one.
pub fn actionlint() -> Result<PathBuf> {
    program("actionlint", "actionlint")
}

/// A command that starts the valgrind that is installed, or else an unpacked one.
pub fn valgrind() -> Result<Command> {
    if let Some(installed) = installed("valgrind") {
        return Ok(Command::new(installed));
    }
    let launcher = program("valgrind", "valgrind")?;
    let prefix = launcher.ancestors().nth(2).context("valgrind is in no folder")?;
    let mut command = Command::new(&launcher);
    command.env("VALGRIND_LIB", prefix.join("libexec/valgrind"));
    Ok(command)
}

fn program(name: &str, package: &str) -> Result<PathBuf> {
    let find = |root: &Path| {
        ["usr/bin", "bin"]
            .map(|folder| root.join(folder).join(name))
            .into_iter()
            .find(|file| file.is_file())
    };
    installed(name).map_or_else(|| from_either(package, package, package, find), Ok)
}

/// What `find` gives in the system's package, or else in conda-forge's.
fn from_either(
    name: &str,
    debian: &str,
    conda: &str,
    find: impl Fn(&Path) -> Option<PathBuf>,
) -> Result<PathBuf> {
    let check = |folder: &Path| find(folder).with_context(|| format!("the package has no {name}"));
    let folder = cached(name, "the system's packages, or else conda-forge,", |folder| {
        let from_system =
            Apt::system().and_then(|apt| apt.unpack_with_dependencies(debian, folder));
        let Err(first) = from_system.and_then(|()| check(folder)) else { return Ok(()) };
        _ = std::fs::remove_dir_all(folder);
        (conda::unpack(conda, folder).and_then(|()| check(folder)).map(drop)).map_err(|second| {
            anyhow!("cannot unpack {name}\n  system packages: {first:#}\n  conda-forge: {second:#}")
        })
    })?;
    check(&folder)
}

/// The `usr` folder of three libraries that are not AMD's, with their headers.
pub fn other_vendors() -> Result<PathBuf> {
    let packages = ["libnuma-dev", "libnuma1", "libsqlite3-dev", "libsqlite3-0", "libze-dev"];
    let fill = |folder: &Path| Apt::debian("bookworm")?.unpack(&packages, folder).map(drop);
    Ok(cached("other-vendors", "Debian bookworm", fill)?.join("usr"))
}

/// A folder with `include/nvml.h` and `lib/stubs/libnvidia-ml.so` of one release of CUDA.
pub fn nvml_stubs(release: &str) -> Result<PathBuf> {
    let fill = |folder: &Path| conda::unpack(&format!("cuda-nvml-dev={release}"), folder);
    Ok(cached(&format!("nvml-{release}"), "conda-forge", fill)?.join("targets/x86_64-linux"))
}
