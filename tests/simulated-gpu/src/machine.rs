//! Runs a program with the simulated `/sys` and `/dev` in place of the real ones.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use tempfile::TempDir;
use unpack::{entries, library_path_with, output};

use crate::{Unpacked, cpus, sysfs};

const LOADER: &str = "/lib64/ld-linux-x86-64.so.2";

/// A fresh, writable machine. Its files are removed when it is dropped.
pub struct Machine {
    root: TempDir,
    uid: u32,
}

impl Machine {
    /// The machine that a node file describes. An empty one is a machine without the driver.
    pub fn new(node: &str) -> Result<Self> {
        let root = tempfile::Builder::new().prefix("simulated-gpu-").tempdir()?;
        sysfs::write(root.path(), &node.parse()?)?;
        // Newer releases refuse most setters in a virtual machine, which they detect by this flag.
        let cpuinfo = fs::read_to_string("/proc/cpuinfo")?.replace(" hypervisor", "");
        fs::write(root.path().join("cpuinfo"), cpuinfo)?;
        Ok(Self { root, uid: 0 })
    }

    /// Its `/sys`, as seen from outside.
    pub fn sys(&self) -> PathBuf {
        self.root.path().join("sys")
    }

    /// Sets the user that programs run as. The libraries' setters need 0, which is the default.
    pub fn with_uid(self, uid: u32) -> Self {
        Self { uid, ..self }
    }

    /// Gives it two CPUs in place of the host's, each with two cores of two threads.
    pub fn with_two_cpus(self) -> Result<Self> {
        cpus::write(self.root.path()).map(|()| self)
    }

    /// Fails, with the reason, where the system does not allow the namespaces that this needs.
    pub fn check() -> Result<()> {
        let outcome = output(&mut Self::new("")?.command(None, "true")?);
        outcome.map(drop).context("bubblewrap cannot make a user namespace here")
    }

    /// A command that runs `program` on this machine, with `libraries` installed on it.
    pub fn command<'a>(
        &self,
        libraries: impl IntoIterator<Item = &'a Unpacked>,
        program: impl AsRef<OsStr>,
    ) -> Result<Command> {
        let mut command = Command::new(unpack::tools::bubblewrap()?);
        let root = self.root.path();
        command.args(["--die-with-parent", "--unshare-user", "--uid", &self.uid.to_string()]);
        command.args(["--bind", "/", "/", "--dev", "/dev", "--tmpfs", "/dev/shm"]);
        command.arg("--bind").arg(root.join("dri")).arg("/dev/dri");
        command.arg("--bind").arg(root.join("sys")).arg("/sys");
        command.arg("--ro-bind").arg(root.join("cpuinfo")).arg("/proc/cpuinfo");
        for process in entries(&root.join("proc")) {
            let own = Path::new("/proc").join(process.file_name().unwrap_or_default());
            command.arg("--ro-bind").arg(process).arg(own);
        }
        for real in ["/sys/devices/system", "/sys/fs/cgroup"] {
            if !root.join(&real[1..]).exists() {
                command.args(["--ro-bind-try", real, real]);
            }
        }
        install(&mut command, &Vec::from_iter(libraries))?;
        command.arg("--").arg(program);
        Ok(command)
    }
}

fn folder(library: &Unpacked) -> Result<&Path> {
    library.file.parent().context("the library is in no folder")
}

fn loads(library: &Unpacked) -> Result<bool> {
    let mut trial = Command::new("true");
    trial
        .env("LD_LIBRARY_PATH", library_path_with(folder(library)?)?)
        .envs(library.file.file_name().map(|name| ("LD_PRELOAD", name)));
    Ok(output(&mut trial).is_ok())
}

fn install(command: &mut Command, libraries: &[&Unpacked]) -> Result<()> {
    let (mut search, mut runtimes) = (Vec::new(), Vec::new());
    for library in libraries {
        search.push(folder(library)?.to_owned());
        if !loads(library)? {
            runtimes
                .extend(library.c_runtime.as_ref().map(|runtime| (library.is_unstable, runtime)));
        }
        command.args(["--setenv", library.variable]).arg(&library.file);
    }
    let inherited = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    search.extend(env::split_paths(&inherited).filter(|path| !path.as_os_str().is_empty()));
    if let Some((_, c_runtime)) = runtimes.into_iter().max() {
        // The loader and the C library must match, in the program's children too, whatever they do
        // to their environment. So the newer ones take the place of the system's.
        let system = system_libraries()?;
        for file in entries(c_runtime).iter().filter(|path| path.is_file()) {
            if let Ok(own) = system.join(file.file_name().unwrap_or_default()).canonicalize() {
                command.arg("--ro-bind").arg(file).arg(own);
            }
        }
        search.push(c_runtime.clone());
    }
    if !libraries.is_empty() {
        command.args(["--setenv", "LD_LIBRARY_PATH"]).arg(env::join_paths(search)?);
    }
    Ok(())
}

/// The folder of the system's loader and C library.
fn system_libraries() -> Result<PathBuf> {
    let loader = Path::new(LOADER).canonicalize().context("this system has no glibc loader")?;
    Ok(loader.parent().context("the loader is in no folder")?.into())
}
