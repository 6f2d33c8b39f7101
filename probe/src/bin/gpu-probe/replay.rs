//! `--replay`: a recording in place of the machine.

use std::path::Path;

use bindsmith_probe::fake::AnyFake;
use rocm_smi::Error;

/// The fake of whichever library the file was recorded from.
pub fn load(file: &Path) -> Result<AnyFake, Error> {
    // A file that names no known crate goes to any of them, which says what is wrong with it.
    let text = std::fs::read_to_string(file).unwrap_or_default();
    let json: serde_json::Value =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default();
    Ok(match json["crate"].as_str() {
        Some("rocm-smi") => (&rocm_smi::fake::Fake::load(file)?).into(),
        Some("amd-adl") => (&amd_adl::fake::Fake::load(file)?).into(),
        _ => (&amd_smi::fake::Fake::load(file)?).into(),
    })
}
