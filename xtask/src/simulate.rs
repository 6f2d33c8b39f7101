//! `cargo xtask simulate`.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};
use bindsmith::system::{Tool, install_command};
use clap::builder::PossibleValuesParser;
use simulated_gpu::{LIBRARIES, Library, MACHINES, Machine, Unpacked, node_named};

#[derive(clap::Args)]
pub struct Simulate {
    /// The library that the machine has [default: the newest rocm-smi that can be had]
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(LIBRARIES.iter().map(|library| library.name)))]
    library: Option<String>,
    /// A ready-made machine
    #[arg(long, value_name = "NAME", default_value = MACHINES[0].0, conflicts_with = "node",
        value_parser = PossibleValuesParser::new(MACHINES.iter().map(|(name, _)| name)))]
    machine: String,
    /// A machine of your own, as in tests/simulated-gpu/node.toml; /dev/null is one without the driver
    #[arg(long, value_name = "FILE")]
    node: Option<PathBuf>,
    /// The user that the program sees; the libraries' setters want 0
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u32).range(..i64::from(u32::MAX)))]
    uid: u32,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

impl Simulate {
    pub fn run(&self) -> Result<ExitCode> {
        let machine = match &self.node {
            Some(path) => (fs::read_to_string(path).map_err(Into::into))
                .and_then(|node| Machine::new(&node))
                .with_context(|| format!("cannot simulate {}", path.display()))?,
            None => Machine::new(&node_named(&self.machine)?)?,
        };
        let machine = machine.with_uid(self.uid);
        let program = Path::new(&self.command[0]);
        let is_there = match program.components().count() {
            1 => unpack::installed(&program.to_string_lossy()).is_some(),
            _ => program.is_file(),
        };
        ensure!(is_there, "there is no program {}", program.display());
        check_sandbox()?;
        let library = match &self.library {
            Some(name) => {
                Library::named(name)?.unpack().with_context(|| format!("cannot get {name}"))?
            }
            None => newest_rocm_smi()?,
        };
        let mut command = machine.command(Some(&library), &self.command[0])?;
        let status = command.args(&self.command[1..]).status().context("cannot run bubblewrap")?;
        Ok(ExitCode::from(status.code().map_or(u8::MAX, |code| code as u8)))
    }
}

pub fn check_sandbox() -> Result<()> {
    unpack::tools::bubblewrap().map_err(|error| {
        let command = install_command(Tool::Bubblewrap);
        anyhow!("{error:#}\nbubblewrap is needed. Install it with: {command}")
    })?;
    Machine::check()
}

fn newest_rocm_smi() -> Result<Unpacked> {
    let mut releases = LIBRARIES.iter().filter(|library| library.name.starts_with("rocm-smi"));
    let unpack = |library: &Library| {
        library
            .unpack()
            .inspect_err(|error| eprintln!("cannot get {}: {error:#}", library.name))
            .ok()
    };
    releases
        .find_map(unpack)
        .context("no real library can be had: install micromamba, or use Debian")
}
