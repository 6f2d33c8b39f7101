//! The generated crates, on the newest real ROCm SMI and the simulated GPUs.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use simulated_gpu::{Library, Machine, TWO_GPUS, Unpacked, VENDOR_OPTIONS};
use unpack::{output, repository};

use super::building::Package;
use super::generating::bindgen;
use super::measure::{medians, time, usage};
use super::{Row, optimised};

struct Simulation {
    machine: Machine,
    library: Unpacked,
}

impl Simulation {
    fn new() -> Result<Self> {
        crate::simulate::check_sandbox()?;
        Ok(Self {
            machine: Machine::new(TWO_GPUS)?,
            library: Library::named("rocm-smi-7.0.2")?.unpack()?,
        })
    }

    fn command(&self, program: impl AsRef<Path>) -> Result<Command> {
        self.machine.command([&self.library], program.as_ref())
    }
}

fn numbers<const N: usize>(command: &mut Command) -> Result<[f64; N]> {
    let printed = output(command)?;
    let all: Vec<f64> = printed.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
    all.try_into().ok().with_context(|| format!("{command:?} printed {printed}"))
}

pub fn calls() -> Result<Vec<Row>> {
    let (simulation, folder) = (Simulation::new()?, tempfile::tempdir()?);
    let peer = folder.path().join("libpeer.so");
    let mut cc = Command::new("cc");
    cc.args(["-O2", "-shared", "-fPIC", "-include", "stdbool.h", "-I"])
        .arg(&simulation.library.include);
    // The header includes libdrm's, of which it uses only Linux's integers.
    fs::create_dir(folder.path().join("libdrm"))?;
    fs::write(folder.path().join("libdrm/drm.h"), "#include <linux/types.h>\n")?;
    cc.arg("-I").arg(folder.path()).arg(repository().join("bench/peers/calls.c"));
    output(cc.arg(&simulation.library.file).arg("-o").arg(&peer))?;

    let all: [f64; 14] =
        numbers(simulation.command(optimised("bindsmith-bench", "calls")?)?.arg(peer))?;
    let [shim, pointer, _, getter, c_getter, allocations, metrics, c_metrics, ..] = all;
    let [.., checked, unchecked, _, gain, c_gain] = all;
    let more = (shim - pointer) * 1e9;
    Ok(vec![
        Row {
            outcome: format!("{more:+.2} ns"),
            target: "+2 ns".into(),
            is_met: more <= 2.0,
            ..Row::ratio(
                "A call through the shim; through a bare pointer",
                [shim, pointer],
                time,
                1.0,
            )
        },
        Row::ratio("`busy_percent()`; the same call from C", [getter, c_getter], time, 1.03),
        Row::alone("Its allocations", allocations.to_string(), "0", allocations == 0.0),
        Row {
            target: "0.9x or more".into(),
            is_met: gain >= 0.9 * c_gain,
            ..Row::ratio(
                "Its gain from two threads on two GPUs; C's",
                [gain, c_gain],
                |gain| format!("{gain:.2}x"),
                0.9,
            )
        },
        Row::ratio("`metrics()`; the same call from C", [metrics, c_metrics], time, 1.1),
        Row {
            target: String::new(),
            ..Row::ratio(
                "C's call with the checks of `metrics()`; without",
                [checked, unchecked],
                time,
                f64::MAX,
            )
        },
    ])
}

pub fn load() -> Result<Vec<Row>> {
    let (simulation, ours) = (Simulation::new()?, optimised("bindsmith-bench", "load")?);
    let main = fs::read_to_string(repository().join("bench/peers/load.rs"))?;
    let peer = Package::new("libloading = \"0.8\"", &main)?;
    let options = ["--dynamic-loading", "Eager", "--allowlist-function", "rsmi_.*"];
    let bindings =
        output(&mut bindgen(&repository().join("headers/rocm_smi/7.0/rocm_smi.h"), &options)?)?;
    fs::write(peer.path().join("src/bindings.rs"), bindings)?;
    output(&mut peer.cargo("build --release"))?;
    let peer = peer.path().join("target/release/peer");
    let (mut ours, mut lazy, mut bound) =
        (simulation.command(ours)?, simulation.command(&peer)?, simulation.command(&peer)?);
    bound.arg("now");
    let [ours, lazy, bound] = medians(301, || {
        let ([a], [b], [c]) = (numbers(&mut ours)?, numbers(&mut lazy)?, numbers(&mut bound)?);
        Ok([a, b, c])
    })?;
    let like_for_like =
        Row::ratio("The same; with `RTLD_NOW` for the peer too", [ours, bound], time, f64::MAX);
    Ok(vec![
        Row::ratio("Load and detect; bindgen's eager loading", [ours, lazy], time, 1.0),
        Row { target: String::new(), ..like_for_like },
    ])
}

pub fn probe() -> Result<Vec<Row>> {
    let simulation = Simulation::new()?;
    let mut ours = simulation.command(optimised("bindsmith-probe", "gpu-probe")?)?;
    // What is on the path may be a script that finds the interpreter, slowly.
    let python = output(Command::new("python3").args(["-c", "import sys; print(sys.executable)"]))?;
    let (mut peer, mut idle) = (simulation.command(python.trim())?, simulation.command("true")?);
    peer.arg(simulation.library.include.with_file_name("bin/rocm-smi"))
        .args(VENDOR_OPTIONS.split(' '));
    ours.arg("--json");
    let [ours, peer, sandbox] = medians(41, || {
        Ok([usage(&mut ours)?.seconds, usage(&mut peer)?.seconds, usage(&mut idle)?.seconds])
    })?;
    Ok(vec![Row::ratio(
        "`gpu-probe --json`; `rocm-smi --json`",
        [ours - sandbox, peer - sandbox],
        time,
        0.2,
    )])
}
