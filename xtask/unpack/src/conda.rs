//! Packages from conda-forge, through whichever conda client is installed.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{installed, output};

/// Makes `folder` an environment with `package`, which may be `name=version`.
pub fn unpack(package: &str, folder: &Path) -> Result<()> {
    let client = ["micromamba", "mamba", "conda"].into_iter().find_map(installed);
    let client = client.context("none of micromamba, mamba and conda is installed")?;
    // The client's own cache is outside this repository.
    let downloads = tempfile::tempdir_in(folder.parent().context("the folder has no parent")?)?;
    let mut command = Command::new(client);
    command.args(["create", "--quiet", "--yes", "--channel", "conda-forge", "--override-channels"]);
    command.arg("--prefix").arg(folder).arg(package);
    command.env("CONDA_REGISTER_ENVS", "false");
    output(command.env("CONDA_PKGS_DIRS", downloads.path())).map(drop)
}
