//! Python wheels, from wherever pip is configured to get them.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::output;

/// Unpacks the wheel of `requirement` into `folder`. Nothing in it is run.
pub fn unpack(requirement: &str, folder: &Path) -> Result<()> {
    let mut command = Command::new("python3");
    command.args([
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--no-compile",
        "--no-cache-dir",
    ]);
    command.args(["--only-binary", ":all:", "--target"]).arg(folder).arg(requirement);
    output(&mut command).map(drop)
}
