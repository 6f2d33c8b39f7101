//! The files that the first GPU's setters write.

use std::fs;
use std::path::Path;

use rocm_smi::Error;
use rocm_smi::units::Hertz;

const DEVICE: &str = "/sys/class/drm/card0/device";

pub fn mhz(megahertz: u64) -> Hertz {
    Hertz::new(megahertz * 1_000_000)
}

#[track_caller]
pub fn assert_file(name: &str, text: &str) {
    assert_eq!(fs::read_to_string(Path::new(DEVICE).join(name)).unwrap().trim(), text, "{name}");
}

/// All that `set` writes to the overdrive file.
pub fn overdrive_commands(set: impl FnOnce() -> Result<(), Error>) -> Result<String, Error> {
    let path = Path::new(DEVICE).join("pp_od_clk_voltage");
    fs::write(&path, "").unwrap();
    set()?;
    Ok(fs::read_to_string(path).unwrap().split_whitespace().collect::<Vec<_>>().join(" "))
}
