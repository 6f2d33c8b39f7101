//! `rocm-smi`.

mod getters;
mod others;

use rocm_smi::{Error, RocmSmi};

pub fn survey(index: u32, is_thorough: bool) -> Result<(), Error> {
    with_session!(rocm_smi::RocmSmi, |smi| run(smi, index, is_thorough))
}

fn run(smi: RocmSmi, index: u32, is_thorough: bool) -> Result<(), Error> {
    crate::print("release", Ok(smi.release()));
    let (gpu, other) = (smi.device(index)?, smi.device(1 - index)?);
    getters::all(&smi, &gpu, &other);
    if is_thorough {
        others::all(&smi, &gpu);
    }
    Ok(())
}
