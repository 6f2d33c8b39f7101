//! NVIDIA's headers and stub libraries of NVML, by the version of their CUDA package.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::{cached, entries, pip, tools};

/// The releases that the tutorial binds.
pub const KNOWN: [&str; 6] = ["11.8.86", "12.1.105", "12.2.81", "12.2.140", "12.9.79", "13.1.115"];

/// Releases that it has not seen: two between the known ones, and one after them.
pub const UNSEEN: [&str; 3] = ["12.2.128", "13.0.39", "13.2.51"];

/// The known releases of which conda-forge has the stub library.
pub const WITH_STUBS: [&str; 4] = ["12.1.105", "12.2.140", "12.9.79", "13.1.115"];

/// What pip is asked for to get a release.
pub fn requirement(release: &str) -> String {
    match release.split('.').next() {
        Some(major @ ("11" | "12")) => format!("nvidia-nvml-dev-cu{major}=={release}"),
        _ => format!("nvidia-nvml-dev=={release}"),
    }
}

/// The folder into which a release's wheel is unpacked.
pub fn wheel(release: &str) -> Result<PathBuf> {
    let fill = |folder: &Path| pip::unpack(&requirement(release), folder);
    cached(&format!("nvml-wheel-{release}"), "PyPI", fill)
}

/// The folder that has a release's `nvml.h`.
pub fn include(release: &str) -> Result<PathBuf> {
    let mut folders = entries(&wheel(release)?.join("nvidia")).into_iter();
    let found = folders.find(|folder| folder.join("include/nvml.h").is_file());
    Ok(found.with_context(|| format!("the wheel of {release} has no nvml.h"))?.join("include"))
}

/// NVIDIA's stub library of a release. It exports every function, and each one fails.
pub fn stub(release: &str) -> Result<PathBuf> {
    Ok(tools::nvml_stubs(release)?.join("lib/stubs/libnvidia-ml.so"))
}

/// Unpacks all of the above.
pub fn unpack_all() -> Result<()> {
    KNOWN.iter().chain(&UNSEEN).try_for_each(|release| include(release).map(drop))?;
    WITH_STUBS.iter().try_for_each(|release| stub(release).map(drop))
}
