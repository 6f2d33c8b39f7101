//! `amd-smi`.

mod cpus;
mod getters;
mod others;

use amd_smi::{AmdSmi, Error};

pub fn survey(index: u32, is_thorough: bool) -> Result<(), Error> {
    with_session!(amd_smi::AmdSmi, |smi| run(smi, index, is_thorough))
}

fn run(smi: AmdSmi, index: u32, is_thorough: bool) -> Result<(), Error> {
    crate::print("release", Ok(smi.release()));
    let (sockets, index) = (smi.sockets()?, index as usize);
    let (gpu, other) = (&sockets[index].processors()?[0], &sockets[1 - index].processors()?[0]);
    getters::of_the_library(&smi, &sockets[index], gpu, other);
    getters::of_a_gpu(gpu, other);
    // Only a double has these two.
    let last = sockets[1].processors()?;
    let (cpu, core) = (last.get(1).unwrap_or(gpu), last.get(2).unwrap_or(gpu));
    getters::of_other_processors(gpu, cpu, core);
    if is_thorough {
        others::all(&smi, gpu, cpu);
        cpus::getters(&smi, cpu, core);
        cpus::setters(cpu, core);
    }
    Ok(())
}
