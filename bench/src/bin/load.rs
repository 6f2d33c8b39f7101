//! Prints the seconds that loading the library and detecting its release take.

fn main() -> Result<(), rocm_smi::Error> {
    let start = std::time::Instant::now();
    // SAFETY: the simulated machine has AMD's own library.
    std::hint::black_box(unsafe { rocm_smi::sys::Library::load() }?);
    println!("{}", start.elapsed().as_secs_f64());
    Ok(())
}
