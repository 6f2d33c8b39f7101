//! The time and memory of whole processes.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

#[derive(Clone, Copy)]
pub struct Usage {
    pub seconds: f64,
    /// The peak resident memory.
    pub bytes: f64,
}

/// Runs a command that must succeed.
pub fn usage(command: &mut Command) -> Result<Usage> {
    let (errors, start) = (tempfile::NamedTempFile::new()?, Instant::now());
    let child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(errors.reopen()?).spawn();
    let Ended { is_success, peak_bytes } =
        wait(child.with_context(|| format!("cannot run {command:?}"))?)?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(is_success, "{command:?} failed: {}", std::fs::read_to_string(errors)?);
    Ok(Usage { seconds, bytes: peak_bytes })
}

struct Ended {
    is_success: bool,
    peak_bytes: f64,
}

#[cfg(target_os = "linux")]
fn wait(child: std::process::Child) -> Result<Ended> {
    let mut status = 0;
    // SAFETY: `rusage` is plain data, both outputs are valid, and nothing else waits for the child.
    let (waited, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(child.id() as _, &mut status, 0, &mut usage), usage)
    };
    ensure!(waited > 0, std::io::Error::last_os_error());
    Ok(Ended { is_success: status == 0, peak_bytes: usage.ru_maxrss as f64 * 1024.0 })
}

#[cfg(not(target_os = "linux"))]
fn wait(mut child: std::process::Child) -> Result<Ended> {
    child.wait()?;
    anyhow::bail!("the benchmarks need Linux")
}

/// Runs `round` repeatedly, and returns the median of each figure. Each round measures both sides.
pub fn medians<const N: usize>(
    rounds: usize,
    mut round: impl FnMut() -> Result<[f64; N]>,
) -> Result<[f64; N]> {
    let mut all = (0..rounds).map(|_| round()).collect::<Result<Vec<_>>>()?;
    Ok(std::array::from_fn(|index| {
        all.sort_by(|a, b| a[index].total_cmp(&b[index]));
        all[rounds / 2][index]
    }))
}

pub fn time(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|(size, _)| seconds >= *size).unwrap_or((1e-9, "ns"));
    format!("{:.*} {unit}", if seconds / size < 10.0 { 2 } else { 1 }, seconds / size)
}

pub fn memory(bytes: f64) -> String {
    format!("{:.0} MiB", bytes / f64::from(1 << 20))
}
