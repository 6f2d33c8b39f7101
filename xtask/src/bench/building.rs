//! What cargo takes, for a program's author and for a newcomer to this repository.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;
use unpack::{output, repository};

use super::Row;
use super::measure::{medians, time, usage};
use crate::{cargo, libclang};

/// A program called `peer`, outside the checkout.
pub struct Package(TempDir);

impl Package {
    pub fn new(dependency: &str, main: &str) -> Result<Self> {
        let package = Self(tempfile::tempdir()?);
        let manifest = format!(
            "[package]\nname = \"peer\"\nedition = \"2024\"\n[dependencies]\n{dependency}\n"
        );
        fs::write(package.path().join("Cargo.toml"), manifest)?;
        fs::create_dir(package.path().join("src"))?;
        fs::write(package.path().join("src/main.rs"), main)?;
        output(&mut package.cargo("fetch"))?;
        Ok(package)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn cargo(&self, arguments: &str) -> Command {
        cargo_in(self.path(), arguments)
    }

    fn cold_build(&self) -> Result<f64> {
        _ = fs::remove_dir_all(self.path().join("target"));
        Ok(usage(&mut self.cargo("build --offline"))?.seconds)
    }
}

fn cargo_in(folder: &Path, arguments: &str) -> Command {
    let mut command = cargo(arguments);
    command.current_dir(folder).env_remove("CARGO_TARGET_DIR");
    command
}

pub fn downstream() -> Result<Vec<Row>> {
    let main = "fn main() { dbg!(rocm_smi::RocmSmi::init().and_then(|gpus| gpus.device(0)?.name())).ok(); }";
    let by_git =
        Package::new(&format!("rocm-smi.git = \"file://{}\"", repository().display()), main)?;
    // Cargo builds a path dependency incrementally, which costs more the first time.
    let by_path = Package::new(
        &format!("rocm-smi.path = {:?}", repository().join("generated/rocm-smi")),
        main,
    )?;
    let peer = Package::new(
        "nvml-wrapper = \"0.13\"",
        "fn main() { dbg!(nvml_wrapper::Nvml::init().and_then(|gpus| gpus.device_by_index(0)?.name())).ok(); }",
    )?;
    let [by_git, by_path, peer] =
        medians(5, || Ok([by_git.cold_build()?, by_path.cold_build()?, peer.cold_build()?]))?;
    Ok(vec![
        Row::ratio(
            "Cold debug build on `rocm-smi` by git URL; on nvml-wrapper 0.13",
            [by_git, peer],
            time,
            0.4,
        ),
        Row::ratio("The same with `rocm-smi` by path", [by_path, peer], time, 0.4),
    ])
}

pub fn fresh_clone() -> Result<Vec<Row>> {
    let clone = tempfile::tempdir()?;
    output(Command::new("git").arg("clone").arg(repository()).arg(clone.path()))?;
    let mut regen = cargo_in(clone.path(), "xtask regen");
    libclang::forget_unpacked(&mut regen);
    let (cold, warm) =
        (usage(&mut regen)?.seconds, medians(3, || Ok([usage(&mut regen)?.seconds]))?[0]);
    let rules = clone.path().join("headers/amdsmi/rules.toml");
    let [edited] = medians(3, || {
        fs::write(&rules, fs::read_to_string(&rules)? + "# An edit.\n")?;
        Ok([usage(&mut regen)?.seconds])
    })?;
    let check = usage(regen.arg("--check"))?.seconds;
    let row = |what, seconds| Row::alone(what, time(seconds), "", true);
    Ok(vec![
        row("`cargo xtask regen` in a fresh clone", cold),
        Row::alone("The same again, with nothing changed", time(warm), "2 s", warm < 2.0),
        row("After an edit to AMD SMI's rules", edited),
        row("With `--check`, which generates everything", check),
    ])
}
