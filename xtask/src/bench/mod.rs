//! `cargo xtask bench`: each figure beside its peer's, from one run. `docs/benchmarks.md` has the method.

mod building;
mod generating;
mod measure;
mod running;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::ValueEnum;

use crate::{cargo, libclang};

#[derive(clap::Args)]
pub struct Bench {
    /// What to measure [default: all]
    #[arg(value_name = "PART")]
    parts: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Regen,
    Scale,
    Calls,
    Load,
    Probe,
    Build,
    Clone,
}

/// One line of the table.
struct Row {
    what: String,
    ours: String,
    peer: String,
    outcome: String,
    target: String,
    is_met: bool,
}

impl Row {
    /// A row that compares our figure with the peer's. `show` adds the unit, and `most` is the
    /// target ratio.
    fn ratio(what: &str, [ours, peer]: [f64; 2], show: fn(f64) -> String, most: f64) -> Self {
        Self {
            what: what.into(),
            ours: show(ours),
            peer: show(peer),
            outcome: format!("{:.3}x", ours / peer),
            target: format!("{most}x"),
            is_met: ours / peer <= most,
        }
    }

    /// A figure that has no peer.
    fn alone(what: &str, ours: String, target: &str, is_met: bool) -> Self {
        let (peer, outcome) = Default::default();
        Self { what: what.into(), ours, peer, outcome, target: target.into(), is_met }
    }
}

impl Bench {
    pub fn run(&self) -> Result<ExitCode> {
        if let Some(status) = libclang::restart_if_missing()? {
            return Ok(status);
        }
        println!("| What | Ours | Peer | | Target |\n|---|--:|--:|--:|---|");
        for part in Part::value_variants()
            .iter()
            .filter(|part| self.parts.is_empty() || self.parts.contains(part))
        {
            let rows = match part {
                Part::Regen => generating::regen(),
                Part::Scale => generating::scale(),
                Part::Calls => running::calls(),
                Part::Load => running::load(),
                Part::Probe => running::probe(),
                Part::Build => building::downstream(),
                Part::Clone => building::fresh_clone(),
            };
            for Row { what, ours, peer, outcome, target, is_met } in rows? {
                let verdict = if is_met { "" } else { ", **missed**" };
                println!("| {what} | {ours} | {peer} | {outcome} | {target}{verdict} |");
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// Builds one of the workspace's programs for release, and returns its path.
fn optimised(package: &str, program: &str) -> Result<PathBuf> {
    eprintln!("Building {program}");
    let mut build = cargo("build --release --package");
    unpack::output(build.args([package, "--bin", program]).current_dir(unpack::repository()))?;
    Ok(unpack::target().join("release").join(program))
}
