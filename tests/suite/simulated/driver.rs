//! Plays the driver's side of the second GPU's event stream, through `doubles/fake-kfd.c`.

use std::fs;
use std::io::Read;
use std::os::unix::net::{UnixListener, UnixStream};
use std::time::Duration;

use simulated_gpu::TWO_GPUS;

use super::Case;

/// Longer than any test may take, so that a wait which is not woken shows as a hang.
pub const LONG: Duration = Duration::from_secs(3600);

pub fn run(case: Case, body: impl FnOnce(&UnixListener)) {
    case.on_with_preloaded(TWO_GPUS, "fake-kfd.c", || {
        fs::write("/dev/kfd", "").unwrap();
        body(&UnixListener::bind("/dev/shm/kfd-22222").unwrap());
    });
}

/// The library's connection, and the mask that it wrote.
pub fn accept(driver: &UnixListener) -> (UnixStream, u64) {
    let (mut stream, mut mask) = (driver.accept().unwrap().0, [0; 8]);
    stream.read_exact(&mut mask).unwrap();
    (stream, u64::from_ne_bytes(mask))
}
