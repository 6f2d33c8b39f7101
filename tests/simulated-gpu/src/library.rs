//! The real libraries that are in a package registry.

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use unpack::apt::Apt;
use unpack::{cached, conda, entries, is_named, output};

use crate::symlink;

/// One release of one library.
#[derive(Debug)]
pub struct Library {
    /// Such as `rocm-smi-7.0.2`.
    pub name: &'static str,
    source: Source,
}

#[derive(Debug)]
enum Source {
    CondaForge,
    /// The first of the packages contains the library.
    Debian {
        suite: &'static str,
        packages: &'static [&'static str],
    },
}

const fn debian(suite: &'static str, packages: &'static [&'static str]) -> Source {
    Source::Debian { suite, packages }
}

const ROCM_SMI: &[&str] = &["librocm-smi64-1", "librocm-smi-dev"];
const ROCM_SMI_7: &[&str] = &["librocm-smi64-7", "librocm-smi-dev"];
const AMD_SMI_6: &[&str] = &["libamd-smi0", "libamd-smi-dev", "libdrm-dev"];
const AMD_SMI_10: &[&str] = &[
    "libamd-smi27",
    "libamd-smi-dev",
    "libdrm-dev",
    "libe-smi64-1",
    "libmnl0",
    "libnl-3-200",
    "libnl-genl-3-200",
];
const C_RUNTIME: &[&str] = &["libc6", "libstdc++6", "libgcc-s1"];
const DEBIAN_LIBRARIES: &str = "usr/lib/x86_64-linux-gnu";

/// Newest first, within each library.
pub const LIBRARIES: &[Library] = &[
    Library { name: "rocm-smi-7.2.4", source: debian("experimental", ROCM_SMI_7) },
    Library { name: "rocm-smi-7.0.2", source: Source::CondaForge },
    Library { name: "rocm-smi-6.4.1", source: debian("sid", ROCM_SMI) },
    Library { name: "rocm-smi-6.1.2", source: debian("trixie", ROCM_SMI) },
    Library { name: "rocm-smi-5.7.1", source: Source::CondaForge },
    Library { name: "rocm-smi-5.2.3", source: debian("bookworm", ROCM_SMI) },
    Library { name: "amd-smi-10.1", source: debian("sid", AMD_SMI_10) },
    Library { name: "amd-smi-6.1.2", source: debian("trixie", AMD_SMI_6) },
];

/// A library on disk.
#[derive(Debug)]
pub struct Unpacked {
    /// The shared library.
    pub file: PathBuf,
    /// The vendor's headers.
    pub include: PathBuf,
    /// The environment variable that points the generated crates at `file`.
    pub(crate) variable: &'static str,
    /// The C runtime that it was built for, if that came with it.
    pub(crate) c_runtime: Option<PathBuf>,
    /// Whether it comes from sid or experimental, in which case its C runtime is the newest.
    pub(crate) is_unstable: bool,
}

impl Library {
    /// The one that has this name.
    pub fn named(name: &str) -> Result<&'static Self> {
        let found = LIBRARIES.iter().find(|library| library.name == name);
        found.with_context(|| format!("there is no real library called {name}"))
    }

    /// Whether it comes from Debian's unstable or experimental suite, which will eventually replace
    /// this release.
    pub fn is_unstable(&self) -> bool {
        matches!(self.source, Source::Debian { suite: "sid" | "experimental", .. })
    }

    /// The name of its cache folder. It includes a hash of the fake libdrm, so that no stale build
    /// is used.
    fn folder_name(&self, packages: &[&str]) -> String {
        let hash = BuildHasherDefault::<DefaultHasher>::default()
            .hash_one(include_str!("../fake-libdrm.c"));
        match packages.contains(&"libdrm-dev") {
            true => format!("{}-{:04x}", self.name, hash as u16),
            false => self.name.into(),
        }
    }

    /// Unpacks it, unless it is cached.
    pub fn unpack(&self) -> Result<Unpacked> {
        let is_supported = cfg!(all(target_os = "linux", target_arch = "x86_64"));
        ensure!(is_supported, "the real libraries are built for x86-64 Linux");
        let (package, version) = self.name.rsplit_once('-').context("its name has no version")?;
        let (root, libraries, c_runtime) = match self.source {
            Source::CondaForge => {
                let fill = |folder: &Path| conda::unpack(&format!("{package}={version}"), folder);
                let root = cached(self.name, "conda-forge", fill)?;
                (root.clone(), root.join("lib"), None)
            }
            Source::Debian { suite, packages } => {
                let fill = |folder: &Path| from_debian(suite, packages, version, folder);
                let root = cached(&self.folder_name(packages), &format!("Debian {suite}"), fill)?;
                let c_runtime = root.join("c-runtime").join(DEBIAN_LIBRARIES);
                (root.join("usr"), root.join(DEBIAN_LIBRARIES), Some(c_runtime))
            }
        };
        let (stem, variable) = match package {
            "amd-smi" => ("libamd_smi.so.", "BINDSMITH_AMDSMI_LIBRARY"),
            _ => ("librocm_smi64.so.", "BINDSMITH_ROCM_SMI_LIBRARY"),
        };
        let file = entries(&libraries).into_iter().find(|file| is_named(file, stem));
        let file = file.with_context(|| format!("{} has no {stem}*", libraries.display()))?;
        let (include, is_unstable) = (root.join("include"), self.is_unstable());
        Ok(Unpacked { file, include, variable, c_runtime, is_unstable })
    }
}

fn from_debian(suite: &str, packages: &[&str], version: &str, folder: &Path) -> Result<()> {
    let apt = Apt::debian(suite)?;
    let found = apt.unpack(packages, folder)?;
    let is_meant = found == version || found.starts_with(&format!("{version}."));
    ensure!(is_meant, "Debian {suite} has moved from {version} to {found}");
    gather(folder)?;
    // Experimental has only what differs from sid, and is built on that.
    let apt = if suite == "experimental" { Apt::debian("sid")? } else { apt };
    apt.unpack(C_RUNTIME, &folder.join("c-runtime"))?;
    gather(&folder.join("c-runtime"))?;
    if packages.contains(&"libdrm-dev") {
        build_libdrm_stand_in(folder)?;
    }
    Ok(())
}

/// Links the libraries that a package keeps elsewhere into the one folder that is searched.
fn gather(root: &Path) -> Result<()> {
    let wanted = root.join(DEBIAN_LIBRARIES);
    fs::create_dir_all(&wanted)?;
    for (from, way) in
        [("usr/lib", ".."), ("lib/x86_64-linux-gnu", "../../../lib/x86_64-linux-gnu")]
    {
        for file in entries(&root.join(from)).iter().filter(|path| path.is_file()) {
            let name = file.file_name().unwrap_or_default();
            symlink(Path::new(way).join(name), wanted.join(name))?;
        }
    }
    Ok(())
}

/// AMD SMI asks libdrm about each GPU.
fn build_libdrm_stand_in(root: &Path) -> Result<()> {
    let (include, libraries) = (root.join("usr/include"), root.join(DEBIAN_LIBRARIES));
    let mut cc = Command::new("cc");
    cc.args(["-shared", "-fPIC", "-isystem"])
        .arg(&include)
        .arg("-isystem")
        .arg(include.join("libdrm"));
    cc.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/fake-libdrm.c"));
    output(cc.arg("-o").arg(libraries.join("libdrm.so.2")))?;
    Ok(symlink("libdrm.so.2", libraries.join("libdrm_amdgpu.so.1"))?)
}
