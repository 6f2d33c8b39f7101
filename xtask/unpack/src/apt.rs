//! Debian packages, through an apt whose state is private. Signatures are checked as usual.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::{entries, output};

/// Names a Debian mirror on a system whose own apt has none.
const MIRROR_VARIABLE: &str = "BINDSMITH_DEBIAN_MIRROR";
const KEYRINGS: [&str; 2] = [
    "/usr/share/keyrings/debian-archive-keyring.gpg",
    "/usr/share/keyrings/debian-archive-keyring.pgp",
];

/// A fresh index of packages.
pub struct Apt {
    state: TempDir,
    options: Vec<String>,
}

impl Apt {
    /// This system's sources, and what it has installed.
    pub fn system() -> Result<Self> {
        Self::start(tempfile::tempdir()?, Vec::new())
    }

    /// One of Debian's suites, from this system's mirror.
    pub fn debian(suite: &str) -> Result<Self> {
        let (state, mirror) = (tempfile::tempdir()?, mirror()?);
        let keyring = KEYRINGS.iter().find(|file| Path::new(file).exists());
        let keyring = keyring.context("the package debian-archive-keyring is not installed")?;
        let sources = state.path().join("sources.list");
        fs::write(&sources, format!("deb [signed-by={keyring}] {mirror} {suite} main\n"))?;
        let options = vec![
            format!("-oDir::Etc::SourceList={}", sources.display()),
            "-oDir::Etc::SourceParts=/dev/null".into(),
            "-oDir::State::Status=/dev/null".into(),
        ];
        Self::start(state, options)
    }

    fn start(state: TempDir, mut options: Vec<String>) -> Result<Self> {
        let folder = state.path();
        fs::create_dir_all(folder.join("lists/partial"))?;
        fs::create_dir_all(folder.join("cache/archives/partial"))?;
        // The system's hooks would clean the system's cache after each update.
        let no_hooks =
            "#clear APT::Update::Post-Invoke;\n#clear APT::Update::Post-Invoke-Success;\n";
        fs::write(folder.join("apt.conf"), no_hooks)?;
        options.extend([
            format!("-c={}/apt.conf", folder.display()),
            format!("-oDir::State::Lists={}/lists", folder.display()),
            format!("-oDir::Cache={}/cache", folder.display()),
            "-oDebug::NoLocking=1".into(),
            "-oAcquire::Retries=3".into(),
            "-oAcquire::Languages=none".into(),
        ]);
        let apt = Self { state, options };
        output(apt.command().arg("update"))?;
        Ok(apt)
    }

    fn command(&self) -> Command {
        let mut command = Command::new("apt-get");
        command.arg("-qq").args(&self.options);
        command
    }

    /// Unpacks just these packages into `folder`, and gives the first one's upstream version.
    pub fn unpack(&self, packages: &[&str], folder: &Path) -> Result<String> {
        let downloads = tempfile::tempdir_in(self.state.path())?;
        output(self.command().arg("download").args(packages).current_dir(&downloads))?;
        let files = extract(downloads.path(), folder)?;
        let first = files.iter().find(|file| crate::is_named(file, &format!("{}_", packages[0])));
        let first = first.with_context(|| format!("apt did not download {}", packages[0]))?;
        let version = output(Command::new("dpkg-deb").arg("--field").arg(first).arg("Version"))?;
        Ok(version.trim().split(['-', '+', '~']).next().unwrap_or_default().into())
    }

    /// Unpacks a package, and those of its dependencies that the system lacks, into `folder`.
    pub fn unpack_with_dependencies(&self, package: &str, folder: &Path) -> Result<()> {
        let flags = ["--download-only", "--yes", "--reinstall", "--no-install-recommends"];
        output(self.command().arg("install").args(flags).arg(package))?;
        extract(&self.state.path().join("cache/archives"), folder).map(drop)
    }
}

fn extract(downloads: &Path, folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = entries(downloads);
    files.retain(|file| file.extension().is_some_and(|ending| ending == "deb"));
    ensure!(!files.is_empty(), "apt downloaded nothing");
    fs::create_dir_all(folder)?;
    for file in &files {
        output(Command::new("dpkg-deb").arg("--extract").arg(file).arg(folder))?;
    }
    Ok(files)
}

/// Where this system gets its own suite from, if it is Debian.
fn mirror() -> Result<String> {
    if let Ok(mirror) = env::var(MIRROR_VARIABLE) {
        return Ok(mirror);
    }
    let os_release = fs::read_to_string("/etc/os-release").unwrap_or_default();
    let is_debian = os_release.lines().any(|line| line == "ID=debian");
    let suite = os_release.lines().find_map(|line| line.strip_prefix("VERSION_CODENAME="));
    let format = ["indextargets", "--no-release-info", "--format", "$(RELEASE) $(REPO_URI)"];
    let targets = output(Command::new("apt-get").args(format))?;
    let mut sources = targets.lines().filter_map(|line| line.split_once(' '));
    let own = sources.find(|(release, _)| is_debian && Some(*release) == suite);
    let message = || format!("apt has no Debian mirror here: name one in {MIRROR_VARIABLE}");
    Ok(own.with_context(message)?.1.into())
}
