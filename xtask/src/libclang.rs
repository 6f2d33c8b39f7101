//! Gives this process a libclang on a machine that has none.

use std::env;
use std::process::{Command, ExitCode};

use anyhow::{Result, anyhow, ensure};
use bindsmith::system::{Tool, install_command};

/// Set on the second start, so that a libclang that does not load cannot cause a third.
const RESTARTED: &str = "BINDSMITH_XTASK_UNPACKED_LIBCLANG";

/// If no libclang is installed, unpacks one and runs this program again with it. A restart is
/// needed because the loader reads `LD_LIBRARY_PATH` only once.
pub fn restart_if_missing() -> Result<Option<ExitCode>> {
    if bindsmith::has_libclang() {
        return Ok(None);
    }
    let advice =
        format!("libclang is needed. Install it with: {}", install_command(Tool::Libclang));
    ensure!(env::var_os(RESTARTED).is_none(), "the unpacked libclang does not load\n{advice}");
    let variables =
        unpack::tools::libclang(None).map_err(|error| anyhow!("{error:#}\n{advice}"))?;
    let mut again = Command::new(env::current_exe()?);
    crate::hand_over(again.args(env::args_os().skip(1)).envs(variables).env(RESTARTED, "1"))
        .map(Some)
}

/// Makes `command` find libclang as it would have before this process unpacked one.
pub fn forget_unpacked(command: &mut Command) {
    if env::var_os(RESTARTED).is_some() {
        command.env_remove(RESTARTED).env_remove("LIBCLANG_PATH").env_remove("LD_LIBRARY_PATH");
    }
}
